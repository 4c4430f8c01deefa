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
    pure: Annotated[
        bool,
        typer.Option(
            "--pure",
            help="Run only Lemma 6, by default 1,000 times, and count its successes.",
            rich_help_panel="Search",
        ),
    ] = False,
    iterates: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="With --pure: raw, as printed, or normalized.", rich_help_panel="Search"),
    ] = None,
    coin: Annotated[
        bool | None,
        typer.Option(help="With --pure: without its coin, a run returns its best iterate.", rich_help_panel="Search"),
    ] = None,
) -> None:
    """Run the paper's learner until its error at (1 − ν)γ is proved within (1 + δ)·OPT, by default for up to 60 s."""
    from certcheck.report.learning import learn_lines

    given = {name: value for name, value in solving.arguments().items() if value is not None}
    learning: dict[str, Any] = {"nu": nu, "delta": delta, "epsilon": epsilon, "online": online, "restarts": restarts}
    learning |= {"pure": pure, "iterates": iterates, "coin": coin}
    result = certcheck.learn(data.read(), **learning, **problem.arguments(), **given)
    files = [("Model", output, result.model.save)]
    solving.finish(result, sample=result.problem.sample, lines=learn_lines(result), files=files)
