"""A gadget of the user's own. Its families are data, and nothing here says how they follow from the instance.

The claims have their own names, and every row's name starts with own_, so that none can pass for the paper's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from certcheck.checker.bounds import Bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import ALL_W, OPTIMUM, SAMPLE, Check, outcome_of, tally, with_decimal
from certcheck.checker.claims import Outcome, only
from certcheck.checker.gap import two_samples
from certcheck.checker.records import field
from certcheck.labelcover.checker.consequences import consequence_checks
from certcheck.labelcover.checker.construction import ball_check
from certcheck.labelcover.checker.pair import InstanceGap
from certcheck.labelcover.checker.review import checked_optima, claimed_case
from certcheck.labelcover.checker.values import Value, Values
from certcheck.labelcover.model.figure import HARD_STEPS, figure_1
from certcheck.labelcover.model.gadget import OWN, Extent, Gadget, Listing
from certcheck.problem.numbers import scalable
from certcheck.problem.sample import Sample

NOT_THE_PAPERS = (
    "The construction is the user's own, NOT the paper's. Its families are taken as data: "
    "how they were computed from the instance is not checked."
)


def claimed_listing(claim: dict[str, Any], sample: Sample, side: str = "") -> Listing:
    families = field(claim, f"{side}families", list)
    extents = [Extent(field(one, "name", str), field(one, "hard", bool), field(one, "points", int)) for one in families]
    return Listing(claimed_case(claim, f"{side}label_cover"), sample, extents)


def inherited_checks(gadget: Listing) -> list[Check]:
    """The paper's lemmas about the hard steps whose points the gadget has kept, in order. Masses may differ."""
    papers = figure_1(gadget.case)
    alike = [name for name in HARD_STEPS if Extent(name, True, papers[name].size) in gadget.families]
    if not alike:
        return []
    figure = Gadget(gadget.case, alike)
    return consequence_checks(figure, {name for name in alike if _has_step(gadget, figure, name)})


def _has_step(gadget: Listing, figure: Gadget, name: str) -> bool:
    rows = np.concatenate([rows for (step, _), rows in figure.rows.items() if step == name])
    own, papers = gadget.sample, figure.sample
    left = scalable(own.numerators[gadget.rows[name]], papers.denominator) * papers.denominator
    return np.array_equal(left, scalable(papers.numerators[rows], own.denominator) * own.denominator)


def own_checks(gadget: Listing, optimum: Bounds, prefix: str) -> list[Check]:
    checks = *_general_checks(gadget, optimum), *inherited_checks(gadget)
    return [replace(check, name=prefix + check.name) for check in checks]


def _general_checks(gadget: Listing, optimum: Bounds) -> Iterator[Check]:
    sample = gadget.sample
    yield Check("total_mass", SAMPLE, "Σ masses = 1", sample.total, "=", 1)
    yield ball_check(sample)
    if not gadget.hard.any():
        return
    scores = {name: _least_score(gadget, name) for name, hard, _ in gadget.families if hard}
    worst = min(scores, key=scores.__getitem__)
    statement = f"⟨w*, x⟩ ≥ γ for every labelling and hard point (least in family {worst})"
    yield Check("completeness_hard_points", ALL_W, statement, scores[worst], "≥", gadget.case.gamma)
    lightest = Fraction(int(sample.weight_numerators[gadget.hard].min()), sample.weight_denominator)
    statement = "least mass of a hard point > OPT, so every optimal w gets them all right"
    heavy = Check("heavy_hard_points", OPTIMUM, statement, lightest, ">", (optimum.lower, optimum.upper))
    yield heavy.unless_met([("hard families that are heavy enough", False)])


def _least_score(gadget: Listing, name: str) -> Fraction:
    """The worst labelling for a point gives each vertex the label with the least coordinate."""
    sample, k = gadget.sample, gadget.case.instance.k
    points = scalable(sample.numerators[gadget.rows[name]], 2 * k)
    scores = points[:, :-1].reshape(len(points), k, -1).min(axis=2).sum(axis=1) + k * points[:, -1]
    return Fraction(int(scores.min()), 2 * k * sample.denominator)


