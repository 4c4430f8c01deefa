"""Searching on a Dask cluster. A worker can save time, and can change nothing else."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from certcheck.checker.claims import model_field
from certcheck.checker.groups import Group
from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError, ProofError, require_extra
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.effort import Effort
from certcheck.search import runs
from certcheck.search.attempt import Searcher
from certcheck.search.geometry import Geometry
from certcheck.search.incumbent import Ceiling, Incumbent, Target
from certcheck.search.kernels.blocks import Bytes
from certcheck.search.kernels.node import IMPLIED
from certcheck.search.kernels.space import STOP
from certcheck.search.workers import NoReplyError, Workers

CONNECT_SECONDS = 10.0
_MOST_TASKS = 256


@contextmanager
def client_of(scheduler: Any) -> Iterator[Any]:
    """A client for an address, closed afterwards; or the caller's own client, left open."""
    distributed = require_extra("distributed", "cluster")
    if isinstance(scheduler, distributed.Client):
        if scheduler.status != "running":
            raise InputError(f"the Dask client is {scheduler.status}; give one that is running")
        yield scheduler
        return
    # Given no address, Dask would start a cluster of its own.
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler is {scheduler!r:.60}; give an address like tcp://HOST:8786, or a Dask client")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {scheduler!r:.100}: {error}; "
            "start one with `dask scheduler`, or leave out --scheduler"
        ) from error
    # Dask logs tracebacks when a scheduler goes away. The callers say what that means in a line.
    log, wanted = logging.getLogger("distributed.client"), lambda record: record.exc_info is None
    log.addFilter(wanted)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=2)
        log.removeFilter(wanted)


@contextmanager
def connect(effort: Effort, geometry: Geometry) -> Iterator[tuple[Searcher, int]]:
    """A searcher on the effort's cluster, and how many calls of it should be under way at once."""
    with client_of(effort.scheduler) as client:
        workers = Workers(client, partial(_load, geometry.problem, geometry.seed))
        searcher = _ClusterSearcher(workers, effort.workers)
        try:
            # Two for each thread, so that the workers search while their last subproofs are checked here.
            yield searcher, effort.jobs or min(_MOST_TASKS, max(2 * workers.threads, effort.workers))
        finally:
            workers.close()


class _ClusterSearcher:
    """Whatever the cluster fails to deliver is searched here."""

    def __init__(self, workers: Workers, local_threads: int) -> None:
        self._workers = workers
        self._local_threads = threading.Semaphore(local_threads)
        self._reported: set[str] = set()

    def __call__(self, target: Target, roots: Bytes, work_limit: int, seed: int, exact_only: bool = False) -> runs.Run:
        if exact_only:
            return self._after_refusal(target, roots, work_limit, seed)
        try:
            if (reply := self._ask(target, roots, work_limit, seed)) is not None:
                run = self._read(reply, target, work_limit)
                # A weaker bound may come from a tie that has no proof, which only a search here can confirm.
                if run.subproof.bound >= target.bound:
                    return run
        except Exception as error:
            self._report("The cluster gave no usable subproof", f" ({type(error).__name__}: {error!s:.200})")
        if _stopped(target):
            raise ProofError("the search was stopped")
        with self._local_threads:
            return runs.prove(target, roots, work_limit, seed)

    def _after_refusal(self, target: Target, roots: Bytes, work_limit: int, seed: int) -> runs.Run:
        """The fault may have been the worker's, and exact arithmetic is slow, so floating point gets a try here."""
        with self._local_threads:
            try:
                run = runs.prove(target, roots, work_limit, seed)
                SubproofChecker(target.incumbent.geometry.points).check(run.subproof)
            except ProofError:
                return runs.prove(target, roots, work_limit, seed, exact_only=True)
        self._report("The checker refused a worker's subproof")
        return run

    def _ask(self, target: Target, roots: Bytes, work_limit: int, seed: int) -> Any:
        """A worker's reply, or None."""
        best, group = target.incumbent.best, target.incumbent.geometry.group
        call, start = (_search, best and json.dumps(best[1].to_json())) if group is None else (_search_group, group)
        try:
            return self._workers.ask(call, (start, target.bound, roots, work_limit, seed), partial(_stopped, target))
        except NoReplyError as reason:
            if not _stopped(target):
                self._report(str(reason))
            return None

    def _read(self, reply: Any, target: Target, work_limit: int) -> runs.Run:
        record, opens, work, witness = reply
        geometry = target.incumbent.geometry
        if witness is not None and geometry.group is None:
            target.incumbent.offer(_model(witness, geometry))
        elif witness is not None:
            target.incumbent.offer_vector(np.array(witness, float).reshape(geometry.stride))
        subproof = Subproof.from_record(record)
        nodes = np.frombuffer(opens, np.uint8).reshape(-1, len(geometry.points)).copy()
        # The checker vouches for the nodes, but not for the search's marks on them, which the kernels read.
        if not len(subproof.kinds) or (nodes == IMPLIED).any():
            raise ProofError("the subproof has no steps, or marks a free point")
        return runs.Run(subproof, nodes, min(max(1, int(work)), 4 * work_limit))

    def _report(self, fault: str, detail: str = "") -> None:
        if fault not in self._reported:
            self._reported.add(fault)
            logging.getLogger("certcheck").warning("%s%s; such work is done here instead.", fault, detail)


def _stopped(target: Target) -> bool:
    return bool(target.signals[STOP]) or target.incumbent.stopped()


def _model(text: str, geometry: Geometry) -> Halfspace:
    return model_field({"witness": json.loads(text)}, "witness", geometry.problem.sample)


def _load(problem: MarginProblem, seed: int) -> Geometry:
    """On a worker."""
    return Geometry(problem, Points.of(problem), seed)


def _search(
    geometry: Geometry, witness: str | None, bound: int, roots: Bytes, work_limit: int, seed: int
) -> tuple[bytes, bytes, int, str | None]:
    """On a worker: the subproof's record, its open nodes, the work done, and a better classifier if one was found."""
    incumbent = Incumbent(geometry, lambda: False)
    if witness is not None:
        incumbent.offer(_model(witness, geometry))
    given = incumbent.best
    run = runs.prove(incumbent.target(bound), np.array(roots), work_limit, seed)
    found = json.dumps(incumbent.best[1].to_json()) if incumbent.best and incumbent.best is not given else None
    return run.subproof.record, run.opens.tobytes(), run.work, found


def _search_group(
    geometry: Geometry, group: Group, bound: int, roots: Bytes, work_limit: int, seed: int
) -> tuple[bytes, bytes, int, list[float] | None]:
    """On a worker: as `_search`, for a group. Its classifier stays a vector."""
    ceiling = Ceiling(Incumbent(geometry, lambda: False), group)
    run = runs.prove(ceiling.target(bound), np.array(roots), work_limit, seed)
    return run.subproof.record, run.opens.tobytes(), run.work, ceiling.vector.tolist() if ceiling.vector.any() else None
