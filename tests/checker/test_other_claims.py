"""Claims of the kinds attack, curve and gap, from the stored certificates, with one thing wrong."""

from dataclasses import replace
from fractions import Fraction

import pytest

from certcheck.checker.attack import Target
from certcheck.checker.bounds import Bounds
from certcheck.checker.claims import Outcome
from certcheck.checker.curve import Curve, check_rising
from certcheck.checker.gap import Gap, gap_problems
from certcheck.checker.proof import Proof
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.verification.kinds import check_certificate
from tests.checker.building import TRIANGLE_PAIRS, close, problem, subproof, triangle, triangle_bounds
from tests.trust.honest import stored

VALID = stored()
ATTACK, CURVE, GAP = (VALID[name] for name in ("attack", "curve", "gap"))


@pytest.mark.parametrize(
    ("certificate", "message"),
    [
        (replace(ATTACK, evidence={"perturbation": ["0"]}), "one number for each"),
        (replace(ATTACK, evidence={"perturbation": ["0", "0"]}), "does not change"),
        (replace(ATTACK, evidence={"perturbation": ["9", "-9"]}), "longer than"),
        (replace(ATTACK, claim=ATTACK.claim | {"intercept": False}), "intercept true"),
        (replace(ATTACK, proofs=[Proof()]), "no proof"),
        (replace(CURVE, claim=CURVE.claim | {"points": []}, proofs=[]), "at least one margin"),
        (replace(CURVE, proofs=CURVE.proofs[1:]), "one proof"),
        (replace(CURVE, claim=CURVE.claim | {"points": CURVE.claim["points"][:1] * 4}), "must rise"),
        (
            replace(CURVE, claim=CURVE.claim | {"points": [CURVE.claim["points"][at] for at in (0, 2, 1, 3)]}),
            "must rise",
        ),
        (replace(GAP, samples=GAP.samples[:1]), "two samples"),
        (replace(GAP, proofs=GAP.proofs[:1]), "two samples"),
        (replace(GAP, claim=GAP.claim | {"budget": ["2", "1"]}), "without budgets"),
    ],
)
def test_rejects(certificate, message):
    with pytest.raises(ProofError, match=message):
        check_certificate(certificate)


@pytest.mark.parametrize(("x", "gamma"), [(1, 2), (2**62, 2**62), (1, 2**63), (2**40, 2**40 + Fraction(1, 2**30))])
def test_an_example_may_use_the_whole_margin_and_is_exact(x, gamma):
    target = Target(problem([[-x], [-x]], [-1, 1], gamma, intercept=True), Halfspace([1]))
    examples = target.confirm([Fraction(gamma)])
    assert [examples.point(row) for row in (0, 1)] == [[gamma - x], [-x]]


def test_a_lower_bound_is_inherited_but_not_raised():
    problems = [replace(triangle(), gamma=Fraction(gamma)) for gamma in ("4/5", "5/6", "9/10")]
    first = triangle_bounds()

    def check(*lowers):
        claimed = [first.to_json() | {"lower": str(lower)} for lower in lowers]
        return check_rising(problems, claimed, [first.proof, Proof(), Proof()], 1)

    assert [bounds.lower for bounds in check(2, 1, 2)] == [2, 1, 2]
    assert Curve(problems, check(2, 1, 2), None, {}).outcome is Outcome.UNDECIDED
    assert Curve(problems, check(2, 2, 2), None, {}).claim()["model"] is None
    for lowers in ((1, 2, 2), (2, -1, 2)):
        with pytest.raises(ProofError, match="claimed lower bound"):
            check(*lowers)


@pytest.mark.parametrize("side", [0, 1])
def test_a_gap_needs_weight_on_both_sides(side):
    sides = [triangle([0, 0, 0]) if at == side else triangle() for at in (0, 1)]
    with pytest.raises(InputError, match="total weight 0"):
        gap_problems(sides[0], sides[1].sample, Fraction(0))


def test_an_open_gap_has_only_bounds():
    exact, loose = (Bounds(Fraction(lower), Fraction(2), Halfspace([1, 0]), Proof()) for lower in (2, 1))
    gap = Gap(triangle(), triangle(), Fraction(0), exact, loose)
    assert (gap.ratio_lower, gap.ratio, gap.ratio_upper, gap.outcome) == (Fraction(1, 2), None, 1, Outcome.UNDECIDED)


def test_a_ratio_too_long_to_write_is_rejected():
    sides = [triangle([1, 3**power, 3**power + 1]) for power in (8000, 7999)]
    claimed = [triangle_bounds(0, upper=side.sample.total - 1).to_json() for side in sides]
    claim = GAP.claim | sides[0].to_json() | {"nu": "0", "yes": claimed[0], "no": claimed[1]}
    proof = Proof.of_records([subproof(3, 1, TRIANGLE_PAIRS, [close((0, 1))]).record])
    claim["yes"]["lower"] = "1"
    with pytest.raises(ProofError, match="too many digits"):
        check_certificate(replace(GAP, claim=claim, samples=[side.sample for side in sides], proofs=[proof, Proof()]))


@pytest.mark.parametrize(
    ("x", "steps"), [(1, [Fraction(1, 2**70), 0]), (2**40, [Fraction(1, 2**40), 0]), (1, [0, 2**70])]
)
def test_an_example_moves_by_its_budget(x, steps):
    target = Target(problem([[x, 0]], [1], 2**70, intercept=True, budget=[3, 5]), Halfspace([1, 1]))
    assert target.examples([Fraction(step) for step in steps]).point(0) == [x - 3 * steps[0], -5 * steps[1]]
