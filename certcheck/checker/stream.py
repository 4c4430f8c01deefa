"""Checking a whole proof, record by record."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby

from certcheck.checker.groups import Group, Piece, pieces
from certcheck.checker.ledger import Ledger, Receipt, SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.subproof import Subproof

# A piece of the proof, with its receipt if another process has accepted it.
Answer = tuple[Piece, Receipt | None]


def proved_lower_bound(points: Points, records: Iterable[bytes], jobs: int = 1) -> Fraction:
    """The sum of what the proof shows of each group. At most 2·jobs subproofs are in memory."""
    proved = 0
    with closing(_answers(points, pieces(points, records), jobs)) as answers:
        for _, answers_of_group in groupby(answers, key=_group_number):
            proved += _proved_of_group(points, answers_of_group)
    return proved * points.unit


def points_of(group: Group | None, whole: Points) -> Points:
    return whole if group is None else group.points(whole)


def _group_number(answer: Answer) -> int:
    piece, _ = answer
    return piece.group_number


def _proved_of_group(whole: Points, answers: Iterator[Answer]) -> int:
    first_piece, first_receipt = next(answers)
    points = points_of(first_piece.group, whole)
    checker, ledger = SubproofChecker(points), Ledger(points)
    for piece, receipt in chain([(first_piece, first_receipt)], answers):
        # Whatever another process has not accepted is checked here, which gives the reason for a rejection.
        if receipt is None:
            receipt = checker.check(Subproof.from_record(piece.record))
        ledger.enter(receipt)
    return ledger.proved()


def _answers(points: Points, work: Iterable[Piece], jobs: int) -> Generator[Answer, None, None]:
    if jobs < 2:
        for piece in work:
            yield piece, None
    else:
        from certcheck.runtime.checking_pool import answers_from_processes

        yield from answers_from_processes(points, work, jobs)
