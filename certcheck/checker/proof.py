"""The proof of one lower bound, as the checker sees it."""

from collections.abc import Iterable, Iterator


class Proof:
    """Iterates over the records of its subproofs, in the order in which the ledger takes them.

    This one holds them in memory. A subclass may keep them anywhere, since every record is checked.
    """

    def __init__(self, records: Iterable[bytes] = ()) -> None:
        self._records = list(records)

    @staticmethod
    def of_records(records: Iterable[bytes]) -> "Proof":
        return Proof(records)

    @property
    def size(self) -> int:
        """The bytes of the records."""
        return sum(len(record) for record in self)

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._records)

    def __reduce__(self) -> tuple[object, ...]:
        """Lets a fitted estimator, or a result from another process, be copied with its certificate."""
        return Proof.of_records, (list(self),)
