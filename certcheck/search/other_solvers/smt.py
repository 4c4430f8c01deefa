"""The problem in SMT-LIB, exactly, and Z3's answer to that text."""

import math
import time
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from certcheck.problem.errors import require_extra
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.common import InexpressibleError, Proposal, header, merged_rows

MAX_DEGREE = 64
_NO_TIMEOUT = 2**32 - 1


def smtlib(problem: MarginProblem, *, at_most: Fraction | None = None) -> str:
    """Asks for the least error, in Z3's dialect; or, in the standard one, whether some error is `at_most` this."""
    notes = ["Every number is exact. Right means score >= margin for the label +1, and score < -margin for -1."]
    if problem.cuts is not None:
        notes.append("The terms in up and down, the two parts of a weight, give back what the bounds cut off a move.")
    if at_most is None:
        logic, question = [], ["(minimize error)", "(check-sat)", "(get-objectives)"]
    else:
        notes.append(f"The answer is sat exactly if the least error is at most {at_most}.")
        logic = [f"(set-logic {'QF_LRA' if _is_linear(problem) else 'QF_NRA'})"]
        question = [f"(assert (<= error {_number(at_most)}))", "(check-sat)"]
    rows = merged_rows(problem)
    error = _sum([f"(ite right{row + 1} 0.0 {_number(weight)})" for row, weight in rows.items()])
    lines = [*logic, *_definitions(problem, rows), f"(define-fun error () Real {error})", *question]
    return header(problem, "w", notes, ";") + "\n".join(lines) + "\n"


def solve_with_z3(problem: MarginProblem, seconds: float) -> Proposal:
    z3 = require_extra("z3", "solvers")
    context, rows = z3.Context(), merged_rows(problem)
    optimizer = z3.Optimize(ctx=context)
    optimizer.from_string("\n".join(_definitions(problem, rows)))
    right = {z3.Bool(f"right{row + 1}", context): weight for row, weight in rows.items() if weight}
    for literal, weight in right.items():
        optimizer.add_soft(literal, str(weight))
    optimizer.set(timeout=int(min(seconds * 1000 + 1, _NO_TIMEOUT)))
    start = time.perf_counter()
    finished = optimizer.check() == z3.sat
    spent = time.perf_counter() - start
    if not finished:
        return Proposal(None, [], False, spent)
    model = optimizer.model()

    def value(name: str) -> Fraction:
        number: Any = model.eval(z3.Real(name, context), model_completion=True)
        return (number.approx(40) if z3.is_algebraic_value(number) else number).as_fraction()

    weights = [value(f"w{feature + 1}") for feature in range(problem.sample.dimension)]
    error = sum((weight for literal, weight in right.items() if not z3.is_true(model.eval(literal))), Fraction(0))
    return Proposal(error, [Halfspace(weights, value("b") if problem.intercept else None)], True, spent)


def _definitions(problem: MarginProblem, rows: dict[int, Fraction]) -> Iterator[str]:
    sample = problem.sample
    weights, intercept = [f"w{feature + 1}" for feature in range(sample.dimension)], ["b"] * problem.intercept
    yield from (f"(declare-const {name} Real)" for name in weights + intercept)
    yield from _unit_ball(problem)
    cut = [] if problem.cuts is None else [feature + 1 for feature in problem.cuts.features]
    for at in cut:
        yield f"(define-fun up{at} () Real (ite (> w{at} 0.0) w{at} 0.0))"
        yield f"(define-fun down{at} () Real (- up{at} w{at}))"
    parts = [f"{part}{at}" for part in ("up", "down") for at in cut]
    sides = {1: (">=", _number(problem.gamma)), -1: ("<", _number(-problem.gamma))}
    for row in rows:
        cells = zip(sample.numerators[row].tolist(), weights, strict=True)
        terms = [f"(* {_ratio(x, sample.denominator)} {weight})" for x, weight in cells if x]
        if problem.cuts is not None:
            unit = Fraction(int(sample.labels[row]), problem.cuts.denominator)
            gains = zip(problem.cuts.numerators[row].tolist(), parts, strict=True)
            terms += [f"(* {_number(gain * unit)} {part})" for gain, part in gains if gain]
        relation, margin = sides[int(sample.labels[row])]
        yield f"(declare-const right{row + 1} Bool)"
        yield f"(assert (=> right{row + 1} ({relation} {_sum(terms + intercept)} {margin})))"


def _is_linear(problem: MarginProblem) -> bool:
    return problem.norm.p in (None, 1) or not problem.gamma


def _unit_ball(problem: MarginProblem) -> Iterator[str]:
    """Σ |β·w|^q ≤ 1. At margin 0 only the direction of w counts, so there is no ball."""
    q, factors = problem.norm.dual.p, problem.budget or (Fraction(1),) * problem.sample.dimension
    if not problem.gamma:
        return
    if q is not None and q.numerator > MAX_DEGREE:
        raise InexpressibleError(
            f"the ball for L{problem.norm} needs polynomials of degree {q.numerator}, and the limit is {MAX_DEGREE}; "
            "choose a simpler norm, like 3 or 3/2"
        )
    reaches = {
        at: f"w{at}" if factor == 1 else f"(* {_number(factor)} w{at})"
        for at, factor in enumerate(factors, 1)
        if factor
    }
    parts = []
    for at, reach in reaches.items():
        if q is None:
            yield f"(assert (<= (- 1.0) {reach} 1.0))"
        elif q.denominator == 1 and q.numerator % 2 == 0:
            parts.append(_power(reach, q.numerator))
        else:
            # For q = m/n, t ≥ |reach|^q says that t ≥ 0 and −t^n ≤ reach^m ≤ t^n.
            parts.append(f"t{at}")
            limit = _power(f"t{at}", q.denominator)
            yield f"(declare-const t{at} Real)"
            yield f"(assert (and (>= t{at} 0.0) (<= (- {limit}) {_power(reach, q.numerator)} {limit})))"
    if parts:
        yield f"(assert (<= {_sum(parts)} 1.0))"


def _number(value: Fraction) -> str:
    return _ratio(*value.as_integer_ratio())


def _ratio(numerator: int, denominator: int) -> str:
    common = math.gcd(numerator, denominator)
    size = f"{abs(numerator) // common}.0"
    size = size if denominator == common else f"(/ {size} {denominator // common}.0)"
    return f"(- {size})" if numerator < 0 else size


def _sum(terms: Sequence[str]) -> str:
    return f"(+ {' '.join(terms)})" if len(terms) > 1 else "".join(terms) or "0.0"


def _power(term: str, degree: int) -> str:
    return f"(* {' '.join([term] * degree)})" if degree > 1 else term
