"""certcheck report"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.checker.claims import Outcome
from certcheck.cli.command import WRITES, command
from certcheck.cli.verify import ReaderOptions
from certcheck.problem.errors import ProofError
from certcheck.report.console import emit

app = typer.Typer()


@app.command()
@command
def report(
    certificates: Annotated[list[Path], typer.Argument(metavar="CERTIFICATE...", help="Files from --certificate.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The HTML page to write."), WRITES],
    reading: ReaderOptions,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    data: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="The data that they must match.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="The model that they must match.")] = None,
    holdout: Annotated[Path | None, typer.Option(metavar="FILE", help="The holdout that they must match.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes for a long proof; by default one a core.")
    ] = None,
) -> None:
    """Verify certificates, and write one self-contained HTML page about them."""
    files: dict[str, Any] = {"data": data or None, "model": model, "holdout": holdout}
    try:
        certcheck.save_report(certificates, output, title=title, jobs=jobs, **files, **asdict(reading))
    except ProofError as error:
        emit(f"REJECTED: {error}. No report was written.")
        raise typer.Exit(int(Outcome.FAILED)) from None
    emit(f"Report: {output}")
