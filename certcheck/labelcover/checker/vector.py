"""The steps of the soundness proof that are not linear, evaluated exactly on one vector."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from certcheck.checker.checks import THIS_W, Check, Condition, Side, tightest
from certcheck.labelcover.checker import conditions
from certcheck.labelcover.checker.rounding import rounding_odds, weak_cover_chance
from certcheck.labelcover.model.figure import TEST_STEP
from certcheck.labelcover.model.gadget import Gadget
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers

_GOOD_PART = Fraction(1, 100)


class VectorSteps:
    """ŵ is w with the large vertices zeroed, b is (w − ŵ)Π̂ᵀ, and Q(w) is ‖wΠᵀ‖², each for one part."""

    def __init__(self, gadget: Gadget, vector: Halfspace) -> None:
        self.gadget, self.case, self.instance = gadget, gadget.case, gadget.case.instance
        k, labels = self.instance.k, self.instance.sigma_u
        self.weights = vector.weights[:-1]
        masses = [sum(map(abs, self.weights[vertex * labels : (vertex + 1) * labels])) for vertex in range(k)]
        self.small = [weight * (masses[at // labels] * k <= 1) for at, weight in enumerate(self.weights)]
        self.large = [weight - small for weight, small in zip(self.weights, self.small, strict=True)]
        problem = gadget.problem(relaxed=True)
        self.wrong = problem.wrong(vector)
        self.error = gadget.sample.weight_of(self.wrong)
        self.hard_wrong = int(self.wrong[gadget.hard].sum())
        self.in_ball: Condition = ("‖w‖₁ ≤ 1", problem.contains(vector))
        self.hypothesis = [self.in_ball, ("w gets every hard point right", not self.hard_wrong)]
        self.low_error: Condition = ("err(w) ≤ 0.24q", self.error <= self.case.soundness_threshold)
        odds = rounding_odds(self.instance, self.weights)
        # W: how many blocks of each part the rounding weakly covers, on average.
        self.covered = [sum((weak_cover_chance(b, odds) for b in part), Fraction(0)) for part in self.instance.parts]
        self.expected_weak_value = sum(self.covered, Fraction(0)) / len(self.instance.blocks)
        tests = (self.wrong[gadget.rows[TEST_STEP, part]] for part in range(self.instance.t))
        self.right_rate = [Fraction(int(np.count_nonzero(~wrong)), len(wrong)) for wrong in tests]

    def checks(self, decoded: Sequence[int]) -> list[Check]:
        """Where a step is about every part, the check is that of the part with the least slack."""
        by_part = [[*self._lemma_20(part), *self._decoding(part)] for part in range(self.instance.t)]
        return [self._observation_16(), *map(tightest, zip(*by_part, strict=True)), *self._lemma_21(decoded)]

    def _observation_16(self) -> Check:
        # The paper states it for its own q with no further condition, so there a vector can refute it.
        ((words, heavy),) = conditions.for_observation_16(self.gadget)
        stated = self.case.q * 1000 * self.instance.n**self.case.ell <= 1
        needs = [self.low_error, (f"{words}, or q ≤ 0.001/n^ℓ as in the paper", heavy or stated)]
        return Check("observation_16_on_w", THIS_W, "hard points that w gets wrong = 0", self.hard_wrong, "=", 0, needs)

    def _lemma_20(self, part: int) -> Iterator[Check]:
        case, k, degree, delta = self.case, self.instance.k, self.instance.degree, self.case.delta
        b = _sums(self.large, self.instance.cells[part])
        length = _squares(b)
        whole, small, large = (
            _squares(_sums(v, self.instance.slots[part])) for v in (self.weights, self.small, self.large)
        )
        # The bounds (7) and (8) on the i-th largest entries of b and of −b.
        above = [Fraction(1, k) + 2 * delta * case.gamma / place for place in range(1, case.ell + 1)]
        below = [bound - Fraction(1, k) for bound in above]
        allowed = _squares(above[:-1]) + _squares(below[:-1]) + 2 * delta * above[-1]

        def step(name: str, statement: str, left: Side, right: Side, needs: Sequence[Condition] = ()) -> Check:
            statement += "" if any(self.large) else " (trivial: no vertex is large)"
            return Check(name, THIS_W, statement, left, "≤", right, [*self.hypothesis, *needs])

        printed = conditions.for_equation_9(case)
        yield step("equation_6", "‖b‖₁ ≤ 2δ", sum(map(abs, b), Fraction(0)), 2 * delta)
        yield step("equation_9_general", "‖b‖² ≤ the bound from (6), (7) and (8)", length, allowed)
        yield step("equation_9", "(k‖b‖²/4)² ≤ δ", (k * length / 4) ** 2, delta, printed)
        yield step("equation_10_general", "Q(w − ŵ) ≤ Δ‖b‖²", large, degree * length)
        yield step("equation_10", "(k·Q(w − ŵ)/4Δ)² ≤ δ", (k * large / (4 * degree)) ** 2, delta, printed)
        yield step("lemma_20_general", "Q(w)/2 − Q(ŵ) ≤ Δ‖b‖²", whole / 2 - small, degree * length)
        loss = max(Fraction(0), whole / 2 - small)
        yield step("lemma_20", "(k·max(0, Q(w)/2 − Q(ŵ)))⁴ ≤ δ", (k * loss) ** 4, delta, conditions.for_lemma_20(case))
        chebyshev = whole / (2 * case.relaxed_gamma**2)
        statement = "Pr[a test point is right] ≤ Q(w)/2γ'²" + (" (vacuous)" if chebyshev >= 1 else "")
        yield Check("markov", THIS_W, statement, self.right_rate[part], "≤", chebyshev)

    def _decoding(self, part: int) -> Iterator[Check]:
        k, degree = self.instance.k, self.instance.degree
        small = _squares(_sums(self.small, self.instance.slots[part]))
        diagonal = _squares(_sums(self.small, self.instance.cells[part]))
        pairs = degree * (degree - 1) * self.covered[part] / k**2
        statement = "Q(ŵ) ≤ 1/k + Δ(Δ − 1)W/k²"
        yield Check("equation_13", THIS_W, statement, small, "≤", Fraction(1, k) + pairs, [self.in_ball])
        yield Check(
            "equation_14", THIS_W, "terms of Q(ŵ) with u = u' ≤ 1/k", diagonal, "≤", Fraction(1, k), [self.in_ball]
        )
        yield Check("equation_15", THIS_W, "terms of Q(ŵ) with u ≠ u' ≤ Δ(Δ − 1)W/k²", small - diagonal, "≤", pairs)

    def _lemma_21(self, decoded: Sequence[int]) -> Iterator[Check]:
        instance = self.instance
        good = [part for part, rate in enumerate(self.right_rate) if rate > _GOOD_PART]
        statement = "fraction of good parts, where over 1/100 of the test points are right, > 1/100"
        yield Check(
            "equation_11", THIS_W, statement, Fraction(len(good), instance.t), ">", _GOOD_PART, [self.low_error]
        )
        least = min((_squares(_sums(self.small, instance.slots[part])) for part in good), default=0)
        needs = [*self.hypothesis, ("some part is good", bool(good)), *conditions.for_equation_12(self.case)]
        yield Check("equation_12", THIS_W, "Q(ŵ) ≥ 2/k in every good part", least, "≥", Fraction(2, instance.k), needs)
        found = instance.value(decoded, weak=True)
        statement = "wval(decoded labelling) ≥ E[wval(rounding)]"
        yield Check("derandomised_rounding", THIS_W, statement, found, "≥", self.expected_weak_value)
        needs = [self.in_ball, self.low_error, *conditions.for_lemma_21(self.gadget)]
        yield Check("lemma_21", THIS_W, "E[wval(rounding)] ≥ μ", self.expected_weak_value, "≥", instance.mu, needs)


def _sums(weights: Sequence[Fraction], groups: Integers) -> list[Fraction]:
    sums: dict[int, Fraction] = defaultdict(Fraction)
    for weight, group in zip(weights, groups.tolist(), strict=True):
        if weight:
            sums[group] += weight
    return list(sums.values())


def _squares(values: Sequence[Fraction]) -> Fraction:
    return sum((value**2 for value in values), Fraction(0))
