"""One run of a reduction: an instance, a route and the random choices, which together fix the sample."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs, one_of, require_at_most
from certcheck.csp.model.chances import MAX_EXAMPLES
from certcheck.csp.model.dnf_routes import TARGETS, GroupRoute, ShiftRoute
from certcheck.csp.model.instance import Instance
from certcheck.csp.model.names import as_shift, shift_text
from certcheck.csp.model.predicate import Predicate
from certcheck.csp.model.routes import CubeRoute, FourHalfspacesRoute, ParityRoute, Route, TernaryRoute
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.sample import Sample

MAX_SAMPLE_CELLS = 20_000_000
MAX_WITNESS_CELLS = 4_000_000
MAX_EVALUATION_WORK = 1_000_000_000
MAX_DIMENSION = 1_000_000

_DIRECT = {
    "halfspace": CubeRoute,
    "ternary": TernaryRoute,
    "parity": ParityRoute,
    "four-halfspaces": FourHalfspacesRoute,
}
ROUTES = (*TARGETS, *_DIRECT)


def route_of(name: str, predicate: Predicate, variables: int, *, shift: Any = None, group: Any = None) -> Route:
    if one_of(name, "route", ROUTES) in _DIRECT:
        if shift is not None or group is not None:
            raise InputError(f"the route {name} takes no shift and no group; leave them out")
        return _DIRECT[name](predicate, variables)
    if (shift is None) == (group is None):
        raise InputError("negated constraints come from a shift or from groups; give one of the two")
    if group is None:
        return ShiftRoute(predicate, variables, name, as_shift(shift, predicate))
    return GroupRoute(predicate, variables, name, require_whole(group, "group", 1, MAX_EXAMPLES))


def example_count(route: Route, constraints: int) -> int:
    """How many examples the route makes of so many constraints. Refuses a size that is too large."""
    examples = constraints // route.group if isinstance(route, GroupRoute) else constraints
    if not examples:
        raise InputError(f"a group is larger than the {constraints} constraints; give a smaller one")
    remedy = "use fewer variables or constraints"
    require_at_most(examples, MAX_EXAMPLES, "examples", remedy)
    require_at_most(route.dimension, MAX_DIMENSION, "coordinates of a point", remedy)
    require_at_most(examples * route.dimension, MAX_SAMPLE_CELLS, "entries in the sample", remedy)
    require_at_most(witness_cells(route), MAX_WITNESS_CELLS, "entries in the witness", remedy)
    require_at_most(examples * witness_cells(route), MAX_EVALUATION_WORK, "operations to evaluate the witness", remedy)
    return examples


def witness_cells(route: Route) -> int:
    return route.dimension * max(1, route.terms) // getattr(route, "copies", 1)


@dataclass(frozen=True, eq=False)
class Reduction:
    instance: Instance
    name: str
    route: Route
    coins: Flags
    # For groups: as many random constraints as the groups of the instance hold.
    fresh: Literals | None = None
    # Set only if the coins are those of this seed.
    seed: int | None = None

    def __post_init__(self) -> None:
        examples = example_count(self.route, len(self.instance))
        if len(self.coins) != examples:
            raise InputError(f"there are {len(self.coins)} coins for {examples} examples; give one for each")
        if self.seed is not None and not np.array_equal(self.coins, seeded_coins(self.seed, examples)):
            raise InputError(f"the coins are not those of the seed {self.seed}")
        needed = examples * (self.route.members // 2)
        if (0 if self.fresh is None else len(self.fresh)) != needed:
            raise InputError(f"the reduction needs {needed} fresh constraints")

    @property
    def coin_source(self) -> str:
        if isinstance(self.route, ParityRoute):
            return "unused"
        return "given" if self.seed is None else "seed"

    @cached_property
    def sources(self) -> Literals:
        if self.fresh is None:
            return self.instance.constraints
        kept = self.instance.constraints[: len(self.fresh)]
        return np.hstack([tuples.reshape(len(self.coins), -1) for tuples in (kept, self.fresh)])

    @cached_property
    def examples(self) -> tuple[Signs, Flags]:
        return self.route.examples(self.sources, self.coins)

    def halfspace_samples(self) -> dict[str, Sample]:
        """The samples of the majority routes, for a search that gives ties to +1: so the label 0 becomes +1."""
        routes: dict[str, Route] = {}
        if isinstance(self.route, TernaryRoute):
            routes["ternary"] = TernaryRoute(self.instance.predicate, self.instance.variables)
        if isinstance(self.route, CubeRoute):
            routes["cube"] = self.route
        made = {name: route.examples(self.sources, self.coins) for name, route in routes.items()}
        return {
            name: Sample.of_integers(points.astype(np.int64), 1, np.where(labels, -1, 1), classes=("1", "0"))
            for name, (points, labels) in made.items()
        }

    def csv(self) -> bytes:
        points, labels = self.examples
        header = ",".join([*(f"x{at}" for at in range(1, points.shape[1] + 1)), "label"])
        # One letter for each entry, with m for −1, keeps this a few array operations.
        letters = np.full((len(points), points.shape[1] + 1, 2), ord(","), np.uint8)
        letters[:, :, 0] = np.frombuffer(b"m01", np.uint8)[np.column_stack([points, labels]) + 1]
        letters[:, -1, 1] = ord("\n")
        return f"{header}\n".encode() + letters.tobytes().replace(b"m", b"-1")

    def options(self) -> dict[str, Any]:
        coins = "".join("01"[coin] for coin in self.coins.tolist())
        return {"route": self.name, **negation(self.route), "coins": coins}


def negation(route: Route) -> dict[str, Any]:
    """Where a route's negated constraints come from."""
    return {
        "shift": shift_text(route.shift) if isinstance(route, ShiftRoute) else None,
        "group": route.group if isinstance(route, GroupRoute) else None,
    }


def seeded_coins(seed: int, count: int) -> Flags:
    """A coin is 1 where a word of PCG64 is below 2^63. NumPy keeps these words the same in every version."""
    words = np.random.PCG64([require_whole(seed, "seed", 0), 1]).random_raw(count)
    return words < np.uint64(1 << 63)


def as_coins(given: Any) -> Flags:
    digits: list[Any] = list(given) if isinstance(given, str | list | tuple | np.ndarray) else [None]
    if not all(np.isscalar(digit) and digit in ("0", "1", 0, 1) for digit in digits):
        raise InputError(f"the coins are {given!r:.40}; give a 0 or 1 for each example, like 1010")
    return np.array([int(digit) for digit in digits]) > 0
