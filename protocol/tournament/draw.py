"""A first-round draw that nobody can foresee or try twice.

Each player pledges a secret share. The organiser signs a `Closing` with the pledges, which fixes the field.
A player shows the share only once it holds that record, and the `Draw` is the hash of the shares. To try
again the organiser would have to sign a second closing, and to leave a share out is on the record.
"""

from protocol.encoding import digest
from protocol.identity import Identity, check_signature
from protocol.tournament.records import Closing, Draw, Pledge, TournamentError


def share_of(player: Identity, tournament: str) -> str:
    return player.secret_for("draw share", bytes.fromhex(tournament)).hex()


def pledge_of(player: Identity, tournament: str) -> Pledge:
    commitment = commitment_to(share_of(player, tournament))
    signature = player.sign("pledge", bytes.fromhex(tournament + commitment))
    return Pledge(player.key.hex(), commitment, signature.hex())


def commitment_to(share: str) -> str:
    return digest("draw commitment", share).hex()


def check_pledge(pledge: Pledge, tournament: str) -> None:
    signed = bytes.fromhex(tournament + pledge.commitment)
    check_signature(bytes.fromhex(pledge.key), "pledge", signed, bytes.fromhex(pledge.signature))


def shares_in(closing: Closing, draw: Draw) -> dict[str, str]:
    """By key. Raises `TournamentError` unless each is the one that was pledged."""
    if len(draw.shares) != len(closing.pledges):
        raise TournamentError("it does not answer each pledge")
    pairs = [(pledge, share) for pledge, share in zip(closing.pledges, draw.shares, strict=True) if share]
    if any(commitment_to(share) != pledge.commitment for pledge, share in pairs):
        raise TournamentError("a share of the draw is not the one that was pledged")
    return {pledge.key: share for pledge, share in pairs}


def lots_from(tournament: str, shares: dict[str, str]) -> str:
    """What takes the place of the tournament's id in every lot."""
    return digest("draw", tournament, "".join(shares[key] for key in sorted(shares))).hex()
