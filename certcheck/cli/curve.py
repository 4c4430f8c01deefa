"""certcheck curve"""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.bounds import FeatureBounds, joined
from certcheck.cli.command import command, require_plot
from certcheck.cli.options import ClassOptions, DataOptions, LongRunOptions, PlotFile
from certcheck.report.console import show_progress

app = typer.Typer()


@app.command()
@command
def curve(
    data: DataOptions,
    problem: ClassOptions,
    solving: LongRunOptions,
    gamma: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MARGINS",
            help="Like 0,0.05,1/8 or START:STOP:STEP; by default about ten that suit the data.",
            rich_help_panel="Problem",
        ),
    ] = None,
    model: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Show this model's robust error beside OPT; may be repeated.",
            rich_help_panel="Problem",
        ),
    ] = None,
    bounds: FeatureBounds = None,
    plot: PlotFile = None,
) -> None:
    """Prove OPT at each of several margins γ."""
    from certcheck.report.summary import stop_lines

    require_plot(plot)
    options: dict[str, Any] = problem.arguments() | solving.arguments() | {"progress": _show_bounds}
    options |= {"model": model[0] if model and len(model) == 1 else model or None, "bounds": joined(bounds)}
    result = certcheck.curve(data.read(), gamma=",".join(gamma) if gamma else None, **options)
    solving.finish(result, sample=result.problems[0].sample, lines=stop_lines(result), plot=plot)


def _show_bounds(gamma: Fraction, lower: Fraction, upper: Fraction) -> None:
    show_progress(f"γ = {gamma}: {lower} ≤ OPT ≤ {upper} (Ctrl-C stops with the bounds so far)")
