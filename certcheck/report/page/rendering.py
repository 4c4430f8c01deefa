"""Filling the templates. Every value is escaped, so names stay text."""

from fractions import Fraction
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certcheck import __version__
from certcheck.checker.population import PREMISE
from certcheck.problem.counts import counted
from certcheck.problem.wording import Direction, brief, percent, rounded
from certcheck.report.console import as_text
from certcheck.report.page.charts import CurveChart, Scale
from certcheck.report.page.figures import Figures
from certcheck.report.page.parts import MARGIN_KINDS, Part


def render(title: str, parts: list[Part]) -> str:
    figures = [Figures(part.lead.claim, part.lead.sample) if part.lead.kind in MARGIN_KINDS else None for part in parts]
    return _templates().get_template("page.html").render(title=title, parts=list(zip(parts, figures, strict=True)))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"exact": Fraction, "brief": brief, "rounded": rounded, "counted": counted, "share": _share}
    environment.globals |= {"Scale": Scale, "CurveChart": CurveChart, "PREMISE": PREMISE, "VERSION": __version__}
    return environment


def _visible(value: Any) -> Any:
    """A direction mark in a name could reverse the figures beside it."""
    return as_text(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _share(part: Fraction | str, total: Fraction | int = 1, direction: Direction = "nearest") -> str:
    """Without the mark for rounding, since the page says once that its percentages are rounded."""
    return percent(Fraction(part), Fraction(total), direction).removeprefix("≈")
