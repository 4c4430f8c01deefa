"""Proved optimal robust error of linear classifiers.

Names are imported on first use, so that checking a certificate loads no solver.
"""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

__version__ = "0.2.0"

if TYPE_CHECKING:
    from certcheck import csp, labelcover, learners, testing
    from certcheck.checker.certificate import Certificate
    from certcheck.checker.claims import Outcome
    from certcheck.checker.population import Population
    from certcheck.learners.estimator import RobustHalfspaceClassifier as RobustHalfspaceClassifier
    from certcheck.learners.learn import LearnResult, learn
    from certcheck.problem.errors import CertcheckError, InputError, ProofError, UndecidedError
    from certcheck.problem.halfspace import Halfspace
    from certcheck.problem.sample import Sample
    from certcheck.readers.arguments import as_halfspace
    from certcheck.readers.data import read
    from certcheck.readers.model import read_model
    from certcheck.report.contents import show
    from certcheck.report.export import Export, export
    from certcheck.report.page import save_report
    from certcheck.report.plots import plot, save_plot
    from certcheck.results import Result
    from certcheck.solve.attack import AttackResult, attack
    from certcheck.solve.certify import CertifyResult, certify
    from certcheck.solve.cross_check import CrossCheck, cross_check
    from certcheck.solve.curve import CurvePoint, CurveResult, curve
    from certcheck.solve.gap import GapResult, gap
    from certcheck.solve.opt import OptResult, opt
    from certcheck.sweeps.running import SweepResult, sweep
    from certcheck.verification.verify import VerifyResult, verify

# Without RobustHalfspaceClassifier, so that `import *` needs no scikit-learn.
__all__ = [
    "AttackResult",
    "CertcheckError",
    "Certificate",
    "CertifyResult",
    "CrossCheck",
    "CurvePoint",
    "CurveResult",
    "Export",
    "GapResult",
    "Halfspace",
    "InputError",
    "LearnResult",
    "OptResult",
    "Outcome",
    "Population",
    "ProofError",
    "Result",
    "Sample",
    "SweepResult",
    "UndecidedError",
    "VerifyResult",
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
    "save_report",
    "show",
    "sweep",
    "testing",
    "verify",
]

_HOMES = {
    "AttackResult": "solve.attack",
    "CertcheckError": "problem.errors",
    "Certificate": "checker.certificate",
    "CertifyResult": "solve.certify",
    "CrossCheck": "solve.cross_check",
    "CurvePoint": "solve.curve",
    "CurveResult": "solve.curve",
    "Export": "report.export",
    "GapResult": "solve.gap",
    "Halfspace": "problem.halfspace",
    "InputError": "problem.errors",
    "LearnResult": "learners.learn",
    "OptResult": "solve.opt",
    "Outcome": "checker.claims",
    "Population": "checker.population",
    "ProofError": "problem.errors",
    "Result": "results",
    "RobustHalfspaceClassifier": "learners.estimator",
    "Sample": "problem.sample",
    "SweepResult": "sweeps.running",
    "UndecidedError": "problem.errors",
    "VerifyResult": "verification.verify",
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
    "save_report": "report.page",
    "show": "report.contents",
    "sweep": "sweeps.running",
    "verify": "verification.verify",
}
_PACKAGES = ("csp", "labelcover", "learners", "testing")

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES, _PACKAGES)
