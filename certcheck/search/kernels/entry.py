"""The functions that Python calls. Each is compiled and loaded once, when a problem first needs it."""

import threading
from collections.abc import Callable
from functools import cache

from numba import int64

from certcheck.search.kernels.balancing import Balance, balance
from certcheck.search.kernels.blocks import block_at
from certcheck.search.kernels.compiling import compiled
from certcheck.search.kernels.insertion import Climb, climb
from certcheck.search.kernels.tree import Tree, search

_climb_at, _tree_at, _balance_at = block_at(Climb), block_at(Tree), block_at(Balance)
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


def _run_balance(address: int) -> None:
    balance(_balance_at(address))


@cache
def _loaded_balance() -> Callable[[int], None]:
    return compiled(_run_balance, (int64,), "the choice of groups")


def balancing_kernel() -> Callable[[int], None]:
    """Takes the address of a Balance."""
    with _loading:
        return _loaded_balance()
