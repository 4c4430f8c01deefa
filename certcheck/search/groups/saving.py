"""Groups in a checkpoint. The notes only guide the choice of groups; each proof is checked again."""

import logging
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from certcheck.checker.groups import Allocation, Group
from certcheck.checker.ledger import Ledger, SubproofChecker
from certcheck.checker.records import encode_record, field
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError, ProofError
from certcheck.search.checkpoint import Checkpoint, Place
from certcheck.search.geometry import Vector
from certcheck.search.groups.partition import Batch
from certcheck.search.groups.solving import GroupSearch, Workshop
from certcheck.search.spool import SpooledProof

_log = logging.getLogger("certcheck")


class _Stored(NamedTuple):
    group: Place
    proved: int = 0
    work: int = 0
    subproofs: Sequence[Place] = ()


class GroupLog:
    def __init__(self, checkpoint: Checkpoint, jobs: int) -> None:
        self._checkpoint, self._jobs = checkpoint, jobs
        self._stored: dict[str, _Stored] = {}
        # The names of each batch's old and new groups.
        self._batches: list[tuple[list[str], list[str]]] = []
        for note, places in checkpoint.group_notes:
            with suppress(ProofError, KeyError, ValueError):
                if "batch" in note:
                    old, new = (list(map(str, field(note, key, list))) for key in ("replaces", "batch"))
                    self._stored |= {name: _Stored(place) for name, place in zip(new, places, strict=True)}
                    self._batches.append((old, new))
                elif field(note, "proved", int) > (known := self._stored[field(note, "group", str)]).proved:
                    self._stored[note["group"]] = _Stored(known.group, note["proved"], field(note, "work", int), places)

    def record_batch(self, old: Sequence[GroupSearch], new: Sequence[GroupSearch]) -> None:
        note = {"batch": [each.name for each in new], "replaces": [each.name for each in old], "records": len(new)}
        self._checkpoint.append(b"".join([encode_record(note), *(each.group.record(1) for each in new)]))

    def record_proof(self, search: GroupSearch) -> None:
        bound, proof = search.proved
        # A proof that found no room cannot be read.
        with suppress(InputError):
            records = list(proof or ())
            note = {"group": search.name, "proved": bound, "work": search.ladder.work, "records": len(records)}
            self._checkpoint.append(b"".join([encode_record(note), *records]))

    def restore(self, shop: Workshop, witness: Vector, typical: int) -> tuple[list[GroupSearch], list[Batch]] | None:
        """The groups that counted when the last run ended, and the batch that it was working on."""
        counted, unfinished = self._replayed()
        try:
            with ThreadPoolExecutor(self._jobs) as threads:
                names = [*counted, *(unfinished[1] if unfinished else ())]
                checked = threads.map(lambda name: self._checked(name, shop, witness, typical), names)
                searches = dict(zip(names, checked, strict=True))
            allocation = Allocation(shop.points)
            for name in counted:
                allocation.take(searches[name].group)
        except (OSError, ProofError):
            _log.warning("The checker refused the groups in the checkpoint; they are redone.")
            return None
        batches = []
        if unfinished:
            old, new = ([searches[name] for name in part] for part in unfinished)
            batches.append(Batch(old, new, deque(sorted(new, key=lambda search: search.ladder.work))))
        return ([searches[name] for name in counted], batches) if counted else None

    def _replayed(self) -> tuple[list[str], tuple[list[str], list[str]] | None]:
        """A batch has replaced its old groups if its sum caught up with theirs."""
        counted: dict[str, int] = {}
        unfinished = None
        for old, new in self._batches:
            if new and (not counted or all(name in counted for name in old)):
                if sum(self._stored[name].proved for name in new) < sum(counted.get(name, 0) for name in old):
                    unfinished = old, new
                    continue
                for name in old:
                    counted.pop(name, None)
                counted |= {name: self._stored[name].proved for name in new}
                unfinished = None
        return list(counted), unfinished

    def _checked(self, name: str, shop: Workshop, witness: Vector, typical: int) -> GroupSearch:
        stored = self._stored[name]
        group, _ = Group.from_record(stored.group.read())
        search, points = GroupSearch(group, witness, typical, name), group.points(shop.points)
        if not stored.subproofs or shop.stopped():
            return search
        checker, ledger, proof = SubproofChecker(points), Ledger(points), SpooledProof(shop.spool)
        try:
            for place in stored.subproofs:
                record = place.read()
                ledger.enter(checker.check(Subproof.from_record(record)))
                proof.append_record(record)
            search.proved = ledger.proved(), proof
            search.ladder.record(ledger.proved(), min(stored.work, 2**62))
        except (ProofError, InputError):
            _log.warning("The checker refused the proof of a group in the checkpoint; it is redone.")
        return search
