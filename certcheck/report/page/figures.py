"""The numbers of a part of the page. Each is in a verified claim, or counted exactly from its sample and models."""

import heapq
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.attack import Target
from certcheck.checker.bounds import Bounds, claimed_problem
from certcheck.checker.certify import claimed_promise
from certcheck.checker.claims import model_field
from certcheck.checker.proof import Proof
from certcheck.problem.boxes import UNBOUNDED, Interval
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample
from certcheck.solve.attack import confirmed_attack
from certcheck.solve.certify import CertifyResult

_MOST_ROWS, _MOST_WEIGHTS = 10, 20


class Feature(NamedTuple):
    name: str
    budget: Fraction
    least: Fraction
    greatest: Fraction
    bounds: Interval


class Classifier(NamedTuple):
    # "model", "witness" or "constant".
    role: str
    halfspace: Halfspace
    # For each row: whether it is wrong under perturbations, and without them.
    wrong: NDArray[np.bool_]
    misclassified: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Figures:
    claim: dict[str, Any]
    sample: Sample

    @cached_property
    def problem(self) -> MarginProblem:
        """For a curve, at its largest margin."""
        last = self.claim["points"][-1] if self.claim["kind"] == "curve" else {}
        return claimed_problem(self.claim | last, self.sample)

    @cached_property
    def model(self) -> Halfspace | None:
        return model_field(self.claim, "model", self.sample) if self.claim.get("model") else None

    @cached_property
    def opt(self) -> Bounds | None:
        """Without its proof, which has been checked."""
        if "witness" not in self.claim:
            return None
        witness = model_field(self.claim, "witness", self.sample)
        return Bounds(Fraction(self.claim["lower"]), Fraction(self.claim["upper"]), witness, Proof())

    @cached_property
    def judged(self) -> CertifyResult | None:
        if self.claim["kind"] != "certify" or self.opt is None:
            return None
        return CertifyResult(self.problem, self.opt, False, claimed_promise(self.claim, self.sample))

    @cached_property
    def features(self) -> list[Feature]:
        sample, problem = self.sample, self.problem
        least, greatest = (
            [Fraction(end, sample.denominator) for end in ends.tolist()]
            for ends in (sample.numerators.min(axis=0), sample.numerators.max(axis=0))
        )
        budget = problem.budget or [Fraction(1)] * sample.dimension
        bounds = problem.bounds or [UNBOUNDED] * sample.dimension
        return list(map(Feature, sample.feature_names, budget, least, greatest, bounds))

    @property
    def fixed_columns(self) -> list[tuple[str, int]]:
        """The features that cannot move, with the indicators of one column, named like colour=red, counted as one."""
        fixed = [feature for feature in self.features if not feature.budget]
        columns = [feature.name.partition("=")[0] for feature in fixed]
        sizes = Counter(columns)
        names = [column if sizes[column] > 1 else feature.name for column, feature in zip(columns, fixed, strict=True)]
        return list(Counter(names).items())

    @cached_property
    def constant(self) -> Classifier:
        labels = self.sample.labels
        sign = 1 if self.sample.weight_of(labels > 0) >= self.sample.weight_of(labels < 0) else -1
        halfspace = Halfspace.of_fractions([Fraction(0)] * self.sample.dimension, Fraction(sign))
        return self._classifier("constant", halfspace, labels != sign)

    @cached_property
    def classifiers(self) -> list[Classifier]:
        """Those with weights: the model, and the best one found."""
        found = []
        if self.model is not None:
            judged = self.judged
            wrong = self.problem.wrong(self.model, normalize=True) if judged is None else judged.promise.wrong
            found.append(self._classifier("model", self.model, wrong))
        if self.opt is not None:
            found.append(self._classifier("witness", self.opt.witness, self.problem.wrong(self.opt.witness)))
        return found

    def _classifier(self, role: str, halfspace: Halfspace, wrong: NDArray[np.bool_]) -> Classifier:
        return Classifier(role, halfspace, wrong, halfspace.predict(self.sample) != self.sample.labels)

    @cached_property
    def influences(self) -> list[list[Fraction]]:
        """For each classifier: how far each feature moves the score over its range, as a share of the farthest."""
        spans = [feature.greatest - feature.least for feature in self.features]
        shares = []
        for classifier in self.classifiers:
            moves = [weight * span for weight, span in zip(classifier.halfspace.weights, spans, strict=True)]
            farthest = max(map(abs, moves)) or 1
            shares.append([move / farthest for move in moves])
        return shares

    @property
    def influential_columns(self) -> list[int]:
        def influence(column: int) -> Fraction:
            return max(abs(shares[column]) for shares in self.influences)

        columns = heapq.nlargest(_MOST_WEIGHTS, range(self.sample.dimension), key=influence)
        return sorted(columns, key=lambda column: -abs(self.influences[0][column]))

    @cached_property
    def vulnerable(self) -> tuple[int, list[tuple[int, Fraction | float]]]:
        """How many of the rows that the model gets right can be flipped; and the easiest, each with its radius."""
        attacked = confirmed_attack(Target(replace(self.problem, intercept=True), self.classifiers[0].halfspace))
        flipped = np.flatnonzero(~attacked.robust & ~attacked.target.misclassified).tolist()
        easiest = heapq.nsmallest(_MOST_ROWS, flipped, key=attacked.radii.__getitem__)
        return len(flipped), [(row, attacked.radii[row]) for row in easiest]
