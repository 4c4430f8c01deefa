"""The proof as the search writes it: the arrays of a Subproof."""

from certcheck.search.kernels.blocks import Block, Floats, Ints, shifted
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.pool import REFUTED, UNROUNDED, UNSOLVED, WHOLE, Store
from certcheck.search.kernels.slack import round_multipliers
from certcheck.search.kernels.space import Space
from certcheck.search.kernels.ties import Ties, settle, word_of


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
    # Unless widths[k] is 0, each multiplier of conflict k is the next so many of `words`, the lowest first.
    widths: Ints
    word_count: int
    word_capacity: int
    words: Ints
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
    longest = max(longest, 8 * writer.step_count, 16 * writer.conflict_count)
    return longest < writer.limit and 8 * writer.word_count < writer.word_capacity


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
    """An unsolved conflict must have passed `write_solved`."""
    if WHOLE <= store.numbers[conflict] <= UNROUNDED:
        _write_rounded(space, writer, store, conflict)
    writer.uses[writer.use_count], writer.shares[writer.use_count] = store.numbers[conflict], share
    writer.use_count += 1
    writer.use_counts[writer.step_count - 1] += 1


@kernel
def _write_rounded(space: Space, writer: Writer, store: Store, conflict: int) -> None:
    start, rounded = store.starts[conflict], store.numbers[conflict] == UNROUNDED
    if _is_written(writer, store, conflict):
        return
    size, multipliers, rounds = store.starts[conflict + 1] - start, shifted(store.multipliers, start), True
    # Should rounding fail, the checker refuses this conflict and the caller starts again in exact arithmetic.
    if rounded:
        literals = shifted(store.literals, start)
        rounds = round_multipliers(space, literals, multipliers, size, writer.rounded, writer.total)
        multipliers = writer.rounded
    for entry in range(size):
        writer.multipliers[writer.entry_count + entry] = int(multipliers[entry]) if rounds else 0
    _end_conflict(space, writer, store, conflict, 0)


@kernel
def write_solved(space: Space, writer: Writer, ties: Ties, store: Store, conflict: int) -> bool:
    """Solve for the multipliers of a conflict that needs it, now that the proof is to use it. False if that fails."""
    if store.numbers[conflict] != UNSOLVED or _is_written(writer, store, conflict):
        return bool(store.numbers[conflict] != REFUTED)
    start = store.starts[conflict]
    size = store.starts[conflict + 1] - start
    solved = settle(space, ties, shifted(store.literals, start), shifted(store.multipliers, start), size)
    if not solved or writer.word_count + size * ties.words > writer.word_capacity:
        store.numbers[conflict] = REFUTED
        return False
    for entry in range(size):
        writer.multipliers[writer.entry_count + entry] = 0 if ties.words else ties.whole[entry]
        for word in range(ties.words):
            writer.words[writer.word_count] = word_of(ties, entry, word)
            writer.word_count += 1
    # Python makes an integer of each long multiplier, and the checker multiplies it by a whole literal.
    space.work += size * (10 + ties.words) * (30 + 4 * space.dimension) if ties.words else 0
    _end_conflict(space, writer, store, conflict, ties.words)
    return True


@kernel
def _is_written(writer: Writer, store: Store, conflict: int) -> bool:
    """If so, the conflict gets its number. If not, a slot is made ready for it."""
    fingerprint = 0
    for entry in range(store.starts[conflict], store.starts[conflict + 1]):
        mixed = (store.literals[entry] + 1) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ (mixed >> 31)) * 0x14057B7EF767814F
        fingerprint += mixed ^ (mixed >> 29)
    slot, number = fingerprint & writer.slot_mask, writer.conflict_count
    while 0 <= writer.slots[slot] < number and writer.slot_of[writer.slots[slot]] == slot:
        if writer.hashes[writer.slots[slot]] == fingerprint:
            store.numbers[conflict] = writer.slots[slot]
            return True
        slot = (slot + 1) & writer.slot_mask
    writer.slots[slot], writer.slot_of[number], writer.hashes[number] = number, slot, fingerprint
    return False


@kernel
def _end_conflict(space: Space, writer: Writer, store: Store, conflict: int, width: int) -> None:
    start, number = store.starts[conflict], writer.conflict_count
    size = store.starts[conflict + 1] - start
    for entry in range(size):
        writer.literals[writer.entry_count + entry] = store.literals[start + entry]
    writer.sizes[number], writer.widths[number], store.numbers[conflict] = size, width, number
    writer.conflict_count, writer.entry_count = number + 1, writer.entry_count + size
    space.work += 30 * size
