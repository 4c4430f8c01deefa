"""Other Python processes that answer requests, in bytes.

Unlike with multiprocessing, the caller's script is not run again in them, and one death does not break the pool.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Self, cast

from certcheck.runtime.cgroups import cpu_quota
from certcheck.runtime.streams import forgiving_streams

# A module's function, which a new process calls once with the greeting. What it returns answers each request.
Service = Callable[[bytes], Callable[[bytes], bytes]]


def cores() -> int:
    """How many cores this process can keep busy."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(visible, cpu_quota() or visible)


class Processes:
    """One process for each of `threads` that calls `ask`."""

    def __init__(self, count: int, service: Service, greeting: bytes = b"") -> None:
        self.threads = ThreadPoolExecutor(count, "certcheck")
        program = (
            f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {__name__} import serve; "
            f"from {service.__module__} import {service.__name__} as service; serve(service)"
        )
        # Without -P, a json.py in the current folder would be run.
        self._command = [sys.executable, "-P", "-c", program, json.dumps([str(entry) for entry in sys.path])]
        self._greeting = greeting
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._ended = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._ended = True
            for process in self._processes.values():
                _kill(process)
        self.threads.shutdown()
        for process in self._processes.values():
            _release(process)

    def ask(self, request: bytes) -> bytes:
        process, new = self._process()
        # A closed pipe is EPIPE, but on Windows EINVAL.
        with suppress(OSError):
            for message in [self._greeting] * new + [request]:
                _send(cast(IO[bytes], process.stdin), message)
        if (reply := _receive(cast(IO[bytes], process.stdout))) is not None:
            return reply
        _release(process)
        raise ChildProcessError(f"the process ended with status {process.returncode}")

    def _process(self) -> tuple[subprocess.Popen[bytes], bool]:
        with self._lock:
            if self._ended:
                raise ChildProcessError("the work has ended")
            process = self._processes.get(threading.get_ident())
            if process is not None and process.poll() is None:
                return process, False
            # In its own session, so that Ctrl-C cannot turn a running request into a finished, undecided one.
            process = self._processes[threading.get_ident()] = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            return process, True


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With the programs that it has started, like a MILP solver."""
    if hasattr(os, "killpg") and process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _release(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        pass


def _send(stream: IO[bytes], message: bytes) -> None:
    stream.writelines([len(message).to_bytes(8, "little"), message])
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes | None:
    """None if the other side has gone."""
    prefix = stream.read(8)
    message = stream.read(size := int.from_bytes(prefix, "little"))
    return message if len(prefix) == 8 and len(message) == size else None


def serve(service: Service) -> None:
    """In the other process. What the service prints goes to standard error, and it has no input."""
    with forgiving_streams():
        _serve(service)


def _serve(service: Service) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while (request := _receive(requests)) is not None:
            waiting.put(request)
        # The caller was killed, so nobody wants the answer.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    answer = service(waiting.get())
    while True:
        reply = answer(waiting.get())
        sys.stdout.flush()
        _send(replies, reply)
