"""Whether anybody will want the proofs that are made now. A command knows that beforehand; a function does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_wanted = ContextVar("proofs_wanted", default=True)


def proofs_wanted() -> bool:
    return _wanted.get()


@contextmanager
def keeping_proofs(wanted: bool) -> Iterator[None]:
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)
