"""Describing a running node to a front end."""

import math
import time
from collections.abc import Iterator
from typing import Literal

import trio

from client.frontend import (
    Agreed,
    BallotInfo,
    ClockFace,
    Ending,
    Flagged,
    Happened,
    MatchScene,
    News,
    Notice,
    Person,
    Route,
)
from client.play.plights import advice_on, send_the_file
from client.text.nouns import listed
from engine.view import View
from p2p.links.link import Link
from p2p.match.node import Node
from protocol.files.verification import judge
from protocol.history.lockstep import Removal
from protocol.history.match import Match
from protocol.peer.replica import Update
from protocol.sync.conclusion import Conclusion

DELAY_STEP_MS = 5


def _monotonic(trio_time: float) -> float:
    """Rounded, so that a scene in which nothing has changed equals the one before."""
    return round(trio_time - trio.current_time() + time.monotonic(), 1)


def _people(node: Node) -> Iterator[Person]:
    peers = node.sync.neighbours.presence.peers if node.sync.neighbours else {}
    seats = node.replica.match.genesis.seats
    for seat, entry in enumerate(seats):
        is_bot = entry.runner != seat
        peer = peers.get(entry.runner)
        if peer is None:
            yield Person(entry.name, is_bot)
        elif peer.is_online:
            link = node.links.get(seats[entry.runner].key) if peer.is_linked else None
            yield Person(entry.name, is_bot, "online", _monotonic(peer.since), *_route(link))
        else:
            yield Person(entry.name, is_bot, "offline", _monotonic(peer.since), has_quit=peer.has_quit)


def _route(link: Link | None) -> tuple[Route, int | None]:
    """The delay is rounded up coarsely, so that jitter does not redraw the screen."""
    if link is None:
        return "forwarded", None
    delay = None if link.delay is None else DELAY_STEP_MS * math.ceil(1000 * link.delay / DELAY_STEP_MS)
    return "relay" if link.via.is_relay else "direct", delay


def _activity(match: Match) -> Literal["deciding", "shuffling", "dealing", "agreeing", "nothing"]:
    match match.lockstep.kind:
        case "decision":
            return "deciding"
        case "dealer":
            return "shuffling" if match.lockstep.dealer.progress() else "dealing"
        case "checkpoint":
            return "agreeing"
        case "finished":
            return "nothing"


def _clocks(node: Node) -> Iterator[ClockFace]:
    keeper = node.sync.time
    for seat in range(len(node.replica.match.genesis.seats)) if keeper.clock else ():
        since = keeper.running_since(seat)
        yield ClockFace(keeper.left(seat), None if since is None else _monotonic(since))


def match_scene(node: Node, seat: int | None, *, is_away: bool, ending: Ending | None) -> MatchScene:
    """As the person in `seat` may see it, or with none a spectator."""
    replica, match = node.replica, node.replica.match
    state, box = match.state, match.page.ballots
    view = View(state, state.active, {}) if seat is None else replica.view(seat)
    your_move = seat is not None and replica.deciding_seat() == seat and not is_away and not ending
    countdown = None if ending else node.sync.time.countdown(trio.current_time())
    ballots = [
        BallotInfo(ballot.accused, tuple(sorted(ayes)), tuple(sorted(box.voters(ballot.accused) - ayes)))
        for ballot in box.live()
        if (ayes := box.ayes(ballot))
    ]
    return MatchScene(
        people=tuple(_people(node)),
        view=view if state.turn else None,
        seat=seat,
        position=match.page.position,
        activity=_activity(match),
        waiting_for=match.page.silent(),
        waiting_since=_monotonic(node.sync.time.waiting_since),
        your_move=your_move,
        can_undo=your_move and match.lockstep.undo_obstacle() is None,
        away=is_away,
        progress=match.lockstep.dealer.progress(),
        agreed=(match.agreed[0], match.agreed[1].hex()) if match.agreed else None,
        ballots=tuple(ballots),
        is_networked=node.network is not None,
        ending=ending,
        advice=advice_on(plight, match, seat) if (plight := node.sync.plight(trio.current_time())) else "",
        is_resigning=seat is not None and replica.seats[seat].is_resigning,
        clocks=tuple(_clocks(node)),
        countdown=(countdown.seats, _monotonic(countdown.at)) if countdown else None,
        is_paused=node.sync.time.is_paused,
        adjourning=tuple(each for each in match.page.present if node.sync.board[each].adjourns),
    )


def _removal_notice(match: Match, removal: Removal) -> str:
    """`verify` also gives the position, which means nothing to a player."""
    names = match.genesis.names
    if removal.cause == "dropped":
        voters = [names[vote.body.seat] for vote in match.pages[removal.position].entry]
        return f"{listed(voters)} voted to drop {names[removal.seat]}."
    return f"{names[removal.seat]} cheated, and forfeits: {removal.detail.rstrip('.')}."


def news_of(update: Update, match: Match, seat: int | None) -> Iterator[News]:
    applied = update.applied
    state = applied.state
    for removal in applied.removals:
        if removal.cause != "resigned":
            yield Notice(_removal_notice(match, removal), is_warning=True)
    if applied.flagged is not None:
        yield Flagged(applied.flagged)
    view = View(state, state.active, {}) if seat is None else update.views[seat]
    for event in applied.events:
        yield Happened(event, view)
    if applied.agreed:
        yield Agreed(applied.agreed[0], applied.agreed[1].hex(), state)


def untold_advice(node: Node) -> str:
    untold = node.sync.neighbours.untold() if node.sync.neighbours and node.replica.seats else []
    return send_the_file(node.replica.match, untold, str(node.journal.path)) if untold else ""


def ending_of(node: Node, kind: Conclusion | Literal["claimed"]) -> Ending:
    match = node.replica.match
    match kind:
        case "finished" | "halted":
            explanation = judge(match).reason
            if kind == "halted" and (told := untold_advice(node)):
                explanation += f" {told}"
        case "dropped":
            explanation = (
                "The other players voted to drop you while you were silent, and went on without you."
            )
        case "left":
            explanation = "You have left the match, which goes on without you."
        case "adjourned":
            explanation = "The match is adjourned. Another time, each picks Continue on the home screen."
        case "claimed":
            explanation = (
                "Your claim is in the match file. It is no result, and the match can still be resumed."
            )
    return Ending(kind, explanation, str(node.journal.path), match.page.state_hash.hex(), match.state)
