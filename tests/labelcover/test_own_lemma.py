import copy
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import certcheck
from certcheck import InputError, labelcover
from tests.labelcover.cases import biased, changed, naive_maximum, statuses, stored

CASE = stored("no_k4_d4_injective")


@pytest.mark.parametrize("seed", range(24))
def test_the_best_bound_is_that_of_a_program_for_each_pattern_of_signs(seed):
    random = Random(seed)
    k, labels = random.choice([(2, 1), (3, 1), (2, 2)])
    case = labelcover.generate("random", k=k, sigma_u=labels, delta=random.choice([0, "1/10", "2/3"]), seed=seed)
    linear, absolute = ([Fraction(random.randint(-4, 4), 3) for _ in range(case.dimension)] for _ in range(2))
    families = random.sample(["1", "2", "3", "4a", "4b"], random.randint(1, 4)) + ["4c"] * (seed % 8 == 0)
    result = labelcover.lemma(case, linear=linear, absolute=absolute, families=families)
    sample = result.question.gadget.sample
    best = naive_maximum(map(sample.point, range(len(sample))), case.relaxed_gamma, linear, absolute)
    assert result.lower == result.upper == best
    assert certcheck.verify(result.certificate).claim == result.to_json()


def test_the_papers_rows_are_the_best_bounds():
    rows = {row.name: row.left for row in labelcover.check(CASE, search=False).checks}
    assert labelcover.lemma(CASE, linear={"star": 1}, families="2").upper == rows["observation_18_1_upper"]
    assert labelcover.lemma(CASE, absolute="u0_*=1").upper == rows["vertex_mass"]
    assert labelcover.lemma(CASE, linear="*=-1/2", absolute="*=1/2", families="1,2").upper == rows["observation_18_2"]


def test_a_lemma_holds_or_is_refuted_by_a_vector():
    true, false = (labelcover.lemma(CASE, linear={"star": 1}, at_most=bound) for bound in ("101/200", "1/2"))
    assert true and true.refutation is None and certcheck.verify(true.certificate, require="lemma")
    assert statuses(false)["lemma"] == "fails" and false.refutation.weights[-1] > Fraction(1, 2)
    checked = certcheck.verify(false.certificate)
    assert checked.valid and not checked and all(hasattr(false, key) for key in checked.claim)


def test_a_planted_error_refutes_the_users_lemma():
    slip = changed("2", points=lambda *_: (1, 0))
    result = labelcover.lemma(CASE, gadget=slip, families="1,2", linear={"star": 1}, at_most="101/200")
    assert statuses(result) == {"own_hypothesis": "holds", "own_lemma": "fails"}


def test_a_vacuous_lemma_does_not_pass():
    result = labelcover.lemma(CASE, families=["4c"], linear={"star": 1}, at_most=0)
    assert (result.status, statuses(result), result.refutation) == ("vacuous", {"hypothesis": "fails"}, None)


def test_without_time_the_bound_is_proved_but_not_the_best():
    result = labelcover.lemma(CASE, linear={"star": 1}, time_limit=0)
    assert (result.lower, result.upper) == (None, 1)
    assert certcheck.verify(result.certificate).outcome.name == "UNDECIDED"


def test_only_the_assumed_steps_are_listed():
    large = labelcover.generate(k=30, degree=3)
    assert labelcover.lemma(large, families="1", linear={"star": -1}).upper == -Fraction(99, 200)


def leaf(tree):
    return next(node for node in tree if isinstance(node, dict) and node["rows"])


@pytest.mark.parametrize("gadget", [None, biased])
@pytest.mark.parametrize(
    "forge",
    [
        lambda claim, tree: claim.update(upper="0"),
        lambda claim, tree: claim.update(assumed=["4b"]),
        lambda claim, tree: claim.update(construction="own" if claim["construction"] != "own" else "figure-1"),
        lambda claim, tree: claim["witness"].update(weights=[*claim["witness"]["weights"][:-1], "0"]),
        lambda claim, tree: claim["witness"].update(weights=[*claim["witness"]["weights"][:-1], "1"]),
        lambda claim, tree: tree.pop(),
        lambda claim, tree: tree.append(tree[-1]),
        lambda claim, tree: tree.insert(0, tree[0]),
        lambda claim, tree: leaf(tree).update(multipliers=["-1"] * len(leaf(tree)["rows"])),
        lambda claim, tree: leaf(tree).update(multipliers=["0"] * len(leaf(tree)["rows"])),
        lambda claim, tree: leaf(tree).update(rows=[-1] * len(leaf(tree)["rows"])),
    ],
)
def test_a_forged_lemma_is_rejected(forge, gadget):
    honest = labelcover.lemma(
        CASE, gadget=gadget, absolute={"star": 1}, linear={"star": "-2/3", "u0_0": -9}
    ).certificate
    claim, evidence = copy.deepcopy((honest.claim, honest.evidence))
    forge(claim, evidence["tree"])
    assert certcheck.verify(honest)
    assert not certcheck.verify(replace(honest, claim=claim, evidence=evidence)).valid


def test_a_referee_states_the_lemma():
    terms = {"linear": "star=1", "families": "2,1", "at_most": "0.6"}
    certificate = labelcover.lemma(CASE, **terms).certificate
    assert certcheck.verify(certificate, data=CASE, **terms)
    for other in ({"linear": "star=2"}, {"absolute": "u*=1"}, {"families": None}, {"at_most": "0.55"}):
        assert not certcheck.verify(certificate, data=CASE, **terms | other).valid


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no left side"),
        ({"linear": {"u9_0": 1}}, "names no coordinate"),
        ({"linear": [1, 2]}, "give 9 numbers"),
        ({"linear": "star"}, "the value of star"),
        ({"linear": "star=1", "families": "5"}, "name one or more of 1, 2, 3"),
        ({"linear": "star=1", "families": "5", "gadget": biased}, "name one or more of 1, 2, 3"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        labelcover.lemma(CASE, **options)


def test_a_series_of_coefficients_goes_by_its_labels():
    series = pytest.importorskip("pandas").Series(range(9), [*(f"u{at // 2}_{at % 2}" for at in range(8)), "star"])
    assert labelcover.lemma(CASE, linear=series[::-1]).upper == labelcover.lemma(CASE, linear=list(range(9))).upper
