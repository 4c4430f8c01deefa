import errno
import mmap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import certcheck
from certcheck.search import runs
from tests.search.test_runs import incumbent_for, problem_of, prove


def in_a_new_thread(function, *arguments):
    """A thread keeps its memory between searches."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


@pytest.fixture
def address_space(monkeypatch):
    """Refuses, as `ulimit -v` does, to map more than this many bytes."""

    def limit(most):
        def limited(descriptor, size, real=mmap.mmap, **options):
            if size > most:
                raise OSError(errno.ENOMEM, "Cannot allocate memory")
            return real(descriptor, size, **options)

        monkeypatch.setattr(mmap, "mmap", limited)

    return limit


def test_a_small_problem_fits_in_a_small_address_space(address_space):
    sample = certcheck.Sample([[x] for x in range(10)], [1, -1] * 5)
    problem = certcheck.opt(sample, gamma="0.1", intercept=True).problem
    address_space(1 << 20)
    assert in_a_new_thread(prove, problem)[0] == 4


def test_a_refusal_of_memory_names_the_remedy_and_spoils_nothing(address_space):
    target = incumbent_for(problem_of("haberman.csv", "0.01")).target()
    address_space(1 << 25)

    def large_then_small():
        with pytest.raises(MemoryError, match="use fewer jobs"):
            runs.prove(target, np.zeros((1, len(target.weights)), np.uint8), 1, 0)
        return prove(problem_of("bupa60.csv", "0.005"))[0]

    assert in_a_new_thread(large_then_small) == 9


def test_a_proof_that_outgrows_its_lists_takes_several_subproofs(monkeypatch):
    monkeypatch.setattr("certcheck.search.layout._entry_limit", lambda *_: 256)
    optimum, subproofs = prove(problem_of("bupa60.csv", "0.005"), budget=10**10)
    assert optimum == 9 and len(subproofs) > 1


def test_problems_of_one_shape_share_a_layout_and_nothing_else():
    def solved(labels, **terms):
        result = certcheck.opt([[x, x * x % 7] for x in range(10)], labels, jobs=1, **terms)
        return result.to_json(), list(result.proved.proof)

    first = in_a_new_thread(lambda: solved([1, -1] * 5, gamma="0.1"))
    solved([1, 1, -1, -1, 1] * 2, gamma=0, norm=2)
    solved([1, -1, -1, 1, 1] * 2, gamma="0.3", norm=3, budget=[0, 1])
    assert solved([1, -1] * 5, gamma="0.1") == first
