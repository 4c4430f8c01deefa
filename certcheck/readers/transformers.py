"""scikit-learn's preprocessing steps, followed exactly from the raw columns to the classifier's inputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact
from certcheck.readers.categories import is_gap
from certcheck.readers.labels import label_list

_DECIDING_METHODS = ("predict", "decision_function", "transform", "_decision_function")


class UnknownCategory(LookupError):
    """The encoder has no settled output for this value."""


@dataclass(frozen=True)
class Signal:
    """One column of what a step puts out: factor·v + shift, where v depends on one raw column."""

    column: int
    factor: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)
    # Each imputer's mark of a gap, and the raw value that replaces it.
    fills: tuple[tuple[Any, Any], ...] = ()
    # Without a test, v is the filled cell. With one, v is 1 if the filled cell passes it, and else 0.
    test: Callable[[Any], bool] | None = None
    is_category: bool = False

    def scaled(self, factor: Fraction, shift: Fraction) -> "Signal":
        return replace(self, factor=self.factor * factor, shift=self.shift * factor + shift)

    def passes(self, cell: Any) -> bool:
        for mark, value in self.fills:
            cell = value if _is_marked(mark, cell) else cell
        return self.test is not None and self.test(cell)


def _is_marked(mark: Any, cell: Any) -> bool:
    """Among words, scikit-learn tells None from NaN."""
    if is_gap(mark) and is_gap(cell):
        return (mark is None) == (cell is None) or type(mark).__name__ == "NAType"
    return not is_gap(mark) and not is_gap(cell) and bool(mark == cell)


def steps_of(estimator: Any) -> Iterator[Any]:
    """The steps in order, out of pipelines, searches and frozen estimators."""
    require_stock_methods(estimator)
    if hasattr(estimator, "best_estimator_"):
        yield from steps_of(estimator.best_estimator_)
    elif type(estimator).__name__ == "FrozenEstimator":
        yield from steps_of(estimator.estimator)
    elif isinstance(getattr(estimator, "steps", None), list | tuple):
        for _, step in estimator.steps:
            if step is not None and not isinstance(step, str):
                yield from steps_of(step)
    else:
        yield estimator


def follow(steps: list[Any], signals: list[Signal], known: dict[int, list[Any]]) -> list[Signal]:
    """What the steps make of the signals. `known` gains the values that they tell apart in each raw column."""
    for step in steps:
        name = type(step).__name__
        if name not in _STEPS or not is_stock(type(step)) or getattr(step, "func", None) is not None:
            raise InputError(
                f"the pipeline's step {name} is not one of {', '.join(list(_STEPS)[:-1])}; "
                "transform the data with it yourself, and pass the later steps"
            )
        if name != "FunctionTransformer":
            require_fitted(step)
        if (width := getattr(step, "n_features_in_", len(signals))) != len(signals):
            raise InputError(f"the {name} takes {width} features and gets {len(signals)}; fit the pipeline again")
        signals = _STEPS[name](step, signals, known)
    return signals


def _by_columns(step: Any, signals: list[Signal], known: dict[int, list[Any]]) -> list[Signal]:
    outputs = []
    for name, transformer, _ in step.transformers_:
        chosen = [signals[at] for at in step._transformer_to_input_indices[name]]
        if chosen and transformer != "drop":
            inner = [] if transformer == "passthrough" else list(steps_of(transformer))
            weight = exact((step.transformer_weights or {}).get(name, 1), f"the transformer weight of {name!r}")
            outputs += [signal.scaled(weight, Fraction(0)) for signal in follow(inner, chosen, known)]
    return outputs


def _scaled(scaler: Any, signals: list[Signal], _: Any) -> list[Signal]:
    name = type(scaler).__name__
    if getattr(scaler, "clip", False):
        raise InputError(f"the pipeline's {name} clips, so the model is not linear; use clip=False")

    def values(attribute: str, default: int, used: bool = True) -> list[Fraction]:
        if not used:
            return [Fraction(default)] * len(signals)
        if (given := getattr(scaler, attribute, None)) is None or len(given) != len(signals):
            raise InputError(f"the {name} lacks the {attribute} that its options now need; fit the pipeline again")
        return [exact(value, f"the {name}'s {attribute}") for value in given]

    # transform follows the options as they are now, which set_params may have changed since fit.
    scales = values("scale_", 1, getattr(scaler, "with_std", True) and getattr(scaler, "with_scaling", True))
    if name == "MinMaxScaler":
        return list(map(Signal.scaled, signals, scales, values("min_", 0)))
    if not all(scales):
        raise InputError(f"the {name} divides by a scale_ of 0; fit it again")
    if name == "StandardScaler":
        centres = values("mean_", 0, scaler.with_mean)
    else:
        centres = values("center_", 0, name == "RobustScaler" and scaler.with_centering)
    triples = zip(signals, scales, centres, strict=True)
    return [signal.scaled(1 / scale, -centre / scale) for signal, scale, centre in triples]


def _imputed(imputer: Any, signals: list[Signal], known: dict[int, list[Any]]) -> list[Signal]:
    mark, outputs = imputer.missing_values, []
    if not is_gap(mark) and any(signal.test or (signal.factor, signal.shift) != (1, 0) for signal in signals):
        raise InputError(f"the SimpleImputer looks for {mark!r} after another step; make it the first step")
    for signal, value in zip(signals, imputer.statistics_, strict=True):
        if is_gap(value) and value is not None:
            # The column was empty in training, so the imputer leaves it out.
            continue
        if signal.test is None:
            value = np.array([value]).astype(getattr(imputer, "_fill_dtype", imputer.statistics_.dtype))[0]
            if not signal.factor:
                raise InputError("the SimpleImputer follows a step that multiplies by 0; impute first")
            if (signal.factor, signal.shift) != (1, 0):
                value = (exact(value, "the SimpleImputer's statistics_") - signal.shift) / signal.factor
            known.setdefault(signal.column, []).append(mark)
            signal = replace(signal, fills=(*signal.fills, (mark, value)))
        outputs.append(signal)
    marked = [signals[at] for at in imputer.indicator_.features_] if imputer.add_indicator else []
    if any(signal.test for signal in marked):
        raise InputError("the SimpleImputer marks gaps in a column that is encoded already; use add_indicator=False")
    return outputs + [Signal(own.column, fills=own.fills, test=partial(_is_marked, mark)) for own in marked]


def _one_hot(encoder: Any, signals: list[Signal], known: dict[int, list[Any]]) -> list[Signal]:
    outputs = []
    for at, signal in enumerate(signals):
        if (signal.factor, signal.shift) != (1, 0):
            raise InputError("the OneHotEncoder follows a scaler; give it raw or imputed columns")
        if signal.test is None:
            known.setdefault(signal.column, []).extend(label_list(encoder.categories_[at]))
        groups, group_of = _groups(encoder, at)
        for group in groups:
            outputs.append(replace(signal, test=partial(_is_in_group, signal.test, group_of, group), is_category=True))
    return outputs


def _groups(encoder: Any, at: int) -> tuple[list[int], Callable[[Any], int | None]]:
    """A group is a frequent category, or all infrequent ones. Gives those with an output, and a value's group."""
    categories = [_key(value) for value in label_list(encoder.categories_[at])]
    rare = getattr(encoder, "infrequent_categories_", [None] * (at + 1))[at]
    infrequent = set() if rare is None else {_key(value) for value in label_list(rare)}
    last = len(categories)
    table = {value: last if value in infrequent else position for position, value in enumerate(categories)}
    unknown = last if infrequent and encoder.handle_unknown == "infrequent_if_exist" else None
    # Releases of scikit-learn differ on whether "warn" takes an unknown category for an infrequent one.
    takes_unknown = encoder.handle_unknown != "error" and not (infrequent and encoder.handle_unknown == "warn")

    def group_of(cell: Any) -> int | None:
        if _key(cell) not in table and not takes_unknown:
            raise UnknownCategory
        return table.get(_key(cell), unknown)

    dropped = None if encoder.drop_idx_ is None else encoder.drop_idx_[at]
    return sorted(set(table.values()) - {None if dropped is None else table[categories[dropped]]}), group_of


