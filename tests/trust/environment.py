"""Faults of the compile cache, with the real search: python -m tests.trust.environment. Takes a few minutes."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SEARCH = "import certcheck; print(certcheck.opt([[0], [1], [2]], [1, -1, 1], gamma='1/4', intercept=True).lower)"
DAMAGES = {
    "cut short": lambda content: content[: len(content) // 2],
    "empty": lambda content: b"",
    "zeroed in part": lambda content: content[:64] + bytes(len(content[64:1064])) + content[1064:],
}


def start(arguments, cache):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "NUMBA_CACHE_DIR": ""}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], env=environment, text=True, **pipes)


def ending(process):
    output, errors = process.communicate()
    return "right" if output.strip() == "1" else f"status {process.returncode}: {output}{errors[-150:]}"


def cache_faults(arguments, cache, damages=DAMAGES):
    """For each fault, how a program that should print 1 ended."""
    yield from (("two first runs", ending(process)) for process in [start(arguments, cache) for _ in range(2)])
    yield "the run after them", ending(start(arguments, cache))
    for name in damages:
        files = list(Path(cache).rglob("*.nbc"))
        for path in files:
            path.write_bytes(DAMAGES[name](path.read_bytes()))
        yield f"a cache {name}", ending(start(arguments, cache)) if files else "nothing was cached"


def main(*damages):
    endings = []
    with tempfile.TemporaryDirectory() as cache:
        for fault, end in cache_faults(["-c", SEARCH], cache, damages or DAMAGES):
            print(f"{fault}: {end}", flush=True)
            endings.append(end)
    return set(endings) != {"right"}


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
