"""Proved optimal robust error of linear classifiers.

Names are imported on first use, so that checking a certificate loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from certcheck import csp, labelcover, learners, testing
    from certcheck.checker.certificate import Certificate
    from certcheck.learners.estimator import RobustHalfspaceClassifier as RobustHalfspaceClassifier
    from certcheck.learners.learn import learn
    from certcheck.problem.errors import CertcheckError, InputError, UndecidedError
    from certcheck.problem.halfspace import Halfspace
    from certcheck.problem.sample import Sample
    from certcheck.readers.arguments import as_halfspace
    from certcheck.readers.data import read
    from certcheck.readers.model import read_model
    from certcheck.report.contents import show
    from certcheck.report.export import export
    from certcheck.report.plots import plot, save_plot
    from certcheck.solve.attack import attack
    from certcheck.solve.certify import certify
    from certcheck.solve.cross_check import cross_check
    from certcheck.solve.curve import curve
    from certcheck.solve.gap import gap
    from certcheck.solve.opt import opt
    from certcheck.sweeps.running import sweep
    from certcheck.verification.verify import verify

# Without RobustHalfspaceClassifier, so that `import *` needs no scikit-learn.
__all__ = [
    "CertcheckError",
    "Certificate",
    "Halfspace",
    "InputError",
    "Sample",
    "UndecidedError",
    "as_halfspace",
    "attack",
    "certify",
    "cross_check",
    "csp",
    "curve",
    "export",
    "gap",
    "labelcover",
    "learn",
    "learners",
    "opt",
    "plot",
    "read",
    "read_model",
    "save_plot",
    "show",
    "sweep",
    "testing",
    "verify",
]

_HOMES = {
    "CertcheckError": "problem.errors",
    "Certificate": "checker.certificate",
    "Halfspace": "problem.halfspace",
    "InputError": "problem.errors",
    "RobustHalfspaceClassifier": "learners.estimator",
    "Sample": "problem.sample",
    "UndecidedError": "problem.errors",
    "as_halfspace": "readers.arguments",
    "attack": "solve.attack",
    "certify": "solve.certify",
    "cross_check": "solve.cross_check",
    "curve": "solve.curve",
    "export": "report.export",
    "gap": "solve.gap",
    "learn": "learners.learn",
    "opt": "solve.opt",
    "plot": "report.plots",
    "read": "readers.data",
    "read_model": "readers.model",
    "save_plot": "report.plots",
    "show": "report.contents",
    "sweep": "sweeps.running",
    "verify": "verification.verify",
}
_PACKAGES = {"csp": "csp", "labelcover": "labelcover", "learners": "learners", "testing": "testing"}


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"certcheck.{_PACKAGES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'certcheck' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"certcheck.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, *_PACKAGES})
