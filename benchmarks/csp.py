"""The CPU time of the csp commands, search and check together: python -m benchmarks.csp"""

import time
from collections.abc import Callable
from typing import Any

from certcheck import csp


def _random(name: str, variables: int, constraints: int) -> csp.Instance:
    return csp.generate(name, variables=variables, constraints=constraints).instance


CASES: dict[str, Callable[[], Any]] = {
    "predicate MAJ_1001, t = 4": lambda: csp.predicate("MAJ_1001", t=4),
    "predicate P_21": lambda: csp.predicate("P_21"),
    "value MAJ_5, n = 22, m = 5000": lambda: csp.value(_random("MAJ_5", 22, 5000)),
    "value SAT_3, n = 70, m = 370": lambda: csp.value(_random("SAT_3", 70, 370)),
    "value MAJ_3, n = 30, m = 100": lambda: csp.value(_random("MAJ_3", 30, 100)),
    "refute SAT_3, n = 200, m = 950": lambda: csp.refute(_random("SAT_3", 200, 950)),
    "reduce MAJ_3 to halfspace, n = 10, m = 60": lambda: csp.reduce(
        _random("MAJ_3", 10, 60), route="halfspace", jobs=1
    ),
}


def main() -> None:
    # Loads the search's kernels.
    csp.reduce(_random("MAJ_3", 4, 20), route="halfspace")
    for name, case in CASES.items():
        start = time.process_time()
        result = case()
        print(f"{name}: {time.process_time() - start:.2f} s. {result.describe()}", flush=True)


if __name__ == "__main__":
    main()
