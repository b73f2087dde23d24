"""Returning to a match."""

from collections.abc import Callable
from pathlib import Path

from client.errors import BadInput, Failure
from client.frontend import FrontEnd, News, Notice
from client.play.options import PlayOptions
from client.play.own_seat import OwnSeat
from client.play.restoring import has_genesis, match_id_within
from client.play.run_match import run_match
from client.play.session import Session, run_session
from client.storage.data_folder import DataFolder
from client.storage.match_files import bytes_if_there, read_match
from client.tables.asking import ask_which_match
from client.tables.daily import with_par
from client.tables.guest import join_match
from client.tables.lobbies.disclosure import disclosure
from client.tables.lobbies.guest import Destination, lost_file_advice
from client.tables.lobbies.invitations import invitation
from client.tables.lobbies.venue import open_venue
from client.tables.offline import play_evening
from client.tables.rematches import play_rematches
from client.tables.tickets import typed_invite
from p2p.disk.journal import check_is_text
from p2p.local.config import NetworkConfig
from p2p.match.node import Network
from p2p.transport.dialing import Unreachable
from protocol.exchange.invite import Invite
from protocol.history.genesis import match_id_of
from protocol.text import inert

_NOBODY_TO_ASK = (
    "You have a seat in a match but no file of it, and its host cannot be reached. Ask a player to run "
    "`saltledger resume`, and give the invite in its log to `saltledger resume --invite`."
)


def latest_seat(home: DataFolder, *, may_ask: bool = False) -> OwnSeat:
    if may_ask and len(waiting := home.waiting()) > 1:
        return OwnSeat(home, *waiting[ask_which_match([saved for _, saved in waiting])])
    for match_id, saved in home.unfinished():
        return OwnSeat(home, match_id, saved)
    seats, troubles = home.seats()
    for match_id, saved in seats.items():
        if saved.progress == "unfinished" and saved.network and not troubles:
            return OwnSeat(home, match_id, saved)  # Its file is lost, which is said next.
    raise BadInput(
        " ".join(troubles) or "You have no unfinished match. `saltledger matches` lists those that are saved."
    )


def _seat_in(home: DataFolder, path: Path) -> OwnSeat:
    """`path` is the seat's own file, wherever it has been moved, or else a copy to learn from."""
    check_is_text(path)
    data, seats = bytes_if_there(path), home.seats()[0]
    by_name = (match_id for match_id, saved in seats.items() if saved.file == str(path.absolute()))
    match_id = match_id_within(data) or next(by_name, None) or match_id_of(read_match(path).genesis.body)
    saved = home.secrets_of(match_id)
    if saved is None:
        read_match(path)  # It may be of a later release.
        raise BadInput(
            f"{home.folder} holds no seat in {inert(str(path))}. Resume it with the data folder that "
            "played it, or look at it with `saltledger replay`."
        )
    if saved.has_file(match_id) and Path(saved.file).exists() and data and not path.samefile(saved.file):
        return OwnSeat(home, match_id, saved, [data])
    saved.file = str(path.absolute())
    return OwnSeat(home, match_id, saved)


def resume_match(
    front_end: FrontEnd,
    path: Path | None,
    options: PlayOptions,
    *,
    invite: Invite | None,
    bot_level: str | None,
    adjust_network: Callable[[NetworkConfig], NetworkConfig],
    lost_file: bool = False,
    may_ask: bool = False,
) -> None:
    home = DataFolder()
    seat = _seat_in(home, path) if path else latest_seat(home, may_ask=may_ask)
    match_id, saved = seat.match_id, seat.saved
    if invite and invite.secret != saved.invite_secret:
        raise BadInput("That is not a player's invite to this match. Ask for the one that `resume` prints.")
    if not has_genesis(seat):
        table = _whom_to_ask(seat, invite, lost_file=lost_file)
        assert saved.network
        try:
            join_match(
                front_end,
                table,
                adjust_network(saved.network),
                options,
                name=None,
                save=None,
                lost_file=lost_file,
            )
        except Unreachable:
            raise Failure(_NOBODY_TO_ASK) from None
        return

    async def game(session: Session) -> None:
        saved.bots = {name: bot_level or level for name, level in saved.bots.items()}
        if saved.network is None:
            await play_evening(session, seat, options)
            return
        config = adjust_network(saved.network)
        with home.seat_lock(match_id):
            async with open_venue(session, saved.invite_secret, config, options) as venue:
                warnings = [Notice(trouble, is_warning=True) for trouble in await venue.endpoint.reach_out()]
                news: list[News] = [invitation(venue.endpoint), *warnings]
                if told := disclosure(config.mailboxes, config.relays):
                    news.append(Notice(told))
                network = Network(venue.endpoint, saved.addresses, invite)
                await run_match(
                    session, seat, options, network, is_return=True, news=news, evening=venue.evening
                )
                await play_rematches(venue, seat)

    run_session(with_par(front_end, saved), game)


def _whom_to_ask(seat: OwnSeat, invite: Invite | None, *, lost_file: bool) -> Destination:
    """For a seat with no copy of its match at all."""
    saved = seat.saved
    if saved.network is None:
        raise BadInput(f"{seat.path} is gone or ruined, and there is no other copy. Start a new game.")
    if saved.file and not saved.is_unstarted and not lost_file:
        raise Failure(lost_file_advice(saved))
    if invite is None and not saved.table:
        raise Failure(_NOBODY_TO_ASK)
    invite = invite or typed_invite([saved.table])
    return Destination(invite.addresses, invite.pin, invite.secret)
