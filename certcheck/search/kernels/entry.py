"""The one function that Python calls, so that the kernels are compiled and loaded once."""

import threading
from collections.abc import Callable
from functools import cache

from numba import int64

from certcheck.search.kernels.blocks import block_at
from certcheck.search.kernels.compiling import compiled
from certcheck.search.kernels.insertion import Climb, climb
from certcheck.search.kernels.tree import Tree, search

_climb_at, _tree_at = block_at(Climb), block_at(Tree)
_loading = threading.Lock()


def _run(climb_address: int, tree_address: int) -> None:
    if climb_address:
        climb(_climb_at(climb_address))
    if tree_address:
        search(_tree_at(tree_address))


@cache
def _loaded() -> Callable[[int, int], None]:
    return compiled(_run, (int64, int64), "the search")


def kernels() -> Callable[[int, int], None]:
    """Takes the addresses of a Climb and a Tree, either of which may be 0."""
    with _loading:
        return _loaded()
