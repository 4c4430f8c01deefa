"""Time every command as a whole process and as a warm Python call, on a small and a large input."""

import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

import certcheck
from benchmarks.pages import PERFORMANCE, ROOT, markdown, write_table
from benchmarks.reach import synthetic, timed, warm_up

Command = tuple[str, Callable[[], Any]]


def data_commands(name: str, kind: str, rows: int, features: int) -> list[Command]:
    X, y = synthetic(kind, rows, features)
    np.savetxt(data := f"{name}.csv", np.column_stack([X, y]), fmt="%g", delimiter=",")
    problem, flags = {"gamma": "0.01", "intercept": True}, "--gamma 0.01 --intercept"
    best = certcheck.opt(X, y, **problem)
    best.witness.save("model.json")
    best.certificate.save("opt.cert")
    model, margins = best.witness, ["0", "0.005", "0.01"]
    return [
        (f"opt {data} {flags}", lambda: certcheck.opt(X, y, **problem)),
        (
            f"certify {data} --model model.json {flags} --delta 0.1",
            lambda: certcheck.certify(model, X, y, **problem, delta="0.1"),
        ),
        (f"verify opt.cert --data {data}", lambda: certcheck.verify("opt.cert", data=data)),
        (f"attack {data} --model model.json --gamma 0.02", lambda: certcheck.attack(model, X, y, gamma="0.02")),
        (
            f"curve {data} --intercept --gamma {','.join(margins)}",
            lambda: certcheck.curve(X, y, gamma=margins, intercept=True),
        ),
        (
            f"learn {data} {flags} --nu 0.5 --delta 0.5 --output learned.json --time-limit 20",
            lambda: certcheck.learn(X, y, **problem, nu="0.5", delta="0.5", time_limit=20),
        ),
        (
            f"export {data} {flags} --output problem.smt2",
            lambda: certcheck.export(X, y, **problem, output="problem.smt2"),
        ),
    ]


def other_commands(gadget: str, variables: int, majority: int) -> list[Command]:
    case = ROOT / "cases" / "labelcover" / f"{gadget}.json"
    generate = f"csp generate SAT_3 --variables {variables} --constraints {5 * variables} --output random.cnf"
    run(generate)
    return [
        (f"labelcover check {shlex.quote(str(case))}", lambda: certcheck.labelcover.check(case)),
        (f"csp predicate MAJ_{majority}", lambda: certcheck.csp.predicate(f"MAJ_{majority}")),
        ("csp value random.cnf", lambda: certcheck.csp.value("random.cnf")),
    ]


def run(command: str) -> int:
    done = subprocess.run([sys.executable, "-m", "certcheck", *shlex.split(command)], capture_output=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"{command}: {done.stderr.decode()}")
    return done.returncode


def measured(commands: list[Command]) -> Iterator[tuple[str, list[str]]]:
    for command, call in commands:
        status, first = timed(run, command)
        repeats = 3 if first < 3 else 1
        process = min([first, *(timed(run, command)[1] for _ in range(repeats - 1))])
        python = statistics.median(timed(call)[1] for _ in range(repeats))
        words = command.split()
        name = " ".join(words[: 1 + (words[0] in ("csp", "labelcover"))])
        yield f"`{name}`", [f"{process:.2f}{' (undecided)' * (status == 3)}", f"{python:.2g}"]


def main() -> None:
    warm_up()
    with tempfile.TemporaryDirectory() as folder, chdir(Path(folder)):
        small = dict(measured(data_commands("small", "flipped", 100, 4) + other_commands("yes_k4_d4", 20, 5)))
        large = measured(data_commands("large", "separable", 100_000, 20) + other_commands("yes_k12_d4", 60, 1001))
        heading = ["command", "small: process", "Python", "large: process", "Python"]
        table = markdown(heading, ([name, *small[name], *figures] for name, figures in large))
    write_table(PERFORMANCE, table, "commands")


if __name__ == "__main__":
    main()
