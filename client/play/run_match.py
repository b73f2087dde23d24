"""Running a match, new or old, from its file: for a player or a spectator, online or off."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from client.errors import Failure
from client.frontend import Ending, News
from client.play.bot_seats import BotSeats
from client.play.company.evening import Evening
from client.play.match_controller import MatchController
from client.play.options import PlayOptions
from client.play.own_seat import OwnSeat
from client.play.plights import why_stranded
from client.play.restoring import restore
from client.play.session import Session
from client.storage.match_files import checking, read_match
from p2p.disk.journal import Journal
from p2p.match.node import Network, Node
from protocol.history.match import Match
from protocol.peer.replica import Replica
from protocol.sync.conclusion import prospect

STAND_IN = "steady"
"""The level of the bot that plays for a person who is `away`."""


async def run_match(
    session: Session,
    seat: OwnSeat,
    options: PlayOptions,
    network: Network | None = None,
    *,
    is_return: bool = False,
    news: Sequence[News] = (),
    evening: Evening | None = None,
) -> Ending:
    """Play until the match ends here or, if the `options` say to stay, until the `evening` moves on."""
    restored = await restore(
        seat, is_networked=network is not None, listens_first=is_return and network is not None
    )
    replica, saved = restored.replica, seat.saved
    genesis, person = replica.match.genesis, next(iter(replica.seats))
    with ExitStack() as afterwards:
        afterwards.callback(seat.drop_spare_if_over)
        afterwards.callback(restored.journal.close)
        _check_may_play(seat, replica)
        options.check_allowed(genesis.terms)
        if network:
            network = replace(network, run=saved.runs, chat_file=seat.home.chat_path(seat.match_id))
            network = replace(network, spent_ms=saved.spent_ms, is_adjourned=saved.is_adjourned)
            seat.remember_friends(genesis)
        saved.runs, saved.is_unstarted = saved.runs + 1, False
        saved.rules, saved.names = genesis.terms.rules, genesis.names
        seat.keep()
        if saved.is_resigning:
            replica.resign(person)
        node = Node(replica, restored.journal, session.inbox, network, options.drop_after)
        session.farewell = f"The match is saved in {seat.path}, and `saltledger resume` returns to it."
        if network and len(replica.seats) < len(genesis.seats):
            session.farewell += " Until then the others wait, and a majority can drop you."
        levels = {s: saved.bots.get(genesis.names[s], options.autoplay or STAND_IN) for s in replica.seats}
        bots = BotSeats(levels, seat.bot_seed(genesis), options.pace)
        on_change, news = partial(seat.keep_up_to_date, node), [*restored.news, *news]
        ending = await MatchController(
            session,
            node,
            bots,
            options=options,
            on_change=on_change,
            evening=evening or Evening(),
            on_help=seat.note_help,
            news=news,
        ).run()
        session.farewell = ""
        return ending


def _check_may_play(seat: OwnSeat, replica: Replica) -> None:
    """A seat whose copy miscounted has used up its one move at that position."""
    spoiled = tuple(each for each in replica.match.page.spoiled() if each in replica.seats)
    if spoiled and prospect(replica) is None:
        replica.flush()
        seat.saved.progress = "halted"
        seat.keep()
        raise Failure(why_stranded(replica.match, spoiled))


async def follow_match(
    session: Session, path: Path, options: PlayOptions, network: Network, news: Sequence[News]
) -> Ending:
    """As `run_match`, for a spectator."""
    with closing(Journal(path)) as journal:
        node = Node(_spectator(journal), journal, session.inbox, network)
        return await MatchController(
            session,
            node,
            BotSeats({}, 0, 0),
            options=options,
            on_change=lambda: None,
            evening=Evening(),
            news=news,
        ).run()


def _spectator(journal: Journal) -> Replica:
    file = read_match(journal.path)
    with checking(journal.path):
        replica = Replica(Match(file.genesis), [], journal.append)
        replica.restore(file.records)
    return replica
