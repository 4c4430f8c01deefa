from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import certcheck
from certcheck import InputError, labelcover
from certcheck.labelcover.checker.values import LEAF, Value
from tests.labelcover.cases import stored


def case(kind, k=6, degree=6):
    return labelcover.generate(kind, k=k, degree=degree, maps="constant", gamma="5/12")


@pytest.mark.parametrize(
    ("yes", "no", "message"),
    [
        (case("satisfiable"), case("satisfiable"), "NO instance has wval = 1"),
        (case("weak-zero"), case("weak-zero"), "YES instance is not satisfiable"),
        (case("weak-zero"), case("satisfiable"), "YES instance is not satisfiable"),
        (case("satisfiable"), case("weak-zero", 6, 2), "NO has k = 6 and Δ = 2"),
        (case("satisfiable"), case("weak-zero", 12, 6), "NO has k = 12 and Δ = 6"),
    ],
)
def test_a_pair_that_is_not_yes_and_no_is_refused(yes, no, message):
    with pytest.raises(InputError, match=message):
        labelcover.gap(yes, no)


def test_a_no_instance_between_the_two_cases_has_a_ratio_but_no_thresholds():
    result = labelcover.gap(stored("yes_k4_d2_constant"), stored("mid_k4_d2_frustrated"), gamma="3/8")
    assert result and result.ratio and not result.meets_thresholds
    assert "they need wval < μ = 1/200 for NO, which has wval = 2/3" in result.describe()


def test_thresholds_are_not_met_while_the_values_are_open():
    result = labelcover.gap(case("satisfiable"), case("weak-zero"))
    assert result.meets_thresholds
    for field in ("val_bounds", "wval_bounds"):
        unknown = replace(result, **{field: Value(Fraction(0), Fraction(1), (0,) * 6, [LEAF])})
        assert unknown.meets_thresholds is None and "not shown to apply" in unknown.describe()


@pytest.mark.parametrize(
    ("name", "fault"),
    [("gap-satisfiable-no", "wval = 1"), ("gap-two-degrees", "Δ = 2")],
)
def test_such_a_pair_from_the_first_release_opens_but_does_not_pass(name, fault):
    checked = certcheck.verify(Path(__file__).parent / "first_release" / f"{name}.cert")
    assert checked.valid and checked.outcome == 1 and checked.claim["meets_thresholds"] is None
    headline = checked.statement.splitlines()[0]
    assert headline.startswith("NOT a gap") and fault in headline and "are met" not in checked.statement
