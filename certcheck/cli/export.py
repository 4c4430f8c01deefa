"""certcheck export"""

from pathlib import Path
from typing import Annotated

import typer

import certcheck
from certcheck.cli.bounds import FeatureBounds, joined
from certcheck.cli.command import WRITES, command, finish
from certcheck.cli.options import DataOptions, Json, ProblemOptions

app = typer.Typer()


@app.command()
@command
def export(
    data: DataOptions,
    problem: ProblemOptions,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to write: .smt2, .lp or .mps.", rich_help_panel="Output"), WRITES
    ],
    bounds: FeatureBounds = None,
    at_most: Annotated[
        str | None,
        typer.Option(
            metavar="ERROR", help="Ask any SMT solver whether OPT is at most this.", rich_help_panel="Problem"
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Write the problem of OPT for another solver: exactly in SMT-LIB, or as a MILP."""
    sample = data.read()
    result = certcheck.export(sample, output=output, bounds=joined(bounds), at_most=at_most, **problem.arguments())
    finish(result, json=json, sample=sample)
