"""Reading the table of a user's route."""

import numpy as np
import pytest

from certcheck import ProofError, csp
from certcheck.csp.checker.user_route import MAX_WEIGHT, most_terms, table_route

INSTANCE = csp.Instance("AND_2", 3, [(1, 2)])
TABLE = {"variables": 3, "constraints": [[1, 2], [-1, 2]], "points": ["+0", "-0", "0+", "0-"], "labels": "0110"}
SMALLER = {"variables": 2}


def route(*tables, name="user:Own", witness=None):
    witnesses = {"witnesses": {"+++": witness or {"parity": [1]}}}
    stated = {"exact": True, "listed": False, "tables": [TABLE | witnesses | table for table in tables or [{}]]}
    return table_route(name, stated, INSTANCE)


def test_examples_are_looked_up():
    own = route({}, SMALLER, name="user:" + "a" * 55)
    points, labels = own.examples(np.array([[-1, 2], [1, 2]]), np.array([True, False]))
    assert (points.tolist(), labels.tolist()) == ([[0, -1], [1, 0]], [False, False])
    with pytest.raises(ProofError, match="lacks the constraint"):
        own.examples(np.array([[1, 2], [2, 3]]), np.array([True, False]))


@pytest.mark.parametrize("name", ["user:" + "a" * 56, "user:two words"])
def test_a_name_is_short_and_plain(name):
    with pytest.raises(ProofError, match="short Python name"):
        route(name=name)


@pytest.mark.parametrize(
    ("tables", "reason"),
    [
        ([{}, SMALLER, SMALLER], "has a table for"),
        ([{}, {}], "has a table for"),
        ([SMALLER], "has a table for"),
        ([{"constraints": [[1, 2], [1, 2]]}], "distinct constraints"),
        ([{"labels": "01"}], "two labels"),
        ([{"twins": [[1, 2]]}], "one twin for each"),
        ([{"points": []}], "in the letters"),
        ([{"points": ["+0", "-0", "0+", 1]}], "in the letters"),
        ([{"points": ["+0", "-0", "0+", "x-"]}], "in the letters"),
        ([{"points": [""] * 4}], "in the letters"),
        ([{"points": ["+0", "-0", "0+0", "-"]}], "same length"),
    ],
)
def test_a_malformed_table(tables, reason):
    with pytest.raises(ProofError, match=reason):
        route(*tables)


AUTOMATON = {"transitions": [[0, 1], [1, 1]], "start": 0, "accept": 1}


@pytest.mark.parametrize("witness", [{"halfspaces": [[-MAX_WEIGHT, MAX_WEIGHT]]}, {"parity": [1, 2]}, AUTOMATON])
def test_a_witness_may_reach_its_limits(witness):
    assert route(witness=witness).witness(np.ones(3, np.int8)).predict(np.array([[1, -1]], np.int8)).shape == (1,)


@pytest.mark.parametrize(
    "witness",
    [
        *({"halfspaces": rows} for rows in ([], [[1]], [[1, 1], [1]], [[0, MAX_WEIGHT + 1]], [[0, -MAX_WEIGHT - 1]])),
        *({"parity": members} for members in ([1, 1], [1, 0], [1, 3])),
        AUTOMATON | {"start": 1},
        AUTOMATON | {"transitions": [[0, 2], [1, 1]]},
        {"circuit": []},
    ],
    ids=str,
)
def test_a_malformed_witness(witness):
    with pytest.raises(ProofError):
        route(witness=witness).witness(np.ones(3, np.int8))


def test_the_class_is_that_of_the_largest_witness():
    assert most_terms({"+": {"terms": [[1], [2], [3]]}, "-": {"halfspaces": [[1], [2]]}}) == 3
