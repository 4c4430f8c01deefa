"""scikit-learn's linear classifiers and pipelines as exact halfspaces. scikit-learn itself is never imported."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import MAX_DIGITS, exact
from certcheck.problem.sample import Sample
from certcheck.readers.model import plain_model

_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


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
    if intercept and intercept.numerator.bit_length() + intercept.denominator.bit_length() > 3 * MAX_DIGITS:
        raise InputError(
            f"with its scalers folded in, the model's intercept passes {3 * MAX_DIGITS:,} bits; "
            "round the scalers' scale_ to a few digits, or pass the scaled data and the last step"
        )
    names = getattr(steps[0], "feature_names_in_", None)
    return Halfspace(weights, intercept or None, None if names is None else list(names), model.classes, model.ties)


def _steps(estimator: Any) -> Iterator[Any]:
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
    ties = 1 if hasattr(estimator, "support_vectors_") else -1
    intercept = getattr(estimator, "intercept_", None)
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
        given = getattr(scaler, attribute, None) if used else None
        if given is not None and len(given) != width:
            raise InputError(f"the {name} has {len(given)} features and the next step {width}; fit the pipeline again")
        return [exact(value, f"the {name}'s {attribute}") for value in ([default] * width if given is None else given)]

    scales = values("scale_", 1)
    if name == "MinMaxScaler":
        return scales, values("min_", 0)
    if not all(scales):
        raise InputError(f"the {name} divides by a scale_ of 0; fit it again")
    centres = values("mean_", 0, scaler.with_mean) if name == "StandardScaler" else values("center_", 0)
    return [1 / scale for scale in scales], [-centre / scale for centre, scale in zip(centres, scales, strict=True)]


def _is_stock(definition: Any) -> bool:
    return str(getattr(definition, "__module__", "")).startswith(("sklearn.", "certcheck."))


def require_same_predictions(estimator: Any, model: Halfspace, points: Sample) -> None:
    """Somebody's own `predict` may do more than its coef_ says. `points` has the features in the model's order."""
    steps = [estimator, *_steps(estimator)]
    methods = [getattr(step, name, None) for step in (steps[0], steps[-1]) for name in ("predict", "decision_function")]
    if not hasattr(estimator, "predict") or all(method is None or _is_stock(method) for method in methods):
        return
    rows = np.array([[cell / points.denominator for cell in row] for row in points.numerators.tolist()])
    terms = np.column_stack([rows * np.array(model.weights, float), np.full(len(rows), float(model.intercept or 0))])
    scores = terms.sum(axis=1)
    predicted = np.asarray(estimator.predict(rows)).ravel() == np.asarray(steps[-1].classes_)[1]
    differs = (predicted != (scores > 0)) & (np.abs(scores) > 1e-5 * np.abs(terms).sum(axis=1))
    if differs.any():
        raise InputError(
            f"the {type(estimator).__name__}'s predict disagrees with its coef_ and intercept_ in row "
            f"{differs.argmax() + 1}, so it is not that halfspace; pass the Halfspace that you mean"
        )
