"""Multiplying points by a secret, provably. A card's lock times a secret key is a decryption share."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from msgspec import Struct

from protocol.dealers.interface import Context
from protocol.dealers.sealed.group import (
    BASE,
    Multiples,
    Point,
    Points,
    multiply,
    read_payload,
    write_payload,
)
from protocol.dealers.sealed.keys import Keys, secret_key
from protocol.dealers.sealed.sigma_proofs import Statement, Summands, Term, proof_length, prove, verify
from protocol.dealers.sealed.transcript import Origin, hash_to_scalars
from protocol.dealers.threads import for_each


class SameSecret(Statement, frozen=True, tag="shares"):
    """Each share is its point times the secret behind `key`: Chaum-Pedersen, on one random combination."""

    subject: ClassVar[str] = "a share"
    key: Point
    points: Points
    shares: Points

    def terms(self) -> Sequence[Summands]:
        weighted = zip(self._weights(), self.points, strict=True)
        return [[Term(0, BASE)], [Term(0, point, weight) for weight, point in weighted]]

    def results(self) -> Sequence[Multiples]:
        return [[(1, self.key)], list(zip(self._weights(), self.shares, strict=True))]

    def _weights(self) -> list[int]:
        return hash_to_scalars(len(self.points), "share-weights", self)


def write_shares(origin: Origin, secret: int, points: Points, seed: bytes) -> bytes:
    shares = for_each(partial(multiply, secret), points)
    claim = SameSecret(origin, multiply(secret, BASE), points, shares)
    return write_payload(shares, prove(claim, [secret], seed))


def read_shares(origin: Origin, key: Point, points: Points, payload: bytes) -> Points:
    shares, proof = read_payload(payload, len(points), proof_length(1))
    verify(SameSecret(origin, key, points, shares), proof)
    return shares


class ShareStage(Struct, frozen=True):
    """Each signer takes its key off some cards."""

    keys: Keys
    locks: Mapping[int, Points]
    """By signer, in seat order."""

    @property
    def signers(self) -> tuple[int, ...]:
        return tuple(self.locks)

    def contribute(self, seat: int, seed: bytes, context: Context) -> bytes:
        secret = secret_key(seed, context.match_id, seat)
        return write_shares(Origin.of(seat, context), secret, self.locks[seat], seed)

    def check(self, seat: int, payload: bytes, context: Context) -> Points:
        return read_shares(Origin.of(seat, context), self.keys[seat], self.locks[seat], payload)
