"""The reductions of Diakonikolas, Kane and Manurangsi (2020), on small instances. See docs/labelcover.md."""

from certcheck.explore.labelcover.checks import check, gap
from certcheck.explore.labelcover.decision import decide
from certcheck.explore.labelcover.instances import generate
from certcheck.explore.labelcover.labellings import value
from certcheck.explore.labelcover.lemmas import constants, lemma23
from certcheck.explore.labelcover.oracle import Oracle
from certcheck.explore.labelcover.reduction import reduce
from certcheck.problem.labelcover.case import Case
from certcheck.problem.labelcover.instance import LabelCover
from certcheck.readers.labelcover import as_case as read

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
