"""Proved values against the margin."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from certcheck.checker.bounds import Bounds
from certcheck.problem.sample import Sample
from certcheck.report.plots.canvas import BLUE, GREEN, ORANGE, PURPLE, SKY, YELLOW, drawable, name_text, setting, short
from certcheck.runtime.effort import Effort
from certcheck.solve.curve import CurveResult, prove_curve
from certcheck.solve.gap import GapResult
from certcheck.solve.margins import default_margins

GAP_SECONDS = 10


def draw_curve(figure: Figure, result: CurveResult) -> None:
    axes, problem = figure.add_subplot(), result.problems[0]
    margins = [drawable(point.gamma) for point in result.points]
    # In quotes, since a legend leaves out a label that starts with an underscore.
    lines = [(f"“{name_text(name)}”", errors) for name, errors in result.errors_by_model.items()]
    if result.model is not None:
        lines.append(("the model", [error or Fraction(0) for error in result.errors]))
    looks = zip(cycle([ORANGE, GREEN, PURPLE, YELLOW, SKY]), cycle("s^Dv<>"))
    for (label, errors), (colour, marker) in zip(lines, looks, strict=False):
        style: dict[str, Any] = {"color": colour, "mfc": "white", "ms": _marker_size(margins) + 0.5, "lw": 1}
        axes.plot(margins, [drawable(error) for error in errors], f"{marker}--", label=label, clip_on=False, **style)
    _draw_bounds(axes, margins, result.proved, "OPT", BLUE, "o")
    axes.set_title(setting(problem))
    finish_errors(axes, problem.sample)


def finish_errors(axes: Axes, sample: Sample) -> None:
    """For robust errors against the margin, which the best constant classifier's is drawn beside."""
    constant = min(sample.weight_of(sample.labels == sign) for sign in (1, -1))
    axes.plot(axes.get_xlim(), [drawable(constant)] * 2, ":", color="0.35", lw=1.2, label="best constant", scalex=False)
    if sample.weight_denominator == 1:
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    _finish(axes, f"robust error ({'weight' if sample.is_weighted else 'points'}, of {short(sample.total)})")


def draw_gap(figure: Figure, gap: GapResult) -> None:
    """The gap compares two optima. The values at smaller margins are proved here, within a time limit."""
    axes, relaxed = figure.add_subplot(), gap.no_problem.gamma
    # Not beyond γ, where heavy points may fail, so that the optimum dwarfs the gap.
    steps = [gap.gamma * step / 8 for step in range(1, 9)] if gap.gamma else default_margins(gap.yes_problem)
    margins = sorted({*steps, relaxed})
    scale, quantity = gap.picture_unit()
    sides = ("YES", gap.yes_problem, gap.yes, BLUE, "o"), ("NO", gap.no_problem, gap.no, ORANGE, "^")
    compared = []
    for name, problem, known, colour, marker in sides:
        problems = [replace(problem, gamma=margin) for margin in margins]
        effort = Effort(0 if gap.interrupted else min(GAP_SECONDS, gap.seconds_left) / 2)
        found = prove_curve(problems, effort, known=(margins.index(problem.gamma), known))
        unit = problem.sample.total * scale
        rates = [replace(each, lower=each.lower / unit, upper=each.upper / unit) for each in found]
        _draw_bounds(axes, [drawable(margin) for margin in margins], rates, name, colour, marker, between=False)
        compared.append((drawable(problem.gamma), drawable(known.upper / unit)))
    letter = gap.relaxation_letter
    label = f"compared: YES at γ, NO at (1 − {letter})γ"
    axes.plot(*zip(*compared, strict=True), "o", ms=10, mfc="none", mec="black", mew=0.8, label=label, clip_on=False)
    axes.set_title(f"γ = {short(gap.gamma)}, {letter} = {short(gap.nu)}: {_ratio(gap)}\n{setting(gap.yes_problem)}")
    _finish(axes, quantity)


def _ratio(gap: GapResult) -> str:
    low, high = gap.ratio_lower, gap.ratio_upper
    if low is None:
        return "the YES optimum is 0"
    if low == high:
        return f"NO/YES = {short(low)}".replace("= ≈", "≈ ")
    return f"NO/YES from {short(low)} to {'∞' if high is None else short(high)}"


def _marker_size(margins: Sequence[float]) -> float:
    return 4.5 if len(margins) <= 40 else 2


def _draw_bounds(
    axes: Axes,
    margins: Sequence[float],
    bounds: Sequence[Bounds],
    name: str,
    colour: str,
    marker: str,
    between: bool = True,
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
        shades: dict[str, Any] = {"facecolor": (colour, 0.15), "edgecolor": (colour, 0.35), "lw": 0.6}
        axes.fill_between(edges, below, above, label=f"{name} between margins" * between, **shades)


def _finish(axes: Axes, quantity: str) -> None:
    axes.set(xlabel="margin γ", ylabel=quantity)
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    axes.legend(loc="best")
