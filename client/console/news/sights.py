"""The events that are worth seeing as well as reading."""

from msgspec import Struct

from client.console.news.narration import narrate
from client.situation import Situation
from client.text import nouns
from client.text.markup import bare
from engine import events as e
from engine.tempest.storm import numbers

Vessel = int | str
"""A seat, or a corsair's name."""


class Passage(Struct, frozen=True):
    vessel: Vessel
    places: tuple[str, ...]
    """From where it lay to where it stops."""


class Roll(Struct, frozen=True):
    title: str
    faces: tuple[int, ...]
    need: int
    """The least face that succeeds."""
    outcome: str


class Banner(Struct, frozen=True):
    title: str
    text: str


Sight = Passage | Roll | Banner


def sight_of(event: e.Event, situation: Situation, berths: dict[Vessel, str]) -> Sight | None:
    """`berths` has where each vessel lay before the event."""
    content = situation.content
    match event:
        case e.Sailed(seat, path) if path and seat in berths:
            return Passage(seat, (berths[seat], *path))
        case e.Jumped(seat, harbor) if seat in berths:
            return Passage(seat, (berths[seat], harbor))
        case e.CorsairMoved(corsair, place) if corsair in berths:
            return Passage(corsair, (berths[corsair], place))
        case e.Fired(seat, gun, target, dice, hits):
            aim = target if isinstance(target, str) else bare(situation.who(target))
            title = f"{bare(situation.whose(seat))} {gun} fires at {aim}"
            return Roll(title, dice, content.ship.hit_on, nouns.count(hits, "hit") if hits else "A miss")
        case e.Explored(seat, isle, expedition, die, bonus, won):
            card = content.expeditions[expedition]
            gained = nouns.effects_text(card.prize if won else card.mishap)
            title = f"{bare(situation.whose(seat))} crew on {isle}: {expedition}"
            return Roll(title, (die,), card.need - bonus, f"{'Success' if won else 'A mishap'}: {gained}")
        case e.Sank(seat, corsair):
            bounty = nouns.effects_text(content.corsairs[corsair].bounty)
            return Banner(f"{corsair} is sunk!", f"The bounty goes to {bare(situation.who(seat))}: {bounty}.")
        case e.ActBegan(number):
            act = numbers(situation.state).acts[number - 1]
            return Banner(f"Act {number}: {act.name}", act.text)
        case e.VeniceCameUp() if told := narrate(event, situation):
            return Banner("The Venice card!", told.text.partition("! ")[2])
    return None


def last_round(situation: Situation) -> Banner:
    span = "turn" if situation.state.rules.is_over(situation.state, False) else "round"
    return Banner(f"The last {span}!", f"The deck is empty, so the game ends with this {span}.")
