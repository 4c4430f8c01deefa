"""Checking a whole proof record by record: here, or in other processes, since threads would share one interpreter."""

import io
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from fractions import Fraction
from itertools import chain, groupby

from certcheck.checker.groups import Group, Piece, pieces
from certcheck.checker.ledger import Ledger, Receipt, SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record, read_record
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import CertcheckError, InputError
from certcheck.problem.norm import Norm
from certcheck.runtime.processes import Processes


def proved_lower_bound(points: Points, records: Iterable[bytes], jobs: int = 1) -> Fraction:
    """The sum of what the proof shows of each group. At most 2·jobs subproofs are in memory."""
    proved = 0
    with closing(_answers(points, pieces(points, records), jobs)) as answers:
        for _, own in groupby(answers, key=lambda pair: pair[0].group_number):
            proved += _proved_of_group(points, own)
    return proved * points.unit


def _proved_of_group(whole: Points, answers: Iterator[tuple[Piece, bytes]]) -> int:
    first = next(answers)
    points = _points_of(first[0].group, whole)
    checker, ledger = SubproofChecker(points), Ledger(points)
    for piece, answer in chain([first], answers):
        # Whatever another process has not accepted is checked here, which gives the reason for a rejection.
        ledger.enter(_receipt(answer, len(points)) if answer else checker.check(Subproof.from_record(piece.record)))
    return ledger.proved()


def _points_of(group: Group | None, whole: Points) -> Points:
    return whole if group is None else group.points(whole)


def _answers(points: Points, work: Iterable[Piece], jobs: int) -> Generator[tuple[Piece, bytes], None, None]:
    """Each piece in order, with its receipt from another process, or with nothing."""
    if jobs < 2:
        yield from ((piece, b"") for piece in work)
        return

    def ask(piece: Piece) -> tuple[Piece, bytes]:
        # Points that are too many for one record stay here.
        with suppress(OSError, InputError):
            return piece, processes.ask(_points_record(_points_of(piece.group, points)) + piece.record)
        return piece, b""

    waiting: deque[Future[tuple[Piece, bytes]]] = deque()
    with Processes(jobs, checking_service, b"") as processes:
        for piece in work:
            if len(waiting) == 2 * jobs:
                yield waiting.popleft().result()
            waiting.append(processes.threads.submit(ask, piece))
        yield from (future.result() for future in waiting)


def _points_record(points: Points) -> bytes:
    fields = {"bounded": points.bounded, "norm": str(points.norm), "unit": str(points.unit)}
    arrays = {name: getattr(points, name) for name in ("literals", "strict", "weights", "first_rows")}
    return encode_record(fields, arrays)


def _points(record: bytes) -> Points:
    fields, arrays = decode_record(record)
    arrays |= {"literals": arrays["literals"].reshape(-1, len(arrays["strict"])), "strict": arrays["strict"] > 0}
    return Points(**arrays, bounded=fields["bounded"], norm=Norm.of(fields["norm"]), unit=Fraction(fields["unit"]))


def checking_service(_greeting: bytes) -> Callable[[bytes], bytes]:
    """In another process. A request is the record of some points, then that of a subproof about them."""

    def answer(request: bytes) -> bytes:
        with suppress(CertcheckError):
            stream = io.BytesIO(request)
            checker = SubproofChecker(_points(read_record(stream)))
            bound, roots, opens = checker.check(Subproof.from_record(stream.read()))
            return b"".join([b"%x %x " % (bound, len(roots)), *roots, *opens])
        return b""

    return answer


def _receipt(answer: bytes, width: int) -> Receipt:
    bound, root_count, states = answer.split(b" ", 2)
    nodes = [states[start : start + width] for start in range(0, len(states), width)]
    return Receipt(int(bound, 16), nodes[: int(root_count, 16)], nodes[int(root_count, 16) :])
