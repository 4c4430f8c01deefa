"""A user's lemma about every vector that gets some families right."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.certificate import Certificate
from certcheck.labelcover.checker.lemma import Lemma, Question, papers_listing
from certcheck.labelcover.gadgets import GadgetLike, Parameters, own_families
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.figure import HARD_STEPS
from certcheck.labelcover.model.gadget import FIGURE_1, OWN, Listing
from certcheck.labelcover.model.objective import coefficients, family_names
from certcheck.labelcover.parameters import CaseParameters
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.labelcover.search.signs import best_bound
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Number, exact
from certcheck.results import CheckedResult
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import stoppable

MAX_DIMENSION = 201


@dataclass(frozen=True, eq=False, repr=False)
class LemmaResult(Lemma, CheckedResult, CaseParameters):
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "lemma"
    norm: ClassVar[str] = "inf"

    def _case(self) -> Case:
        return self.question.gadget.case

    @property
    def label_cover(self) -> dict[str, Any]:
        return self._case().instance.to_json()

    @property
    def construction(self) -> str:
        return self.question.construction

    @property
    def families(self) -> list[dict[str, Any]]:
        return self.question.gadget.to_json()

    @property
    def assumed(self) -> list[str]:
        return self.question.assumed

    @property
    def linear(self) -> Sequence[Fraction]:
        return self.question.linear

    @property
    def absolute(self) -> Sequence[Fraction]:
        return self.question.absolute

    @property
    def at_most(self) -> Fraction | None:
        return self.question.at_most

    @property
    def refutation(self) -> Halfspace | None:
        """A vector that meets the hypothesis and exceeds `at_most`."""
        return self.witness if self.checks[-1].met is False else None

    @property
    def certificate(self) -> Certificate:
        samples = [self.question.gadget.sample] if self.construction == OWN else []
        return Certificate(self.claim(), {"tree": self.tree}, samples)


def lemma(
    case: CaseLike,
    *,
    linear: Any = None,
    absolute: Any = None,
    families: str | Sequence[str] | None = None,
    at_most: Number | None = None,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    time_limit: float | None = None,
) -> LemmaResult:
    """Prove the least t with ⟨c, w⟩ + ⟨a, |w|⟩ ≤ t for every w in the ball that gets some families right at (1 − δ)γ.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
        linear: c, as a number for each coordinate or a dict like {"star": 1, "u0_*": -1}; by default 0.
        absolute: a, in the same forms.
        families: The names of the families that w gets right; by default the hard ones.
        at_most: Your t, which is then proved, or refuted by a vector.
        gadget, parameters, gamma, delta, ell, q: As in `check`. With delta=0, w is right at γ itself.
        time_limit: Seconds, after which the result has what is proved so far.
    """
    effort, chosen = Effort(time_limit), as_case(case, gamma=gamma, delta=delta, ell=ell, q=q)
    if linear is None and absolute is None:
        raise InputError("the lemma has no left side; give linear or absolute, like star=1")
    if chosen.dimension > MAX_DIMENSION:
        raise InputError(f"w has {chosen.dimension:,} coordinates, and a lemma's limit is {MAX_DIMENSION}; lower k")
    features = chosen.instance.features
    sides = coefficients(linear, features, "linear"), coefficients(absolute, features, "absolute")
    own = own_families(chosen, gadget, parameters)
    hard = HARD_STEPS if own is None else [name for name, family in own.items() if family.hard]
    assumed = family_names(hard if families is None else families)
    listing = papers_listing(chosen, assumed) if own is None else Listing.of(chosen, own)
    bound = None if at_most is None else exact(at_most, "at_most")
    question = Question(listing, FIGURE_1 if own is None else OWN, assumed, *sides, bound)
    with stoppable(effort) as stopped:
        return LemmaResult.checked(question, *best_bound(question, stopped))
