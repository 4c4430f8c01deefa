"""What the csp commands print after their first line."""

from collections.abc import Iterator
from fractions import Fraction

from certcheck.csp.experiment import Distinction
from certcheck.csp.model.basics import signs_text
from certcheck.csp.model.chances import bound_text, chance_text
from certcheck.csp.results import PredicateResult, ReduceResult, RefuteResult, ValueResult
from certcheck.report.console import show_progress

_SHOWN = 100


def _short(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}... (--json has all of it)"


def assignment_lines(assignment: list[int] | None) -> list[str]:
    return [] if assignment is None else [f"Assignment: {_short(signs_text(assignment))}"]


def predicate_lines(facts: PredicateResult) -> Iterator[str]:
    if facts.table:
        yield f"Truth table: {_short(facts.table)}"
    if facts.forcing:
        yield f"A smallest pattern that forces 0: {_short(facts.forcing)}"
    elif facts.var0 is None:
        yield "VAR_0 is not computed: it needs the truth table, which is too large."
    if facts.val_upper is not None:
        yield f"{'A' if facts.val_upper == 1 else 'No'} pairwise uniform distribution lies on the accepted patterns."
    count = "not counted" if facts.shifts is None else _short(str(facts.shifts))
    example = f", such as {_short(facts.shift)}{' (exact)' * facts.exact_shift}" if facts.shift else ""
    yield f"Shifts: {count}{example}"
    yield f"Implied predicates: 2^{_short(str(facts.rejected))}"
    if facts.covering_radius is not None:
        yield f"Covering radius of the code: {facts.covering_radius}"


def value_lines(facts: ValueResult) -> Iterator[str]:
    yield f"The best assignment found violates {facts.violated:,} of {len(facts.instance):,}."
    yield from assignment_lines(facts.assignment)
    yield from facts.notes


def live_value(lower: Fraction, upper: Fraction) -> None:
    show_progress(f"{lower} ≤ VAL ≤ {upper} (Ctrl-C stops with these bounds)")


def refutation_lines(facts: RefuteResult) -> list[str]:
    chance = facts.block_probability
    lines = [f"The instance has {facts.axioms:,} distinct prime clauses.", *assignment_lines(facts.assignment)]
    if facts.block:
        lines.append(f"Constant size: the variables {', '.join(map(str, facts.block))} occur with all sign patterns.")
    if chance is not None:
        lines.append(
            f"In a random instance of this size, one smallest forcing pattern gives a constant-size refutation with "
            f"probability {chance_text(chance)}."
        )
    return [*lines, *facts.notes]


def reduction_lines(facts: ReduceResult) -> Iterator[str]:
    yield from (f"  {check.status.replace('_', ' '):<15}{check.name}: {check.detail}" for check in facts.checks)
    if facts.value is not None:
        yield f"VAL = {facts.value}."
    if facts.shift:
        yield f"Negated constraints come from the shift {_short(facts.shift)}."
    if facts.group:
        chance, unused = facts.instance.predicate.mean**facts.group, len(facts.instance) % facts.group
        yield (
            f"Negated constraints come from fresh groups of {facts.group}, each satisfied with probability "
            f"{chance_text(chance)}.{f' The last {unused} of the constraints fill no group.' * (unused > 0)}"
        )
    if not facts.optimum:
        yield "The least error of the class was not computed, so the witness's mistakes only bound it from above."
    if facts.route in ("halfspace", "ternary"):
        yield "A score of 0 gets the label 0 here; to match that, give `certcheck opt` --gamma 0 --positive 0."
    origin = "" if facts.user_route else "The encoding is certcheck's own, after the paper's outline. "
    yield f"{origin}No hardness is claimed."


def distinction_lines(result: Distinction) -> Iterator[str]:
    scattering = result.scattering
    if result.shift:
        yield f"Negated constraints come from the shift {_short(result.shift)}."
    if result.group:
        yield f"Negated constraints come from fresh groups of {result.group}, one group for each example."
    yield (
        f"It accepts at most {scattering.mistakes:,} mistakes on {scattering.examples:,} examples "
        f"(β = {scattering.beta}); random samples are ({scattering.p}, β)-scattered."
    )
    yield f"The paper's bound, by counting the bits that the learner sees: {bound_text(result.counting_bound)}."
    yield (
        f"The planted witness errs on at most a fraction η = {result.eta} in {result.promised:,} of "
        f"{result.planted.trials:,} samples. The proof of Theorem 3.1 promises nothing for the others."
    )
    if failures := [run.failure for run in (*result.planted.runs, *result.random.runs) if run.failure]:
        yield f"{len(failures):,} runs gave no hypothesis and count as rejected. The first: {failures[0]:.200}"
