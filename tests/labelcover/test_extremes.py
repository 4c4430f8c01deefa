"""The best gap over parameters, and the NO instance with the least OPT."""

import json
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import certcheck
from certcheck import InputError, labelcover
from certcheck.labelcover.search.shapes import all_instances, neighbour
from tests.cli.running import run
from tests.labelcover.cases import biased, stored

YES, NO = stored("yes_k6_d6"), stored("no_k6_d6_constant")


def test_the_best_gap_is_the_largest_of_the_single_ones():
    result = labelcover.best_gap(YES, NO)
    ratios = [labelcover.gap(YES, NO, gamma=Fraction(step, 12)).ratio for step in range(5, 0, -1)]
    assert [trial.ratio_lower for trial in result.trials] == ratios
    assert result and result.exhaustive and result.setting == {"gamma": Fraction(5, 12)}
    assert certcheck.verify(result.certificate).claim["ratio"] == str(max(ratios))


def test_a_setting_that_fails_a_check_is_not_the_best():
    def gadget(case, chance):
        families = biased(case, chance)
        return families | {"1": families["1"].changed(mass="1/5")} if chance == Fraction(1, 20) else families

    result = labelcover.best_gap(YES, NO, gadget=gadget, over={"chance": ["1/20", "1/10", "1/5"]})
    assert result.setting == {"chance": Fraction(1, 10)} and "FAILED at 1 of them" in result.describe()


def test_a_search_that_was_cut_short_claims_no_extreme():
    for result in (labelcover.best_gap(YES, NO, time_limit=0), labelcover.least_opt(k=3, time_limit=0)):
        assert not result.exhaustive and result.outcome.name == "UNDECIDED"
        assert certcheck.verify(result.certificate).valid


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": "1/4"}, "both fixed and varied"),
        ({"over": {"gamma": "1/4"}}, "give a list"),
        ({"over": {"gamma": ["1/4", "1/2"]}, "time_limit": 0}, "leaves the unit ball"),
        ({"over": {"chance": [1]}}, "Figure 1 has no parameter"),
        ({"over": {"gamma": range(200), "ell": range(200)}}, "40,000 combinations"),
    ],
)
def test_a_bad_grid_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        labelcover.best_gap(YES, NO, **options)


def test_every_instance_with_weak_value_0_is_listed():
    shape = labelcover.generate("weak-zero", k=2, sigma_v=3).instance
    maps = list(product(range(3), repeat=2))
    expected = {pair for pair in product(maps, repeat=2) if not set(pair[0]) & set(pair[1])}
    listed = all_instances(shape, 100, symmetric=False)
    assert sorted(instance.blocks[0].proj for instance in listed) == sorted(expected)
    assert all_instances(shape, len(expected) - 1, symmetric=False) is None
    pairs = labelcover.generate("weak-zero", k=4, degree=2, parts=2, sigma_u=1).instance
    assert len(all_instances(pairs, 999, symmetric=False)) == (3 * 2**2) ** 2


def test_the_local_search_keeps_the_shape_and_the_weak_value():
    instance, random = labelcover.generate("weak-zero", k=4, degree=2, parts=2, sigma_v=3).instance, Random(0)
    for _ in range(50):
        instance = neighbour(instance, random)
        assert labelcover.value(instance).wval == 0


def test_leaving_out_renamings_loses_no_optimum():
    shape = {"k": 3, "sigma_v": 4, "instances": 1000}
    few, every = labelcover.least_opt(**shape), labelcover.least_opt(**shape, gadget=labelcover.figure_1)
    assert few and every and few.tried == 4 < every.tried
    assert few.best.opt_relaxed.lower == every.best.opt_relaxed.lower == Fraction(13, 16) * few.case.q / 4
    assert certcheck.verify(few.certificate, data=few.case)


def test_a_local_search_is_not_called_exhaustive():
    result = labelcover.least_opt(k=3, instances=6)
    assert not result.exhaustive and "A smaller one may exist" in result.describe()


@pytest.mark.parametrize(
    ("words", "call"),
    [
        (
            ["best-gap", YES, NO, "--over", "delta=0,1/2"],
            lambda: labelcover.best_gap(YES, NO, over={"delta": [0, 0.5]}),
        ),
        (["least-opt", "--k", "2"], lambda: labelcover.least_opt(k=2)),
        (
            ["lemma", NO, "--linear", "star=1", "--linear", "u0_0=2"],
            lambda: labelcover.lemma(NO, linear="star=1,u0_0=2"),
        ),
    ],
)
def test_the_commands_give_what_python_gives(words, call):
    status, out, _ = run("labelcover", *words, "--json")
    result = call()
    assert status == 0 and json.loads(out) == result.to_json()
    assert all(hasattr(result, key) for key in json.loads(out))
