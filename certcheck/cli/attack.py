"""certcheck attack"""

from pathlib import Path
from typing import Annotated

import typer

import certcheck
from certcheck.cli.bounds import FeatureBounds, joined
from certcheck.cli.command import WRITES, command, finish, require_plot
from certcheck.cli.options import CertificateFile, DataOptions, Json, ModelFile, PlotFile, ProblemOptions

app = typer.Typer()


@app.command()
@command
def attack(
    data: DataOptions,
    model: ModelFile,
    problem: ProblemOptions,
    bounds: FeatureBounds = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save each row's radius and example as CSV.", rich_help_panel="Output"),
        WRITES,
    ] = None,
    certificate: CertificateFile = None,
    plot: PlotFile = None,
    json: Json = False,
) -> None:
    """Give each point's robust radius, and a checked adversarial example for each point that is not robust."""
    from certcheck.report.attacks import attack_lines

    require_plot(plot)
    result = certcheck.attack(model, data.read(), bounds=joined(bounds), output=output, **problem.arguments())
    lines = [] if json else attack_lines(result) + [f"Examples: {output}"] * (output is not None)
    finish(result, json=json, certificate=certificate, plot=plot, sample=result.problem.sample, lines=lines)
