"""What results have in common: their words, their truth value, and how they show in a notebook."""

import re
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from typing import Any

from certcheck.checker.claims import Outcome

_LONGEST_VALUE = 200


class Described:
    def describe(self) -> str:
        raise NotImplementedError

    def _shown(self) -> str:
        return self.describe()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._shown()}>"


class Displayed(Described):
    """The result of a command."""

    @property
    def outcome(self) -> Outcome:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        """A key of the JSON that has no attribute of its own."""
        if name.startswith("_") or hasattr(type(self), name) or name not in (keys := self.to_json()):
            return object.__getattribute__(self, name)
        value = keys[name]
        return Fraction(value) if isinstance(value, str) and re.fullmatch(r"\d+(/\d+)?", value) else value

    def __bool__(self) -> bool:
        return self.outcome is Outcome.PROVED

    def _repr_html_(self) -> str:
        shown = {name: value for name, value in self.to_json().items() if isinstance(value, str | int)}
        shown.pop("kind", None)
        return html_table(self._shown(), [list(shown), [str(value) for value in shown.values()]])


class CheckedResult(Displayed):
    """Comes after the checker's class among the bases, which gives the claim, its words and its outcome."""

    def claim(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        return self.claim()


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
