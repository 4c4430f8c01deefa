"""What results have in common: their words, their truth value, and how they show in a notebook."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any, Literal

from certcheck.checker.claims import Outcome
from certcheck.problem.boxes import Interval
from certcheck.problem.margin import MarginProblem

_LONGEST_VALUE = 200


class Described:
    def describe(self) -> str:
        raise NotImplementedError

    def _shown(self) -> str:
        return self.describe()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._shown()}>"


class Result(Described):
    """The result of a command. Each key of its JSON is also a declared attribute."""

    if TYPE_CHECKING:

        @property
        def outcome(self) -> Outcome:
            """The command's exit status. A subclass gives it as a property or as a field."""
            raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def extra_json(self) -> dict[str, Any]:
        """The keys of --json that are no part of the claim."""
        return {}

    def __bool__(self) -> bool:
        return self.outcome is Outcome.PROVED

    def _repr_html_(self) -> str:
        shown = {name: value for name, value in self.to_json().items() if isinstance(value, str | int)}
        shown.pop("kind", None)
        return html_table(self._shown(), [list(shown), [str(value) for value in shown.values()]])


class CheckedResult(Result):
    """Comes after the checker's class among the bases, which gives the claim, its words and its outcome."""

    def claim(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        return self.claim()


class ProblemTerms:
    """The keys of `MarginProblem.to_json` other than the margin, for a result that is about such a problem."""

    def _problem(self) -> MarginProblem:
        raise NotImplementedError

    @property
    def norm(self) -> Fraction | Literal["inf"]:
        p = self._problem().norm.p
        return "inf" if p is None else p

    @property
    def intercept(self) -> bool:
        return self._problem().intercept

    @property
    def budget(self) -> list[Fraction] | None:
        budget = self._problem().budget
        return None if budget is None else list(budget)

    @property
    def bounds(self) -> list[Interval] | None:
        """Each feature's least and greatest value."""
        bounds = self._problem().bounds
        return None if bounds is None else list(bounds)


def html_table(statement: str, rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. The classes keep a notebook from reading $…$ in a name as mathematics."""
    lines = [
        "".join(f"<{tag}>{escape(_shortened(cell))}</{tag}>" for cell in row)
        for tag, row in zip(["th", *["td"] * len(rows)], rows, strict=False)
    ]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    paragraph = f'<p style="white-space: pre-wrap">{escape(statement)}</p>'
    return f'<div class="tex2jax_ignore mathjax_ignore">{paragraph}<table>{table}</table></div>'


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
