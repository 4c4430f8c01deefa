"""Hostile files for every reader, under caps on memory and time: python -m tests.trust.hostile [COUNT [SEED]]."""

import io
import json
import pickle
import random
import re
import resource
import signal
import sys
import tempfile
import time
import zipfile
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

import certcheck
from certcheck.csp.dimacs import read_instance
from certcheck.labelcover.reading import as_case
from certcheck.sweeps.grid import plan
from tests.trust.honest import STORED

MOST_BYTES, MOST_SECONDS = 2 << 30, 5
MAGIC = b"certcheck certificate 2\n"
CASES = Path(__file__).parents[2] / "cases"
TOKENS = [
    *b"1e999999999 1e-999999999 1e99999999999999999999 1/0 NaN Infinity -0 -1 0 0.5".split(),
    *b"null true [] {} \0 \xff \" ' , %".split(),
    *b"99999999999 9223372036854775808 -9223372036854775808 1000000".split(),
    "²".encode(),
    rb'"\ud800"',
    b'"1e999999999"',
    b"9" * 3999,
    b"9" * 5000,
    b"1e" + b"9" * 5000,
    b"[" * 100_000,
    b"[" * 900 + b"]" * 900,
    b'{"a":' * 900 + b"1" + b"}" * 900,
    b"x" * 200_000,
]
READERS = {
    "certificate": lambda path: (certcheck.verify(path).describe(), certcheck.show(path)),
    "data": certcheck.read,
    "model": certcheck.read_model,
    "dimacs": read_instance,
    "label cover": as_case,
    "grid": plan,
}


def _saved(save, *arguments, **arrays):
    save(stream := io.BytesIO(), *arguments, **arrays)
    return stream.getvalue()


def clean_files():
    table = np.array([[0.5, 1, 1], [2, 3, -1]])
    return {
        "certificate": [path.read_bytes() for path in sorted(STORED.glob("*/*.cert"))],
        "data": [
            b'a,b,sample_weight,label\n1,0.5,1,"yes"\n-2e3,1/3,2,no\n',
            b"a;b;label\n" + b"1,5;2;1\n3;4,25;0\n" * 100,
            b"1 1:0.5 3:2\n-1 2:1e-3\n",
            b"@relation r\n@attribute a numeric\n@attribute b real\n@attribute c {x,y}\n@data\n1,2,x\n{0 3, 2 y}\n",
            _saved(np.save, table),
            _saved(np.savez, X=table[:, :2], y=table[:, 2]),
        ],
        "model": [(CASES / "iris-model.json").read_bytes(), b"[1, 0.5]", _saved(np.save, table[0])],
        "dimacs": [(CASES / "csp" / name).read_bytes() for name in ("all-signs.cnf", "majority-coins.csp")],
        "label cover": [(CASES / "labelcover" / "yes_k4_d4.json").read_bytes()],
        "grid": [b'time_limit = 1.5\n[[grid]]\ndata = "%s"\ngamma = [0.1, 2]\n' % bytes(CASES / "iris.csv")],
    }


def damaged(content, draw):
    at, way = draw.randrange(len(content)), draw.randrange(6)
    if way == 0:
        return content[:at]
    if way == 1:
        return content[:at] + bytes([draw.randrange(256)]) + content[at + 1 :]
    start, end = (at, at) if way == 2 else draw.choice([m.span() for m in re.finditer(rb'"[^"]*"|[\w.]+|\d+', content)])
    return content[:start] + draw.choice(TOKENS) + content[end:]


def record(body):
    packed = zlib.compress(body, 1)
    return len(packed).to_bytes(4, "little") + packed


def damaged_inside(content, draw):
    """Behind a correct checksum, where the parsers see it."""
    records, rest = [], content[len(MAGIC) :]
    while rest:
        end = 4 + int.from_bytes(rest[:4], "little")
        records, rest = [*records, rest[:end]], rest[end:]
    at = draw.choice([0, draw.randrange(len(records))])
    records[at] = record(damaged(zlib.decompress(records[at][4:]), draw))
    return MAGIC + b"".join(records)


