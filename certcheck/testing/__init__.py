"""certcheck as an oracle in other people's test suites. See docs/testing.md."""

from certcheck.labelcover.samples import gadget
from certcheck.learners.fitting import LearnerError
from certcheck.testing.assertions import assert_near_optimal
from certcheck.testing.cases import Counterexample
from certcheck.testing.samples import outliers, planted, ties
from certcheck.testing.trials import Trials, find_counterexample

__all__ = [
    "Counterexample",
    "LearnerError",
    "Trials",
    "assert_near_optimal",
    "find_counterexample",
    "gadget",
    "outliers",
    "planted",
    "ties",
]
