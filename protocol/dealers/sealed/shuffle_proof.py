"""The Terelius-Wikström proof that one list of cards is another, permuted and masked.

The shuffler commits to a permutation matrix, one commitment a column. The hash of all that gives each input
a weight. It then proves that it knows a weight for each output such that:

- the committed matrix takes the input weights to the output weights;
- the matrix's rows each add up to 1, and both lists of weights have the same product, which for random
  weights is true only of a permutation matrix (a chain of commitments multiplies them up, one a link);
- the weighted sum of the outputs is that of the inputs, under one more mask.

The usual form has an equation for each link. Here they are folded into one by weights hashed after the
chain is fixed, which saves a multiplication a card on each side, and a sixth of the bytes.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from typing import ClassVar

from engine.seed_stream import SeedStream
from protocol.dealers.sealed.elgamal import SealedCards, bodies, flatten, locks, pair_up
from protocol.dealers.sealed.group import (
    BASE,
    ORDER,
    Multiples,
    Point,
    Points,
    add,
    add_up,
    multiply,
    read_payload,
    subtract,
    total,
    write_payload,
)
from protocol.dealers.sealed.sigma_proofs import Statement, Summands, Term, proof_length, prove, verify
from protocol.dealers.sealed.transcript import Origin, hash_to_point, hash_to_scalars
from protocol.dealers.threads import for_each, in_batches
from protocol.encoding import Record, digest

# The unknowns: these five, then each output's weight.
_SUM_BLINDER, _PRODUCT_BLINDER, _WEIGHTED_BLINDER, _MASK, _CHAIN_BLINDER, _FIRST_WEIGHT = range(6)


@cache
def _generator(index: int) -> Point:
    return hash_to_point("generator", index)


def _chain_start() -> Point:
    return _generator(0)


def _row_generators(size: int) -> Points:
    return tuple(_generator(row) for row in range(1, size + 1))


@lru_cache(maxsize=16)
def _sum_of_rows(size: int) -> Point:
    return total(_row_generators(size))


class Permutation(Record, frozen=True):
    """One seat's secret for one shuffle."""

    sources: Sequence[int]
    """For each output, the index of its input."""
    blinders: Sequence[int]
    """By input."""

    @classmethod
    def drawn(cls, seed: bytes, origin: Origin, size: int) -> "Permutation":
        stream = SeedStream(digest("sealed/permutation", seed, origin))
        return cls(stream.shuffled(range(size)), hash_to_scalars(size, "column-blinders", seed, origin))

    def commitments(self) -> Points:
        rows = dict(zip(self.sources, _row_generators(len(self.sources)), strict=True))
        return for_each(
            lambda source: add(multiply(self.blinders[source], BASE), rows[source]), range(len(self.blinders))
        )


class Mix(Record, frozen=True):
    """All that must be fixed before the weights are known."""

    key: Point
    inputs: SealedCards
    outputs: SealedCards
    commitments: Points

    def weights(self, origin: Origin) -> list[int]:
        return hash_to_scalars(len(self.inputs), "shuffle-weights", origin, self)


class IsShuffle(Statement, frozen=True, tag="shuffle"):
    subject: ClassVar[str] = "the shuffle"
    mix: Mix
    chain: Points

    def folds(self) -> list[int]:
        return hash_to_scalars(len(self.chain), "chain-weights", self)

    def terms(self) -> Sequence[Summands]:
        def weighted(points: Points) -> Summands:
            return [Term(weight, point) for weight, point in enumerate(points, _FIRST_WEIGHT)]

        outputs, links = self.mix.outputs, weighted((_chain_start(), *self.chain)[:-1])
        folded = [link._replace(factor=fold) for link, fold in zip(links, self.folds(), strict=True)]
        return [
            [Term(_SUM_BLINDER, BASE)],
            [Term(_PRODUCT_BLINDER, BASE)],
            [Term(_WEIGHTED_BLINDER, BASE), *weighted(_row_generators(len(outputs)))],
            [Term(_MASK, BASE), *weighted(locks(outputs))],
            [Term(_MASK, self.mix.key), *weighted(bodies(outputs))],
            [Term(_CHAIN_BLINDER, BASE), *folded],
        ]

    def results(self) -> Sequence[Multiples]:
        mix, weights = self.mix, self.mix.weights(self.origin)
        product = reduce(lambda left, right: left * right % ORDER, weights, 1)
        return [
            [(1, subtract(total(in_batches(total, mix.commitments)), _sum_of_rows(len(weights))))],
            [(1, (_chain_start(), *self.chain)[-1]), (-product, _chain_start())],
            list(zip(weights, mix.commitments, strict=True)),
            list(zip(weights, locks(mix.inputs), strict=True)),
            list(zip(weights, bodies(mix.inputs), strict=True)),
            list(zip(self.folds(), self.chain, strict=True)),
        ]


def write_shuffle(
    origin: Origin, mix: Mix, permutation: Permutation, masks: Sequence[int], seed: bytes
) -> bytes:
    """The payload for a mix in which output i is input `permutation.sources[i]` under `masks[i]`."""
    input_weights = mix.weights(origin)
    weights = [input_weights[source] for source in permutation.sources]
    link_blinders = hash_to_scalars(len(weights), "link-blinders", seed, origin, mix)
    # Each link is its blinder times G plus its weight times the link before: a sum of only two points.
    links: list[Multiples] = []
    product, product_blinder = 1, 0
    for weight, blinder in zip(weights, link_blinders, strict=True):
        product, product_blinder = weight * product % ORDER, (blinder + weight * product_blinder) % ORDER
        links.append([(product_blinder, BASE), (product, _chain_start())])

    claim = IsShuffle(origin, mix, for_each(add_up, links))
    secrets = [
        sum(permutation.blinders),
        product_blinder,
        _dot(input_weights, permutation.blinders),
        -_dot(weights, masks),
        _dot(claim.folds(), link_blinders),
        *weights,
    ]
    proof = prove(claim, secrets, seed, recipes=dict(zip(claim.chain, links, strict=True)))
    return write_payload((*flatten(mix.outputs), *mix.commitments, *claim.chain), proof)


def read_shuffle(origin: Origin, key: Point, inputs: SealedCards, payload: bytes) -> Mix:
    size = len(inputs)
    points, proof = read_payload(payload, 4 * size, proof_length(_FIRST_WEIGHT + size))
    mix = Mix(key, inputs, pair_up(points[: 2 * size]), points[2 * size : 3 * size])
    verify(IsShuffle(origin, mix, points[3 * size :]), proof)
    return mix


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True))
