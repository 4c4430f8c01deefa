"""The functions that Python calls. Each is compiled and loaded once, when a problem first needs it."""

from certcheck.search.kernels.balancing import balance
from certcheck.search.kernels.blocks import is_given
from certcheck.search.kernels.compiling import entry
from certcheck.search.kernels.insertion import Climb, climb
from certcheck.search.kernels.tree import Tree, search


def _run(state: Climb, tree: Tree) -> None:
    """Either address may be 0. One entry serves both, since most of their code is the same."""
    if is_given(state):
        climb(state)
    if is_given(tree):
        search(tree)


kernels = entry(_run, "the search")
balancing_kernel = entry(balance, "the choice of groups")
