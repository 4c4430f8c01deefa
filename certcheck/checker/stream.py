"""Checking a whole proof record by record: here, or in other processes, since threads would share one interpreter."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from fractions import Fraction

from certcheck.checker.ledger import Ledger, Receipt, SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import CertcheckError, InputError
from certcheck.problem.norm import Norm
from certcheck.runtime.processes import Processes


def proved_lower_bound(points: Points, records: Iterable[bytes], jobs: int = 1) -> Fraction:
    """At most 2·jobs subproofs are in memory. No proof at all shows OPT ≥ 0."""
    checker, ledger = SubproofChecker(points), Ledger(points)
    with closing(_answers(points, records, jobs)) as answers:
        for record, answer in answers:
            # Whatever another process has not accepted is checked here, which gives the reason for a rejection.
            ledger.enter(_receipt(answer, len(points)) if answer else checker.check(Subproof.from_record(record)))
    return Fraction(0) if ledger.bound is None else ledger.proved() * points.unit


def _answers(points: Points, records: Iterable[bytes], jobs: int) -> Generator[tuple[bytes, bytes], None, None]:
    """Each record in order, with its receipt from another process, or with nothing."""
    greeting = b""
    with suppress(InputError):
        # Points that are too many for one record stay here.
        greeting = _greeting(points) if jobs > 1 else b""
    if not greeting:
        yield from ((record, b"") for record in records)
        return

    def ask(record: bytes) -> tuple[bytes, bytes]:
        with suppress(OSError):
            return record, processes.ask(record)
        return record, b""

    waiting: deque[Future[tuple[bytes, bytes]]] = deque()
    with Processes(jobs, checking_service, greeting) as processes:
        for record in records:
            if len(waiting) == 2 * jobs:
                yield waiting.popleft().result()
            waiting.append(processes.threads.submit(ask, record))
        yield from (future.result() for future in waiting)


def _greeting(points: Points) -> bytes:
    fields = {"bounded": points.bounded, "norm": str(points.norm), "unit": str(points.unit)}
    arrays = {name: getattr(points, name) for name in ("literals", "strict", "weights", "first_rows")}
    return encode_record(fields, arrays)


def _points(greeting: bytes) -> Points:
    fields, arrays = decode_record(greeting)
    arrays |= {"literals": arrays["literals"].reshape(-1, len(arrays["strict"])), "strict": arrays["strict"] > 0}
    return Points(**arrays, bounded=fields["bounded"], norm=Norm.of(fields["norm"]), unit=Fraction(fields["unit"]))


def checking_service(greeting: bytes) -> Callable[[bytes], bytes]:
    """In another process."""
    checker = SubproofChecker(_points(greeting))

    def answer(record: bytes) -> bytes:
        with suppress(CertcheckError):
            bound, roots, opens = checker.check(Subproof.from_record(record))
            return b"".join([b"%x %x " % (bound, len(roots)), *roots, *opens])
        return b""

    return answer


def _receipt(answer: bytes, width: int) -> Receipt:
    bound, root_count, states = answer.split(b" ", 2)
    nodes = [states[start : start + width] for start in range(0, len(states), width)]
    return Receipt(int(bound, 16), nodes[: int(root_count, 16)], nodes[int(root_count, 16) :])
