"""Finished subproofs on disk, so that a killed run can go on. See docs/long-runs.md for the format.

Each run appends to a new file of its own and only reads the others, so runs cannot damage each other's work.
"""

import hashlib
import json
import logging
import math
import os
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field as default
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from certcheck.checker.claims import model_field
from certcheck.checker.ledger import Receipt, SubproofChecker
from certcheck.checker.records import decode_record, encode_record, field, read_record
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.files import PathLike, probe_folder
from certcheck.search.attempt import Attempt
from certcheck.search.incumbent import Incumbent
from certcheck.search.spool import Spool

FORMAT_VERSION = 2
_MAGIC = b"certcheck checkpoint %d\n" % FORMAT_VERSION
# Version 1 only lacks the notes on groups.
_READABLE = (b"certcheck checkpoint 1\n", _MAGIC)
# A killed process loses nothing that was written. This bounds what a power cut can lose.
_SYNC_SECONDS = 5.0

_log = logging.getLogger("certcheck")


class Place(NamedTuple):
    path: Path
    offset: int
    size: int

    def read(self) -> bytes:
        with self.path.open("rb") as stream:
            stream.seek(self.offset)
            return read_record(stream)


@dataclass
class _Tree:
    """The subproofs of one attempt. The notes on them only guide the choice of a tree; none is believed."""

    name: str
    bound: int
    proved: int = 0
    places: list[Place] = default(default_factory=list)

    @property
    def size(self) -> int:
        return sum(place.size for place in self.places)


