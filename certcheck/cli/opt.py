"""certcheck opt"""

from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

import certcheck
from certcheck.cli.bounds import FeatureBounds, joined
from certcheck.cli.command import command, require_plot
from certcheck.cli.options import DataOptions, LongRunOptions, PlotFile, ProblemOptions

app = typer.Typer()


class Method(StrEnum):
    Z3 = "z3"
    MILP = "milp"


@app.command()
@command
def opt(
    data: DataOptions,
    problem: ProblemOptions,
    solving: LongRunOptions,
    bounds: FeatureBounds = None,
    plot: PlotFile = None,
    cross_check: Annotated[
        Method | None, typer.Option(help="Also solve with another solver, and compare.", rich_help_panel="Search")
    ] = None,
    solver: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The PuLP solver for --cross-check milp.", rich_help_panel="Search"),
    ] = None,
) -> None:
    """Prove OPT: the least error at margin γ of any halfspace on the data."""
    from certcheck.report.summary import opt_lines

    if cross_check is not None:
        from certcheck.solve.cross_check import require_method

        require_method(cross_check.value, solver)
    elif solver is not None:
        raise certcheck.InputError("--solver names the solver of a cross-check; add --cross-check milp")
    sample = data.read()
    require_plot(plot, sample)
    result = certcheck.opt(sample, bounds=joined(bounds), **problem.arguments(), **solving.arguments())
    second = None
    if cross_check is not None and not result.interrupted:
        second = partial(certcheck.cross_check, result, cross_check.value, solver, solving.time_limit)
    solving.finish(result, sample=sample, lines=opt_lines(result), plot=plot, cross_check=second)
