"""What happened in a match, told from what the whole table saw. No hand is shown."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeVar

from msgspec import Struct

from client.study.review.pages import SOURCES
from client.text.nouns import ducati, listed
from engine import events as e
from engine.outcome import places, scores
from engine.review.history import History
from engine.review.ledger import ledgers
from engine.state import State
from protocol.files.match_file import MatchFile, replay_records
from protocol.history.match import Match

NOTABLE_DUCATI = 3
"""A smaller gain, payment or gap is not worth a line."""
MOST_CAUSES = 2

Moment = tuple[int, str]
"""A turn, and a sentence about it."""
_Event = TypeVar("_Event", bound=e.Event)
_FATES = {"resigned": "resigned", "dropped": "was dropped", "forfeited": "forfeited, for cheating"}


class Story(Struct, frozen=True):
    fortunes: list[list[int]]
    """By seat: the score if the match had ended at the start, and after each turn, until the seat left."""
    summary: list[str]
    moments: list[Moment]
    ledger: dict[str, list[int]]
    """Each source of Ducati, by seat. They add up to the scores."""
    venice: int | None
    """The turn in which the Venice card came up."""


class _Turn(Struct):
    end: State
    events: list[e.Event]


def tell(file: MatchFile) -> Story:
    """Raises a `ProtocolError` if the file is unsound."""
    match = Match(file.genesis)
    names = match.genesis.names
    turns, departures = _follow(match, file)
    if len(turns) < 2:
        return Story([], ["The match ended before its first turn was played."], departures, {}, None)
    fortunes = [
        [scores(turn.end)[seat] for turn in turns if not turn.end.players[seat].left]
        for seat in range(len(names))
    ]
    books = _books(turns)
    summary = [f"The match stopped in turn {len(turns) - 1}, before its end."]
    if match.is_finished and not match.is_halted:
        summary = list(_summary(names, match.state, fortunes, books))
    venice = next((turn for turn, _ in _events(turns, e.VeniceCameUp)), None)
    moments = [*_best_turns(names, turns, fortunes), *_deeds(names, turns), *departures]
    in_order = dict.fromkeys(chain(SOURCES, *books))
    used = [source for source in in_order if any(source in book for book in books)]
    ledger = {_label(source): [book.get(source, 0) for book in books] for source in used}
    return Story(fortunes, summary, sorted(moments, key=lambda moment: moment[0]), ledger, venice)


def _follow(match: Match, file: MatchFile) -> tuple[list[_Turn], list[Moment]]:
    """The start and then each turn, without what was undone; and who left or ran out of time."""
    names = match.genesis.names
    stood: list[_Turn] = []
    departures: list[Moment] = []
    turn = 1
    for applied in replay_records(match, file.records):
        departures += [(turn, f"{names[each.seat]} {_FATES[each.cause]}.") for each in applied.removals]
        if applied.flagged is not None:
            departures.append((turn, f"{names[applied.flagged]} ran out of time."))
        turn = max(1, applied.state.turn)
        if any(isinstance(event, e.Undone) for event in applied.events):
            stood.pop()
        elif applied.state.turn and (applied.events or applied.action):
            stood.append(_Turn(applied.state, applied.events))
    turns = [_Turn(step.end, []) for step in stood[:1]]
    for before, step in pairwise(stood):
        # The step that ends a turn also begins the next, so it belongs to the turn that it was made in.
        while len(turns) <= before.end.turn:
            turns.append(_Turn(before.end, []))
        turns[-1].end = step.end
        turns[-1].events += step.events
    return turns, departures


def _books(turns: Sequence[_Turn]) -> list[dict[str, int]]:
    events = tuple(event for turn in turns for event in turn.events)
    return ledgers(History(turns[0].end, turns[-1].end, events, ()))


def _label(source: str) -> str:
    return SOURCES[source][0] if source in SOURCES else source.capitalize()


def _causes(book: dict[str, int], other: dict[str, int]) -> str:
    """The kinds of income by which one ledger most exceeds another, or else the savings."""
    gaps = {source: book.get(source, 0) - other.get(source, 0) for source in book | other}
    largest = sorted((source for source in gaps if gaps[source] > 0), key=lambda source: -gaps[source])
    earned = [source for source in largest if book.get(source, 0) > 0]
    return listed([_label(source) for source in (earned or largest)[:MOST_CAUSES]])


def _summary(
    names: Sequence[str], end: State, fortunes: list[list[int]], books: list[dict[str, int]]
) -> Iterator[str]:
    totals, ranks = scores(end), places(end)
    winner, second, *_ = sorted(range(len(names)), key=ranks.__getitem__)
    name, lead = names[winner], totals[winner] - totals[second]
    if ranks[winner] == ranks[second]:
        sharing = [names[seat] for seat, rank in enumerate(ranks) if rank == ranks[winner]]
        yield f"{listed(sharing)} shared first place, with {ducati(totals[winner])} each."
        return
    if end.players[second].left:
        yield f"{name} won, as the last captain at the table."
        return
    gap = f"{lead} ahead of {names[second]}" if lead > 0 else f"and {names[second]} came second"
    yield f"{name} won with {ducati(totals[winner])}, {gap}."
    if lead > 0 and totals[winner] == max(totals):
        yield _course_of(fortunes[winner], fortunes[:winner] + fortunes[winner + 1 :])
        yield f"{_causes(books[winner], books[second])} made the difference."


def _course_of(own: list[int], rivals: list[list[int]]) -> str:
    """How the winner came to the front."""
    turns = range(1, len(own))
    behind = {turn: max(rival[turn] for rival in rivals if turn < len(rival)) - own[turn] for turn in turns}
    last_behind = max((turn for turn in turns if behind[turn] > 0), default=None)
    if last_behind is None:
        return "The winner was never behind."
    when = "in the very last turn" if last_behind + 1 == turns[-1] else f"for good in turn {last_behind + 1}"
    worst = max(turns, key=behind.__getitem__)
    comeback = (
        f"was {behind[worst]} behind after turn {worst}, and " if behind[worst] >= NOTABLE_DUCATI else ""
    )
    return f"The winner {comeback}came to the front {when}."


def _best_turns(names: Sequence[str], turns: list[_Turn], fortunes: list[list[int]]) -> Iterator[Moment]:
    for seat, fortune in enumerate(fortunes):
        gains = {turn: after - before for turn, (before, after) in enumerate(pairwise(fortune), 1)}
        turn = max(gains, key=gains.__getitem__, default=0)
        if turn and gains[turn] >= NOTABLE_DUCATI:
            causes = _causes(_books(turns[: turn + 1])[seat], _books(turns[:turn])[seat])
            yield turn, f"{names[seat]} had their best turn, up {gains[turn]}, led by {causes}."


def _events(turns: list[_Turn], kind: type[_Event]) -> list[tuple[int, _Event]]:
    return [(n, event) for n, turn in enumerate(turns) for event in turn.events if isinstance(event, kind)]


def _deeds(names: Sequence[str], turns: list[_Turn]) -> Iterator[Moment]:
    """At most one line for each kind."""
    for turn, venice in _events(turns, e.VeniceCameUp):
        payouts = sorted(zip(venice.payouts, names, strict=True), key=lambda each: -each[0])
        paid = [f"{payout} to {name}" for payout, name in payouts if payout]
        yield turn, f"The Venice card came up, and Prestige paid {listed(paid) or 'nobody'}."
    for turn, sunk in _events(turns, e.Sank)[:1]:
        yield turn, f"{names[sunk.seat]} sank the first corsair, {sunk.corsair}."
    for turn, chapter in [found for found in _events(turns, e.ChapterEnded) if found[1].last][:1]:
        yield turn, f"{names[chapter.seat]} was first to finish a story, {chapter.story}."
    for turn, hit in sorted(_events(turns, e.Plundered), key=lambda found: -found[1].ducati)[:1]:
        if hit.ducati >= NOTABLE_DUCATI:
            yield turn, f"{names[hit.seat]} plundered {ducati(hit.ducati)} from {names[hit.victim]}."
    for turn, trade in sorted(_events(turns, e.Traded), key=lambda found: -abs(found[1].ducati))[:1]:
        if abs(trade.ducati) >= NOTABLE_DUCATI:
            payer, payee = (trade.seat, trade.partner) if trade.ducati > 0 else (trade.partner, trade.seat)
            yield (
                turn,
                f"{names[payer]} paid {names[payee]} {ducati(abs(trade.ducati))}, in the dearest trade.",
            )
