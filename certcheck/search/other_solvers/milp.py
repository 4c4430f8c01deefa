"""The problem as a big-M model in PuLP, and a floating-point solver's answer to it."""

import inspect
import math
import tempfile
import time
from fractions import Fraction
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError, require_extra
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.common import InexpressibleError, Proposal, header
from certcheck.search.other_solvers.scaling import ScaledProblem

# A strict inequality must hold by this much: above the solvers' tolerance of 1e-6 times a big M of about 1.
STRICTNESS = 1e-5
# A disc is enclosed in a polygon with 2^(_FOLDS + 1) sides.
_FOLDS = 11
_MAX_PAIRWISE_CELLS = 10**8
_MAX_COST = 10**9


class Milp:
    """Minimise the weight of the rows with z = 1, which alone may miss the margin."""

    def __init__(self, problem: MarginProblem, *, polygons: bool = True) -> None:
        """Without `polygons`, the L2 ball is left as a box, for a caller whose solver takes Σu² ≤ 1."""
        if problem.gamma and problem.norm.p not in (None, 1, 2):
            raise InexpressibleError(
                f"a MILP can state the norms inf, 1 and 2, and not {problem.norm}; use SMT-LIB (.smt2, or z3)"
            )
        if problem.cuts is not None:
            raise InexpressibleError("the MILP does not state feature bounds; use SMT-LIB (.smt2, or z3)")
        self._pulp, self.scaled = require_extra("pulp", "solvers"), ScaledProblem(problem)
        # At margin 0 only the direction of u counts, so a box serves for every norm.
        self._p = float(problem.norm) if problem.gamma else 1.0
        self._polygons = polygons and self._p == 2
        self.model, self.u, self.b = self._halfspaces()
        self.z = [self.model.add_variable(f"z{row + 1}", cat="Binary") for row in self.scaled.rows]
        self.model += self._pulp.lpDot(self.scaled.weights, self.z)
        for at, (row, big_m) in enumerate(zip(self.scaled.rows, self._big_m(), strict=True)):
            self.model += self._right(at, self.u, self.b, (self.z[at], big_m)), f"row{row + 1}"

    def text(self, suffix: str) -> str:
        """The model as an ".lp" or ".mps" file."""
        notes = [
            "The variable z of a row is 1 if the row may be wrong. A MILP has no strict inequality, so a row labelled "
            f"-1 must clear the margin by {STRICTNESS} units. Near a tie the optimum may differ from the exact one.",
            *self.scaled.notes(),
        ]
        if self._polygons:
            excess = math.cos(math.pi / 2 ** (_FOLDS + 1)) ** -(len(self.u) - 1).bit_length() - 1
            notes.append(f"The L2 ball is enclosed in a polytope, which reaches at most {excess:.1e} beyond it.")
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"model{suffix}")
                (self.model.writeLP if suffix == ".lp" else self.model.writeMPS)(str(path))
                first, rest = path.read_text().split("\n", 1)
        except OSError as error:
            raise InputError(
                f"cannot write a temporary model file: {error.strerror or error}; set TMPDIR to a folder with room"
            ) from error
        return first + "\n" + header(self.scaled.problem, "u", notes, "\\" if suffix == ".lp" else "*") + rest

    def solve(self, solver: str, seconds: float, **options: Any) -> Proposal:
        """The solver's status is ignored: PuLP's versions report it differently, and it would prove nothing."""
        start = time.perf_counter()
        stated = self.model.objective
        self.model.setObjective(self._pulp.lpDot(_costs(list(self.scaled.rows.values())), self.z))
        try:
            self._run(self.model, solver, seconds, options)
        finally:
            self.model.setObjective(stated)
        spent = time.perf_counter() - start
        finished, wrong = spent < 0.98 * seconds, self._wrong_rows()
        if wrong is None:
            return Proposal(None, [], finished, spent)
        error = sum(compress(self.scaled.rows.values(), wrong), Fraction(0))
        model, u, b = self._clear_of_margin(np.flatnonzero(~wrong).tolist())
        self._run(model, solver, seconds, options)
        return Proposal(error, self._readings(self.u, self.b) + self._readings(u, b), finished, spent)

    def _wrong_rows(self) -> NDArray[np.bool_] | None:
        """None if the values are no solution: a solver without one leaves nothing, zeros or a relaxation's values."""
        z, u, (b,) = (np.array([variable.value() or 0 for variable in group]) for group in (self.z, self.u, [self.b]))
        slacks = self.scaled.labels * (self.scaled.points @ u + b) - self.scaled.margin
        holds = slacks - STRICTNESS * (self.scaled.labels < 0) > -0.9 * STRICTNESS
        return z > 0.5 if ((z > 0.99) | ((z < 0.01) & holds)).all() else None

    def _clear_of_margin(self, right: list[int]) -> tuple[Any, list[Any], Any]:
        """A MILP's solution touches the margin, where rounding decides. This LP moves away from it."""
        model, u, b = self._halfspaces()
        room = model.add_variable("room", -1, 1)
        model += -room
        for at in right:
            model += self._right(at, u, b, (room, -1))
        return model, u, b

    def _readings(self, u: list[Any], b: Any) -> list[Halfspace]:
        """The values as they are, and as the nearby small fractions that a tie would need."""
        values = [Fraction(variable.value() or 0) for variable in [*u, b]]
        readings = values, [value.limit_denominator(10**4) for value in values]
        return [self.scaled.halfspace(reading[:-1], reading[-1]) for reading in readings]

    def _run(self, model: Any, solver: str, seconds: float, options: dict[str, Any]) -> None:
        make = type(self._pulp.getSolver(solver, msg=False))
        if "gapRel" in inspect.signature(make).parameters:
            options = {"gapRel": 0} | options
        try:
            model.solve(make(msg=False, timeLimit=None if math.isinf(seconds) else seconds, **options))
        except self._pulp.PulpSolverError as error:
            raise InexpressibleError(f"{solver} gave up on the model: {error}") from error

    def _right(self, at: int, u: list[Any], b: Any, extra: tuple[Any, float]) -> Any:
        """The row meets the margin, with one more term. PuLP's arithmetic would copy the expression for each term."""
        label = int(self.scaled.labels[at])
        terms = [term for term in zip(u, (label * self.scaled.points[at]).tolist(), strict=True) if term[1]]
        # From version 4 on, PuLP takes a list only by this name.
        expression = getattr(self._pulp.LpAffineExpression, "from_list", self._pulp.LpAffineExpression)
        score = expression([*terms, (b, label), extra])
        return score >= self.scaled.margin + STRICTNESS * (label < 0)

    def _halfspaces(self) -> tuple[Any, list[Any], Any]:
        model, scaled = self._pulp.LpProblem("margin_error"), self.scaled
        u = [model.add_variable(f"u{at + 1}", -1, 1) for at in range(scaled.points.shape[1])]
        # Beyond this the classifier is constant on the sample.
        reach = _rounded_up(self._lengths(scaled.points).max() + scaled.margin + STRICTNESS) * scaled.problem.intercept
        b = model.add_variable("b", -reach, reach)
        if self._p == math.inf:
            model += self._pulp.lpSum(_absolute(model, entry, f"t{at}") for at, entry in enumerate(u, 1)) <= 1, "ball"
        elif self._polygons:
            model += _euclidean_length(model, u, "n") <= 1, "ball"
        return model, u, b

    def _big_m(self) -> list[float]:
        """By how much each row can miss the margin at an optimum."""
        points, labels, margin = self.scaled.points, self.scaled.labels, self.scaled.margin + STRICTNESS
        if not self.scaled.problem.intercept:
            return [_rounded_up(length + margin) for length in self._lengths(points)]
        # Either some row of its class is right, and its score is near that row's, or a constant does as well.
        farthest = np.empty(len(points))
        for label in np.unique(labels):
            own = points[labels == label]
            if self._p == math.inf or own.size * len(own) > _MAX_PAIRWISE_CELLS:
                farthest[labels == label] = self._lengths(np.maximum(own - own.min(axis=0), own.max(axis=0) - own))
            else:
                farthest[labels == label] = [self._lengths(own - point).max() for point in own]
        return [_rounded_up(max(distance, 2 * margin)) for distance in farthest]

    def _lengths(self, vectors: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.linalg.norm(vectors, self._p, axis=1)


def require_solver(name: str) -> None:
    pulp = require_extra("pulp", "solvers")
    if name not in pulp.listSolvers() or not pulp.getSolver(name, msg=False).available():
        available = ", ".join(pulp.listSolvers(onlyAvailable=True)) or "none; run: pip install highspy"
        raise InputError(f"PuLP cannot reach a solver named {name!r:.60}; it can reach {available}")


def _costs(weights: list[Fraction]) -> list[float]:
    """The weights as whole numbers, unless too large. Solvers ignore a gap of 1e-6, and take 1e20 for infinity."""
    numerators, denominators = zip(*(weight.as_integer_ratio() for weight in weights), strict=True)
    unit = max(Fraction(math.gcd(*numerators), math.lcm(*denominators)), max(weights) / _MAX_COST)
    return [float(weight / unit) for weight in weights]


def _rounded_up(value: float) -> float:
    return math.ceil(value * 10**4 + 0.01) / 10**4


def _absolute(model: Any, term: Any, name: str) -> Any:
    size = model.add_variable(name, 0)
    model += size >= term
    model += size >= -term
    return size


def _euclidean_length(model: Any, entries: list[Any], name: str) -> Any:
    """Ben-Tal and Nemirovski's polytope: rotations and reflections fold a pair of lengths onto the first axis."""
    if len(entries) == 1:
        return _absolute(model, entries[0], name)
    half = len(entries) // 2
    along = _euclidean_length(model, entries[:half], f"{name}l")
    across = _euclidean_length(model, entries[half:], f"{name}r")
    for fold in range(_FOLDS):
        cosine, sine = math.cos(angle := math.pi / 2 ** (fold + 2)), math.sin(angle)
        turned = cosine * across - sine * along
        along, across = cosine * along + sine * across, _absolute(model, turned, f"{name}_{fold}")
    return along
