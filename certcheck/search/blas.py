"""BLAS threads gain little on the search's matrices, and stall for seconds on a busy machine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
# In some libraries the limit is global, so only one thread at a time may set it and put it back.
_lock = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _lock, _libraries().limit(limits=1, user_api="blas"):
        yield
