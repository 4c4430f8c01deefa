"""scikit-learn's FixedThresholdClassifier and TunedThresholdClassifierCV, as a cut on the linear score."""

from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, plain
from certcheck.readers.transformers import is_stock, require_stock_methods

_NAMES = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")
_LOGISTIC = ("LogisticRegression", "LogisticRegressionCV", "LinearDiscriminantAnalysis")


@dataclass(frozen=True)
class Cut:
    """The second class is predicted above the score offset + multiple·ln(odds), and `ties` exactly at it."""

    ties: int
    offset: Fraction = Fraction(0)
    multiple: Fraction = Fraction(0)
    odds: Fraction = Fraction(1)

    @property
    def is_rational(self) -> bool:
        return self.odds == 1

    def taken_from(self, intercept: Fraction, digits: int) -> Fraction:
        """The intercept less the cut: exact if the cut is rational, else within 10^−digits of its size."""
        if self.is_rational:
            return intercept - self.offset
        precision = digits
        while True:
            precision *= 2
            # Decimal's ln is correctly rounded, so the true value is within `error` of `value`.
            top, bottom = (Fraction(Context(prec=precision).ln(part)) for part in self.odds.as_integer_ratio())
            value = intercept - self.offset - self.multiple * (top - bottom)
            error = abs(self.multiple) * (top + bottom) / 10 ** (precision - 1)
            # The true value is irrational, so it is not 0, and this ends.
            if error * 10**digits < abs(value) - error:
                return value


def is_threshold(step: Any) -> bool:
    return any(owner.__name__ in _NAMES and is_stock(owner) for owner in type(step).__mro__)


def inner_estimator(wrapper: Any) -> Any:
    if hasattr(wrapper, "estimator_") or not hasattr(wrapper, "threshold"):
        if not hasattr(wrapper, "estimator_"):
            raise InputError(f"the {type(wrapper).__name__} is not fitted; call fit first")
        return wrapper.estimator_
    # A fixed threshold may wrap an estimator that was fitted before.
    return wrapper.estimator


def cut_of(wrapper: Any, classifier: Any) -> Cut:
    """The wrapper predicts its pos_label where the response for that label is at least the threshold."""
    is_fixed = hasattr(wrapper, "threshold")
    threshold = wrapper.threshold if is_fixed else wrapper.best_threshold_
    label = wrapper.pos_label if is_fixed else wrapper._curve_scorer._get_pos_label()
    if label is not None and label not in list(classifier.classes_):
        raise InputError(f"the threshold's pos_label {label!r:.60} is not one of the classes; correct it")
    sign = 1 if label is None or label == classifier.classes_[1] else -1
    if isinstance(threshold, str) and threshold == "auto":
        threshold = None
    method = wrapper.response_method
    if method == "decision_function" or (method == "auto" and not hasattr(classifier, "predict_proba")):
        return Cut(sign, offset=sign * exact(0 if threshold is None else threshold, "the threshold"))
    return _probability_cut(classifier, exact("0.5" if threshold is None else threshold, "the threshold"), sign)


def _probability_cut(classifier: Any, probability: Fraction, sign: int) -> Cut:
    require_stock_methods(classifier, ("predict_proba", "_predict_proba_lr"))
    if not 0 < probability < 1:
        raise InputError(f"the threshold is the probability {plain(probability)}; give one strictly between 0 and 1")
    kinds, loss = {owner.__name__ for owner in type(classifier).__mro__}, getattr(classifier, "loss", None)
    if "SGDClassifier" in kinds and loss == "modified_huber":
        return Cut(sign, offset=sign * (2 * probability - 1))
    if kinds.isdisjoint(_LOGISTIC) and not ("SGDClassifier" in kinds and loss == "log_loss"):
        raise InputError(
            f"the {type(classifier).__name__}'s predict_proba is not a known function of its score; "
            "give the threshold response_method='decision_function'"
        )
    # A multinomial model of two classes has the logits −score and score.
    logits = 2 if getattr(classifier, "multi_class", None) == "multinomial" else 1
    return Cut(sign, multiple=Fraction(sign, logits), odds=probability / (1 - probability))