class Checkpoint:
    def __init__(self, folder: PathLike, incumbent: Incumbent, checker: SubproofChecker, jobs: int = 1) -> None:
        if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
            raise InputError(f"checkpoint is {folder!r:.60}; give the name of a folder")
        self._folder, self._incumbent, self._checker, self._jobs = Path(folder), incumbent, checker, jobs
        self._key = problem_key(incumbent.geometry.problem)
        self._unclaimed: dict[str, _Tree] = {}
        # What was stored about groups: each note, and the records that follow it.
        self.group_notes: list[tuple[dict[str, Any], list[Place]]] = []
        self._names: WeakKeyDictionary[Attempt, str] = WeakKeyDictionary()
        self._main: Attempt | None = None
        self._proved = 0
        self._saved_error: float = math.inf
        self._stream: BinaryIO | None = None
        self._synced = time.monotonic()
        self._writable = True

    def __enter__(self) -> "Checkpoint":
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            probe_folder(self._folder)
            earlier = sorted(self._folder.glob(f"{self._key[:32]}-*.log"))
            for path in earlier:
                self._index(path)
        except OSError as error:
            raise InputError(
                f"cannot keep a checkpoint in {self._folder}: {error.strerror or error}; give a writable folder"
            ) from error
        numbers = [int(number) for path in earlier if (number := path.stem.split("-")[1]).isdecimal()]
        self._path = self._folder / f"{self._key[:32]}-{max(numbers, default=0) + 1:06}-{secrets.token_hex(4)}.log"
        return self

    def __exit__(self, *_: object) -> None:
        self.record_witness()
        if self._stream is not None:
            with suppress(OSError), self._stream:
                os.fsync(self._stream.fileno())

    def best_proof(self, keep_proof: bool = True) -> Attempt | None:
        """The highest bound that earlier runs finished, checked again."""
        for tree in sorted(self._unclaimed.values(), key=lambda tree: -tree.proved):
            if tree.proved:
                attempt = Attempt(self._incumbent.target(tree.proved), Spool(keep_proof))
                self._replay(tree, attempt)
                if attempt.proved is not None:
                    self._proved = attempt.proved
                    del self._unclaimed[tree.name]
                    return attempt
                tree.proved = 0
        return None

    def resume(self, attempt: Attempt) -> None:
        """Enter the stored subproofs that serve the attempt. The first is the main one; the rest are rungs."""
        trees = list(self._unclaimed.values())
        if self._main is None:
            self._main = attempt
            # A proof of a bound is a proof of every smaller one, so it outlives a better incumbent.
            trees = [tree for tree in trees if tree.bound >= attempt.target.bound]
        else:
            trees = [tree for tree in trees if self._proved < tree.bound < self._main.target.bound]
        tree = max(trees, key=lambda tree: (tree.proved, tree.size), default=None)
        self._names[attempt] = secrets.token_hex(8) if tree is None else tree.name
        if tree is not None:
            del self._unclaimed[tree.name]
            if attempt is not self._main:
                attempt.target = self._incumbent.target(tree.bound)
            self._replay(tree, attempt)
            self._proved = max(self._proved, attempt.proved or 0)

    def record(self, attempt: Attempt, subproof: Subproof) -> None:
        # First, because the subproof's bound may be good enough only with this witness.
        self.record_witness()
        proved = attempt.proved or 0
        self._proved = max(self._proved, proved)
        note = {"tree": self._names[attempt], "bound": subproof.bound, "proved": proved}
        self.append(encode_record(note) + subproof.record)

    def record_witness(self) -> None:
        best = self._incumbent.best
        if best is not None and best[0] < self._saved_error:
            self._saved_error = best[0]
            self.append(encode_record({"witness": best[1].to_json()}))

    def append(self, records: bytes) -> None:
        if not self._writable:
            return
        try:
            if self._stream is None:
                self._stream = self._path.open("xb")
                self._stream.write(_MAGIC + encode_record({"problem": self._key}))
            self._stream.write(records)
            self._stream.flush()
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._stream.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            # Ending a long search would lose more than going on without a checkpoint does.
            self._writable = False
            _log.warning("Cannot write %s: %s. The search goes on, but saves no more.", self._path, error.strerror)

    def _index(self, path: Path) -> None:
        """Read a file's notes, as far as it is whole. A killed run leaves its last record torn."""
        with path.open("rb") as stream, suppress(ProofError, InputError):
            first = stream.readline(len(_MAGIC) + 10)
            if first not in _READABLE and not _MAGIC.startswith(first):
                _log.warning("%s is not a checkpoint of this release (%r), so it is not used.", path, first)
            if first not in _READABLE or _note(stream).get("problem") != self._key:
                return
            end = os.fstat(stream.fileno()).st_size
            while True:
                if "witness" in (note := _note(stream)):
                    witness = model_field(note, "witness", self._incumbent.geometry.problem.sample)
                    self._saved_error = min(self._saved_error, self._incumbent.offer(witness))
                    continue
                if "tree" not in note:
                    places = [_skip(path, stream, end) for _ in range(field(note, "records", int))]
                    self.group_notes.append((note, places))
                    continue
                name, bound, proved = field(note, "tree", str), field(note, "bound", int), field(note, "proved", int)
                place = _skip(path, stream, end)
                tree = self._unclaimed.setdefault(name, _Tree(name, bound))
                tree.places.append(place)
                tree.proved = max(tree.proved, proved)

    def _replay(self, tree: _Tree, attempt: Attempt) -> None:
        """A subproof that is damaged, too weak or not about an open node is left out, and its nodes stay open."""
        refused = 0
        for checked in self._checked(tree.places):
            if checked is None:
                refused += 1
            elif checked[1].bound >= attempt.target.bound:
                with suppress(ProofError):
                    attempt.ledger.enter(checked[1])
                    attempt.proof.append_record(checked[0])
        attempt.waiting = [np.frombuffer(node, np.uint8) for node in attempt.ledger.open.elements()]
        if refused:
            _log.warning("The checker refused %d of the subproofs in %s; they are redone.", refused, self._folder)

    def _checked(self, places: list[Place]) -> Iterator[tuple[bytes, Receipt] | None]:
        with ThreadPoolExecutor(self._jobs) as threads:
            for first in range(0, len(places), 4 * self._jobs):
                if not self._incumbent.stopped():
                    yield from threads.map(self._check, places[first : first + 4 * self._jobs])

    def _check(self, place: Place) -> tuple[bytes, Receipt] | None:
        try:
            record = place.read()
            return record, self._checker.check(Subproof.from_record(record))
        except (OSError, ProofError, InputError):
            return None


def _skip(path: Path, stream: BinaryIO, end: int) -> Place:
    place = Place(path, stream.tell(), 4 + int.from_bytes(stream.read(4), "little"))
    if stream.seek(place.offset + place.size) > end:
        raise ProofError("the record is torn")
    return place


def _note(stream: BinaryIO) -> dict[str, Any]:
    return decode_record(read_record(stream))[0]


def problem_key(problem: MarginProblem) -> str:
    """A digest of everything that a proof or a witness depends on."""
    sample = problem.sample
    scalars = [sample.numerators.shape, hex(sample.denominator), hex(sample.weight_denominator)]
    digest = hashlib.sha256(json.dumps([problem.to_json(), sample.features, sample.classes, *scalars]).encode())
    for values in (sample.numerators, sample.labels, sample.weight_numerators):
        wide = values.dtype == object
        digest.update(",".join(map(hex, values.flat)).encode() + b";" if wide else values.astype("<i8").tobytes())
    return digest.hexdigest()
