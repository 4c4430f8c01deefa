from fractions import Fraction

import pytest

import certcheck
from certcheck import InputError, labelcover
from certcheck.labelcover.checker.theorem13 import theorem_13_checks
from tests.labelcover.cases import CASES, document, random_case, statuses, stored

WITH_EXPECTED = [path.stem for path in sorted(CASES.glob("*.json")) if "expected" in document(path.stem)]


@pytest.mark.parametrize("name", WITH_EXPECTED)
def test_the_stored_values_are_proved(name, tmp_path):
    result, expected = labelcover.check(stored(name)), document(name)["expected"]
    found = result.to_json()
    for key in ("opt_gamma", "opt_relaxed"):
        assert found[key]["lower"] == found[key]["upper"] == expected[key]["value"]
        assert found[key]["closed_form"] == expected.pop(key)["closed_form"]
    assert {key: found[key] for key in expected} == expected
    result.certificate.save(tmp_path / "check.cert")
    assert certcheck.verify(tmp_path / "check.cert").claim == found
    assert result
    assert statuses(result)["theorem_13"] == statuses(result)["lemma_21"] == "not_applicable"


def test_the_expected_block_plays_no_part():
    assert labelcover.check(document("yes_k4_d4") | {"expected": {"val": "0"}}).val == 1


def test_the_injective_instance_with_five_vertices():
    result = labelcover.check(stored("no_k5_d5_injective"))
    assert (result.support, result.gamma, result.delta) == (1078, Fraction(2, 5), Fraction(1, 100))
    assert result.opt_relaxed.lower == result.opt_relaxed.upper == Fraction(61, 64) * result.q / 4


@pytest.mark.parametrize("seed", range(12))
def test_no_row_fails_on_a_random_case(seed):
    case = random_case(seed, delta=[0, "1/100", "1/3"][seed % 3], q=[None, None, None, "1/2"][seed % 4])
    result = labelcover.check(case)
    assert result
    assert certcheck.verify(result.certificate)
    assert result.opt_gamma.upper == certcheck.opt(result.gadget.sample, gamma=case.gamma).lower


def test_the_two_margins_can_have_different_optima():
    result = labelcover.check(stored("no_k4_d4_injective"), delta="1/10")
    assert [4 * bounds.lower / result.q for bounds in (result.opt_relaxed, result.opt_gamma)] == [
        Fraction(57, 64),
        Fraction(29, 32),
    ]
    assert certcheck.verify(result.certificate)


def test_light_hard_points_make_steps_inapplicable():
    result = labelcover.check(stored("yes_k4_d4"), q="1/2")
    assert statuses(result)["observation_16"] == statuses(result)["closed_form"] == "not_applicable"
    assert result.to_json()["opt_gamma"]["closed_form"] is None


@pytest.mark.parametrize("limit", [{"search": False}, {"time_limit": 0}])
def test_without_a_search_the_optima_are_undecided(limit):
    result = labelcover.check(stored("no_k4_d4_injective"), **limit)
    assert result.outcome.name == certcheck.verify(result.certificate).outcome.name == "UNDECIDED"
    assert statuses(result)["closed_form"] == "undecided"


def test_a_model_with_an_intercept_is_refused():
    with pytest.raises(InputError, match="intercept"):
        labelcover.check(stored("yes_k4_d4"), model=certcheck.Halfspace([0] * 9, 1))


@pytest.mark.parametrize(
    ("yes", "no", "ratio", "thresholds"),
    [
        ("yes_k4_d4", "no_k4_d4_injective", "29/16", False),
        ("yes_k12_d4", "no_k12_d4_constant", "1651/1024", False),
        ("yes_k4_d2_constant", "no_k4_d2_constant", "11/12", False),
        ("yes_k6_d6", "no_k6_d6_constant", "63/32", True),
    ],
)
def test_gaps(yes, no, ratio, thresholds):
    result = labelcover.gap(stored(yes), stored(no))
    assert (result.ratio, result.meets_thresholds) == (Fraction(ratio), thresholds)
    assert ("reversed" in result.describe()) == (result.ratio < 1)
    assert result


def test_a_gap_needs_one_margin_and_takes_the_smaller_q():
    with pytest.raises(InputError, match="gamma is 3/8 for YES and 1/4 for NO"):
        labelcover.gap(stored("yes_k4_d4"), labelcover.read(stored("no_k4_d4_injective"), gamma="1/4"))
    result = labelcover.gap(labelcover.read(stored("yes_k4_d4"), q="1/1000"), stored("no_k4_d4_injective"))
    assert (result.q, result.ratio) == (Fraction(1, 1000), Fraction(29, 16))


def test_the_counterexample_to_observation_16():
    errata = CASES / "errata"
    result = labelcover.check(errata / "observation16.json", model=errata / "observation16_model.json", search=False)
    assert result.q == Fraction(1, 1000 * result.instance.n)
    assert result.err_vector == result.q / 8 + Fraction(1, 2**20) < result.soundness_threshold
    assert [(row.name, row.left) for row in result.checks if row.status == "fails"] == [("observation_16_on_w", 1)]


def test_a_gap_says_that_it_changed_q():
    result = labelcover.gap(labelcover.read(stored("yes_k4_d4"), q="1/1000"), stored("no_k4_d4_injective"))
    assert result.notes == ("q is 1/1000 for YES and 1/128 for NO; both gadgets take the smaller.",)


def test_a_step_that_is_true_for_a_trivial_reason_says_so():
    steps = {check.name: check for check in labelcover.check(stored("yes_k4_d4")).checks}
    assert steps["equation_6"].left == 0 and "trivial" in steps["equation_6"].statement


def test_the_bounds_of_theorem_13_depend_on_the_parameters():
    rows = ("theorem_13_margin", "theorem_13_error", "theorem_13_error_general")
    for options, expected in [
        ({}, ["holds"] * 3),
        ({"gamma": "1/100"}, ["not_applicable", "holds", "holds"]),
        ({"q": "1e-9"}, ["holds", "not_applicable", "not_applicable"]),
    ]:
        assert [statuses(labelcover.check(stored("yes_k4_d4"), **options))[row] for row in rows] == expected


def test_the_default_q_misses_the_printed_error_bound_once_k_is_large():
    rows = {row.name: row for row in theorem_13_checks(labelcover.generate(k=60, degree=3))}
    assert (rows["theorem_13_error"].met, rows["theorem_13_error_general"].status) == (False, "holds")


def test_a_seed_needs_draws():
    with pytest.raises(InputError, match="give draws"):
        labelcover.reduce(stored("yes_k4_d4"), seed=1)
