"""A match file as frames to step through."""

from itertools import pairwise

from msgspec import Struct

from engine.actions import Action
from engine.events import Event, Undone
from engine.game import awaited_seat, dealer_request
from engine.review.history import History, Moment
from engine.state import State
from engine.view import Known, View
from protocol.files.match_file import MatchFile, replay_records, restore_match
from protocol.files.verification import Verdict, judge, true_seeds
from protocol.history.match import Match


class Snapshot(Struct, frozen=True):
    """The game after an entry that changed it, or after a checkpoint."""

    position: int
    state: State
    events: tuple[Event, ...]
    known: tuple[Known, ...]
    """By seat. Empty for a seat whose seed is still secret."""
    agreed: tuple[int, bytes] | None
    action: Action | None = None


class Replay(Struct, frozen=True):
    names: tuple[str, ...]
    bots: tuple[int, ...]
    frames: list[Snapshot]
    """From the end of set-up. The first holds all of set-up's events."""
    last_state: State
    verdict: Verdict
    shown: tuple[int, ...] = ()
    """The seats whose cards the file reveals."""

    @property
    def is_open_to_study(self) -> bool:
        """A match that other people may still be playing gives no hint, review or practice."""
        return self.last_state.over or len(self.names) - len(self.bots) == 1


def replay(file: MatchFile) -> Replay:
    """Raises a `ProtocolError` if the file is unsound."""
    match = Match(file.genesis)
    seats = range(len(match.genesis.seats))
    seeds = dict.fromkeys(seats, b"") if match.genesis.terms.deck == "seeded" else _seeds_in(file)
    eyes = {seat: match.lockstep.dealer.eyes(seat, seed) for seat, seed in seeds.items()}
    frames = []
    events: list[Event] = []
    for applied in replay_records(match, file.records):
        events += applied.events
        state = applied.state
        if state.turn and (events or applied.agreed or applied.action):
            known = tuple(eyes[seat].known(state) if seat in eyes else {} for seat in seats)
            frames.append(
                Snapshot(applied.position, state, tuple(events), known, applied.agreed, applied.action)
            )
            events = []
    bots = tuple(seat for seat in seats if match.genesis.seats[seat].runner != seat)
    return Replay(
        match.genesis.names, bots, frames, match.state, judge(match, is_torn=file.is_torn), tuple(eyes)
    )


def history(played: Replay) -> History:
    """There must be at least one frame."""
    frames: list[Snapshot] = []
    for frame in played.frames:
        if any(isinstance(event, Undone) for event in frame.events):
            frames.pop()
        elif frame.events or frame.action:
            frames.append(frame)
    decisions = [index for index, frame in enumerate(frames) if frame.action]
    moments = []
    for first, end in pairwise([*decisions, len(frames)]):
        before, action, after = frames[first - 1], frames[first].action, frames[end - 1]
        seat = awaited_seat(before.state)
        if action and seat is not None and seat in played.shown and not dealer_request(after.state):
            views = [View(each.state, seat, each.known[seat]) for each in (before, after)]
            moments.append(Moment(views[0], action, _events_in(frames[first:end]), views[1]))
    return History(frames[0].state, played.last_state, _events_in(frames[1:]), tuple(moments))


def _events_in(frames: list[Snapshot]) -> tuple[Event, ...]:
    return tuple(event for frame in frames for event in frame.events)


def _seeds_in(file: MatchFile) -> dict[int, bytes]:
    """A seed can be judged only against the whole match, so this takes a pass of its own."""
    return true_seeds(restore_match(file))
