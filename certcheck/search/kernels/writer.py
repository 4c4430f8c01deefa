"""The proof as the search writes it: the arrays of a Subproof."""

from certcheck.search.kernels.blocks import Block, Floats, Ints, shifted
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.pool import UNROUNDED, WHOLE, Store
from certcheck.search.kernels.slack import round_multipliers
from certcheck.search.kernels.space import Space


class Writer(Block):
    step_count: int
    kinds: Ints
    assume_counts: Ints
    use_counts: Ints
    assume_count: int
    assumes: Ints
    use_count: int
    uses: Ints
    shares: Ints
    conflict_count: int
    sizes: Ints
    entry_count: int
    literals: Ints
    multipliers: Ints
    # No list may pass this at the start of a node; each has room for one more node beyond it.
    limit: int
    # A hash table of the written conflicts. A slot counts only if its conflict points back, so it needs no clearing.
    slot_mask: int
    slots: Ints
    slot_of: Ints
    hashes: Ints
    rounded: Floats
    total: Floats


@kernel
def has_room(writer: Writer) -> bool:
    longest = max(writer.assume_count, writer.use_count, writer.entry_count)
    return max(longest, 8 * writer.step_count, 16 * writer.conflict_count) < writer.limit


@kernel
def begin_step(writer: Writer, kind: int) -> None:
    step = writer.step_count
    writer.kinds[step], writer.assume_counts[step], writer.use_counts[step] = kind, 0, 0
    writer.step_count = step + 1


@kernel
def write_assumption(writer: Writer, literal: int) -> None:
    writer.assumes[writer.assume_count] = literal
    writer.assume_count += 1
    writer.assume_counts[writer.step_count - 1] += 1


@kernel
def write_use(space: Space, writer: Writer, store: Store, conflict: int, share: int) -> None:
    if WHOLE <= store.numbers[conflict] <= UNROUNDED:
        store.numbers[conflict] = _write_conflict(space, writer, store, conflict)
    writer.uses[writer.use_count], writer.shares[writer.use_count] = store.numbers[conflict], share
    writer.use_count += 1
    writer.use_counts[writer.step_count - 1] += 1


@kernel
def _write_conflict(space: Space, writer: Writer, store: Store, conflict: int) -> int:
    size, literals = (
        store.starts[conflict + 1] - store.starts[conflict],
        shifted(store.literals, store.starts[conflict]),
    )
    fingerprint = 0
    for entry in range(size):
        mixed = (literals[entry] + 1) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ (mixed >> 31)) * 0x14057B7EF767814F
        fingerprint += mixed ^ (mixed >> 29)
    slot = fingerprint & writer.slot_mask
    while 0 <= writer.slots[slot] < writer.conflict_count and writer.slot_of[writer.slots[slot]] == slot:
        if writer.hashes[writer.slots[slot]] == fingerprint:
            return writer.slots[slot]
        slot = (slot + 1) & writer.slot_mask
    number = writer.conflict_count
    writer.slots[slot], writer.slot_of[number], writer.hashes[number] = number, slot, fingerprint
    # Should rounding fail, the checker refuses this conflict and the caller starts again in exact arithmetic.
    multipliers = shifted(store.multipliers, store.starts[conflict])
    rounds = True
    if store.numbers[conflict] == UNROUNDED:
        rounds = round_multipliers(space, literals, multipliers, size, writer.rounded, writer.total)
        multipliers = writer.rounded
    for entry in range(size):
        writer.literals[writer.entry_count + entry] = literals[entry]
        writer.multipliers[writer.entry_count + entry] = int(multipliers[entry]) if rounds else 0
    writer.sizes[number] = size
    writer.conflict_count, writer.entry_count = number + 1, writer.entry_count + size
    space.work += 30 * size
    return number
