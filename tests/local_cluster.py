"""A real Dask cluster of two worker processes, on loopback only."""

import logging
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
