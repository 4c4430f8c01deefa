"""Planted overruns. These run only with CERTCHECK_CHECK_BOUNDS=1, which test_bounds.py sets."""

import numpy as np
import pytest

from certcheck.search import layout
from certcheck.search.kernels.blocks import Block, Buffer, Bytes, Floats, shifted
from certcheck.search.kernels.compiling import CHECK_BOUNDS, entry
from certcheck.search.kernels.lanes import LANES, filled, lane_sum, load, store
from tests.search.test_runs import problem_of, prove

assert CHECK_BOUNDS

LENGTH = 20
READ, WRITE, LOAD, STORE, SHIFT, GIVEN, OMITTED = range(7)
LAST_INDEX = {READ: 19, WRITE: 19, LOAD: LENGTH - LANES, STORE: LENGTH - LANES, SHIFT: 14, GIVEN: 2}


class Arrays(Block):
    total: float
    room: Floats
    given: Bytes
    omitted: Floats


def touch(arrays: Arrays, access, index):
    if access == READ:
        arrays.total = arrays.room[index]
    elif access == WRITE:
        arrays.room[index] = 1.0
    elif access == LOAD:
        arrays.total = lane_sum(load(arrays.room, index))
    elif access == STORE:
        store(arrays.room, index, filled(1.0))
    elif access == SHIFT:
        shifted(arrays.room, 5)[index] = 1.0
    elif access == GIVEN:
        arrays.given[index] = 1
    else:
        arrays.total = arrays.omitted[index]


@pytest.fixture(scope="module")
def run():
    compiled = entry(touch, "the test")()
    arrays = Arrays(room=Buffer(LENGTH), given=np.zeros(3, np.uint8))
    return lambda access, index: compiled(arrays.lay_out(), access, index)


@pytest.mark.parametrize(("access", "last"), LAST_INDEX.items())
def test_the_ends_are_allowed_and_one_step_past_them_is_caught(run, access, last):
    run(access, 0)
    run(access, last)
    for index in (-1, last + 1, 2**63 - 1):
        with pytest.raises(IndexError, match="touch went outside an array"):
            run(access, index)


def test_an_omitted_array_is_empty(run):
    with pytest.raises(IndexError):
        run(OMITTED, 0)


def test_python_is_held_to_the_lengths_and_types_too():
    arrays = Arrays(room=Buffer(LENGTH))
    arrays.lay_out()
    with pytest.raises(IndexError):
        arrays.view("room", LENGTH + 1)
    with pytest.raises(TypeError):
        Arrays(room=np.zeros(LENGTH, np.float32)).lay_out()


def test_a_layout_that_is_too_small_is_caught_in_the_real_search(monkeypatch):
    monkeypatch.setattr(layout, "TILE", 0)
    with pytest.raises(IndexError, match="append_literal went outside an array"):
        prove(problem_of("bupa60.csv", "0.005"))
