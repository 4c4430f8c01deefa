"""Proved optimal robust error of linear classifiers.

Names are imported on first use, so that checking a certificate loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from certcheck.checker.certificate import Certificate as Certificate
    from certcheck.problem.errors import CertcheckError as CertcheckError
    from certcheck.problem.errors import InputError as InputError
    from certcheck.problem.errors import UndecidedError as UndecidedError
    from certcheck.problem.halfspace import Halfspace as Halfspace
    from certcheck.problem.sample import Sample as Sample
    from certcheck.solve.certify import certify as certify
    from certcheck.solve.opt import opt as opt

_HOMES = {
    "CertcheckError": "problem.errors",
    "Certificate": "checker.certificate",
    "Halfspace": "problem.halfspace",
    "InputError": "problem.errors",
    "Sample": "problem.sample",
    "UndecidedError": "problem.errors",
    "certify": "solve.certify",
    "opt": "solve.opt",
    "read": "readers.data",
    "read_model": "readers.model",
    "verify": "readers.verification",
    "as_halfspace": "readers.arguments",
    "show": "report.contents",
    "export": "report.export",
    "cross_check": "solve.cross_check",
    "curve": "solve.curve",
    "attack": "solve.attack",
    "learn": "learners.learn",
    "RobustHalfspaceClassifier": "learners.estimator",
    "gap": "explore.gap",
    "sweep": "explore.sweep",
}


_PACKAGES = {"csp": "explore.csp", "labelcover": "explore.labelcover", "learners": "learners", "testing": "testing"}


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"certcheck.{_PACKAGES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'certcheck' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"certcheck.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, *_PACKAGES})
