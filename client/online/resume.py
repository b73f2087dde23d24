"""Returning to a match."""

from collections.abc import Callable
from pathlib import Path

from client.errors import BadInput
from client.frontend import FrontEnd, News, Notice
from client.home import Home
from client.match_files import read_match
from client.online.lobby_room import invitation
from client.session import Session, run_session
from client.sitting import Manner, sit_down
from p2p.reach import Reach
from p2p.station import open_station
from protocol.genesis import match_id_of
from protocol.invite import Invite
from protocol.text import inert


def latest_unfinished(home: Home) -> Path:
    for _, kept in home.saved_matches():
        if kept.progress == "unfinished":
            return Path(kept.file)
    raise BadInput("You have no unfinished match. `saltledger matches` lists those that are saved.")


def resume_match(
    front_end: FrontEnd,
    path: Path | None,
    manner: Manner,
    *,
    invite: Invite | None,
    bot_level: str | None,
    adjust_reach: Callable[[Reach], Reach],
) -> None:
    home = Home()
    path = path or latest_unfinished(home)
    match_id = match_id_of(read_match(path).genesis.body)
    kept = home.secrets_of(match_id)
    if kept is None:
        raise BadInput(
            f"{home.folder} holds no seat in {inert(str(path))}. Resume it with the data folder that "
            "played it, or look at it with `saltledger replay`."
        )
    if invite and invite.secret != kept.invite_secret:
        raise BadInput("That is not a player's invite to this match. Ask for the one that `resume` prints.")
    # A copy may lack messages that this seat has since signed, and signing again would count as cheating.
    if kept.has_file(match_id) and not path.samefile(kept.file):
        raise BadInput(f"That is a copy. Your seat's own file of this match is {kept.file}: resume that one.")

    async def game(session: Session) -> None:
        with home.seat_lock(match_id):
            kept.file = str(path.absolute())
            kept.bots = {name: bot_level or level for name, level in kept.bots.items()}
            home.keep_secrets(match_id, kept)
            if kept.reach is None:
                await sit_down(session, home, match_id, kept, manner)
                return
            reach = adjust_reach(kept.reach)
            async with open_station(
                session.inbox, home.identity, "player", kept.invite_secret, reach
            ) as station:
                warnings = [Notice(trouble, is_warning=True) for trouble in await station.reach_out()]
                news: list[News] = [invitation(station), *warnings]
                await sit_down(
                    session, home, match_id, kept, manner, station, is_return=True, invite=invite, news=news
                )

    run_session(front_end, game)
