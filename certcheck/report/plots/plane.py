"""A sample with two features: its points, their perturbation balls, and the halfspaces."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import magnitude
from certcheck.problem.sample import Sample
from certcheck.report.plots.canvas import BLUE, GREEN, ORANGE, drawable, name_text, setting, short
from certcheck.solve.certify import CertifyResult
from certcheck.solve.opt import BoundedResult

Floats = NDArray[np.float64]

# With more points than this the balls would hide each other, so only some points get theirs.
_MOST_BALLS = 400
_MOST_VECTOR_POINTS = 3000


def require_plane(sample: Sample) -> None:
    if sample.dimension != 2:
        raise InputError(
            f"a picture of the points needs 2 features, and the sample has {sample.dimension}; "
            "--drop the others, or draw OPT against γ with `certcheck curve --plot`"
        )
    drawable(Fraction(magnitude(sample.numerators), sample.denominator))


def draw_plane(figure: Figure, result: BoundedResult) -> None:
    problem, sample = result.problem, result.problem.sample
    require_plane(sample)
    figure.set_size_inches(5.5, 5.2)
    axes = figure.add_subplot()
    points = (sample.numerators.astype(object) / sample.denominator).astype(float)
    ball = _ball(problem)
    _frame(figure, axes, points, ball, problem)
    handles = _draw_points(axes, problem, points, ball, problem.wrong(result.witness))
    best = "optimal" if result.lower == result.upper else "best found"
    handles.append(_draw_boundary(axes, result.witness, best, result.upper, color="black", lw=1.3))
    value = f"{short(result.lower)} ≤ OPT ≤ " if result.lower < result.upper else "OPT = "
    title = f"γ = {short(problem.gamma)}: {value}{short(result.upper)} of {short(result.total)}"
    if isinstance(result, CertifyResult):
        relaxed = f" at γ = {short((1 - result.promise.nu) * problem.gamma)}" if result.promise.nu else ""
        handles.append(
            _draw_boundary(axes, result.model, f"model{relaxed}", result.error, color=GREEN, lw=1.6, ls="--")
        )
        title += f"; verdict for δ = {short(result.promise.delta)}: {result.verdict}"
    axes.set_title(f"{title}\n{setting(problem)}")
    axes.set_xlabel(name_text(sample.feature_names[0]))
    axes.set_ylabel(name_text(sample.feature_names[1]))
    figure.legend(handles=handles, loc="outside lower center", ncols=2)


def _ball(problem: MarginProblem) -> Floats:
    """The outline of the perturbations that a point may get."""
    # A multiple of eight, so that the corners of the square and of the diamond are among the directions.
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    square = directions / np.abs(directions).max(axis=1, keepdims=True)
    outline = square / np.linalg.norm(square, float(problem.norm), axis=1, keepdims=True)
    return outline * [drawable(problem.gamma * factor) for factor in problem.budget or (1, 1)]


def _within_bounds(points: Floats, problem: MarginProblem) -> Floats:
    if problem.bounds is None:
        return points
    lows = [-np.inf if low is None else drawable(low) for low, _ in problem.bounds]
    return np.clip(points, lows, [np.inf if high is None else drawable(high) for _, high in problem.bounds])


def _frame(figure: Figure, axes: Axes, points: Floats, ball: Floats, problem: MarginProblem) -> None:
    corners = np.array([points.min(axis=0) + ball.min(axis=0), points.max(axis=0) + ball.max(axis=0)])
    low, high = _within_bounds(corners, problem)
    if not problem.intercept:
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    spans = np.where(high > low, high - low, np.maximum(np.abs(high), 1))
    low, high = low - spans / 25, high + spans / 25
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    if spans.max() <= 3 * spans.min():
        axes.set_aspect("equal")
        # A little taller than needed: the layout loses the title when it is the height that limits the axes.
        figure.set_size_inches(0.7 + 4.4 * spans[0] / spans.max(), 1.75 + 4.4 * spans[1] / spans.max())


def _draw_points(
    axes: Axes, problem: MarginProblem, points: Floats, ball: Floats, wrong: NDArray[np.bool_]
) -> list[Any]:
    sample, count = problem.sample, len(points)
    weights = (sample.weight_numerators / (magnitude(sample.weight_numerators) or 1)).astype(float)
    areas = np.clip(2500 / count, 1.5, 20) * np.clip(weights / (weights.mean() or 1), 0.2, 6)
    stride = 1 if count <= _MOST_BALLS else 10 * -(-count // _MOST_BALLS)
    has_ball = np.arange(count) % stride == 0
    dense, edge = count > _MOST_VECTOR_POINTS, 0.9 if count <= _MOST_BALLS else 0.35
    handles: list[Any] = []
    for sign, colour, marker in ((1, BLUE, "o"), (-1, ORANGE, "^")):
        own = sample.labels == sign
        if ball.any():
            shades: dict[str, Any] = {"facecolors": [(colour, 0.08)], "edgecolors": [(colour, 0.4)], "linewidths": 0.5}
            if stride > 1:
                shades |= {"edgecolors": "0.2", "zorder": 2.5}
            outlines = _within_bounds(points[own & has_ball, None] + ball, problem)
            axes.add_collection(PolyCollection(list(outlines), **shades), autolim=False)
        for chosen, face in ((own & ~wrong, colour), (own & wrong, "white")):
            shades = {"facecolors": face, "edgecolors": colour, "linewidths": edge}
            x, y = points[chosen].T
            axes.scatter(x, y, s=areas[chosen], marker=marker, rasterized=dense, zorder=2, **shades)
        name = sample.classes[sign > 0]
        label = f"class {sign:+}".replace("-", "−") + ("" if name == str(sign) else f": {name_text(name)}")
        handles.append(Line2D([], [], ls="", marker=marker, ms=5, color=colour, label=label))
    handles.append(
        Line2D([], [], ls="", marker="o", ms=5, color="0.3", mfc="white", label="hollow: the solid line errs")
    )
    if stride > 1 and ball.any():
        handles.append(Patch(fill=False, color="0.2", lw=0.5, label=f"the ball of one point in {stride:,}"))
    return handles


def _draw_boundary(axes: Axes, model: Halfspace, name: str, error: Fraction, **style: Any) -> Line2D:
    """The line's ends on the frame are found exactly, as a model's weights may have any scale."""
    limits = [[Fraction(end) for end in ends] for ends in (axes.get_xlim(), axes.get_ylim())]
    crossings = set()
    for fixed, free in ((0, 1), (1, 0)):
        for side in limits[fixed] if model.weights[free] else []:
            other = -(model.weights[fixed] * side + (model.intercept or 0)) / model.weights[free]
            if limits[free][0] <= other <= limits[free][1]:
                crossings.add((side, other) if fixed == 0 else (other, side))
    unseen = "" if len(crossings) > 1 else " (out of view)" if any(model.weights) else " (constant)"
    ends = np.array(sorted(crossings), float).reshape(-1, 2)
    return axes.plot(*ends.T, label=f"{name}{unseen}: error {short(error)}", zorder=3, **style)[0]
