"""Proved values against the margin."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from certcheck.checker.bounds import Bounds
from certcheck.report.plots.canvas import BLUE, ORANGE, drawable, setting, short
from certcheck.solve.curve import CurveResult


def draw_curve(figure: Figure, result: CurveResult) -> None:
    axes, problem = figure.add_subplot(), result.problems[0]
    margins = [drawable(point.gamma) for point in result.points]
    if result.model is not None:
        errors = [drawable(error or Fraction(0)) for error in result.errors]
        size = _marker_size(margins)
        axes.plot(
            margins, errors, "s--", color=ORANGE, mfc="white", ms=size + 0.5, lw=1, label="the model", clip_on=False
        )
    _draw_bounds(axes, margins, result.bounds, "OPT", BLUE, "o")
    counted = problem.sample.weight_denominator == 1 and (problem.sample.weight_numerators == 1).all()
    if problem.sample.weight_denominator == 1:
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.set_title(setting(problem))
    _finish(axes, f"robust error ({'points' if counted else 'weight'}, of {short(result.total)})")


def _marker_size(margins: Sequence[float]) -> float:
    return 4.5 if len(margins) <= 40 else 2


def _draw_bounds(
    axes: Axes, margins: Sequence[float], bounds: Sequence[Bounds], name: str, colour: str, marker: str
) -> None:
    """No line joins the values: between two margins, all that is proved is that OPT lies between theirs."""
    x = np.array(margins)
    lower, upper = (np.array([drawable(getattr(each, end)) for each in bounds]) for end in ("lower", "upper"))
    met = np.array([each.lower == each.upper for each in bounds])
    if met.any():
        label = f"{name}, proved"
        axes.plot(x[met], upper[met], marker, color=colour, ms=_marker_size(margins), label=label, clip_on=False)
    if not met.all():
        gaps = [(upper - lower)[~met], np.zeros((~met).sum())]
        axes.errorbar(x[~met], upper[~met], gaps, fmt="none", color=colour, lw=1.2, capsize=3, label=f"{name}, bounds")
    if len(x) > 1:
        edges, below, above = x.repeat(2)[1:-1], lower[:-1].repeat(2), upper[1:].repeat(2)
        shades = {"facecolor": (colour, 0.15), "edgecolor": (colour, 0.35), "lw": 0.6}
        axes.fill_between(edges, below, above, label=f"{name} between margins", **shades)


def _finish(axes: Axes, quantity: str) -> None:
    axes.set(xlabel="margin γ", ylabel=quantity)
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    axes.legend(loc="best")
