"""How scattered a sample with fair labels is, and what that allows a learner."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.checker.checks import fraction_text
from certcheck.checker.claims import Outcome
from certcheck.csp.model.chances import MAX_EXAMPLES, as_beta, bound_text, chance_text, scattering_exponent, tail
from certcheck.problem.counts import require_whole
from certcheck.results import Result

MAX_DRAWS = 1_000_000


@dataclass(frozen=True, repr=False)
class Scattering(Result):
    examples: int
    beta: Fraction
    # ⌊β·examples⌋, the chance that a fixed function makes no more, and the largest p with tail ≤ 2^(−p).
    mistakes: int
    tail: Fraction
    p: int
    draws: int | None
    # No learner with so many draws is accepted more often. 1 is vacuous.
    bound: Fraction | None

    outcome = Outcome.PROVED

    def describe(self) -> str:
        text = (
            f"{self.examples:,} examples with fair labels are ({self.p}, {self.beta})-scattered: a fixed function errs "
            f"on at most {self.mistakes:,} of them with probability {chance_text(self.tail)}."
        )
        if self.bound is None:
            return text
        return f"{text} A learner with {self.draws:,} draws does so with probability {bound_text(self.bound)}."

    def to_json(self) -> dict[str, Any]:
        return {name: fraction_text(own) if isinstance(own, Fraction) else own for name, own in vars(self).items()}


def scatter(examples: int, *, beta: Any, draws: int | None = None) -> Scattering:
    """The best p for which a sample with fair labels is (p, β)-scattered.

    Args:
        examples: The size of the sample.
        beta: The largest fraction of mistakes that is accepted, below 1/2.
        draws: Also bound the chance that a learner with so many draws is accepted.
    """
    examples, beta, bound = require_whole(examples, "examples", 1, MAX_EXAMPLES), as_beta(beta), None
    mistakes = math.floor(beta * examples)
    if draws is not None:
        draws = require_whole(draws, "draws", 0, MAX_DRAWS)
        # The labels that were not drawn are independent of the hypothesis.
        bound = tail(max(0, examples - draws), mistakes)
    chance = tail(examples, mistakes)
    return Scattering(examples, beta, mistakes, chance, scattering_exponent(chance), draws, bound)
