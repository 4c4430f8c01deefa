import pytest

from certcheck.problem.errors import InputError
from certcheck.verification.formal import formal_program
from tests.trust import honest


@pytest.fixture(scope="session")
def stored():
    return honest.stored()


@pytest.fixture(scope="session")
def program(stored):
    try:
        return formal_program(stored["opt-linf"])
    except InputError:
        pytest.skip("the verified checker is not built; run `make formal`")
