"""Running the checker on a long proof in other processes, since threads would share one interpreter."""

import io
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from fractions import Fraction

from certcheck.checker.groups import Piece
from certcheck.checker.ledger import Receipt, SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record, read_record
from certcheck.checker.stream import Answer, points_of
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import CertcheckError, InputError
from certcheck.problem.norm import Norm
from certcheck.runtime.processes import Processes


def answers_from_processes(points: Points, work: Iterable[Piece], jobs: int) -> Generator[Answer, None, None]:
    """Each piece in order, with its receipt if another process has accepted it."""

    def ask(piece: Piece) -> Answer:
        # Points that are too many for one record stay here.
        with suppress(OSError, InputError):
            own = points_of(piece.group, points)
            if answer := processes.ask(_points_record(own) + piece.record):
                return piece, _receipt(answer, len(own))
        return piece, None

    waiting: deque[Future[Answer]] = deque()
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
