"""A learner's error on the population against the number of points that it saw."""

import math
from fractions import Fraction

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from certcheck.learners.curves import LearningCurve
from certcheck.report.plots.canvas import BLUE, GREEN, ORANGE, drawable, setting, short

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def draw_learning_curve(figure: Figure, curve: LearningCurve) -> None:
    axes, problem = figure.add_subplot(), curve.population.problem
    sizes = [point.size for point in curve.points for _ in point.errors]
    errors = [float(error) for point in curve.points for error in point.errors]
    axes.plot(sizes, errors, "_", color=ORANGE, alpha=0.45, ms=7, label="one draw", clip_on=False)
    means = {point.size: float(point.mean) for point in curve.points if point.mean is not None}
    axes.plot(list(means), list(means.values()), "s-", color=ORANGE, mfc="white", ms=4.5, lw=1, label="their mean")
    levels = [("OPT", Fraction(1), Fraction(0), BLUE, "-")]
    if curve.delta or curve.epsilon:
        levels.append((curve.allowance, 1 + curve.delta, curve.epsilon, GREEN, "--"))
    for name, factor, addend, colour, dashes in levels:
        low, high = (drawable(factor * end + addend) for end in (curve.lower, curve.upper))
        if curve.lower == curve.upper:
            axes.axhline(high, color=colour, ls=dashes, lw=1.2, label=name)
        else:
            axes.axhspan(low, high, facecolor=(colour, 0.15), edgecolor=colour, ls=dashes, label=f"{name}, bounds")
    if curve.theorem2_size is not None:
        needed = drawable(Fraction(curve.theorem2_size))
        axes.axvline(needed, color="0.3", ls=":", lw=1.2, label=f"Theorem 2 asks for {needed:,.15g}")
    axes.set_title(f"γ = {short(problem.gamma)}, ν = {short(curve.nu)}\n{setting(problem)}")
    axes.set(xscale="log", xlabel="points drawn", ylabel="error on the population at margin (1 − ν)γ")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_formatter(lambda size, _: _power_of_ten(size))
    axes.xaxis.set_minor_formatter(lambda *_: "")
    axes.grid(axis="y")
    axes.legend(loc="best")


def _power_of_ten(size: float) -> str:
    """As text, since the style reads no formulas."""
    return f"{size:,g}" if size < 10_000 else "10" + str(round(math.log10(size))).translate(_RAISED)
