"""certcheck certify"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.bounds import FeatureBounds, joined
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
    bounds: FeatureBounds = None,
    nu: Nu = "0",
    delta: Delta = "0",
    epsilon: Epsilon = "0",
    as_given: Annotated[
        bool,
        typer.Option("--as-given", help="Judge the vector itself, not scaled to unit norm.", rich_help_panel="Problem"),
    ] = False,
    holdout: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Unseen rows, read like DATA, for limits on the population.", rich_help_panel="Problem"
        ),
    ] = None,
    confidence: Annotated[
        str | None,
        typer.Option(metavar="C", help="The confidence of those limits; by default 0.95.", rich_help_panel="Problem"),
    ] = None,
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
    held_out = None if holdout is None else replace(data, path=holdout).read()
    promise |= {"holdout": held_out, "confidence": confidence, "bounds": joined(bounds)}
    result = certcheck.certify(model, sample, using=using, **promise, **problem.arguments(), **solving.arguments())
    notes = [f"Holdout: {note}" for note in result.population.holdout.notes] if result.population else []
    solving.finish(result, sample=result.problem.sample, plot=plot, lines=[*certify_lines(result), *notes])
