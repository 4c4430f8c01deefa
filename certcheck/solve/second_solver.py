"""Another solver, run in a process of its own: it may ignore its time limit and Ctrl-C, or crash."""

import pickle
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial

from certcheck.problem.errors import CertcheckError
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.processes import Processes
from certcheck.search.other_solvers.common import InexpressibleError, Proposal
from certcheck.search.other_solvers.milp import Milp
from certcheck.search.other_solvers.smt import solve_with_z3

# Beyond the solver's own limit, for reading the solution.
_GRACE_SECONDS = 0.8
_POLL_SECONDS = 0.1


def ask_solver(problem: MarginProblem, method: str, solver: str, seconds: float) -> Proposal:
    """InexpressibleError if the solver cannot take the problem, or fails on it."""
    # The other process has the same wall clock, and its start counts towards the limit.
    started, deadline = time.monotonic(), time.time() + seconds
    with Processes(1, solver_service) as processes:
        reply = processes.threads.submit(processes.ask, pickle.dumps((problem, method, solver, deadline)))
        # In short waits, since on Windows a long one is deaf to Ctrl-C.
        while not wait([reply], _POLL_SECONDS).done:
            if (spent := time.monotonic() - started) > seconds + _GRACE_SECONDS:
                return Proposal(None, [], False, spent)
    try:
        answer: Proposal | str = pickle.loads(reply.result())
    except OSError as error:
        answer = f"{solver} failed: {error}"
    if isinstance(answer, str):
        raise InexpressibleError(answer)
    return answer


def solver_service(_greeting: bytes) -> Callable[[bytes], bytes]:
    return lambda request: pickle.dumps(_solve(*pickle.loads(request)))


def _solve(problem: MarginProblem, method: str, solver: str, deadline: float) -> Proposal | str:
    try:
        solve = partial(solve_with_z3, problem) if method == "z3" else partial(Milp(problem).solve, solver)
        return solve(max(deadline - time.time(), _POLL_SECONDS))
    except CertcheckError as error:
        return str(error)
    except Exception as error:
        return f"{solver} failed: {error!r:.200}"
