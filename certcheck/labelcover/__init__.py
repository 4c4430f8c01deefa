"""The reductions of Diakonikolas, Kane and Manurangsi (2020), on small instances. See docs/labelcover.md."""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

if TYPE_CHECKING:
    from certcheck.labelcover.checks import check, gap
    from certcheck.labelcover.decision import decide
    from certcheck.labelcover.instances import generate
    from certcheck.labelcover.labellings import value
    from certcheck.labelcover.lemmas import constants, lemma23
    from certcheck.labelcover.model.case import Case
    from certcheck.labelcover.model.instance import LabelCover
    from certcheck.labelcover.oracle import Oracle
    from certcheck.labelcover.reading import as_case as read
    from certcheck.labelcover.reduction import reduce

__all__ = [
    "Case",
    "LabelCover",
    "Oracle",
    "check",
    "constants",
    "decide",
    "gap",
    "generate",
    "lemma23",
    "read",
    "reduce",
    "value",
]

_HOMES = {
    "Case": "model.case",
    "LabelCover": "model.instance",
    "Oracle": "oracle",
    "check": "checks",
    "constants": "lemmas",
    "decide": "decision",
    "gap": "checks",
    "generate": "instances",
    "lemma23": "lemmas",
    "read": "reading:as_case",
    "reduce": "reduction",
    "value": "labellings",
}

if not TYPE_CHECKING:
    __getattr__ = on_first_use(__name__, _HOMES)
