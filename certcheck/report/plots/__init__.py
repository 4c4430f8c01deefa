"""Pictures of results. Matplotlib is loaded only when one is asked for."""

import logging
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from certcheck.problem.errors import InputError, require_extra
from certcheck.problem.sample import Sample
from certcheck.runtime.files import PathLike, whole_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, one result always gives the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def require_plot(path: PathLike, sample: Sample | None = None) -> None:
    """Refuse, before any search, a picture that cannot be made. Give the sample if its points are to be drawn."""
    _format(path)
    require_extra("matplotlib", "plot")
    if sample is not None:
        from certcheck.report.plots.plane import require_plane

        require_plane(sample)


def plot(result: Any) -> "Figure":
    """The picture of a curve, a gap, an attack, or an opt or certify result with two features. A notebook shows it.

    Args:
        result: A result of `curve`, `gap`, `attack`, `opt`, `certify`, `learn` or `learners.learning_curve`.
    """
    require_extra("matplotlib", "plot")
    from certcheck.learners.curves import LearningCurve
    from certcheck.report.plots.canvas import Picture, paper_style
    from certcheck.report.plots.curves import draw_curve, draw_gap
    from certcheck.report.plots.learning import draw_learning_curve
    from certcheck.report.plots.plane import draw_plane
    from certcheck.report.plots.radii import draw_radii
    from certcheck.solve.attack import AttackResult
    from certcheck.solve.curve import CurveResult
    from certcheck.solve.gap import GapResult
    from certcheck.solve.opt import BoundedResult

    drawers: dict[type, Any] = {
        CurveResult: draw_curve,
        BoundedResult: draw_plane,
        GapResult: draw_gap,
        AttackResult: draw_radii,
    }
    drawers[LearningCurve] = draw_learning_curve
    draw = next((draw for kind, draw in drawers.items() if isinstance(result, kind)), None)
    if draw is None:
        raise InputError(
            f"a {type(result).__name__} has no picture; give a result of curve, gap, attack, opt or certify"
        )
    with paper_style():
        figure = Picture(layout="constrained")
        draw(figure, result)
    return figure


def save_plot(result: Any, path: PathLike) -> None:
    """Write the result's picture as PNG, SVG or PDF, by the file's suffix.

    Args:
        result: As in `plot`.
        path: The file to write.
    """
    kind, figure = _format(path), plot(result)
    from certcheck.report.plots.canvas import paper_style

    with paper_style(), warnings.catch_warnings(record=True) as caught, whole_file(path) as stream:
        warnings.simplefilter("always")
        figure.savefig(stream, format=kind, metadata=_METADATA[kind])
    if kind != "svg" and any("missing from font" in str(warning.message) for warning in caught):
        logging.getLogger("certcheck").warning("The font lacks some letters of the names; a .svg picture keeps them.")


def _format(path: PathLike) -> str:
    if (kind := Path(path).suffix.lower()[1:]) not in _METADATA:
        raise InputError(f"cannot draw {path}: its format is unknown; end the name with .png, .svg or .pdf")
    return kind
