"""A scikit-learn classifier with proved bounds on its robust error."""

import warnings
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.bounds import Bounds
from certcheck.checker.proof import Proof
from certcheck.learners.scaling import rows_with_weight
from certcheck.problem.errors import InputError, require_extra
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, integers
from certcheck.problem.sample import Sample
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import load_untimed
from certcheck.search.kernels.entry import kernels
from certcheck.search.prover import prove_bounds
from certcheck.solve.opt import OptResult
from certcheck.spelling import label_name

if TYPE_CHECKING:
    from certcheck.learners.learn import LearnResult

require_extra("sklearn", "sklearn")

from joblib import effective_n_jobs  # noqa: E402
from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.exceptions import ConvergenceWarning  # noqa: E402
from sklearn.utils import check_random_state  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

_CANONICAL_SECONDS = 0.5


class RobustHalfspaceClassifier(ClassifierMixin, BaseEstimator):
    """The linear classifier with the fewest errors under perturbations of L_p norm at most `gamma`.

    `method="exact"` searches for an optimum. `method="paper"` runs `certcheck.learn` with `nu`, `delta` and `online`.
    At `time_limit` seconds the best classifier so far is kept, with a ConvergenceWarning.

    Fitted: `coef_`, `intercept_`, `classes_`; the exact `halfspace_`; `error_`, its robust error on the training rows
    (for "paper" at the margin (1 − ν)γ); `lower_` ≤ OPT ≤ `upper_`; `status_`; and `certificate_`, which proves these.
    """

    def __init__(
        self,
        gamma: Number = 0.05,
        *,
        norm: Number = "inf",
        fit_intercept: bool = True,
        budget: Any = None,
        method: str = "exact",
        nu: Number = 0.1,
        delta: Number = 0.1,
        online: Any = None,
        time_limit: float | None = 10,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.gamma, self.norm, self.fit_intercept, self.budget = gamma, norm, fit_intercept, budget
        self.method, self.nu, self.delta, self.online = method, nu, delta, online
        self.time_limit, self.n_jobs, self.random_state = time_limit, n_jobs, random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.sparse = False, True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RobustHalfspaceClassifier":
        if self.method not in ("exact", "paper"):
            raise InputError(f"method is {self.method!r:.60}; give 'exact' or 'paper'")
        defaults = RobustHalfspaceClassifier()
        unused = [name for name in ("nu", "delta", "online") if getattr(self, name) != getattr(defaults, name)]
        if unused and self.method == "exact":
            # Not an error, so that one grid search can cover both methods.
            warnings.warn(f"method='exact' does not use {' or '.join(unused)}; give method='paper'", stacklevel=2)
        sample, classes = self._training_sample(X, y, sample_weight)
        result = self._solve(sample)
        if result.interrupted:
            raise KeyboardInterrupt
        self.status_: str
        if isinstance(result, OptResult):
            self.halfspace_, self.error_, self.status_ = result.witness, result.upper, result.status
        else:
            self.halfspace_, self.error_, self.status_ = result.model, result.error, result.verdict
        self.lower_, self.upper_, self.certificate_ = result.lower, result.upper, result.certificate
        self.classes_ = classes
        self.coef_ = np.array([self.halfspace_.weights], float)
        self.intercept_ = np.array([self.halfspace_.intercept or 0], float)
        if not result:
            warnings.warn(f"{result.describe()} A longer time_limit may help.", ConvergenceWarning, stacklevel=2)
        return self

    def _training_sample(self, X: Any, y: Any, sample_weight: Any) -> tuple[Sample, NDArray[Any]]:
        checked, labels = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) > 2:
            raise InputError(f"Only binary classification is supported. y has {len(classes)} classes; keep two")
        if len(classes) < 2:
            raise InputError("y has 1 class; give rows of two classes")
        features = list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        sample = Sample(_as_written(X, checked), 2 * codes - 1, sample_weight, features=features)
        return sample.changed(classes=tuple(map(label_name, classes))), classes

    def _solve(self, sample: Sample) -> "OptResult | LearnResult":
        seed = self.random_state
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        jobs = None if self.n_jobs == -1 else effective_n_jobs(self.n_jobs)
        options = {"gamma": self.gamma, "norm": self.norm, "intercept": self.fit_intercept, "budget": self.budget}
        if self.method == "paper":
            from certcheck.learners.learn import learn

            options |= {"nu": self.nu, "delta": self.delta, "online": self.online}
            return learn(sample, **options, time_limit=self.time_limit, jobs=jobs, seed=seed)
        return _optimum(MarginProblem.of(sample, **options), Effort(self.time_limit, jobs, seed))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """With an L_q norm of at most 1, a score's size is a lower bound on the point's robust radius."""
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, accept_sparse="csr", reset=False) @ self.coef_[0] + self.intercept_[0])

    def predict(self, X: Any) -> NDArray[Any]:
        """Exactly what `halfspace_` predicts: a score of 0 gives `classes_[1]`."""
        check_is_fitted(self)
        checked = validate_data(self, X, accept_sparse="csr", reset=False)
        scores = checked @ self.coef_[0] + self.intercept_[0]
        close = np.flatnonzero(np.abs(scores) <= 1e-6 * (abs(checked) @ np.abs(self.coef_[0]) + abs(self.intercept_)))
        if len(close):
            written = _as_written(X, checked)
            rows = written.iloc[close] if hasattr(written, "iloc") else written[close]
            points = Sample(rows, np.ones(len(close), int), features=self.halfspace_.features)
            scores[close] = self.halfspace_.predict(points)
        return self.classes_[(scores >= 0).astype(int)]


def _as_written(X: Any, checked: Any) -> Any:
    """Validation gives a frame's columns one type, which would lengthen float32 values and round large integers."""
    return X if hasattr(X, "iloc") else checked


def _optimum(problem: MarginProblem, effort: Effort) -> OptResult:
    """Optima are seldom unique. A brief search on sorted, merged rows picks one that does not depend on their order."""
    load_untimed(effort, kernels)
    brief = Effort(min(_CANONICAL_SECONDS, effort.seconds_left / 4), 1, effort.seed)
    first = prove_bounds(replace(problem, sample=_canonical(problem.sample)), brief)
    effort.interrupted = brief.interrupted
    known = Bounds(Fraction(0), first.upper, first.witness, Proof())
    bounds = prove_bounds(problem, effort, hints=[first.witness], known=known)
    return OptResult(problem, bounds, effort.interrupted)


def _canonical(sample: Sample) -> Sample:
    sample, masses = rows_with_weight(sample), Counter[tuple[int, ...]]()
    for *row, weight in np.column_stack([sample.numerators, sample.labels, sample.weight_numerators]).tolist():
        masses[tuple(row)] += weight
    rows = integers([[*row, weight] for row, weight in sorted(masses.items())])
    return sample.changed(numerators=rows[:, :-2], labels=rows[:, -2], weight_numerators=rows[:, -1])