def _key(cell: Any) -> Any:
    """NaN equals nothing, so all of them become one object."""
    return math.nan if is_gap(cell) and cell is not None else cell


def _is_in_group(
    earlier: Callable[[Any], bool] | None, group_of: Callable[[Any], int | None], group: int, cell: Any
) -> bool:
    """After an earlier test, such as an imputer's indicator, the encoder sees that test's 0 or 1."""
    return group_of(cell if earlier is None else earlier(cell)) == group


_STEPS: dict[str, Callable[[Any, list[Signal], dict[int, list[Any]]], list[Signal]]] = {
    "ColumnTransformer": _by_columns,
    "OneHotEncoder": _one_hot,
    "SimpleImputer": _imputed,
    **dict.fromkeys(("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"), _scaled),
    # Only without a function, which is how a fitted ColumnTransformer stores "passthrough".
    "FunctionTransformer": lambda step, signals, known: signals,
}


def require_fitted(step: Any) -> None:
    if not any(name.endswith("_") and not name.startswith("_") for name in getattr(step, "__dict__", ["coef_"])):
        raise InputError(f"the {type(step).__name__} is not fitted; call fit first")


def is_stock(definition: Any) -> bool:
    return str(getattr(definition, "__module__", "")).startswith(("sklearn.", "certcheck."))


def require_stock_methods(step: Any, methods: tuple[str, ...] = _DECIDING_METHODS) -> None:
    """Somebody's own `predict` may do more than coef_ says, and agreement on a sample would not show otherwise."""
    for method in methods:
        owner = next((owner for owner in type(step).__mro__ if method in vars(owner)), None)
        if method in getattr(step, "__dict__", ()) or (owner is not None and not is_stock(owner)):
            raise InputError(
                f"the {type(step).__name__} has its own {method}, so its coef_ may not say what it predicts; "
                "pass the certcheck.Halfspace(weights, intercept, classes=...) that you mean"
            )
