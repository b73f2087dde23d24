"""Matches with no network: against bots, and among people at one keyboard."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from client.bot_names import CAPTAINS, level_of_next
from client.errors import BadInput
from client.frontend import Ending, FrontEnd
from client.play.company.evening import Evening
from client.play.options import PlayOptions
from client.play.own_seat import OwnSeat, store_new_match
from client.play.run_match import run_match
from client.play.session import Session, run_session
from client.storage.data_folder import DataFolder, chosen_name
from client.storage.saved_match import SHARED_FORMAT, new_secrets
from client.tables.daily import with_par
from protocol.history.genesis import SignedGenesis, Terms, match_id_of
from protocol.lobby import Lobby, LobbyError, Member
from protocol.peer.seat import bot_credentials, person_credentials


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
    companions: Sequence[str] = (),
    has_curtain: bool = False,
    daily: str = "",
) -> Ending | None:
    """The person takes seat 0, and their companions and the bots follow in order."""
    home, options = DataFolder(), PlayOptions(autoplay, pace, has_curtain=has_curtain)
    people = [home.name_at_table(name, among_others=False), *map(chosen_name, companions)]

    async def game(session: Session) -> None:
        await play_evening(session, seat, options, save)

    seat = _new_match(home, Terms(rules, "seeded", seed), people, bots, save, daily)
    return run_session(with_par(front_end, seat.saved), game)


async def play_evening(
    session: Session, seat: OwnSeat, options: PlayOptions, save: Path | None = None
) -> None:
    """That match, and as many more with the same company as the player asks for."""
    evening = Evening()
    while True:
        with seat.home.seat_lock(seat.match_id):
            await run_match(session, seat, options, evening=evening)
        if not (sequel := evening.turn_page()):
            return
        people, bots = [sequel.before.names[0], *seat.saved.companions], list(seat.saved.bots.values())
        seat = _new_match(seat.home, sequel.terms, people, bots, evening.path_for(save))


def _new_match(
    home: DataFolder,
    terms: Terms,
    people: Sequence[str],
    bots: Sequence[str],
    save: Path | None,
    daily: str = "",
) -> OwnSeat:
    saved = replace(new_secrets(), daily=daily)
    seats = [person_credentials(people[0], home.identity, saved.match_secret)]
    lobby = Lobby(terms, len(people) + len(bots), Member.of(seats[0]))
    for name in people[1:]:
        # A companion has no identity here, so their key is made as a bot's is.
        seats.append(bot_credentials(name, saved.match_secret))
        try:
            lobby.seat(Member.of(seats[-1]))
        except LobbyError:
            raise BadInput(f"The name {name} is too like another at this table.") from None
        saved.format, saved.companions = SHARED_FORMAT, (*saved.companions, name)
    for wanted in bots:
        level = level_of_next(wanted, saved.bots)
        seats.append(bot_credentials(lobby.free_bot_name(CAPTAINS.get(level)), saved.match_secret))
        saved.bots[lobby.seat(Member.of(seats[-1], is_bot=True)).name] = level
    body = lobby.genesis()
    match_id = match_id_of(body)
    genesis = SignedGenesis(body, tuple(seat.identity.sign("genesis", match_id) for seat in seats))
    store_new_match(home, genesis, saved, save)
    return OwnSeat(home, match_id, saved)
