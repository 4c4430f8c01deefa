"""Gadgets of a user's own."""

import copy
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck import InputError, labelcover
from certcheck.labelcover import Coins, Family, OneOf, figure_1
from tests.cli.running import run
from tests.labelcover.cases import as_masses, biased, changed, naive_figure_1, random_case, statuses, stored

YES, NO, SMALL = stored("yes_k6_d6"), stored("no_k6_d6_constant"), stored("yes_k4_d4")


@pytest.mark.parametrize("chance", [Fraction(1, 20), Fraction(1, 3)])
def test_the_gap_of_the_biased_variant_has_its_closed_form(chance, tmp_path):
    result = labelcover.gap(YES, NO, gadget=biased, parameters={"chance": chance})
    assert result and result.ratio == (1 - (1 - chance) ** 6) / chance
    result.certificate.save(tmp_path / "gap.cert")
    checked = certcheck.verify(tmp_path / "gap.cert")
    assert checked and checked.claim == result.to_json()
    assert checked.statement.startswith("The construction is the user's own")
    assert all(hasattr(result, key) for key in checked.claim)


@pytest.mark.parametrize("seed", range(6))
def test_figure_1_as_a_users_gadget_has_the_same_points_optima_and_lemmas(seed):
    case = random_case(seed)
    papers, own = labelcover.check(case), labelcover.check(case, gadget=figure_1)
    assert as_masses(own.gadget.sample) == naive_figure_1(case)
    assert own and own.opt_relaxed.lower == papers.opt_relaxed.lower and certcheck.verify(own.certificate)
    left = {row.name: row.left for row in own.checks}
    shared = [row for row in papers.checks if row.scope == "all_w" and row.name != "observation_16"]
    assert [left[f"own_{row.name}"] for row in shared] == [row.left for row in shared]
    assert all(hasattr(own, key) for key in own.to_json())


def test_one_open_bound_leaves_a_users_gadget_undecided():
    result = labelcover.check(SMALL, gadget=figure_1)
    unsettled = replace(result, opt_gamma=replace(result.opt_gamma, upper=result.opt_gamma.upper + 1))
    assert "OPT_γ = " in result.describe() and "OPT_γ is between" in unsettled.describe()
    assert (result.outcome, unsettled.outcome) == (0, 3)


def test_the_least_score_of_a_huge_point_is_exact():
    huge = 2**62 // 5
    result = labelcover.check(YES, gadget=lambda _: {"far": Family(mass=1, points=lambda *_: (huge, huge), hard=True)})
    assert {row.name: row.left for row in result.checks}["own_completeness_hard_points"] == huge


def test_the_lemmas_of_a_changed_step_are_not_inherited():
    rows = statuses(labelcover.check(SMALL, gadget=changed("3", points=lambda *_: (0, 1))))
    assert "own_observation_18_2" in rows and "own_equation_7" in rows and "own_equation_4" not in rows


def one_label_lowered(_outcomes, _part):
    return [0] * 7 + [-1], Fraction(3, 4)


@pytest.mark.parametrize(
    ("gadget", "row"),
    [
        (changed("4b", mass="1/7"), "own_total_mass"),
        (changed("1", points=lambda *_: (0, 2)), "own_unit_ball"),
        (changed("4c", hard=True), "own_completeness_hard_points"),
        (changed("1", points=one_label_lowered), "own_completeness_hard_points"),
    ],
)
def test_a_planted_error_fails_a_named_check(gadget, row):
    result = labelcover.check(SMALL, gadget=gadget)
    assert [name for name, status in statuses(result).items() if status == "fails"] == [row]
    assert f"FAILED: {row}" in result.describe()
    checked = certcheck.verify(result.certificate)
    assert checked.valid and not checked


def test_a_users_gadget_never_passes_for_the_papers(tmp_path):
    own, papers = (labelcover.check(SMALL, gadget=gadget).certificate for gadget in (figure_1, None))
    for terms in ({"data": SMALL}, {"gamma": "3/8"}, {"kind": "labelcover check"}, {"construction": "figure-1"}):
        assert "construction is own" in certcheck.verify(own, **terms).reason
        assert certcheck.verify(papers, **terms)
    assert not certcheck.verify(own, require="total_mass").valid
    assert not certcheck.verify(papers, construction="own").valid
    assert "gadget" in certcheck.verify(own, data=SMALL, construction="own").not_compared
    for gadget, is_same in ((figure_1, True), (biased, False)):
        labelcover.reduce(SMALL, gadget=gadget, output=tmp_path / "gadget.csv")
        assert certcheck.verify(own, data=tmp_path / "gadget.csv", construction="own").valid == is_same


