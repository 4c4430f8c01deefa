"""What every picture shares: its style, and the way from exact values and users' names onto it."""

import io
from contextlib import AbstractContextManager
from fractions import Fraction

import matplotlib.style
from matplotlib.figure import Figure

from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import plain

# From Okabe and Ito's palette, which stays distinct under colour blindness. Shapes and dashes repeat each distinction.
BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"
PURPLE, YELLOW, SKY = "#CC79A7", "#E69F00", "#56B4E9"

_LONGEST_NAME = 40
_LARGEST = 10**150
_STYLE = {
    "figure.figsize": (5.5, 3.7),
    "savefig.dpi": 300,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.05,
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.92",
    "legend.edgecolor": "none",
    "legend.fontsize": 8.5,
    # A name such as "$ spent per $ earned" is not a formula.
    "text.parse_math": False,
    # Journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "certcheck",
}


class Picture(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows a plain Figure only once pyplot has been set up."""
        stream = io.BytesIO()
        with paper_style():
            self.savefig(stream, format="png", dpi=120)
        return stream.getvalue()


def paper_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _STYLE])


def drawable(value: Fraction) -> float:
    if abs(value) > _LARGEST:
        raise InputError("a number is above 1e150, which is too large to draw; rescale the data")
    return float(value)


def short(value: Fraction) -> str:
    """The exact value if it is brief, and otherwise marked as rounded."""
    text = plain(value)
    return text if len(text) <= 10 else f"≈{drawable(value):.4g}"


def name_text(name: str) -> str:
    text = name if name.isprintable() else repr(name)[1:-1]
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def perturbations(problem: MarginProblem) -> str:
    norm = "L∞" if problem.norm.p is None else f"L{problem.norm}"
    return f"{norm} perturbations{' with budgets' * bool(problem.budget)}{' within bounds' * bool(problem.bounds)}"


def setting(problem: MarginProblem) -> str:
    halfspaces = "all halfspaces" if problem.intercept else "halfspaces through the origin"
    return f"{perturbations(problem)}, {halfspaces}"
