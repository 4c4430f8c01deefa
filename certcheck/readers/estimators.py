"""scikit-learn's linear classifiers and pipelines as halfspaces. scikit-learn itself is never imported."""

import math
from collections.abc import Callable, Sequence
from decimal import Context
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import MAX_DIGITS, common_multiple, exact
from certcheck.readers.categories import GAP, OTHER, category_name, is_gap
from certcheck.readers.model import plain_model
from certcheck.readers.regressions import is_statsmodels
from certcheck.readers.thresholds import Cut, cut_of, inner_estimator, is_threshold
from certcheck.readers.transformers import Signal, UnknownCategory, follow, require_fitted, steps_of

# Some of the limit on a common denominator is left for the budgets.
_MOST_EXACT_BITS = 3 * MAX_DIGITS - 200
_ROUNDED_DIGITS = 40

# Each signal that a raw column feeds, and the weight of its v in the score.
Terms = list[tuple[Signal, Fraction]]


def is_estimator(model: Any) -> bool:
    if isinstance(model, Halfspace) or is_statsmodels(model):
        return False
    return any(hasattr(type(model), name) for name in ("fit", "predict")) or hasattr(model, "coef_")


class Folded:
    """An estimator as a linear function of its raw columns, which are known by their positions."""

    def __init__(self, estimator: Any) -> None:
        steps = list(steps_of(estimator)) or [estimator]
        wrapper = steps.pop() if is_threshold(steps[-1]) else None
        steps += [] if wrapper is None else steps_of(inner_estimator(wrapper))
        if is_threshold(steps[-1]):
            raise InputError(f"the {type(steps[-1]).__name__} is inside another threshold; keep one")
        self._model = _linear(steps[-1])
        self._cut = Cut(self._model.ties) if wrapper is None else cut_of(wrapper, steps[-1])
        names = getattr(steps[0], "feature_names_in_", None)
        self.names = None if names is None else [str(name) for name in names]
        weights = self._model.weights
        self.width = getattr(steps[0], "n_features_in_", len(weights)) if steps[:-1] else len(weights)
        self._known: dict[int, list[Any]] = {}
        signals = follow(steps[:-1], [Signal(column) for column in range(self.width)], self._known)
        if len(signals) != len(weights):
            raise InputError(f"the classifier has {len(weights)} weights and gets {len(signals)}; fit it again")
        self._intercept = self._model.intercept or Fraction(0)
        self._terms: dict[int, Terms] = {}
        for signal, weight in zip(signals, weights, strict=True):
            self._intercept += weight * signal.shift
            self._terms.setdefault(signal.column, []).append((signal, weight * signal.factor))
        self.used = sorted(self._terms)
        self.categorical = [at for at in self.used if any(signal.is_category for signal, _ in self._terms[at])]
        numeric = sorted(set(self.used) - set(self.categorical))
        self.marked = [at for at in numeric if any(signal.test for signal, _ in self._terms[at])]
        self.fills = {at: fill for at in numeric if (fill := self._fill(at)) is not None}

    @property
    def takes_plain_numbers(self) -> bool:
        return len(self.used) == self.width and not self.categorical and not self.fills

    def _title(self, column: int) -> str:
        return f"the column {self.names[column]!r:.60}" if self.names else f"column {column + 1}"

    def _fill(self, column: int) -> Fraction | None:
        """What a gap in a column of numbers becomes, if every use of the column fills it."""
        signals = [signal for signal, _ in self._terms[column] if signal.test is None]
        if marks := [mark for mark in self._known.get(column, ()) if not is_gap(mark)]:
            raise InputError(
                f"the SimpleImputer takes {marks[0]!r:.60} in {self._title(column)} for a gap, and a perturbation "
                "could reach that value; replace it by NaN in the data, and use missing_values=numpy.nan"
            )
        if not all(signal.fills for signal in signals):
            return None
        fills = {exact(signal.fills[0][1], f"the value imputed in {self._title(column)}") for signal in signals}
        if len(fills) > 1:
            raise InputError(f"two SimpleImputers fill {self._title(column)} with different values; keep one")
        return fills.pop() if fills else Fraction(0)

    def halfspace(
        self, names: Sequence[str] | None = None, values_in: Callable[[int], Sequence[Any]] = lambda column: ()
    ) -> Halfspace:
        """`names` are the raw columns', and `values_in` gives the distinct cells of one, where the data is at hand."""
        names = names or self.names
        weights: list[tuple[str, Fraction]] = []
        for column in self.used:
            name = names[column] if names else f"x{column + 1}"
            if column in self.categorical:
                by_category = self._by_category(column, values_in(column))
                weights += [(f"{name}={category}", weight) for category, weight in by_category.items()]
                continue
            terms = self._terms[column]
            weights.append((name, sum((weight for signal, weight in terms if not signal.test), Fraction(0))))
            if column in self.marked:
                marks = [weight for signal, weight in terms if signal.test and not signal.fills]
                weights.append((f"{name}={GAP}", sum(marks, Fraction(0))))
        is_named = names or len(self.used) < self.width or self.categorical or self.marked
        return self._stored([weight for _, weight in weights], [name for name, _ in weights] if is_named else None)

    def _by_category(self, column: int, cells: Sequence[Any]) -> dict[str, Fraction]:
        """Cells are followed through the steps as they are, since two spellings of a category may fare differently."""
        if any(signal.test is None for signal, _ in self._terms[column]):
            raise InputError(f"the pipeline uses {self._title(column)} as a number and as categories; choose one")
        found: dict[str, dict[Fraction | None, Any]] = {}
        for cell in cells or self._known[column]:
            found.setdefault(category_name(cell), {})[self._weight(column, cell)] = cell
        found.setdefault(GAP, {self._weight(column, math.nan): math.nan})
        weights = {OTHER: self._weight(column, object())}
        for category, outcome in found.items():
            if len(outcome) > 1:
                first, second, *_ = outcome.values()
                raise InputError(
                    f"the pipeline tells {first!r:.60} from {second!r:.60} in {self._title(column)}, but a file would "
                    f"have both as the category {category!r:.60}; write both alike or rename one, and fit again"
                )
            (weights[category],) = outcome
        return {category: weight for category, weight in sorted(weights.items()) if weight is not None}

    def _weight(self, column: int, cell: Any) -> Fraction | None:
        try:
            return sum((weight for signal, weight in self._terms[column] if signal.passes(cell)), Fraction(0))
        except UnknownCategory:
            return None

    def _stored(self, weights: list[Fraction], features: list[str] | None) -> Halfspace:
        """Exact if possible. Otherwise rounded, and `digits` makes sure that this decides no row's outcome."""
        intercept, digits = self._cut.taken_from(self._intercept, 2 * _ROUNDED_DIGITS), None
        if not (self._cut.is_rational and _can_be_stored(weights, intercept)):
            digits = _ROUNDED_DIGITS
            weights, intercept = [_rounded(weight) for weight in weights], _rounded(intercept)
        return Halfspace(weights, intercept or None, features, self._model.classes, self._cut.ties, digits=digits)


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


def _linear(estimator: Any) -> Halfspace:
    name = type(estimator).__name__
    if isinstance(own := getattr(estimator, "halfspace_", None), Halfspace):
        numbers = [*estimator.coef_[0], *estimator.intercept_]
        if numbers != [float(number) for number in (*own.weights, own.intercept or 0)]:
            raise InputError(f"the {name}'s coef_ or intercept_ was changed after fit; pass the Halfspace you mean")
        return Halfspace(own.weights, own.intercept, None, list(estimator.classes_), own.ties)
    if not hasattr(estimator, "coef_"):
        require_fitted(estimator)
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
