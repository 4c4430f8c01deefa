"""The reductions of Diakonikolas, Kane and Manurangsi (2020), on small instances. See docs/labelcover.md."""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

if TYPE_CHECKING:
    from certcheck.labelcover.best_gaps import BestGap, best_gap
    from certcheck.labelcover.checks import CheckResult, OwnCheckResult, check
    from certcheck.labelcover.decision import Decision, decide
    from certcheck.labelcover.gaps import GadgetGapResult, OwnGapResult, gap
    from certcheck.labelcover.instances import generate
    from certcheck.labelcover.least import LeastOpt, least_opt
    from certcheck.labelcover.lemmas import ConstantsResult, Lemma23Result, constants, lemma23
    from certcheck.labelcover.model.case import Case
    from certcheck.labelcover.model.choices import Coins, OneOf, Subsets
    from certcheck.labelcover.model.families import Family
    from certcheck.labelcover.model.figure import figure_1
    from certcheck.labelcover.model.instance import LabelCover
    from certcheck.labelcover.oracle import Oracle
    from certcheck.labelcover.own_lemma import LemmaResult, lemma
    from certcheck.labelcover.reading import as_case as read
    from certcheck.labelcover.reduction import Reduction, reduce
    from certcheck.labelcover.values import ValueResult, value

__all__ = [
    "BestGap",
    "Case",
    "CheckResult",
    "Coins",
    "ConstantsResult",
    "Decision",
    "Family",
    "GadgetGapResult",
    "LabelCover",
    "LeastOpt",
    "Lemma23Result",
    "LemmaResult",
    "OneOf",
    "Oracle",
    "OwnCheckResult",
    "OwnGapResult",
    "Reduction",
    "Subsets",
    "ValueResult",
    "best_gap",
    "check",
    "constants",
    "decide",
    "figure_1",
    "gap",
    "generate",
    "least_opt",
    "lemma",
    "lemma23",
    "read",
    "reduce",
    "value",
]

_HOMES = {
    "BestGap": "best_gaps",
    "Case": "model.case",
    "CheckResult": "checks",
    "Coins": "model.choices",
    "ConstantsResult": "lemmas",
    "Decision": "decision",
    "Family": "model.families",
    "GadgetGapResult": "gaps",
    "LabelCover": "model.instance",
    "LeastOpt": "least",
    "Lemma23Result": "lemmas",
    "LemmaResult": "own_lemma",
    "OneOf": "model.choices",
    "Oracle": "oracle",
    "OwnCheckResult": "checks",
    "OwnGapResult": "gaps",
    "Reduction": "reduction",
    "Subsets": "model.choices",
    "ValueResult": "values",
    "best_gap": "best_gaps",
    "check": "checks",
    "constants": "lemmas",
    "decide": "decision",
    "figure_1": "model.figure",
    "gap": "gaps",
    "generate": "instances",
    "least_opt": "least",
    "lemma": "own_lemma",
    "lemma23": "lemmas",
    "read": "reading:as_case",
    "reduce": "reduction",
    "value": "values",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