class Trap:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def _zeros_archive(count):
    archive = zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("X.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": (count, 1)})
        for _ in range(count >> 20):
            member.write(bytes(8 << 20))
    return stream.getvalue()


def _sample_bomb(rows, columns, records, width=1):
    sample = {
        "rows": rows * records,
        "columns": columns,
        "denominator": 1,
        "weight_denominator": 1,
        "classes": ["a", "b"],
    }
    header = {"claim": {"kind": "opt"}, "evidence": {}, "samples": [sample], "proofs": [0], "arrays": []}
    layout = [["numerators", width, rows * columns], ["labels", 1, rows], ["weight_numerators", 1, rows]]
    block = record(json.dumps({"arrays": layout}).encode() + b"\n" + b"\1" * (rows * (columns * width + 2)))
    return MAGIC + record(json.dumps(header).encode() + b"\n") + block * records


def crafted(trap):
    """Files that must be refused."""
    objects = np.array([Trap(trap)], object)
    for name in READERS:
        yield name, pickle.dumps(Trap(trap))
        yield name, _saved(np.save, objects)
        yield name, _saved(np.savez, X=objects, y=objects)
        yield name, b"[" * 1_000_000
        yield name, f"__import__('pathlib').Path({str(trap)!r}).touch()".encode()
    promise = _saved(
        np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 2)}
    )
    for name in ("data", "model"):
        yield name, promise
    yield "data", _zeros_archive(1 << 26)
    yield "data", b"1 999999999999:1\n-1 1:1\n"
    yield "dimacs", b"p cnf 999999999999 999999999999\n1 2 0\n"
    yield "certificate", MAGIC + b"\xff\xff\xff\xff"
    yield "certificate", MAGIC + record(bytes(1 << 27))
    yield "certificate", MAGIC + record(b"[" * 1_000_000 + b"\n")
    yield "certificate", _sample_bomb(1, 1 << 10, 400, width=(1 << 14) - 1)


def _overtime(*_):
    raise SystemExit(f"over {MOST_SECONDS} s")


def attempt(name, path, content):
    """Only InputError, or a verdict, is an orderly end."""
    path.write_bytes(content)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        result = READERS[name](path)
        return "refused" if name == "certificate" and result[0].startswith("REJECTED") else "read"
    except certcheck.InputError as error:
        return "refused" if len(str(error)) < 20_000 else f"FAULT: a message of {len(str(error)):,} characters"
    except (Exception, SystemExit) as error:
        place = error.__traceback__
        while place.tb_next and "site-packages" not in place.tb_next.tb_frame.f_code.co_filename:
            place = place.tb_next
        return f"FAULT: {error!r:.100} in {Path(place.tb_frame.f_code.co_filename).name}:{place.tb_lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def main(count=30_000, seed=0):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, _overtime)
    draw, clean, tally, faults, slowest = random.Random(seed), clean_files(), Counter(), {}, 0

    def random_files():
        for name in draw.choices(list(READERS), [8, 6, 2, 1, 2, 1], k=count):
            inside = name == "certificate" and draw.random() < 0.9
            yield name, (damaged_inside if inside else damaged)(draw.choice(clean[name]), draw)

    with tempfile.TemporaryDirectory() as folder:
        path, trap = Path(folder, "file"), Path(folder, "trap")
        for files, allowed in ((crafted(trap), ["refused"]), (random_files(), ["refused", "read"])):
            for name, content in files:
                started = time.process_time()
                end = attempt(name, path, content)
                slowest = max(slowest, time.process_time() - started)
                tally[end if end in allowed else "faults"] += 1
                if end not in allowed:
                    faults.setdefault(f"{name}: {end}", content)
        if trap.exists():
            faults["a file's content was executed"] = b""
    print(f"{tally.total():,} files: {dict(tally)}; the slowest took {slowest:.1f} s")
    for fault, content in faults.items():
        print(fault, re.sub(rb"(.{1,5}?)\1{20,}", rb"\1...", content[:6000], flags=re.S)[:150])
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
