"""Samples on which one tree gets nowhere."""

import numpy as np

import certcheck
from certcheck.checker.records import decode_record


def noisy(rows=900, features=7, seed=0):
    """Points, labels of which about a fifth are flipped, and the planted classifier."""
    draw = np.random.default_rng(seed)
    X, weights = draw.uniform(-1, 1, (rows, features)).round(3), draw.normal(size=features).round(2)
    y = np.where(X @ weights > 0, 1, -1) * np.where(draw.random(rows) < 0.2, -1, 1)
    return X, y, certcheck.Halfspace(weights)


def certified(delta="1/2", **options):
    """The planted classifier is near the best, so this passes once the groups are large enough."""
    X, y, model = noisy()
    return certcheck.certify(model, X, y, **{"gamma": "0.01", "intercept": True, "delta": delta} | options)


def group_count(result):
    return sum("subproofs" in decode_record(record)[0] for record in result.proved.proof)
