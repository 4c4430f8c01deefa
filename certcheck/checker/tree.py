"""The combinatorial half of the checker: replaying a subproof's steps, given that its conflicts are valid."""

from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from certcheck.checker.points import Points
from certcheck.checker.subproof import CLOSE, FORCE, FREE, HARDEN, RIGHT, SPLIT, WRONG, Subproof
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import Integers, magnitude, total, wide_enough

MAX_OPEN_BYTES = 1 << 28
MAX_STEP_LITERALS = 1 << 24
_CELLS_AT_ONCE = 1 << 17


def replay(points: Points, subproof: Subproof) -> tuple[list[bytes], list[bytes]]:
    """Check every step. Return the nodes that the subproof starts from, and those that it leaves open."""
    if not len(subproof.roots) or len(subproof.roots) % len(points) or subproof.roots.max() > WRONG:
        raise ProofError("the roots are not states of this sample's points")
    roots = [root.tobytes() for root in subproof.roots.astype(np.uint8).reshape(-1, len(points))]
    steps, stack = _Steps(points, subproof), roots.copy()
    first = 0
    while first < len(subproof.kinds):
        last = steps.end_of_batch(first)
        batch = steps.batch(first, last, steps.walk(first, last, stack))
        _check_forces(batch)
        _check_packs(batch, steps)
        first = last
    return roots, stack


@dataclass(frozen=True)
class _Batch:
    """Consecutive steps, each with the node that it starts from. A cell is step·len(points) + point."""

    kinds: Integers
    states: Integers
    # For each literal that a step assumes.
    assume_steps: Integers
    assumes: Integers
    # For each conflict that a step uses.
    use_steps: Integers
    shares: Integers
    # For each literal of those conflicts that the node has not assumed.
    loose_uses: Integers
    loose_literals: Integers
    loose_cells: Integers


class _Steps:
    def __init__(self, points: Points, proof: Subproof) -> None:
        self.proof, self.width = proof, len(points)
        # The pin rule may need a literal in both of its sums, and the tree sees it once.
        long = [dict.fromkeys(conflict.literals) for conflict in proof.long_conflicts]
        self.sizes, self.literals = proof.sizes, proof.literals
        if long:
            self.sizes = np.concatenate([proof.sizes, np.array([len(literals) for literals in long], np.int64)])
            self.literals = np.concatenate([proof.literals, np.array(list(chain.from_iterable(long)), np.int64)])
        if proof.uses.max(initial=-1) >= len(self.sizes) or proof.assumes.max(initial=0) >= 2 * len(points):
            raise ProofError("a step names a conflict or a literal that does not exist")
        self.starts = _offsets(self.sizes)
        self.assume_starts, self.use_starts = _offsets(proof.assume_counts), _offsets(proof.use_counts)
        literals_before = _offsets(self.sizes[proof.uses])[self.use_starts]
        most_literals = int((literals_before[1:] - literals_before[:-1]).max(initial=0))
        if most_literals > MAX_STEP_LITERALS:
            raise ProofError(f"the conflicts of one step have more than {MAX_STEP_LITERALS:,} literals")
        self.cells_before = literals_before + np.arange(len(literals_before)) * len(points)
        # Weights, shares and the bound, all in units of 1/share_unit.denominator.
        self.share_factor, scale = proof.share_unit.numerator, proof.share_unit.denominator
        self.threshold = (proof.bound - 1) * scale
        self.largest = 2 * (total(points.weights) + 1) * scale
        self.largest += 2 * (magnitude(proof.shares) + 1) * self.share_factor * (most_literals + 1)
        self.weights = wide_enough(points.weights, self.largest) * scale

    def end_of_batch(self, first: int) -> int:
        return max(first + 1, int(self.cells_before.searchsorted(self.cells_before[first] + _CELLS_AT_ONCE)) - 1)

    def walk(self, first: int, last: int, stack: list[bytes]) -> Integers:
        """Apply the steps to the stack of open nodes. Return the node that each step met."""
        proof, met = self.proof, []
        literals = proof.assumes[self.assume_starts[first] : self.assume_starts[last]]
        assumptions = zip((literals >> 1).tolist(), (RIGHT + (literals & 1)).tolist(), strict=True)
        listed = (values[first:last].tolist() for values in (proof.kinds, proof.assume_counts, proof.use_counts))
        for kind, assumed, used in zip(*listed, strict=True):
            if not stack:
                raise ProofError("there are steps after the last node is closed")
            met.append(stack.pop())
            if kind == CLOSE and not assumed:
                continue
            if not (kind == HARDEN or (kind == FORCE and assumed == used) or (kind, assumed, used) == (SPLIT, 1, 0)):
                raise ProofError(f"no step has kind {kind}, {assumed} literals and {used} conflicts")
            node = bytearray(met[-1])
            for point, state in islice(assumptions, assumed):
                if node[point] != FREE:
                    raise ProofError(f"a step assumes a literal of point {point}, which is not free")
                node[point] = state
            if kind == SPLIT:
                stack.append(met[-1][:point] + bytes([RIGHT + WRONG - state]) + met[-1][point + 1 :])
            stack.append(bytes(node))
        if len(stack) * self.width > MAX_OPEN_BYTES:
            raise ProofError(f"the open nodes take more than {MAX_OPEN_BYTES:,} bytes")
        return np.frombuffer(b"".join(met), np.uint8).reshape(-1, self.width)

    def batch(self, first: int, last: int, states: Integers) -> _Batch:
        proof, steps = self.proof, np.arange(last - first)
        used = slice(self.use_starts[first], self.use_starts[last])
        conflicts = proof.uses[used]
        use_steps, sizes = steps.repeat(proof.use_counts[first:last]), self.sizes[conflicts]
        uses = np.arange(len(sizes)).repeat(sizes)
        literals = self.literals[np.arange(len(uses)) + (self.starts[conflicts] - _offsets(sizes)[:-1])[uses]]
        cells = (use_steps * self.width)[uses] + (literals >> 1)
        met = states.ravel()[cells]
        (loose,) = (met != (literals.astype(np.uint8) & 1) + RIGHT).nonzero()
        if np.count_nonzero(met[loose]):
            raise ProofError("a step uses a conflict with a literal whose negation is assumed")
        return _Batch(
            kinds=proof.kinds[first:last],
            states=states,
            assume_steps=steps.repeat(proof.assume_counts[first:last]),
            assumes=proof.assumes[self.assume_starts[first] : self.assume_starts[last]],
            use_steps=use_steps,
            shares=wide_enough(proof.shares[used], self.largest) * self.share_factor,
            loose_uses=uses[loose],
            loose_literals=literals[loose],
            loose_cells=cells[loose],
        )


