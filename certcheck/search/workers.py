"""Calls on a Dask cluster's workers, any of which may die or freeze.

Dask would keep giving tasks to a frozen worker, and make the others wait for its data. So each call names its worker,
and each worker has its own copy of the data.
"""

import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from certcheck.problem.errors import CertcheckError, ProofError, require_extra

# A call normally takes under a second. A worker that is slower, or still compiling, is used again once it replies.
PATIENCE_SECONDS = 30.0
_POLL_SECONDS = 0.05
_CENSUS_SECONDS = 0.5
# A call that kills its worker must not kill them all.
_MOST_TRIES = 3


class NoReplyError(CertcheckError):
    """The message says why."""


def submit(client: Any, call: Callable[..., Any], *futures: Any, **options: Any) -> Any:
    """The future of `call` on the futures' values. The scheduler sees only bytes, so it needs none of our modules."""

    # A nested function is pickled as its code, and not as a name to import.
    def unpickle_and_call(pickled: bytes, *values: Any) -> Any:
        return pickle.loads(pickled)(*values)

    pickled = require_extra("cloudpickle", "cluster").dumps(call)
    return client.submit(unpickle_and_call, pickled, *futures, pure=False, **options)


class Workers:
    def __init__(self, client: Any, load: Callable[[], Any]) -> None:
        """Each worker runs `load` once. Its result is the first argument of every call there."""
        self._client, self._load = client, load
        self._lock, self._closed = threading.Lock(), threading.Event()
        # These are keyed by a worker's address.
        self._threads: dict[str, int] = client.nthreads()
        self._loaded: dict[str, Any] = {}
        self._calls: Counter[str] = Counter()
        # The calls that were given up, each with its worker.
        self._overdue: dict[Any, str] = {}
        threading.Thread(target=self._keep_census, daemon=True).start()

    @property
    def threads(self) -> int:
        return sum(self._threads.values())

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for future in (*self._overdue, *self._loaded.values()):
                future.release()

    def ask(self, function: Callable[..., Any], arguments: tuple[Any, ...], stopped: Callable[[], bool]) -> Any:
        """The reply of the least busy worker. Raises NoReplyError, or ProofError if the call fails there."""
        for _ in range(_MOST_TRIES):
            address, loaded = self._choose()
            try:
                future = submit(self._client, lambda data: function(data, *arguments), loaded, workers=[address])
                if (reply := self._wait(future, address, stopped)) is not None:
                    return reply
            finally:
                with self._lock:
                    self._calls[address] -= 1
        raise NoReplyError("Several workers died on one task")

    def _choose(self) -> tuple[str, Any]:
        with self._lock:
            threads = self._threads
            if not threads or self._client.status != "running":
                raise NoReplyError("The cluster has no workers, or cannot be reached")
            self._overdue = {future: address for future, address in self._overdue.items() if not future.done()}
            answering = threads.keys() - self._overdue.values()
            if not answering:
                raise NoReplyError("No worker is replying")
            address = min(answering, key=lambda address: self._calls[address] / threads[address])
            if address not in self._loaded:
                self._loaded[address] = submit(self._client, self._load, workers=[address])
            self._calls[address] += 1
            return address, self._loaded[address]

    def _wait(self, future: Any, address: str, stopped: Callable[[], bool]) -> Any:
        """The reply, or None if the worker has left."""
        replies: SimpleQueue[Any] = SimpleQueue()
        # Fetching can block for as long as the scheduler is away, and a stop must not wait for that.
        threading.Thread(target=_fetch, args=(future, replies), daemon=True).start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while address in self._threads and self._client.status == "running" and not stopped():
            with suppress(Empty):
                error, reply = replies.get(timeout=_POLL_SECONDS)
                future.release()
                if error is not None or reply is None:
                    raise ProofError(error or "the reply is empty")
                return reply
            if time.monotonic() > deadline:
                with self._lock:
                    self._overdue[future] = address
                raise NoReplyError(f"A worker gave no reply within {PATIENCE_SECONDS:g} s")
        future.release()
        if stopped():
            raise NoReplyError("The search was stopped")
        return None

    def _keep_census(self) -> None:
        while not self._closed.wait(_CENSUS_SECONDS):
            try:
                self._threads = self._client.nthreads()
            except Exception:
                self._threads = {}


def _fetch(future: Any, replies: SimpleQueue[Any]) -> None:
    try:
        replies.put((None, future.result()))
    except BaseException as error:
        replies.put((repr(error), None))
