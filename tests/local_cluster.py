"""Real Dask clusters, on loopback only."""

import logging
import subprocess
import sys
from contextlib import contextmanager

from distributed import Client, LocalCluster


@contextmanager
def local_client(workers=2):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, silence_logs=logging.CRITICAL, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


SCHEDULER = """
import asyncio, sys
sys.modules["certcheck"] = None
from distributed import Scheduler

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0") as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

asyncio.run(serve())
"""
WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard_address="127.0.0.1:0") as worker:
        print(worker.address, flush=True)
        await worker.finished()

asyncio.run(serve())
"""


@contextmanager
def _serving(program, *arguments):
    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@contextmanager
def scheduler_without_certcheck():
    """The address of a scheduler that cannot import certcheck, and has one worker that can."""
    with _serving(SCHEDULER) as address, _serving(WORKER, address):
        yield address
