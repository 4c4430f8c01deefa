"""The steps of the soundness proof that are not linear, evaluated exactly on one vector."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certcheck.checker.checks import THIS_W, Check, Condition, Side, tightest
from certcheck.labelcover.checker import conditions
from certcheck.labelcover.checker.rounding import Odds, rounding_odds, weak_cover_chance
from certcheck.labelcover.model.figure import TEST_STEP
from certcheck.labelcover.model.gadget import Gadget
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import over_common_denominator

_GOOD_PART = Fraction(1, 100)


class Part(NamedTuple):
    """What the steps need to know about one part. The first six are over the weights' denominator, or its square."""

    # ‖b‖₁ and ‖b‖².
    b_sum: int
    b_squares: int
    # Q of w, of ŵ and of w − ŵ, and the terms of Q(ŵ) with u = u'.
    whole: int
    small: int
    large: int
    diagonal: int
    # W: how many blocks the rounding weakly covers, on average.
    covered: Fraction
    # The chance that a test point is right.
    right_rate: Fraction


class VectorSteps:
    """ŵ is w with the large vertices zeroed, b is (w − ŵ)Π̂ᵀ, and Q(w) is ‖wΠᵀ‖², each for one part."""

    def __init__(self, gadget: Gadget, vector: Halfspace) -> None:
        self.gadget, self.case, self.instance = gadget, gadget.case, gadget.case.instance
        k, labels = self.instance.k, self.instance.sigma_u
        # These three vectors are numerators over `one`.
        self.weights, self.one = over_common_denominator(vector.weights[:-1])
        masses = [sum(map(abs, self.weights[vertex * labels : (vertex + 1) * labels])) for vertex in range(k)]
        self.small = [weight * (masses[at // labels] * k <= self.one) for at, weight in enumerate(self.weights)]
        self.large = [weight - small for weight, small in zip(self.weights, self.small, strict=True)]
        problem = gadget.problem(relaxed=True)
        self.wrong = problem.wrong(vector)
        self.error = gadget.sample.weight_of(self.wrong)
        self.hard_wrong = int(np.count_nonzero(self.wrong[gadget.hard]))
        self.in_ball: Condition = ("‖w‖₁ ≤ 1", problem.contains(vector))
        self.hypothesis = [self.in_ball, ("w gets every hard point right", not self.hard_wrong)]
        self.low_error: Condition = ("err(w) ≤ 0.24q", self.error <= self.case.soundness_threshold)
        odds = rounding_odds(self.instance, vector.weights[:-1])
        self.parts = [self._part(part, odds) for part in range(self.instance.t)]
        self.expected_weak_value = sum((part.covered for part in self.parts), Fraction(0)) / len(self.instance.blocks)
        self.printed = conditions.for_equation_9(self.case)
        self.for_lemma_20 = [*self.printed, conditions.small_delta(self.case)]

    def _part(self, part: int, odds: Odds) -> Part:
        cells, slots = self.instance.cells[part].tolist(), self.instance.slots[part].tolist()
        b, tests = _sums(self.large, cells), self.wrong[self.gadget.rows[TEST_STEP, part]]
        whole, small, large = (_squares(_sums(each, slots)) for each in (self.weights, self.small, self.large))
        covered = sum((weak_cover_chance(block, odds) for block in self.instance.parts[part]), Fraction(0))
        right_rate = Fraction(len(tests) - int(np.count_nonzero(tests)), len(tests))
        diagonal = _squares(_sums(self.small, cells))
        return Part(sum(map(abs, b)), _squares(b), whole, small, large, diagonal, covered, right_rate)

    def checks(self, decoded: Sequence[int]) -> list[Check]:
        """Where a step is about every part, the check is that of the part with the least slack."""
        by_part = [[*self._lemma_20(part), *self._decoding(part)] for part in dict.fromkeys(self.parts)]
        return [self._observation_16(), *map(tightest, zip(*by_part, strict=True)), *self._lemma_21(decoded)]

    def _observation_16(self) -> Check:
        # The paper states it for its own q with no further condition, so there a vector can refute it.
        ((words, heavy),) = conditions.for_observation_16(self.gadget)
        stated = self.case.q * 1000 * self.instance.n**self.case.ell <= 1
        needs = [self.low_error, (f"{words}, or q ≤ 0.001/n^ℓ as in the paper", heavy or stated)]
        return Check("observation_16_on_w", THIS_W, "hard points that w gets wrong = 0", self.hard_wrong, "=", 0, needs)

    @cached_property
    def _allowed_squares(self) -> Fraction:
        """From the bounds (7) and (8) on the i-th largest entries of b and of −b."""
        case, one_kth = self.case, Fraction(1, self.instance.k)
        *earlier, last = (case.delta * case.gamma * Fraction(2, place) for place in range(1, case.ell + 1))
        return sum(((one_kth + each) ** 2 + each**2 for each in earlier), case.delta * (one_kth + last) * 2)

    def _lemma_20(self, part: Part) -> Iterator[Check]:
        k, degree, delta, square = self.instance.k, self.instance.degree, self.case.delta, self.one**2

        def step(name: str, statement: str, left: Side, right: Side, needs: Sequence[Condition] = ()) -> Check:
            statement += "" if any(self.large) else " (trivial: no vertex is large)"
            return Check(name, THIS_W, statement, left, "≤", right, [*self.hypothesis, *needs])

        length, spread = Fraction(part.b_squares, square), Fraction(degree * part.b_squares, square)
        yield step("equation_6", "‖b‖₁ ≤ 2δ", Fraction(part.b_sum, self.one), delta * 2)
        yield step("equation_9_general", "‖b‖² ≤ the bound from (6), (7) and (8)", length, self._allowed_squares)
        yield step("equation_9", "(k‖b‖²/4)² ≤ δ", Fraction(k * part.b_squares, 4 * square) ** 2, delta, self.printed)
        yield step("equation_10_general", "Q(w − ŵ) ≤ Δ‖b‖²", Fraction(part.large, square), spread)
        scaled = Fraction(k * part.large, 4 * degree * square)
        yield step("equation_10", "(k·Q(w − ŵ)/4Δ)² ≤ δ", scaled**2, delta, self.printed)
        loss = part.whole - 2 * part.small
        yield step("lemma_20_general", "Q(w)/2 − Q(ŵ) ≤ Δ‖b‖²", Fraction(loss, 2 * square), spread)
        scaled = Fraction(k * max(0, loss), 2 * square)
        yield step("lemma_20", "(k·max(0, Q(w)/2 − Q(ŵ)))⁴ ≤ δ", scaled**4, delta, self.for_lemma_20)
        chebyshev = Fraction(part.whole, 2 * square) / self.case.relaxed_gamma**2
        statement = "Pr[a test point is right] ≤ Q(w)/2γ'²" + (" (vacuous)" if chebyshev >= 1 else "")
        yield Check("markov", THIS_W, statement, part.right_rate, "≤", chebyshev)

    def _decoding(self, part: Part) -> Iterator[Check]:
        k, degree, square = self.instance.k, self.instance.degree, self.one**2
        small, diagonal = Fraction(part.small, square), Fraction(part.diagonal, square)
        one_kth, pairs = Fraction(1, k), part.covered * Fraction(degree * (degree - 1), k**2)
        yield Check("equation_13", THIS_W, "Q(ŵ) ≤ 1/k + Δ(Δ − 1)W/k²", small, "≤", one_kth + pairs, [self.in_ball])
        yield Check("equation_14", THIS_W, "terms of Q(ŵ) with u = u' ≤ 1/k", diagonal, "≤", one_kth, [self.in_ball])
        yield Check("equation_15", THIS_W, "terms of Q(ŵ) with u ≠ u' ≤ Δ(Δ − 1)W/k²", small - diagonal, "≤", pairs)

    def _lemma_21(self, decoded: Sequence[int]) -> Iterator[Check]:
        instance, for_equation_12 = self.instance, [*self.for_lemma_20, conditions.large_margin(self.case)]
        good = [part for part in self.parts if part.right_rate > _GOOD_PART]
        statement = "fraction of good parts, where over 1/100 of the test points are right, > 1/100"
        yield Check(
            "equation_11", THIS_W, statement, Fraction(len(good), instance.t), ">", _GOOD_PART, [self.low_error]
        )
        least = Fraction(min((part.small for part in good), default=0), self.one**2)
        needs = [*self.hypothesis, ("some part is good", bool(good)), *for_equation_12]
        yield Check("equation_12", THIS_W, "Q(ŵ) ≥ 2/k in every good part", least, "≥", Fraction(2, instance.k), needs)
        found = instance.value(decoded, weak=True)
        statement = "wval(decoded labelling) ≥ E[wval(rounding)]"
        yield Check("derandomised_rounding", THIS_W, statement, found, "≥", self.expected_weak_value)
        needs = [self.in_ball, self.low_error, *conditions.for_observation_16(self.gadget), *for_equation_12]
        yield Check("lemma_21", THIS_W, "E[wval(rounding)] ≥ μ", self.expected_weak_value, "≥", instance.mu, needs)


def _sums(weights: Sequence[int], groups: Sequence[int]) -> list[int]:
    sums: dict[int, int] = defaultdict(int)
    for weight, group in zip(weights, groups, strict=True):
        sums[group] += weight
    return list(sums.values())


def _squares(values: Sequence[int]) -> int:
    return sum(value * value for value in values)
