"""Random and planted instances."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.claims import Outcome
from certcheck.csp.checker.predicate import program_bounds
from certcheck.csp.model.basics import Literals, Signs, one_of, require_at_most
from certcheck.csp.model.instance import Instance, require_shape
from certcheck.csp.model.names import as_predicate
from certcheck.csp.model.predicate import MAX_TABLE_ARITY, Orbit, Predicate
from certcheck.csp.model.symmetric import BlockSymmetric, Symmetric
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.results import Result
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike

PLANTINGS = ("satisfying", "pairwise")
MAX_REJECTION_DRAWS = 2_000_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Generated(Result):
    instance: Instance
    # The planted assignment and the number of constraints that it violates; None for a random instance.
    assignment: list[int] | None
    violated: int | None

    outcome = Outcome.PROVED

    def describe(self) -> str:
        if self.assignment is None:
            return f"A random instance: {self.instance.describe()}."
        return f"A planted instance: {self.instance.describe()}. The planted assignment violates {self.violated:,}."

    def to_json(self) -> dict[str, Any]:
        return {"instance": self.instance.summary, "assignment": self.assignment, "violated": self.violated}


def generate(
    name: Any,
    *,
    variables: int,
    constraints: int,
    planted: str | None = None,
    noise: Any = 0,
    seed: int = 0,
    output: PathLike | None = None,
) -> Generated:
    """Independent constraints: uniform, or planted around a hidden assignment.

    Args:
        name: A predicate's name, like "MAJ_5" or "0xe8", or what `predicate_of` returns.
        variables: The number of variables.
        constraints: The number of constraints.
        planted: The planted patterns are uniform among the accepted ones ("satisfying"), or follow the best pairwise
            uniform distribution ("pairwise"). By default nothing is planted.
        noise: The chance that a planted constraint is replaced by a uniform one.
        seed: Fixes every random choice.
        output: Save the instance here.
    """
    predicate, rng = as_predicate(name), np.random.default_rng(Effort(seed=seed).seed)
    require_shape(predicate, variables, constraints)
    if planted is None:
        if non_negative(noise, "noise"):
            raise InputError(f"noise is {noise}, but nothing is planted; give planted too")
        made = Generated(
            Instance(predicate, variables, random_tuples(predicate, variables, constraints, rng)), None, None
        )
    else:
        instance, assignment = Planter(predicate, planted, noise).instance(variables, constraints, rng)
        made = Generated(instance, assignment.tolist(), instance.violated(assignment))
    if output is not None:
        made.instance.save(output)
    return made


def random_signs(shape: Any, rng: np.random.Generator) -> Signs:
    return 2 * rng.integers(2, size=shape, dtype=np.int8) - 1


def random_tuples(predicate: Predicate, variables: int, count: int, rng: np.random.Generator) -> Literals:
    scopes = rng.integers(variables, size=(count, predicate.arity))
    for row in np.flatnonzero((np.diff(np.sort(scopes)) == 0).any(axis=1)):
        scopes[row] = rng.choice(variables, predicate.arity, replace=False)
    return (scopes + 1) * random_signs(scopes.shape, rng)


class Planter:
    def __init__(self, predicate: Predicate, planted: str, noise: Any) -> None:
        self.predicate, self.noise = predicate, non_negative(noise, "noise", at_most=1)
        pairwise = one_of(planted, "planted", PLANTINGS) == "pairwise"
        if not pairwise and not predicate.mean:
            raise InputError(f"{predicate.name:.40} accepts nothing, so nothing satisfies it; choose another predicate")
        self.masses = [_pairwise(factor) if pairwise else _accepted(factor) for factor in predicate.factors]

    def instance(self, variables: int, count: int, rng: np.random.Generator) -> tuple[Instance, Signs]:
        assignment, tuples = random_signs(variables, rng), random_tuples(self.predicate, variables, count, rng)
        parts = zip(self.predicate.factors, self.masses, strict=True)
        patterns = np.hstack([_patterns(factor, masses, count, rng) for factor, masses in parts])
        planted = abs(tuples) * patterns * assignment[abs(tuples) - 1]
        noisy = rng.random((count, 1)) < float(self.noise)
        return Instance(self.predicate, variables, np.where(noisy, tuples, planted)), assignment


def _pairwise(predicate: Predicate) -> dict[Orbit, Fraction]:
    from certcheck.csp.search.programs import solve_program

    program = solve_program(predicate, 2, lambda: False)
    program_bounds(predicate, 2, program)
    return {tuple(entry["orbit"]): Fraction(entry["mass"]) for entry in program["distribution"]}


def _accepted(predicate: Predicate) -> dict[Orbit, Fraction] | None:
    """The uniform distribution on the accepted patterns; None where they are not listed, but found by trial."""
    if isinstance(predicate, Symmetric):
        accepted, weights = predicate.mean * 2**predicate.arity, np.flatnonzero(predicate.accepted_weights).tolist()
        return {(weight,): math.comb(predicate.arity, weight) / accepted for weight in weights}
    if isinstance(predicate, BlockSymmetric) or predicate.arity > MAX_TABLE_ARITY:
        return None
    numbers = np.flatnonzero(predicate.table).tolist()
    return dict.fromkeys(zip(numbers), Fraction(1, len(numbers)))


def _patterns(
    predicate: Predicate, masses: dict[Orbit, Fraction] | None, count: int, rng: np.random.Generator
) -> Signs:
    if masses is None:
        draws = math.ceil(count * predicate.arity / predicate.mean)
        require_at_most(draws, MAX_REJECTION_DRAWS, "random signs to find accepted patterns", "plant pairwise instead")
        found = np.empty((0, predicate.arity), np.int8)
        while len(found) < count:
            tried = random_signs((min(draws, 1 << 22) // predicate.arity + 1, predicate.arity), rng)
            found = np.vstack([found, tried[predicate.accepts(tried)]])
        return found[:count]
    chosen = rng.choice(len(masses), count, p=[float(mass) for mass in masses.values()])
    patterns = predicate.representatives(list(masses))[chosen]
    if not isinstance(predicate, BlockSymmetric):
        return patterns
    blocks = rng.permuted(patterns.reshape(count, predicate.blocks, predicate.size), axis=2)
    order = rng.random((count, predicate.blocks, 1)).argsort(axis=1)
    return np.take_along_axis(blocks, order, axis=1).reshape(count, -1)
