"""certcheck gap"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

import certcheck
from certcheck.cli.command import command, require_plot
from certcheck.cli.options import DataOptions, Gamma, Norm, PlotFile, SolvingOptions

app = typer.Typer()


@dataclass(frozen=True)
class YesOptions(DataOptions):
    """The options of the reader hold for both files."""

    path: Annotated[Path, typer.Argument(metavar="YES", help="The data file that should be easy.")]


@app.command()
@command
def gap(
    yes: YesOptions,
    no: Annotated[Path, typer.Argument(metavar="NO", help="The data file that should be hard.")],
    gamma: Gamma,
    solving: SolvingOptions,
    nu: Annotated[
        str, typer.Option(metavar="N", help="Judge NO at the smaller margin (1 − ν)γ.", rich_help_panel="Problem")
    ] = "0",
    norm: Norm = "inf",
    intercept: Annotated[
        bool,
        typer.Option(
            "--intercept", help="All halfspaces, not only those through the origin.", rich_help_panel="Problem"
        ),
    ] = False,
    plot: PlotFile = None,
) -> None:
    """Prove the gap of a reduction: OPT of the NO sample over OPT of the YES sample, as shares of their weights."""
    from certcheck.report.summary import sample_json, sample_lines

    require_plot(plot)
    samples = {"YES": yes.read(), "NO": replace(yes, path=no).read()}
    result = certcheck.gap(*samples.values(), gamma=gamma, nu=nu, norm=norm, intercept=intercept, **solving.arguments())
    lines = [f"{side}: {line}" for side, sample in samples.items() for line in sample_lines(sample)]
    data = {side.lower(): sample_json(sample) for side, sample in samples.items()}
    solving.finish(result, lines=lines, extra={"data": data}, plot=plot)