def _offsets(counts: Integers) -> Integers:
    offsets = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=offsets[1:])
    return offsets


def _check_forces(batch: _Batch) -> None:
    """Each conflict has one literal that is not assumed, and the step assumes its negation."""
    forcing = batch.kinds[batch.use_steps] == FORCE
    loose = forcing[batch.loose_uses]
    forced = batch.assumes[batch.kinds[batch.assume_steps] == FORCE]
    has_one_each = batch.loose_uses[loose].tolist() == forcing.nonzero()[0].tolist()
    if not has_one_each or (batch.loose_literals[loose] ^ 1).tolist() != forced.tolist():
        raise ProofError("a Force step assumes a literal that its conflict does not force")


def _check_packs(batch: _Batch, steps: _Steps) -> None:
    """Each conflict has a wrong free point, and no point pays more than its weight: the shares bound the error."""
    packing = (batch.kinds >= HARDEN)[batch.use_steps]
    loose = packing[batch.loose_uses]
    if np.count_nonzero(batch.loose_literals[loose] & 1):
        raise ProofError("a pack uses a conflict with a 'wrong' literal that is not assumed")
    spare = steps.weights[None].repeat(len(batch.kinds), axis=0).ravel()
    # Unlike spare[cells] -= shares, this counts a cell as often as it occurs.
    np.subtract.at(spare, batch.loose_cells[loose], batch.shares[batch.loose_uses[loose]])
    if spare.min() < 0:
        raise ProofError("a pack loads a point beyond its weight")
    bounds = (batch.states == WRONG) @ steps.weights
    np.add.at(bounds, batch.use_steps, batch.shares)
    if np.count_nonzero(bounds[batch.kinds == CLOSE] <= steps.threshold):
        raise ProofError("a Close step's pack does not reach the bound")
    hardening = batch.kinds[batch.assume_steps] == HARDEN
    at, literals = batch.assume_steps[hardening], batch.assumes[hardening]
    if_wrong = bounds[at] + spare[at * steps.width + (literals >> 1)]
    if np.count_nonzero(literals & 1) or np.count_nonzero(if_wrong <= steps.threshold):
        raise ProofError("a Harden step assumes a literal that its pack does not justify")