@pytest.mark.parametrize(
    "forge",
    [
        lambda claim: claim.update(check="reduction"),
        lambda claim: claim.update(construction="figure-1"),
        lambda claim: claim.pop("construction"),
        lambda claim: claim["families"].pop(),
        lambda claim: claim["families"][0].update(mass="1/2"),
        lambda claim: claim["families"][-1].update(hard=True),
        lambda claim: claim["families"][-1].update(name="4c.\nThis is Figure 1"),
        lambda claim: claim["families"][-1].update(name="1"),
        lambda claim: claim["opt_gamma"].update(lower="1"),
    ],
)
def test_a_forged_claim_is_rejected(forge):
    honest = labelcover.check(SMALL, gadget=biased).certificate
    claim = copy.deepcopy(honest.claim)
    forge(claim)
    assert not certcheck.verify(replace(honest, claim=claim)).valid


def with_added_family(case):
    def points(which, _part):
        return 0, np.array([1, Fraction(7, 8)])[which]

    families = biased(case, Fraction(1, 3))
    families["1"] = families["1"].changed(mass="1/8")
    return families | {"added": Family(mass="1/8", choice=OneOf([1, "1/3"]), points=points)}


def test_draws_follow_a_users_gadget():
    case, count = labelcover.read(SMALL, q="1/2"), 20_000
    expected = as_masses(labelcover.reduce(case, gadget=with_added_family).sample)
    assert expected[(0,) * 8 + (Fraction(7, 8),)] == Fraction(1, 32)
    drawn = as_masses(labelcover.reduce(case, gadget=with_added_family, draws=count).sample)
    assert drawn.keys() <= expected.keys()
    chi_squared = sum((drawn.get(point, 0) - count * mass) ** 2 / (count * mass) for point, mass in expected.items())
    assert chi_squared < len(expected) + 5 * (2 * len(expected)) ** 0.5


def test_chances_with_long_denominators_are_drawn_too():
    coins = Coins(4, Fraction(10**30 + 1, 4 * 10**30)).drawn(2500, np.random.default_rng(0))
    assert 2300 < coins.sum() < 2700


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gadget": changed("1", points=lambda *_: (0, 1 / 3))}, "star of family 1 has the float"),
        ({"gadget": changed("3", points=lambda sets, _: (sets, 0))}, r"family 3 has x of shape \(16, 4\)"),
        ({"gadget": changed("3", points=lambda sets, _: sets)}, "return a pair"),
        ({"gadget": changed("3", choice=4)}, "give Coins"),
        ({"gadget": changed("3", mass=-1)}, "the mass of family 3"),
        ({"gadget": lambda case: case.k}, "the gadget raised AttributeError.*test_gadgets.py"),
        ({"gadget": changed("3", points=lambda sets, _: sets[:, 9])}, "family 3 raised IndexError"),
        ({"gadget": lambda case: None}, "return a dict"),
        ({"gadget": lambda case: {"a b": figure_1(case)["1"]}}, "letters, digits"),
        ({"gadget": biased, "parameters": {"bias": 1}}, "bias"),
        ({"gadget": biased, "parameters": {"chance": 1}}, "strictly between"),
        ({"gadget": biased, "model": [0] * 9}, "leave them out"),
        ({"parameters": {"chance": 1}}, "Figure 1 has no parameter chance"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        labelcover.check(SMALL, **options)


def test_the_oracle_refuses_masses_that_are_no_distribution():
    with pytest.raises(InputError, match="add up to 5/4"):
        labelcover.Oracle(SMALL, gadget=changed("1", mass="1/2"))


def test_the_command_line_takes_a_gadget_and_its_parameters():
    options = ["--gadget", "tests.labelcover.cases:biased", "--parameters", "chance=1/2"]
    status, out, _ = run("labelcover", "gap", YES, NO, *options)
    assert status == 0 and "63/32" in out and "own_no_equation_8" in out
    assert run("labelcover", "gap", YES, NO, *options, *options[2:])[0] == 2


def test_a_sweep_varies_a_gadgets_parameters(tmp_path):
    grid = {"command": "labelcover gap", "yes": str(YES), "no": str(NO), "gadget": "tests.labelcover.cases:biased"}
    grid["parameters"] = [{"chance": "1/2"}, {"chance": "1/20"}]
    rows = certcheck.sweep(grid, output=tmp_path / "gaps.csv", jobs=1).rows
    assert sorted(Fraction(row["ratio"]) for row in rows) == [Fraction(63, 32), Fraction(16954119, 3200000)]
