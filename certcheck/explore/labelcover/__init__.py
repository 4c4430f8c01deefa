"""The reductions of Diakonikolas, Kane and Manurangsi (2020), on small instances. See docs/labelcover.md."""

from certcheck.explore.labelcover.instances import generate
from certcheck.explore.labelcover.oracle import Oracle
from certcheck.explore.labelcover.reduction import reduce
from certcheck.problem.labelcover.case import Case
from certcheck.problem.labelcover.instance import LabelCover
from certcheck.readers.labelcover import as_case as read

__all__ = ["Case", "LabelCover", "Oracle", "generate", "read", "reduce"]
