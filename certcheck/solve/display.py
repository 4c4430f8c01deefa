"""How a result shows in a notebook. For its picture there is `certcheck.plot`."""

from collections.abc import Sequence
from html import escape
from typing import Any

_LONGEST_VALUE = 200


class Displayed:
    def describe(self) -> str:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        shown = {name: value for name, value in self.to_json().items() if isinstance(value, str | int)}
        shown.pop("kind", None)
        return html_table(self.describe(), [list(shown), [str(value) for value in shown.values()]])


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
