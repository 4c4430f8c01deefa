"""A search that has gone wrong may leave OPT open, but never gives a wrong bound."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import certcheck
from certcheck.checker.conflicts import Conflict
from certcheck.checker.points import Points
from certcheck.checker.subproof import CLOSE
from certcheck.search import runs
from certcheck.search.geometry import Geometry
from tests.checker.building import subproof
from tests.oracle import oracle_opt
from tests.trust.honest import noisy_case

CASES = [(0, "inf"), (1, "1"), (2, "2"), (5, "inf")]


@cache
def truth(seed, norm):
    return oracle_opt(**noisy_case(seed, norm))


def solved(seed, norm, time_limit=0.1):
    result = certcheck.opt(**noisy_case(seed, norm), jobs=1, time_limit=time_limit)
    assert result.lower <= truth(seed, norm) <= result.upper
    assert certcheck.verify(result.certificate).valid
    return result


def with_changed(name):
    def fault(part, draw):
        values = getattr(part.subproof, name).copy()
        if len(values):
            values[draw.randrange(len(values))] += draw.choice([1, 2, 10**9])
        return replace(part, subproof=replace(part.subproof, **{name: values}))

    return fault


def with_steps(part, steps):
    roots = part.subproof.roots.reshape(-1, part.opens.shape[1])
    return subproof(roots.shape[1], part.subproof.bound, [], steps, roots=roots.tolist()), roots.astype(np.uint8)


FAULTS = {
    **{
        f"wrong {name}": with_changed(name)
        for name in ("multipliers", "literals", "shares", "assumes", "kinds", "roots")
    },
    "a raised bound": lambda part, _: replace(part, subproof=replace(part.subproof, bound=part.subproof.bound + 1)),
    "closing without a reason": lambda part, _: replace(part, subproof=with_steps(part, [(CLOSE, [], [])])[0]),
    "forgetting open nodes": lambda part, _: replace(part, subproof=with_steps(part, [])[0], opens=part.opens[:0]),
    "cycling": lambda part, _: runs.Run(*with_steps(part, []), part.work),
}


def inject(monkeypatch, name, *, also_when_exact):
    prove, draw, struck = runs.prove, random.Random(name), []

    def faulty(target, roots, budget, seed, exact_only=False):
        part = prove(target, roots, budget, seed, exact_only)
        struck.append(also_when_exact or not exact_only)
        return FAULTS[name](part, draw) if struck[-1] else part

    monkeypatch.setattr(runs, "prove", faulty)
    return struck


@pytest.mark.parametrize("name", FAULTS)
def test_a_lasting_fault_gives_true_bounds(monkeypatch, name):
    struck = inject(monkeypatch, name, also_when_exact=True)
    for case in CASES:
        solved(*case)
    assert any(struck)


@pytest.mark.parametrize("name", ["wrong multipliers", "closing without a reason", "forgetting open nodes"])
def test_exact_arithmetic_repairs_a_fault_of_floating_point(monkeypatch, name):
    struck = inject(monkeypatch, name, also_when_exact=False)
    assert all(solved(*case, time_limit=20).status == "optimal" for case in CASES) and any(struck)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("table", ["rows", "sides", "costs"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -0.37])
def test_spoilt_floating_point_gives_true_bounds(monkeypatch, table, value):
    build = Geometry.__init__

    def spoilt(self, *arguments, **options):
        build(self, *arguments, **options)
        getattr(self, table)[::3] = value

    monkeypatch.setattr(Geometry, "__init__", spoilt)
    for case in CASES:
        solved(*case)


@pytest.mark.parametrize("lie", [lambda literals: Conflict(literals[:1] or [0], [1]), lambda literals: None])
def test_a_lying_exact_solver_gives_true_bounds(monkeypatch, lie):
    prove, asked = runs.prove, []
    monkeypatch.setattr(runs, "prove", lambda *task: prove(*task[:4], True))
    monkeypatch.setattr("certcheck.search.exact.decide", lambda _, literals, *rest: asked.append(1) or lie(literals))
    for case in CASES:
        solved(*case)
    assert asked


@pytest.mark.parametrize("table", ["literals", "weights"])
def test_a_search_that_changes_its_exact_numbers_gives_true_bounds(monkeypatch, table):
    build = Geometry.__init__

    def spoilt(self, problem, points, *rest):
        build(self, problem, points, *rest)
        array = getattr(self.points, table)
        # As compiled code would, through a pointer.
        array.setflags(write=True)
        array[-1] *= 3
        build(self, problem, self.points, *rest)

    monkeypatch.setattr(Geometry, "__init__", spoilt)
    for case in CASES:
        solved(*case)


def test_the_checkers_arrays_cannot_be_changed():
    points = Points.of(certcheck.opt(**noisy_case(0, "inf")).problem)
    for array in (points.literals, points.strict, points.weights):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
