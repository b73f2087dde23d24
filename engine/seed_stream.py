"""Random numbers that every peer, on any Python, derives alike from a seed."""

import struct
from collections.abc import Iterable
from hashlib import sha256
from typing import TypeVar

_Item = TypeVar("_Item")
_WORDS = struct.Struct(">8I")
_WORD_RANGE = 1 << 32


class SeedStream:
    """The blocks SHA-256(seed ‖ counter), read as big-endian 32-bit words. The counter has 8 bytes."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._counter = 0
        self._words: list[int] = []

    @classmethod
    def numbered(cls, number: int, purpose: str = "deck") -> "SeedStream":
        """The stream for a seed that a person typed. Each purpose has its own."""
        return cls(sha256(f"saltledger/seed/{purpose}/{number}".encode()).digest())

    def copy(self) -> "SeedStream":
        twin = SeedStream(self._seed)
        twin._counter, twin._words = self._counter, self._words[:]
        return twin

    def below(self, bound: int) -> int:
        # A word past the last whole multiple of `bound` would favour the low results.
        limit = _WORD_RANGE - _WORD_RANGE % bound
        while True:
            if not self._words:
                block = sha256(self._seed + self._counter.to_bytes(8, "big")).digest()
                self._words = list(_WORDS.unpack(block)[::-1])
                self._counter += 1
            word = self._words.pop()
            if word < limit:
                return word % bound

    def shuffled(self, items: Iterable[_Item]) -> list[_Item]:
        """Fisher-Yates, from the last place down."""
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result
