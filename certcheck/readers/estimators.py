"""scikit-learn's linear classifiers and pipelines as halfspaces. scikit-learn itself is never imported."""

from collections.abc import Iterator
from decimal import Context
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import MAX_DIGITS, common_multiple, exact
from certcheck.readers.model import plain_model

_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
_DECIDING_METHODS = ("predict", "decision_function", "transform", "_decision_function")
# Some of the limit on a common denominator is left for the budgets.
_MOST_EXACT_BITS = 3 * MAX_DIGITS - 200
_ROUNDED_DIGITS = 40


def is_estimator(model: Any) -> bool:
    return any(hasattr(type(model), name) for name in ("fit", "predict")) or hasattr(model, "coef_")


def estimator_halfspace(estimator: Any) -> Halfspace:
    """The classifier in the units of the estimator's input."""
    *scalers, last = steps = list(_steps(estimator)) or [estimator]
    model = _linear(last)
    weights, intercept = list(model.weights), model.intercept
    for scaler in reversed(scalers):
        factors, shifts = _affine(scaler, len(weights))
        intercept = sum((w * shift for w, shift in zip(weights, shifts, strict=True)), intercept or Fraction(0))
        weights = [w * factor for w, factor in zip(weights, factors, strict=True)]
    digits = None
    if not _can_be_stored(weights, intercept or Fraction(0)):
        digits = _ROUNDED_DIGITS
        weights, intercept = [_rounded(weight) for weight in weights], intercept and _rounded(intercept)
    names = getattr(steps[0], "feature_names_in_", None)
    features = None if names is None else list(names)
    return Halfspace(weights, intercept or None, features, model.classes, model.ties, digits=digits)


def _can_be_stored(weights: list[Fraction], intercept: Fraction) -> bool:
    """Each scale that a scaler divides by adds about 17 digits to the common denominator."""
    if intercept.numerator.bit_length() + intercept.denominator.bit_length() > 3 * MAX_DIGITS:
        return False
    try:
        return common_multiple(number.denominator for number in [*weights, intercept]).bit_length() <= _MOST_EXACT_BITS
    except InputError:
        return False


def _rounded(number: Fraction) -> Fraction:
    return Fraction(Context(prec=_ROUNDED_DIGITS).divide(number.numerator, number.denominator))


def _steps(estimator: Any) -> Iterator[Any]:
    _require_stock_methods(estimator)
    if hasattr(estimator, "best_estimator_"):
        yield from _steps(estimator.best_estimator_)
    elif type(estimator).__name__ == "FrozenEstimator":
        yield from _steps(estimator.estimator)
    elif isinstance(getattr(estimator, "steps", None), list | tuple):
        for _, step in estimator.steps:
            if step is not None and not isinstance(step, str):
                yield from _steps(step)
    else:
        yield estimator


def _require_fitted(step: Any) -> None:
    if not any(name.endswith("_") and not name.startswith("_") for name in getattr(step, "__dict__", ["coef_"])):
        raise InputError(f"the {type(step).__name__} is not fitted; call fit first")


def _linear(estimator: Any) -> Halfspace:
    name = type(estimator).__name__
    if isinstance(own := getattr(estimator, "halfspace_", None), Halfspace):
        numbers = [*estimator.coef_[0], *estimator.intercept_]
        if numbers != [float(number) for number in (*own.weights, own.intercept or 0)]:
            raise InputError(f"the {name}'s coef_ or intercept_ was changed after fit; pass the Halfspace you mean")
        return Halfspace(own.weights, own.intercept, None, list(estimator.classes_), own.ties)
    if not hasattr(estimator, "coef_"):
        _require_fitted(estimator)
        raise InputError(f"the {name} is not a linear classifier: it has no coef_; use one like LinearSVC")
    if not hasattr(estimator, "classes_"):
        raise InputError(f"the {name} is not a classifier: it has no classes_; pass Halfspace(weights, intercept)")
    if len(estimator.classes_) != 2:
        raise InputError(
            f"the {name} has {len(estimator.classes_)} classes, and a halfspace separates two; fit it on two"
        )
    # At a score of 0, libsvm predicts the second class, and scikit-learn's other linear models the first.
    is_libsvm = hasattr(estimator, "support_vectors_")
    ties, intercept = 1 if is_libsvm else -1, getattr(estimator, "intercept_", None)
    if is_libsvm and hasattr(estimator, "_intercept_") and np.any(intercept != -estimator._intercept_):
        raise InputError(f"the {name}'s intercept_ was changed, and its predict ignores that; pass a Halfspace")
    return plain_model(
        {"weights": estimator.coef_, "intercept": intercept, "classes": estimator.classes_, "ties": ties}
    )


def _affine(scaler: Any, width: int) -> tuple[list[Fraction], list[Fraction]]:
    """The step maps x to factor·x + shift, feature by feature."""
    name = type(scaler).__name__
    if name not in _SCALERS or not _is_stock(type(scaler)):
        raise InputError(
            f"the pipeline's step {name} is not one of {', '.join(_SCALERS)}; "
            "transform the data with it yourself, and pass the later steps"
        )
    if getattr(scaler, "clip", False):
        raise InputError(f"the pipeline's {name} clips, so the model is not linear; use clip=False")
    _require_fitted(scaler)

    def values(attribute: str, default: int, used: bool = True) -> list[Fraction]:
        if not used:
            return [Fraction(default)] * width
        if (given := getattr(scaler, attribute, None)) is None:
            raise InputError(f"the {name} has no {attribute}, which its options now need; fit the pipeline again")
        if len(given) != width:
            raise InputError(f"the {name} has {len(given)} features and the next step {width}; fit the pipeline again")
        return [exact(value, f"the {name}'s {attribute}") for value in given]

    # transform follows the options as they are now, which set_params may have changed since fit.
    scales = values("scale_", 1, getattr(scaler, "with_std", True) and getattr(scaler, "with_scaling", True))
    if name == "MinMaxScaler":
        return scales, values("min_", 0)
    if not all(scales):
        raise InputError(f"the {name} divides by a scale_ of 0; fit it again")
    if name == "StandardScaler":
        centres = values("mean_", 0, scaler.with_mean)
    else:
        centres = values("center_", 0, name == "RobustScaler" and scaler.with_centering)
    return [1 / scale for scale in scales], [-centre / scale for centre, scale in zip(centres, scales, strict=True)]


def _is_stock(definition: Any) -> bool:
    return str(getattr(definition, "__module__", "")).startswith(("sklearn.", "certcheck."))


def _require_stock_methods(step: Any) -> None:
    """Somebody's own `predict` may do more than coef_ says, and agreement on a sample would not show otherwise."""
    for method in _DECIDING_METHODS:
        owner = next((owner for owner in type(step).__mro__ if method in vars(owner)), None)
        if method in getattr(step, "__dict__", ()) or (owner is not None and not _is_stock(owner)):
            raise InputError(
                f"the {type(step).__name__} has its own {method}, so its coef_ may not say what it predicts; "
                "pass the certcheck.Halfspace(weights, intercept, classes=...) that you mean"
            )
