"""An attack: the classifier's robust error at every size of perturbation, from the points' radii."""

import math
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

from certcheck.problem.numbers import magnitude
from certcheck.report.plots.canvas import BLUE, ORANGE, drawable, perturbations, short
from certcheck.report.plots.curves import finish_errors
from certcheck.solve.attack import AttackResult

# A few far points must not squeeze the rest, so the axis ends where this part of the points that can fall have.
_SHOWN = 0.95


def draw_radii(figure: Figure, result: AttackResult) -> None:
    axes, sample, gamma = figure.add_subplot(), result.problem.sample, drawable(result.gamma)
    radii = np.array([radius if radius == math.inf else drawable(Fraction(radius)) for radius in result.radii])
    heaviest = magnitude(sample.weight_numerators) or 1
    weights = (sample.weight_numerators / heaviest).astype(float)
    weights *= drawable(Fraction(heaviest, sample.weight_denominator))
    finite = radii[np.isfinite(radii) & (radii > 0)]
    end = 1.1 * max(gamma, np.quantile(finite, _SHOWN, method="higher") if len(finite) else 0) or 1
    sizes = np.unique([0, *radii[radii < end], end])
    order = radii.argsort()
    errors = np.append(0, weights[order].cumsum())[radii[order].searchsorted(sizes, "right")]
    axes.step(sizes, errors, where="post", color=BLUE, lw=1.4, label="the model")
    for size, error, marker, name in (
        (0, result.clean_error, "s", "unperturbed"),
        (gamma, result.error, "o", f"checked at γ = {short(result.gamma)}"),
    ):
        label = f"{name}: {short(error)}"
        axes.plot([size], [drawable(error)], marker, color=ORANGE, ms=5.5, label=label, clip_on=False, zorder=3)
    axes.set_xlim(0, end)
    axes.set_title(perturbations(result.problem))
    finish_errors(axes, sample)
