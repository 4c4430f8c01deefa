"""certcheck as an oracle in other people's test suites. See docs/testing.md."""

from certcheck.labelcover.samples import gadget
from certcheck.learners.fitting import LearnerError
from certcheck.testing.assertions import assert_near_optimal
from certcheck.testing.cases import Counterexample
from certcheck.testing.samples import outliers, planted, ties
from certcheck.testing.trials import Trials, find_counterexample
from certcheck.testing.worst import Worst, find_worst

__all__ = [
    "Counterexample",
    "LearnerError",
    "Trials",
    "Worst",
    "assert_near_optimal",
    "find_counterexample",
    "find_worst",
    "gadget",
    "outliers",
    "planted",
    "ties",
]
