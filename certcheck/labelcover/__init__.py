"""The reductions of Diakonikolas, Kane and Manurangsi (2020), on small instances. See docs/labelcover.md."""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

if TYPE_CHECKING:
    from certcheck.labelcover.checks import CheckResult, GadgetGapResult, check, gap
    from certcheck.labelcover.decision import Decision, decide
    from certcheck.labelcover.instances import generate
    from certcheck.labelcover.lemmas import ConstantsResult, Lemma23Result, constants, lemma23
    from certcheck.labelcover.model.case import Case
    from certcheck.labelcover.model.instance import LabelCover
    from certcheck.labelcover.oracle import Oracle
    from certcheck.labelcover.reading import as_case as read
    from certcheck.labelcover.reduction import Reduction, reduce
    from certcheck.labelcover.values import ValueResult, value

__all__ = [
    "Case",
    "CheckResult",
    "ConstantsResult",
    "Decision",
    "GadgetGapResult",
    "LabelCover",
    "Lemma23Result",
    "Oracle",
    "Reduction",
    "ValueResult",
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
    "CheckResult": "checks",
    "ConstantsResult": "lemmas",
    "Decision": "decision",
    "GadgetGapResult": "checks",
    "LabelCover": "model.instance",
    "Lemma23Result": "lemmas",
    "Oracle": "oracle",
    "Reduction": "reduction",
    "ValueResult": "values",
    "check": "checks",
    "constants": "lemmas",
    "decide": "decision",
    "gap": "checks",
    "generate": "instances",
    "lemma23": "lemmas",
    "read": "reading:as_case",
    "reduce": "reduction",
    "value": "values",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
