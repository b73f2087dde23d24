"""A match against bots, with no network."""

from collections.abc import Sequence
from pathlib import Path

from client.frontend import Ending, FrontEnd
from client.home import Home
from client.session import Session, run_session
from client.sitting import Manner, new_secrets, sit_down, store_new_match
from protocol.genesis import SignedGenesis, Terms, match_id_of
from protocol.lobby import Lobby, Member
from protocol.seat import bot_credentials, person_credentials


def play_offline(
    front_end: FrontEnd,
    *,
    rules: str,
    bots: Sequence[str],
    seed: int | None = None,
    name: str | None = None,
    pace: float = 0.0,
    autoplay: str | None = None,
    save: Path | None = None,
) -> Ending | None:
    """The person takes seat 0, and the bots follow in order."""
    home, kept = Home(), new_secrets()
    seats = [
        person_credentials(home.name_at_table(name, among_others=False), home.identity, kept.match_secret)
    ]
    lobby = Lobby(Terms(rules, "seeded", seed), len(bots) + 1, Member.of(seats[0]))
    for level in bots:
        seats.append(bot_credentials(lobby.free_bot_name(), kept.match_secret))
        kept.bots[lobby.seat(Member.of(seats[-1], is_bot=True)).name] = level
    body = lobby.genesis()
    match_id = match_id_of(body)
    genesis = SignedGenesis(body, tuple(seat.identity.sign("genesis", match_id) for seat in seats))

    async def game(session: Session) -> None:
        store_new_match(home, genesis, kept, save)
        with home.seat_lock(match_id):
            await sit_down(session, home, match_id, kept, Manner(autoplay, pace))

    return run_session(front_end, game)
