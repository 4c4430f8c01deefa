"""That the listed sample is a distribution on the unit ball, and what the labelling's vector does on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from certcheck.checker.checks import ALL_W, SAMPLE, THIS_W, Check, Condition, compare
from certcheck.labelcover.checker import conditions
from certcheck.labelcover.checker.values import Value
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.gadget import Gadget, distinct_rows
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import magnitude
from certcheck.problem.sample import Sample


def rebuilt(case: Case, stored: Sample) -> Gadget:
    """The instance's gadget, which a certificate's sample must equal row by row."""
    gadget = Gadget(case)
    if not gadget.sample.same_values(stored) or gadget.sample.features != stored.features:
        raise ProofError("the certificate's sample is not the one that Figure 1 makes of its instance")
    return gadget


def ball_check(sample: Sample) -> Check:
    return Check(
        "unit_ball", SAMPLE, "max ‖x‖∞ ≤ 1", Fraction(magnitude(sample.numerators), sample.denominator), "≤", 1
    )


def sample_checks(gadget: Gadget) -> Iterator[Check]:
    sample, case = gadget.sample, gadget.case
    yield Check("total_mass", SAMPLE, "Σ masses = 1", sample.total, "=", 1)
    yield Check("test_mass", SAMPLE, "Σ masses of step 4c = q/4", sample.weight_of(~gadget.hard), "=", case.q / 4)
    yield ball_check(sample)


def observation_16_check(gadget: Gadget) -> Check:
    statement = "least mass of a hard point > 0.24q, so err(w) ≤ 0.24q implies H"
    sides = gadget.min_hard_mass, ">", gadget.case.soundness_threshold
    return Check("observation_16", ALL_W, statement, *sides, conditions.for_observation_16(gadget))


def comparison_check(gadget: Gadget, theirs: Sample) -> Check:
    """The order of the rows, repeated rows and the scale of the weights play no part."""
    ours = gadget.sample
    if theirs.dimension != ours.dimension or not theirs.total:
        raise InputError(
            f"the sample has {theirs.dimension} features and total weight {theirs.total}; give the gadget's "
            f"{ours.dimension} coordinates, with ⋆ last, and name the column of masses sample_weight"
        )
    sides = [(ours, theirs, 1), (theirs, ours, -1)]
    tables = [
        np.column_stack([one.numerators.astype(object) * other.denominator, one.labels]) for one, other, _ in sides
    ]
    first_rows, merged_row = distinct_rows(np.concatenate(tables))
    masses = [
        one.weight_numerators.astype(object) * (sign / one.total / one.weight_denominator) for one, _, sign in sides
    ]
    excess = np.zeros(len(first_rows), object)
    np.add.at(excess, merged_row, np.concatenate(masses))
    differing, statement = np.flatnonzero(excess), "points whose mass in the given sample is not Figure 1's = 0"
    if len(differing):
        row = int(first_rows[differing[np.argmax(abs(excess[differing]))]])
        steps = sorted({name for (name, _), rows in gadget.rows.items() if row in rows})
        where = f"of step {', '.join(steps)}" if steps else f"in row {row - len(ours) + 1}, which no step makes"
        statement += f" (furthest off: a point {where})"
    return Check("figure_1", SAMPLE, statement, len(differing), "=", 0)


def completeness_conditions(case: Case, val: Value) -> list[Condition]:
    m = case.instance.m
    anticoncentrated = _chance_below([1] * m, 2 * m * case.gamma) <= Fraction(3, 5)
    return [("val = 1", compare(val.ends, "≥", 1)), ("Pr[S_m ≥ 2mγ] ≥ 0.4 for m = k/Δ", anticoncentrated)]


def completeness_checks(gadget: Gadget, val: Value) -> Iterator[Check]:
    case, vector = gadget.case, labelling_vector(gadget.case.instance, val.labelling)
    wrong = gadget.problem().wrong(vector)
    error, hard_wrong = gadget.sample.weight_of(wrong), int(wrong[gadget.hard].sum())
    yield Check("completeness_norm", THIS_W, "‖w*‖₁ ≤ 1", sum(map(abs, vector.weights), Fraction(0)), "≤", 1)
    yield Check("completeness_hard_points", THIS_W, "hard points that w* gets wrong at γ = 0", hard_wrong, "=", 0)
    statement = "err_γ(w*) = (q/4)·Pr[the signed sum of the labelling's symbols < 2kγ]"
    yield Check("completeness_error", THIS_W, statement, error, "=", _predicted_error(case, val.labelling))
    needs = completeness_conditions(case, val)
    yield Check("completeness", THIS_W, "err_γ(w*) ≤ ε*", error, "≤", case.epsilon_star, needs)


def _predicted_error(case: Case, labelling: Sequence[int]) -> Fraction:
    """From the instance alone: members of a block that agree on a symbol share one random sign."""
    instance, chance = case.instance, Fraction(0)
    for part in instance.parts:
        groups = [size for block in part for size in Counter(block.symbols(labelling)).values()]
        chance += _chance_below(groups, 2 * instance.k * case.gamma) / instance.t
    return case.q / 4 * chance


def _chance_below(sizes: Sequence[int], threshold: Fraction) -> Fraction:
    """Pr[Σ ±size < threshold], with independent signs."""
    ways = Counter([0])
    for size in sizes:
        ways = Counter({at + size: n for at, n in ways.items()}) + Counter({at - size: n for at, n in ways.items()})
    return Fraction(sum(count for total, count in ways.items() if total < threshold), 2 ** len(sizes))
