"""What is done after a time limit or Ctrl-C is counted here, and not timed."""

import gc
import weakref
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck.checker.points import Points
from certcheck.problem import norm
from certcheck.problem.numbers import products
from certcheck.search import prover


def noisy(rows, features):
    draw = np.random.default_rng(0)
    X, weights = draw.integers(-99, 100, (rows, features)), draw.normal(size=features)
    return certcheck.Sample(X, np.where(X @ weights + draw.normal(size=rows) * 30 > 0, 1, -1)), weights


def test_a_curve_scores_its_rows_a_few_times_however_many_margins_it_has(monkeypatch):
    sample, weights = noisy(200, 3)
    calls, scores = [], certcheck.Halfspace.scores
    monkeypatch.setattr(certcheck.Halfspace, "scores", lambda *arguments: calls.append(1) or scores(*arguments))
    result = certcheck.curve(sample, model=weights, gamma="0:49.9:0.1", norm=2, time_limit=0)
    assert len(result.to_json()["points"]) == 500
    assert len(calls) <= 4
    assert certcheck.verify(result.certificate).claim == result.to_json()


def test_a_large_sample_is_not_prepared_for_a_search_that_has_no_time(monkeypatch):
    sample, weights = noisy(30_000, 4)
    monkeypatch.setattr(Points, "of", None)
    result = certcheck.certify(weights, sample, gamma=1, intercept=True, time_limit=0)
    assert (result.verdict, result.lower, result.upper) == ("undecided", 0, result.error)
    assert certcheck.verify(result.certificate).claim == result.to_json()


def test_ctrl_c_while_a_sample_is_prepared_gives_bounds(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(prover, "Geometry", interrupted)
    result = certcheck.opt([[1], [2], [3]], [1, -1, 1], gamma="1/4", intercept=True)
    assert (result.interrupted, result.lower, result.upper) == (True, 0, 1)


@pytest.mark.parametrize("p", ["1001", "1001/1000", "40"])
def test_high_powers_are_enclosed_to_the_same_ends(monkeypatch, p):
    vector = [10**9 + 7919 * step**3 for step in range(40)]
    ball = norm.Norm(Fraction(p))
    low, high = ball.ends(vector)
    monkeypatch.setattr(norm, "_HIGH_DEGREE", 10**6)
    assert (high - low, ball.compare(vector, low), ball.compare(vector, high)) == (1, 1, -1)


@pytest.mark.parametrize("bits", [0, 20, 45, 63, 70, 300])
def test_products_by_long_multiplication_are_exact(bits):
    table = np.random.default_rng(bits).integers(-(10**6), 10**6, (9, 12))
    vector = [(-1) ** at * ((1 << bits) - at) for at in range(12)]
    assert (
        products(table, vector, -(7**30)).tolist() == (table.astype(object) @ np.array(vector, object) - 7**30).tolist()
    )


@pytest.mark.parametrize("shift", [56, 100])
def test_many_rows_merge_as_few_do(shift):
    draw = np.random.default_rng(1)
    X, y = draw.integers(-30, 30, (3000, 2)).astype(object) << shift, draw.choice([-1, 1], 3000)
    firsts = {}
    for row, key in enumerate(zip(map(tuple, X.tolist()), y.tolist(), strict=True)):
        firsts.setdefault(key, []).append(row)
    points = Points.of(certcheck.opt(X, y, gamma=1, time_limit=0).problem)
    assert points.first_rows.tolist() == [rows[0] for rows in firsts.values()]
    assert points.weights.tolist() == [len(rows) for rows in firsts.values()]


def test_preparing_is_not_begun_if_it_alone_would_pass_the_limit(monkeypatch):
    sample, _ = noisy(30_000, 4)
    monkeypatch.setattr(Points, "of", None)
    monkeypatch.setattr(prover, "_SECONDS_PER_CELL", 1)
    result = certcheck.opt(sample, gamma=1, time_limit=1000)
    assert (result.lower, result.upper) == (0, 30_000)


def test_a_short_search_frees_its_tables_without_a_collection_of_garbage(monkeypatch):
    tables, of = [], Points.of
    monkeypatch.setattr(Points, "of", lambda problem: tables.append(of(problem)) or tables[-1])
    gc.disable()
    try:
        assert certcheck.opt(noisy(40, 2)[0], gamma=1)
        left = weakref.ref(tables.pop())
        assert left() is None
    finally:
        gc.enable()
