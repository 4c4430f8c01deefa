"""The average-case reductions of Daniely, Linial and Shalev-Shwartz, checked on small instances. See docs/csp.md."""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

if TYPE_CHECKING:
    from certcheck.csp.dimacs import read_instance as read
    from certcheck.csp.distinguisher import run_distinguisher
    from certcheck.csp.experiment import Distinction, distinguish
    from certcheck.csp.generating import Generated, generate
    from certcheck.csp.model.chances import block_probability, tail
    from certcheck.csp.model.hypotheses import Dnf
    from certcheck.csp.model.instance import Instance
    from certcheck.csp.model.names import predicate_of
    from certcheck.csp.predicates import predicate
    from certcheck.csp.reducing import reduce
    from certcheck.csp.refuting import refute
    from certcheck.csp.results import PredicateResult, ReduceResult, RefuteResult, ValueResult
    from certcheck.csp.scattering import Scattering, scatter
    from certcheck.csp.tabulating import UserRoute
    from certcheck.csp.values import export, value

__all__ = [
    "Distinction",
    "Dnf",
    "Generated",
    "Instance",
    "PredicateResult",
    "ReduceResult",
    "RefuteResult",
    "Scattering",
    "UserRoute",
    "ValueResult",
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

_HOMES = {
    "Distinction": "experiment",
    "Dnf": "model.hypotheses",
    "Generated": "generating",
    "Instance": "model.instance",
    "PredicateResult": "results",
    "ReduceResult": "results",
    "RefuteResult": "results",
    "Scattering": "scattering",
    "UserRoute": "tabulating",
    "ValueResult": "results",
    "block_probability": "model.chances",
    "distinguish": "experiment",
    "export": "values",
    "generate": "generating",
    "predicate": "predicates",
    "predicate_of": "model.names",
    "read": "dimacs:read_instance",
    "reduce": "reducing",
    "refute": "refuting",
    "run_distinguisher": "distinguisher",
    "scatter": "scattering",
    "tail": "model.chances",
    "value": "values",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
