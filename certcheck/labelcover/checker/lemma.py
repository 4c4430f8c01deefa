"""The largest ⟨c, w⟩ + ⟨a, |w|⟩ over the w in the unit ball that get some families right at γ'.

A vector bounds it from below. A tree bounds it from above: each split fixes the sign of one coordinate, and each
leaf has multipliers for the rule of multipliers.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import ALL_W, THIS_W, Check, fraction_text, outcome_of, with_decimal
from certcheck.checker.claims import Outcome, model_field, only, rational_field
from certcheck.checker.records import field
from certcheck.labelcover.checker.multipliers import Hypothesis, Term
from certcheck.labelcover.checker.own import NOT_THE_PAPERS, claimed_listing
from certcheck.labelcover.checker.review import claimed_case
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.figure import figure_1
from certcheck.labelcover.model.gadget import FIGURE_1, OWN, Listing
from certcheck.labelcover.model.objective import coefficients, family_names
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact, integers, over_common_denominator


def papers_listing(case: Case, assumed: Sequence[str]) -> Listing:
    """Only the steps that a lemma assumes, so that the others may be too large to list."""
    families = figure_1(case)
    require_families(assumed, list(families))
    return Listing.of(case, {name: family for name, family in families.items() if name in assumed})


def require_families(assumed: Sequence[str], names: Sequence[str]) -> None:
    if not assumed or not set(assumed) <= set(names):
        raise InputError(f"families is {', '.join(assumed)!r:.60}; name one or more of {', '.join(names)}")


@dataclass(frozen=True, eq=False)
class Question:
    gadget: Listing
    construction: str
    assumed: list[str]
    linear: Sequence[Fraction]
    absolute: Sequence[Fraction]
    at_most: Fraction | None

    @cached_property
    def hypothesis(self) -> Hypothesis:
        require_families(self.assumed, list(self.gadget.rows))
        rows = np.zeros(len(self.gadget.sample), bool)
        for name in self.assumed:
            rows[self.gadget.rows[name]] = True
        return Hypothesis(self.gadget.sample, rows, self.gadget.case.relaxed_gamma)

    def value(self, weights: Sequence[Fraction]) -> Fraction:
        terms = zip(self.linear, self.absolute, weights, strict=True)
        return sum((linear * weight + absolute * abs(weight) for linear, absolute, weight in terms), Fraction(0))

    def attained(self, witness: Halfspace) -> Fraction:
        problem = self.gadget.problem(relaxed=True)
        if witness.ties != 1 or not problem.contains(witness) or problem.wrong(witness)[self.hypothesis.assumed].any():
            raise ProofError("the witness does not meet the lemma's hypothesis")
        return self.value(witness.weights)

    def tree_bound(self, tree: Sequence[Any]) -> Fraction | None:
        """None if no w meets the hypothesis. The tree is in pre-order, with w_i ≥ 0 before w_i ≤ 0."""
        numerators, scale = over_common_denominator([*self.linear, *self.absolute])
        linear, absolute = integers(numerators).reshape(2, -1)
        waiting, bounds = [np.zeros(len(linear), np.int64)], []
        for node in tree:
            if not waiting:
                raise ProofError("a lemma's tree goes on after its last leaf")
            signs = waiting.pop()
            if type(node) is int and 0 <= node < len(signs) and not signs[node]:
                waiting += [np.where(np.arange(len(signs)) == node, sign, signs) for sign in (-1, 1)]
                continue
            terms = [(multiplier * scale, rows) for multiplier, rows in self._terms(node)]
            # If they prove 0 < 0, then no w has these signs.
            if self.hypothesis.maximum(terms, 0 * linear, 0 * absolute, signs) >= 0:
                bounds.append(self.hypothesis.maximum(terms, linear, absolute, signs) / scale)
        if waiting:
            raise ProofError("a lemma's tree leaves a case open")
        return max(bounds, default=None)

    def _terms(self, leaf: Any) -> list[Term]:
        rows, multipliers = field(leaf, "rows", list), field(leaf, "multipliers", list)
        size = len(self.gadget.sample)
        if len(rows) != len(multipliers) or not all(type(row) is int and 0 <= row < size for row in rows):
            raise ProofError("a leaf needs one multiplier for each row, and rows that exist")
        return [(exact(each, "a multiplier"), np.array([row])) for row, each in zip(rows, multipliers, strict=True)]

    def expression(self) -> str:
        names, words = self.gadget.case.instance.features, []
        for values, form in ((self.linear, "w[{}]"), (self.absolute, "|w[{}]|")):
            for name, value in zip(names, values, strict=True):
                if value:
                    words += ["−" if value < 0 else "+", f"{abs(value)}·" * (abs(value) != 1) + form.format(name)]
        return " ".join(words).removeprefix("+ ") or "0"


@dataclass(frozen=True, eq=False, repr=False)
class Lemma:
    question: Question
    # A vector that meets the hypothesis, and its value.
    witness: Halfspace | None
    lower: Fraction | None
    tree: Sequence[Any]
    # The least t that is proved. None if no vector meets the hypothesis.
    upper: Fraction | None

    @classmethod
    def checked(cls, question: Question, witness: Halfspace | None, tree: Sequence[Any]) -> Self:
        lower = None if witness is None else question.attained(witness)
        return cls(question, witness, lower, tree, question.tree_bound(tree))

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> Self:
        claim = certificate.claim
        assumed = family_names(field(claim, "assumed", list))
        if claim.get("construction") == OWN:
            construction, gadget = OWN, claimed_listing(claim, only(certificate.samples, "sample"))
        else:
            construction, gadget = FIGURE_1, papers_listing(claimed_case(claim), assumed)
        if certificate.proofs or len(certificate.samples) != (construction == OWN):
            raise ProofError("a lemma has no proof records, and a sample only if its gadget is the user's")
        features = gadget.case.instance.features
        linear, absolute = (coefficients(field(claim, name, list), features, name) for name in ("linear", "absolute"))
        at_most = None if claim.get("at_most") is None else rational_field(claim, "at_most")
        witness = None if claim.get("witness") is None else model_field(claim, "witness", gadget.sample)
        question = Question(gadget, construction, assumed, linear, absolute, at_most)
        return cls.checked(question, witness, field(certificate.evidence, "tree", list))

    @property
    def status(self) -> Literal["optimal", "bounded", "vacuous"]:
        return "vacuous" if self.upper is None else "optimal" if self.lower == self.upper else "bounded"

    @cached_property
    def checks(self) -> list[Check]:
        question, prefix = self.question, "own_" * (self.question.construction == OWN)
        exists = Fraction(self.witness is not None), Fraction(self.upper is not None)
        checks = [Check(f"{prefix}hypothesis", THIS_W, "some w meets the hypothesis", exists, "=", 1)]
        if question.at_most is not None and self.upper is not None:
            # No w in the ball has less.
            least = -max(map(abs, question.linear)) - max(map(abs, question.absolute))
            ends = min(least, self.upper) if self.lower is None else self.lower, self.upper
            checks.append(Check(f"{prefix}lemma", ALL_W, "⟨c, w⟩ + ⟨a, |w|⟩ ≤ t", ends, "≤", question.at_most))
        return checks

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.checks, self.question.at_most is not None or self.status == "optimal")

    def claim(self) -> dict[str, Any]:
        question, case = self.question, self.question.gadget.case
        return {
            "kind": "labelcover",
            "check": "lemma",
            "construction": question.construction,
            "label_cover": case.instance.to_json(),
            **case.parameters,
            "norm": "inf",
            "families": question.gadget.to_json(),
            "assumed": question.assumed,
            "linear": [str(value) for value in question.linear],
            "absolute": [str(value) for value in question.absolute],
            "at_most": fraction_text(question.at_most),
            "status": self.status,
            "lower": fraction_text(self.lower),
            "upper": fraction_text(self.upper),
            "witness": self.witness and self.witness.to_json(),
            "checks": [check.to_json() for check in self.checks],
        }

    def describe(self) -> str:
        question, case = self.question, self.question.gadget.case
        own = question.construction == OWN
        hypothesis = (
            f"w with ‖w‖₁ ≤ 1 that gets the {'families' if own else 'steps'} {', '.join(question.assumed)} "
            f"{'' if own else 'of Figure 1 '}right at γ' = {case.relaxed_gamma}"
        )
        if self.upper is None:
            lines = [f"VACUOUS: there is no {hypothesis}."]
        else:
            lines = [f"For every {hypothesis}:", f"  {question.expression()} ≤ {with_decimal(self.upper)}."]
            lines += [self._describe_witness(), *self._describe_verdict()]
        return "\n".join([*[NOT_THE_PAPERS] * own, *lines, f"Label Cover with {case.describe()}."])

    def _describe_witness(self) -> str:
        if self.lower is None:
            return "No such w is known."
        if self.status == "optimal":
            return "The witness attains this bound, so no smaller one is true."
        return f"The witness attains {with_decimal(self.lower)}, so the best bound lies between the two."

    def _describe_verdict(self) -> list[str]:
        if self.question.at_most is None:
            return []
        verdict = {True: "holds", False: "is FALSE: the witness refutes it", None: "is undecided"}[self.checks[-1].met]
        return [f"The lemma with the bound {self.question.at_most} {verdict}."]
