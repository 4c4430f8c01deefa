"""A grid of commands, run here or on a Dask cluster, into one CSV file that also lets it resume."""

import json
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from certcheck.checker.claims import Outcome
from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.results import Result, html_table
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import stoppable
from certcheck.runtime.processes import Processes
from certcheck.runtime.signals import second_interrupt_only
from certcheck.sweeps.cells import Settings, cell_service, failure, run_cell
from certcheck.sweeps.grid import Planned, plan, with_full_paths
from certcheck.sweeps.table import OUTCOMES, Row, SweepTable

# Takes the arguments of `run_cell`, and gives a future of its report.
Submit = Callable[..., Any]
Reports = Generator[tuple[Planned, dict[str, Any]] | None, None, None]

_POLL_SECONDS = 0.1
_ROWS_DISPLAYED = 50

_log = logging.getLogger("certcheck")


@dataclass(frozen=True, eq=False, repr=False)
class SweepResult(Result):
    output: str
    # The file's rows, as text and without their empty fields.
    rows: list[Row]
    # How many of the grid's cells have each outcome.
    counts: dict[str, int]
    # How many were taken from the file and not run again.
    resumed: int
    interrupted: bool

    @property
    def cells(self) -> int:
        return sum(self.counts.values())

    @property
    def outcome(self) -> Outcome:
        if self.counts["failed"] or self.counts["error"]:
            return Outcome.FAILED
        return Outcome.UNDECIDED if self.counts["undecided"] or self.counts["waiting"] else Outcome.PROVED

    def describe(self) -> str:
        words = {"error": "with an error (see the column message)", "waiting": "not finished"}
        counts = ", ".join(f"{count:,} {words.get(name, name)}" for name, count in self.counts.items() if count)
        resumed = f" {self.resumed:,} came from an earlier run." * bool(self.resumed)
        again = " Run the sweep again to go on." * bool(self.counts["waiting"])
        return f"{counted(self.cells, 'cell')} in {self.output}: {counts}.{resumed}{again}"

    def to_json(self) -> dict[str, Any]:
        return {"output": self.output, "cells": self.cells, "counts": self.counts, "resumed": self.resumed}

    def _repr_html_(self) -> str:
        shown = self.rows[:_ROWS_DISPLAYED]
        columns = list(dict.fromkeys(key for row in shown for key in row))
        return html_table(self.describe(), [columns, *([row.get(key, "") for key in columns] for row in shown)])


def sweep(
    grid: PathLike | Settings,
    *,
    output: PathLike,
    certificates: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> SweepResult:
    """Run the cells of a TOML file, or of a dict like it, that `output` lacks or has only as errors.

    Args:
        grid: The TOML file or the dict, which names a command and the values of its options.
        output: The table, with a row for each cell.
        certificates: A folder for the cells' certificates.
        time_limit: Seconds for the whole sweep.
        jobs: How many cells run at once.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`, to run the cells on a cluster.
        progress: A function that is called with the number of finished cells and the number of all cells.
    """
    effort = Effort(time_limit, jobs, scheduler=scheduler)
    cells = plan(grid)
    table = SweepTable(output, cells)
    folder = None if certificates is None else _folder(certificates)
    waiting = [cell for cell in cells if not table.is_done(cell, folder)]
    # Before any work, so that an output that cannot be written costs none.
    table.save()
    if waiting and not effort.spent:
        try:
            with _workers(effort, len(waiting)) as (submit, threads):
                reports = _reports(waiting, partial(_start, submit, threads, folder), effort)
                done = len(cells) - len(waiting)
                _collect(reports, table, lambda count: progress and progress(done + count, len(cells)))
        finally:
            if table.unsaved:
                with second_interrupt_only():
                    table.save_or_rescue()
    found = Counter(table.outcome(cell) or "waiting" for cell in cells)
    counts = dict.fromkeys([*OUTCOMES, "waiting"], 0) | found
    return SweepResult(str(output), table.rows, counts, len(cells) - len(waiting), effort.interrupted)


def _folder(path: PathLike) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep certificates in {path}: {error.strerror}; give a writable folder") from error
    return Path(path).resolve()


@contextmanager
def _workers(effort: Effort, cells: int) -> Iterator[tuple[Submit, int]]:
    """A way to start a cell, and the threads that each cell may use."""
    if effort.scheduler is None:
        count = min(effort.workers, cells)
        # In other processes, so that a user's function that crashes costs one cell.
        with Processes(count, cell_service) as processes:

            def run_there(*arguments: Any) -> Any:
                return json.loads(processes.ask(json.dumps(arguments).encode()))

            yield partial(processes.threads.submit, run_there), effort.workers // count
        return
    from certcheck.search.cluster import client_of
    from certcheck.search.workers import submit

    with client_of(effort.scheduler) as client:
        if not client.nthreads():
            _log.warning("The cluster has no workers yet; the sweep waits for one.")
        futures = []

        def submit_there(settings: Settings, *rest: Any) -> Any:
            futures.append(submit(client, partial(run_cell, settings, *rest)))
            return futures[-1]

        try:
            yield submit_there, 1
        finally:
            for future in futures:
                future.release()


def _start(submit: Submit, threads: int, folder: Path | None, cell: Planned) -> Any:
    return submit(with_full_paths(cell.settings), os.getcwd(), threads, folder and str(folder / f"{cell.name}.cert"))


def _reports(cells: Sequence[Planned], start: Callable[[Planned], Any], effort: Effort) -> Reports:
    """Each cell's report as it comes in, and None a few times a second in between."""
    finished: SimpleQueue[tuple[Planned, Any]] = SimpleQueue()
    with stoppable(effort):
        for cell in cells:
            start(cell).add_done_callback(partial(lambda cell, future: finished.put((cell, future)), cell))
        left = len(cells)
        while left and not (effort.spent and finished.empty()):
            with suppress(Empty):
                cell, future = finished.get(timeout=_POLL_SECONDS)
                left -= 1
                try:
                    report = future.result()
                except Exception as error:
                    report = failure(error)
                yield cell, report
            yield None


def _collect(reports: Reports, table: SweepTable, show: Callable[[int], Any]) -> None:
    count, next_save, warned = 0, 0.0, False
    with closing(reports):
        for report in reports:
            if report is not None:
                table.enter(*report)
                count += 1
            elif table.unsaved and (started := time.monotonic()) >= next_save:
                try:
                    table.save()
                except InputError as error:
                    if not warned:
                        _log.warning("%s. The sweep goes on, and will try again.", error)
                    warned = True
                # The file is written whole, so a long one is written less often.
                next_save = started + 20 * (time.monotonic() - started)
            show(count)
