"""certcheck sweep"""

from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.command import WRITES, command, finish
from certcheck.cli.options import Json
from certcheck.report.console import show_progress

app = typer.Typer()


@app.command()
@command
def sweep(
    grid: Annotated[Path, typer.Argument(metavar="GRID.toml", help="The settings. Each list is an axis of the grid.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write, or to resume."), WRITES],
    certificates: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each cell's proof here.")] = None,
    time_limit: Annotated[str | None, typer.Option(metavar="SECONDS", help="Stop the whole sweep then.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Cells to run at once; by default one a core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    json: Json = False,
) -> None:
    """Run a grid of commands over data, margins, learners and generators, into one CSV file."""
    effort: dict[str, Any] = {"time_limit": time_limit, "jobs": jobs, "scheduler": scheduler}
    finish(certcheck.sweep(grid, output=output, certificates=certificates, progress=_show_count, **effort), json=json)


def _show_count(done: int, cells: int) -> None:
    show_progress(f"{done:,} of {cells:,} cells (Ctrl-C stops, and the same command resumes)")
