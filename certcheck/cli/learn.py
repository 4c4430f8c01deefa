"""certcheck learn"""

from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.command import WRITES, command
from certcheck.cli.options import DataOptions, Delta, Epsilon, Nu, ProblemOptions, SolvingOptions

app = typer.Typer()


@app.command()
@command
def learn(
    data: DataOptions,
    problem: ProblemOptions,
    nu: Nu,
    delta: Delta,
    solving: SolvingOptions,
    epsilon: Epsilon = "0",
    output: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Save the model as JSON.", rich_help_panel="Output"), WRITES
    ] = None,
    online: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="multiplicative (norm inf), fixed-step (other norms) or alma.",
            rich_help_panel="Search",
        ),
    ] = None,
    restarts: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many full runs.", rich_help_panel="Search")
    ] = None,
) -> None:
    """Run the paper's learner until its error at (1 − ν)γ is proved within (1 + δ)·OPT, by default for up to 60 s."""
    from certcheck.report.learning import learn_lines

    given = {name: value for name, value in solving.arguments().items() if value is not None}
    learning: dict[str, Any] = {"nu": nu, "delta": delta, "epsilon": epsilon, "online": online, "restarts": restarts}
    result = certcheck.learn(data.read(), output=output, **learning, **problem.arguments(), **given)
    lines = learn_lines(result) + [f"Model: {output}"] * (output is not None)
    solving.finish(result, sample=result.problem.sample, lines=lines)
