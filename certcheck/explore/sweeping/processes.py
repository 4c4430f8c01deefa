"""Running cells in other processes, so that a user's function that crashes costs one cell.

Unlike with multiprocessing, the caller's script is not run again in them, and one death does not break the pool.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Any, cast

from certcheck.explore.sweeping.cells import run_cell

# Takes the arguments of `run_cell`, and gives a future of its report.
Submit = Callable[..., Any]

_START = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {__name__} import serve; serve()"


@contextmanager
def local_processes(count: int) -> Iterator[Submit]:
    pool = _Pool()
    threads = ThreadPoolExecutor(count, "certcheck")

    def submit(*arguments: Any) -> Future[Any]:
        return threads.submit(pool.run, arguments)

    try:
        yield submit
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.kill()
        threads.shutdown()
        pool.release()


class _Pool:
    """One process for each thread that calls `run`."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._killed = threading.Lock(), False

    def run(self, arguments: tuple[Any, ...]) -> Any:
        process = self._process()
        requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        with suppress(BrokenPipeError):
            requests.write(json.dumps(arguments).encode() + b"\n")
            requests.flush()
        if (reply := replies.readline()).endswith(b"\n"):
            return json.loads(reply)
        _release(process)
        raise ChildProcessError(f"the cell's process ended with status {process.returncode}")

    def _process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._killed:
                raise ChildProcessError("the sweep has ended")
            process = self._processes.get(threading.get_ident())
            if process is None or process.poll() is not None:
                command = [sys.executable, "-c", _START, json.dumps([str(entry) for entry in sys.path])]
                # In its own session, so that Ctrl-C cannot turn a running cell into a finished, undecided one.
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
                )
                self._processes[threading.get_ident()] = process
            return process

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            for process in self._processes.values():
                process.kill()

    def release(self) -> None:
        for process in self._processes.values():
            _release(process)


def _release(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        pass


def serve() -> None:
    """In the other process. What a user's function prints goes to standard error, and it has no input."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for request in requests:
            waiting.put(request)
        # The sweep was killed, so nobody wants the running cell.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        report = run_cell(*json.loads(waiting.get()))
        sys.stdout.flush()
        replies.write(json.dumps(report).encode() + b"\n")
        replies.flush()
