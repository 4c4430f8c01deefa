"""certcheck certify"""

from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.command import command, require_plot
from certcheck.cli.options import DataOptions, Delta, Epsilon, LongRunOptions, ModelFile, Nu, PlotFile, ProblemOptions

app = typer.Typer()


@app.command()
@command
def certify(
    data: DataOptions,
    model: ModelFile,
    problem: ProblemOptions,
    solving: LongRunOptions,
    nu: Nu = "0",
    delta: Delta = "0",
    epsilon: Epsilon = "0",
    as_given: Annotated[
        bool,
        typer.Option("--as-given", help="Judge the vector itself, not scaled to unit norm.", rich_help_panel="Problem"),
    ] = False,
    using: Annotated[
        Path | None,
        typer.Option(
            metavar="CERTIFICATE", help="Take the bounds on OPT from a stored proof.", rich_help_panel="Search"
        ),
    ] = None,
    plot: PlotFile = None,
) -> None:
    """Decide whether a model's error at margin (1 − ν)γ is at most (1 + δ)·OPT + ε·total."""
    from certcheck.report.summary import certify_lines

    sample = data.read()
    require_plot(plot, sample)
    promise: dict[str, Any] = {"nu": nu, "delta": delta, "epsilon": epsilon, "as_given": as_given}
    result = certcheck.certify(model, sample, using=using, **promise, **problem.arguments(), **solving.arguments())
    solving.finish(result, sample=result.problem.sample, plot=plot, lines=certify_lines(result))
