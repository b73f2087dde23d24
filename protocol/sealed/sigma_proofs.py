"""One zero-knowledge proof for every claim: "I know scalars that solve these linear equations".

It is Schnorr's proof with many unknowns, made non-interactive by Fiat-Shamir. A claim is a record, its
equations follow from its fields alone, and the whole record is hashed. So no part of a statement can be
left out of its challenge.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from protocol.encoding import Record
from protocol.errors import BadContribution
from protocol.sealed.group import ORDER, Point, multiply, subtract, total
from protocol.sealed.transcript import Origin, hash_to_scalar, hash_to_scalars

Terms = Sequence[tuple[int, Point]]
"""One side of an equation: the sum of each point times the unknown with that index."""
Proof = tuple[int, ...]
"""The challenge, then one response for each unknown."""


class Claim(Record, frozen=True):
    """Each kind has a tag of its own, which is hashed with its fields."""

    subject: ClassVar[str]
    origin: Origin

    @abstractmethod
    def terms(self) -> Sequence[Terms]:
        """The side of each equation that holds the unknowns."""

    @abstractmethod
    def results(self) -> Sequence[Point]:
        """What each must come to. Only a verifier works these out."""


def proof_length(unknowns: int) -> int:
    return 1 + unknowns


def prove(claim: Claim, secrets: Sequence[int], seed: bytes) -> Proof:
    # A nonce that met two challenges would give away its secret. These differ whenever the claim does.
    nonces = hash_to_scalars(len(secrets), "nonces", seed, claim)
    challenge = _challenge(claim, [_evaluate(terms, nonces) for terms in claim.terms()])
    responses = ((nonce + challenge * secret) % ORDER for nonce, secret in zip(nonces, secrets, strict=True))
    return (challenge, *responses)


def verify(claim: Claim, proof: Proof) -> None:
    challenge, responses = proof[0], proof[1:]
    announcements = [
        subtract(_evaluate(terms, responses), multiply(challenge, result))
        for terms, result in zip(claim.terms(), claim.results(), strict=True)
    ]
    if _challenge(claim, announcements) != challenge:
        raise BadContribution(f"the proof of {claim.subject} is false")


def _challenge(claim: Claim, announcements: Sequence[Point]) -> int:
    return hash_to_scalar("challenge", claim, announcements)


def _evaluate(terms: Terms, scalars: Sequence[int]) -> Point:
    return total(multiply(scalars[index], point) for index, point in terms)
