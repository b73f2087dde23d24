"""One seat's turn at shuffling. The order is unknown and uniform as long as one shuffler is honest."""

from msgspec import Struct

from protocol.dealers.interface import Context
from protocol.dealers.sealed.elgamal import SealedCards
from protocol.dealers.sealed.group import Point, Points
from protocol.dealers.sealed.shuffle_proof import Mix, Permutation, read_shuffle, write_shuffle
from protocol.dealers.sealed.transcript import Origin, hash_to_scalars
from protocol.dealers.threads import for_each


class Shuffled(Struct, frozen=True):
    origin: Origin
    cards: SealedCards
    commitments: Points

    def came_from(self, seed: bytes) -> bool:
        return Permutation.drawn(seed, self.origin, len(self.cards)).commitments() == self.commitments


class ShuffleStage(Struct, frozen=True):
    shuffler: int
    key: Point
    cards: SealedCards

    @property
    def signers(self) -> tuple[int, ...]:
        return (self.shuffler,)

    def contribute(self, seat: int, seed: bytes, context: Context) -> bytes:
        origin, size = Origin.of(seat, context), len(self.cards)
        permutation = Permutation.drawn(seed, origin, size)
        masks = hash_to_scalars(size, "shuffle-masks", seed, origin, self.key, self.cards)
        outputs = for_each(
            lambda i: self.cards[permutation.sources[i]].masked(masks[i], self.key), range(size)
        )
        mix = Mix(self.key, self.cards, outputs, permutation.commitments())
        return write_shuffle(origin, mix, permutation, masks, seed)

    def check(self, seat: int, payload: bytes, context: Context) -> Shuffled:
        origin = Origin.of(seat, context)
        mix = read_shuffle(origin, self.key, self.cards, payload)
        return Shuffled(origin, mix.outputs, mix.commitments)
