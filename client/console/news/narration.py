"""What happened, in words."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from client.situation import Situation
from client.text import nouns, storm
from client.text.markup import bare, bold, dim, mark, quoted
from engine import events as e
from engine.shipboard.layout import BELOW
from engine.tempest.storm import numbers
from engine.tempest.threats import is_flagship

Tone = Literal["turn", "event", "chat", "notice", "warning", "refusal", "hint"]
_CAUSES = {"icons": "", "trade": " for trading", "fare": " as fare", "pirates": " to pirates"}
_ALL_DECLINE: tuple[str, ...] = ("each decline",)
_ROUTINE = (
    e.Gained,
    e.Drew,
    e.DeckRanShort,
    e.Discarded,
    e.Bought,
    e.Stowed,
    e.MarkerLapsed,
    e.Moved,
    e.Steered,
    e.Strained,
    e.Fired,
    e.ChapterEnded,
)


class Weight(IntEnum):
    """When there is no room for all the news, the lightest goes first."""

    SLIGHT = -1
    USUAL = 0
    PERSONAL = 1
    HEADLINE = 2


class Drawn(Struct, frozen=True):
    """Cards can come one at a time, and are told as one deed."""

    verb: str
    noun: str
    number: int
    goods: tuple[str, ...] = ()
    """Of those whose faces the player sees."""

    @property
    def text(self) -> str:
        if len(self.goods) == self.number:
            return f"{self.verb} {nouns.bundle(self.goods, 0)}"
        style = "" if self.noun == "card" else "danger"
        return f"{self.verb} {mark(style, nouns.count(self.number, self.noun))}"


_WEIGHTS = {"warning": Weight.HEADLINE, "notice": Weight.PERSONAL, "chat": Weight.PERSONAL}
_EVENT_WEIGHTS = {
    e.VeniceCameUp: Weight.HEADLINE,
    e.ActBegan: Weight.HEADLINE,
    e.Flooded: Weight.PERSONAL,
    e.StormMoved: Weight.PERSONAL,
    e.CorsairMoved: Weight.SLIGHT,
}


class LogEntry(Struct, frozen=True):
    """Something to tell the player. With a subject, the parts are what that captain did, in order."""

    tone: Tone
    parts: tuple[str, ...]
    subject: str = ""
    routine: tuple[str, ...] = ()
    """The parts that a short log can do without."""
    draw: Drawn | None = None
    """What the last part tells, if that is a draw."""
    weight: Weight = Weight.USUAL

    @property
    def marked(self) -> str:
        if not self.subject:
            return " ".join(self.parts)
        return f"{self.subject} {'; '.join(self.parts)}."

    @property
    def text(self) -> str:
        """Without styles."""
        return bare(quoted(self.marked))


def message(tone: Tone, text: str) -> LogEntry:
    return LogEntry(tone, (text,), weight=_WEIGHTS.get(tone, Weight.USUAL))


def append_merged(messages: list[LogEntry], new: LogEntry) -> None:
    """One captain's deeds run on in one sentence, as do several captains' refusals of one offer."""
    if messages and new.parts == ("declines",) and _is_refusal_by_others(messages[-1], new):
        subject, routine = f"{messages[-1].subject}, {new.subject}", _ALL_DECLINE if new.routine else ()
        messages[-1] = replace(new, subject=subject, parts=_ALL_DECLINE, routine=routine)
        return
    if not new.subject or not messages or messages[-1].subject != new.subject:
        messages.append(new)
        return
    last = messages[-1]
    parts, routine, draw = last.parts + new.parts, last.routine + new.routine, new.draw
    if draw and last.draw and draw.noun == last.draw.noun and len(new.parts) == 1:
        draw = Drawn(draw.verb, draw.noun, last.draw.number + draw.number, last.draw.goods + draw.goods)
        parts, routine = (*last.parts[:-1], draw.text), (*routine, draw.text) if new.routine else routine
    messages[-1] = LogEntry(new.tone, parts, new.subject, routine, draw, max(last.weight, new.weight))


def _is_refusal_by_others(last: LogEntry, new: LogEntry) -> bool:
    return last.parts in (("declines",), _ALL_DECLINE) and last.subject != new.subject


def opening(situation: Situation, told: list[LogEntry]) -> list[LogEntry]:
    """A greeting, in place of the details of set-up."""
    state = situation.state
    order = nouns.listed([situation.who(seat) for seat in state.staying_from(state.first)], "then")
    greeting = f"The order of play is {order}. When the deck runs out, the richest captain wins."
    greeting = f"The order of play is {order}. {storm.aim(state)}" if state.storm else greeting
    heading = narrate(e.TurnBegan(state.active, state.turn), situation)
    first = told.index(heading) + 1 if heading in told else 0
    kept = [each for each in told[:first] if each.tone not in ("event", "turn")]
    weight = Weight.HEADLINE if state.storm else Weight.PERSONAL
    return [*kept, LogEntry("event", (greeting,), weight=weight), *filter(None, [heading]), *told[first:]]


def history_first(told: list[LogEntry]) -> list[LogEntry]:
    """A resumed match brings all its moves at once, which must not bury what else there is to say."""
    return sorted(told, key=lambda each: each.tone not in ("event", "turn"))


def narrate(event: e.Event, situation: Situation, answered: e.Offered | None = None) -> LogEntry | None:
    """`situation` is as things stood just after the event. Events that others imply are passed over.

    `answered` is the offer that was open before it.
    """
    if text := _table_news(event, situation):
        weight = _EVENT_WEIGHTS.get(type(event), Weight.USUAL)
        return LogEntry("turn" if isinstance(event, e.TurnBegan) else "event", (text,), weight=weight)
    seat = getattr(event, "seat", None)
    if seat is None:
        return None
    is_me = seat == situation.scene.seat
    ending, draw = "" if is_me else "s", None
    if isinstance(event, e.Drew):
        verb, noun = ("draw", "card") if event.zone == "hand" else ("take", "Pirate card")
        goods = _faces(situation, event.handles) if is_me and event.zone == "hand" else ()
        draw = Drawn(verb + ending, noun, len(event.handles), goods)
        parts = (draw.text,)
    elif deed := _trading_deed(event, situation, is_me) or _voyage_deed(event, situation, is_me):
        verb, _, rest = deed.partition(" ")
        parts = (f"{verb}{ending} {rest}".strip(),)
    else:
        return None
    mine = situation.scene.seat
    is_mine = mine is not None and mine in _parties(event, answered)
    is_to_all = isinstance(event, e.Offered) and event.to is None
    people, parties = situation.scene.people, _parties(event, answered)
    is_among_bots = all(people[party].is_bot for party in parties if isinstance(party, int))
    is_small_talk = isinstance(event, e.Offered | e.Declined) and is_among_bots and not is_to_all
    is_routine = mine is not None and not is_mine and (is_small_talk or isinstance(event, _ROUTINE))
    weight = Weight.HEADLINE if isinstance(event, e.Sank) else Weight.PERSONAL if is_mine else Weight.USUAL
    return LogEntry("event", parts, situation.who(seat, "You"), parts if is_routine else (), draw, weight)


def _parties(event: e.Event, answered: e.Offered | None) -> list[object]:
    """The seats that an event touches."""
    asker = answered.seat if answered and isinstance(event, e.Declined) else None
    return [asker, *(getattr(event, role, None) for role in ("seat", "to", "partner", "victim", "target"))]


def _table_news(event: e.Event, situation: Situation) -> str | None:
    match event:
        case e.TurnBegan(seat, number):
            return f"Turn {number}: {situation.who(seat)}"
        case e.VeniceCameUp(payouts):
            paid = [f"{situation.who(seat)} {amount}" for seat, amount in enumerate(payouts) if amount]
            payment = f"Prestige pays Ducati: {nouns.listed(paid)}" if paid else "Nobody has Prestige to cash"
            return f"{mark('gold', 'The Venice card comes up!')} {payment}. All Prestige returns to 0."
        case e.CorsairMoved(corsair, place):
            return f"{mark('danger', corsair)} moves to {place}."
        case e.CorsairAppeared(corsair, place) if is_flagship(situation.state, corsair):
            return f"The flagship {mark('danger', corsair)} appears at {place}. Two ships must hit it."
        case e.CorsairAppeared(corsair, place):
            return f"The corsair {mark('danger', corsair)} appears at {place}."
        case e.Flooded(harbor, good):
            return f"{mark('danger', f'{harbor} floods')}, and needs {nouns.good(good)}."
        case e.StormMoved(steps, token):
            return f"The Storm {'advances' if steps > 0 else 'falls back'} {abs(steps)}, to {token}."
        case e.ActBegan(number):
            act = numbers(situation.state).acts[number - 1]
            return f"{mark('gold', f'{act.name}!')} {act.text}"
    return None


def _faces(situation: Situation, handles: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(situation.view.card(handle).good for handle in handles if handle in situation.view.known)


def _flavour(text: str) -> str:
    return dim(f' ("{text.removesuffix(".")}")')


def _trading_deed(event: e.Event, situation: Situation, is_me: bool) -> str | None:
    """Each deed begins with a verb that takes a plain -s."""
    content = situation.content
    match event:
        case e.Gained(_, resource, amount, cause):
            source = _CAUSES.get(cause, f" ({cause[:1].upper()}{cause[1:]})")
            change = nouns.count(abs(amount), nouns.UNITS[resource])
            return f"{'gain' if amount > 0 else 'lose'} {change}{source}"
        case e.Discarded(_, handle):
            goods = _faces(situation, (handle,)) if is_me else ()
            return f"discard {nouns.bundle(goods, 0) if goods else '1 card'}"
        case e.Bought(_, source, price):
            return f"pay {nouns.ducati(price)} for a {('Pirate ' if source == 'pirates' else '')}card"
        case e.DeckRanShort():
            return "find the deck empty"
        case e.Offered(_, to, gives, wants, ducati, counter):
            terms = nouns.terms(gives, wants, ducati)
            if counter:
                return f"counter with {terms}"
            return f"offer {'the table' if to is None else situation.who(to)} {terms}"
        case e.Declined():
            return "decline"
        case e.Traded(_, partner, gave, got, ducati):
            given = nouns.bundle([good for _, good in gave], ducati)
            return (
                f"trade {given} to {situation.who(partner)} for {nouns.bundle([g for _, g in got], -ducati)}"
            )
        case e.Played(_, cards):
            return f"play {nouns.bundle([content.cards[number].good for number in cards], 0)}"
        case e.Sailed(seat, path):
            return f"sail to {bold(path[-1])}" if path else f"stay at {situation.state.players[seat].place}"
        case e.MarkerTaken(_, kind):
            return f"take {nouns.marker_name(content, kind)}"
        case e.MarkerLapsed(_, kind):
            return f"lose the use of {content.markers[kind].name}"
        case e.Jumped(_, harbor):
            return f"jump to {bold(harbor)}"
        case e.Stowed(_, cards) if cards:
            return f"stow {nouns.good(content.cards[cards[-1]].good)} on top"
        case e.Left():
            return "leave the game"
        case e.Undone():
            return "take back the last move"
    return None


def _voyage_deed(event: e.Event, situation: Situation, is_me: bool) -> str | None:
    content = situation.content
    match event:
        case e.Moved(seat, sailor, post):
            place = nouns.post_name(content, situation.state.players[seat].board, post)
            return f"send {nouns.short_name(sailor)} {BELOW if post == BELOW else f'to the {place}'}"
        case e.Steered(_, orders):
            return f"steer for {nouns.count(orders, 'Order')}"
        case e.Strained(_, sailor, amount, exhausted):
            worn = f", now {mark('danger', 'exhausted')}" if exhausted else ""
            return f"{'strain' if amount > 0 else 'rest'} {nouns.short_name(sailor)} ({amount:+}){worn}"
        case e.Fired(_, gun, target, dice, hits):
            name = mark("danger", target) if isinstance(target, str) else situation.who(target)
            return f"fire the {gun} at {name}, rolling {' '.join(map(str, dice))}: {nouns.count(hits, 'hit')}"
        case e.Plundered(_, victim, ducati):
            return f"plunder {nouns.ducati(ducati)} from {situation.who(victim)}"
        case e.Sank(_, corsair):
            return f"sink {mark('danger', corsair)}"
        case e.Raided(_, corsair):
            return f"suffer a raid by {mark('danger', corsair)}"
        case e.PiratesRepelled():
            return "beat off the pirates"
        case e.Explored(_, isle, expedition, die, bonus, won):
            card = content.expeditions[expedition]
            flavour = _flavour(card.text) if is_me else ""
            roll = f"{die}{f'+{bonus}' if bonus else ''} against {card.need}"
            outcome = "success" if won else "a mishap"
            return f"explore {isle}: {bold(expedition)}{flavour}, rolling {roll}: {outcome}"
        case e.TreasureFound(_, treasure):
            return f"find {mark('gold', treasure)}"
        case e.TreasureLost(_, treasure):
            return f"abandon {treasure}, as the Hold is full"
        case e.Studied(_, step, clues):
            reached = content.discoveries[step - 1]
            gain = (
                storm.step_text(situation.state, step) if situation.state.storm else f"worth {reached.score}"
            )
            return f"spend {nouns.count(clues, 'Clue')} to discover {bold(reached.name)}, {gain}"
        case e.Refitted(_, upgrade, _, price, replaced):
            instead = f" in place of {replaced}" if replaced else ""
            return f"fit {bold(upgrade)}{instead} for {nouns.ducati(price)}"
        case e.Hired(_, recruit, price):
            return f"hire {bold(recruit)} for {nouns.ducati(price)}"
        case e.Sold(_, treasures, ducati):
            lot = treasures[0] if len(treasures) == 1 else nouns.count(len(treasures), "Treasure")
            return f"sell {lot} for {nouns.ducati(ducati)}"
        case e.Boarded(_, passenger, _):
            return f"take the {bold(passenger)} aboard for {content.passengers[passenger].harbor}"
        case e.Appointed(_, captain):
            return f"pick the {bold(captain)}"
        case e.Relieved(_, harbor):
            return f"relieve {bold(harbor)}"
        case e.Delivered(_, passenger):
            return f"deliver the {bold(passenger)}"
        case e.StoryBegan(_, story):
            flavour = _flavour(content.stories[story].text) if is_me else ""
            return f"take up {bold(story)}{flavour}"
        case e.ChapterEnded(_, story, chapter, last):
            return f"complete {'' if last else f'chapter {chapter} of '}{bold(story)}"
    return None