def describe_families(gadget: Listing) -> str:
    names = ", ".join(name + " (not hard)" * (not hard) for name, hard, _ in gadget.families)
    return f"{len(gadget.sample):,} points in the families {names}"


def _describe_bounds(name: str, bounds: Bounds) -> str:
    lower, upper = with_decimal(bounds.lower), with_decimal(bounds.upper)
    return f"{name} = {upper}" if bounds.status == "optimal" else f"{name} is between {lower} and {upper}"


@dataclass(frozen=True, eq=False, repr=False)
class OwnReview(Values):
    gadget: Listing
    opt_relaxed: Bounds
    opt_gamma: Bounds

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> "OwnReview":
        gadget = claimed_listing(certificate.claim, only(certificate.samples, "sample"))
        instance = gadget.case.instance
        val, wval = (Value.of_evidence(instance, certificate.evidence, name) for name in ("val", "wval"))
        return cls(instance, val, wval, gadget, *checked_optima(gadget, certificate, jobs))

    @cached_property
    def checks(self) -> list[Check]:
        return own_checks(self.gadget, self.opt_relaxed, "own_")

    @property
    def outcome(self) -> Outcome:
        bounded = self.val_bounds, self.wval_bounds, self.opt_relaxed, self.opt_gamma
        return outcome_of(self.checks, all(each.lower == each.upper for each in bounded))

    def claim(self) -> dict[str, Any]:
        case = self.gadget.case
        optima = {"opt_gamma": (self.opt_gamma, case.gamma), "opt_relaxed": (self.opt_relaxed, case.relaxed_gamma)}
        return {
            **super().claim(),
            "check": "own_reduction",
            "construction": OWN,
            **case.parameters,
            "norm": "inf",
            "families": self.gadget.to_json(),
            **{
                name: {"margin": str(margin), "status": bounds.status, **bounds.to_json()}
                for name, (bounds, margin) in optima.items()
            },
            "checks": [check.to_json() for check in self.checks],
        }

    def describe(self) -> str:
        case = self.gadget.case
        lines = [
            NOT_THE_PAPERS,
            f"Label Cover with {case.describe()}: {self.describe_values()}.",
            f"The gadget has {describe_families(self.gadget)}.",
            f"{_describe_bounds('OPT_γ', self.opt_gamma)}.",
            f"At γ' = (1 − δ)γ = {case.relaxed_gamma}: " + _describe_bounds("OPT_γ'", self.opt_relaxed) + ".",
            tally(self.checks),
        ]
        return "\n".join(lines)


class OwnGap(InstanceGap[Listing]):
    @staticmethod
    def claimed_gadgets(certificate: Certificate) -> tuple[Listing, Listing]:
        yes, no = two_samples(certificate)
        return claimed_listing(certificate.claim, yes, "yes_"), claimed_listing(certificate.claim, no, "no_")

    @cached_property
    def checks(self) -> list[Check]:
        return own_checks(self.yes_gadget, self.yes, "own_yes_") + own_checks(self.no_gadget, self.no, "own_no_")

    def claim(self) -> dict[str, Any]:
        return {
            **super().claim(),
            "check": "own_gap",
            "construction": OWN,
            "yes_families": self.yes_gadget.to_json(),
            "no_families": self.no_gadget.to_json(),
        }

    def describe(self) -> str:
        yes, no = self.yes_gadget, self.no_gadget
        lines = [
            NOT_THE_PAPERS,
            self.headline(),
            f"YES: {yes.case.describe()}; {self.val_bounds.describe('val')}.",
            f"  {_describe_bounds('OPT_γ', self.yes)}, on {describe_families(yes)}.",
            f"NO: {no.case.describe()}; {self.wval_bounds.describe('wval')}.",
            "  " + _describe_bounds("OPT_γ'", self.no) + f", on {describe_families(no)}.",
            tally(self.checks),
        ]
        return "\n".join(lines)
