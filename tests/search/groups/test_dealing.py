import numpy as np
import pytest

import certcheck
from certcheck.checker.groups import Group
from certcheck.checker.points import Points
from certcheck.problem.margin import MarginProblem
from certcheck.search.geometry import Geometry
from certcheck.search.groups.dealing import Deal, united
from certcheck.search.groups.regrouping import regrouped
from certcheck.search.groups.solving import GroupSearch
from certcheck.search.incumbent import Incumbent
from tests.search.groups.samples import noisy

RUNNING = np.zeros(4, np.int64)


def deal_of(count, weights=None, typical=1, rows=900, **terms):
    X, y, model = noisy(rows)
    problem = MarginProblem.of(certcheck.Sample(X, y, weights), **{"gamma": "0.01", "intercept": True} | terms)
    geometry = Geometry(problem, Points.of(problem))
    whole = Group(np.arange(len(X)), geometry.points.weights)
    return Deal(geometry, whole, geometry.vector(model), typical, count), whole, problem


@pytest.mark.parametrize("count", [2, 7, 32, 70])
@pytest.mark.parametrize("unit", [1, 10**30])
def test_the_groups_share_out_every_weight_exactly(count, unit):
    weights = [
        unit * int(weight) + (unit > 1) for weight in np.random.default_rng(count).choice([1, 1, 2, 5, 999], 300)
    ]
    deal, whole, _ = deal_of(count, weights, unit, rows=300)
    deal.balance(0, 0, RUNNING)
    groups = deal.groups()
    assert len(groups) == count
    assert np.array_equal(united(groups).members, whole.members)
    assert np.array_equal(united(groups).weights, whole.weights)
    heaviest = weights.index(max(weights))
    assert sum(heaviest in group.members for group in groups) >= count / 2


@pytest.mark.parametrize("terms", [{}, {"norm": 2}, {"gamma": 0}, {"budget": [0, 0, 1, 1, 1, 1, 2]}])
def test_balancing_raises_the_sum_of_the_optima(terms):
    deal, _, problem = deal_of(20, **terms)

    def optima():
        options = {"gamma": "0.01", "intercept": True, "jobs": 1} | terms
        return sum(certcheck.opt(problem.sample.rows(group.members), **options).lower for group in deal.groups())

    dealt = optima()
    deal.balance(1e9, 0, RUNNING)
    assert optima() > 1.1 * dealt


def test_refining_raises_the_sum_of_the_optima_and_loses_no_weight():
    deal, whole, problem = deal_of(12, rows=400)
    incumbent, searches = Incumbent(deal._geometry, lambda: False), [GroupSearch(whole, deal._witness, 1)]

    def optima(work):
        groups = [search.group for search in regrouped(incumbent, searches, deal._witness, 1, 12, work, 0)[0]]
        assert np.array_equal(united(groups).weights, whole.weights)
        samples = [problem.sample.rows(group.members) for group in groups]
        return sum(certcheck.opt(sample, gamma="0.01", intercept=True, jobs=1).lower for sample in samples)

    assert optima(1e10) > optima(1e9)
