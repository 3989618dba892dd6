"""Running numbers for millions of words or phrases, without a Python object for each."""

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.kernels import kernel


class Interner:
    """Numbers 64-bit hashes from 0, in order of first appearance.

    The hash stands for the thing: two out of a million different things share one with a chance of 3e-8.
    """

    def __init__(self, expected: int = 0) -> None:
        self.count = 0
        self._allocate(expected)

    @property
    def hashes(self) -> Ints:
        """Each number's hash."""
        return self._hashes[: self.count]

    def add(self, hashes: Ints) -> tuple[Ints, Ints]:
        """The number of each uint64 hash, and the places in `hashes` at which new numbers were given."""
        if 3 * (self.count + len(hashes)) > 2 * len(self._slots):
            known = self.hashes
            self._allocate(2 * self.count + len(hashes))
            self.count = 0
            self.add(known)
        numbers = np.empty(len(hashes), np.int32)
        firsts = np.empty(len(hashes), np.int32)
        added = _number(hashes, self._slots, self._hashes, self.count, numbers, firsts)
        self.count += added
        return numbers, firsts[:added]

    def _allocate(self, room: int) -> None:
        size = 1 << (3 * room // 2 + 1).bit_length()
        self._slots = np.zeros(size, np.int32)
        self._hashes = np.empty(size, np.uint64)


@kernel("int64(uint64[::1], int32[::1], uint64[::1], int64, int32[::1], int32[::1])")
def _number(hashes: Ints, slots: Ints, known: Ints, count: int, numbers: Ints, firsts: Ints) -> int:
    """Open addressing: a slot holds 0 or a number plus one, and `known` holds each number's hash."""
    mask = len(slots) - 1
    added = 0
    for place in range(len(hashes)):
        key = hashes[place]
        slot = np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & mask
        while slots[slot] and known[slots[slot] - 1] != key:
            slot = (slot + 1) & mask
        if not slots[slot]:
            known[count + added] = key
            firsts[added] = place
            added += 1
            slots[slot] = count + added
        numbers[place] = slots[slot] - 1
    return added
