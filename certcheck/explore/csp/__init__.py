"""The average-case reductions of Daniely, Linial and Shalev-Shwartz, checked on small instances. See docs/csp.md."""

from certcheck.explore.csp.distinguisher import run_distinguisher
from certcheck.explore.csp.experiment import distinguish
from certcheck.explore.csp.generating import generate
from certcheck.explore.csp.predicates import predicate
from certcheck.explore.csp.reducing import reduce
from certcheck.explore.csp.refuting import refute
from certcheck.explore.csp.scattering import scatter
from certcheck.explore.csp.values import export, value
from certcheck.problem.csp.chances import block_probability, tail
from certcheck.problem.csp.hypotheses import Dnf
from certcheck.problem.csp.instance import Instance
from certcheck.problem.csp.names import predicate_of
from certcheck.readers.dimacs import read_instance as read

__all__ = [
    "Dnf",
    "Instance",
    "block_probability",
    "distinguish",
    "export",
    "generate",
    "predicate",
    "predicate_of",
    "read",
    "reduce",
    "refute",
    "run_distinguisher",
    "scatter",
    "tail",
    "value",
]
