"""What the icons on the played cards bring (T9, H6, H9, H10)."""

from collections.abc import Iterable

from msgspec import Struct

from engine.content.catalogue import Content
from engine.content.schema import Icon, MarkerKind, on_scale
from engine.events import Gained, Log
from engine.state import State
from engine.steps import Steps
from engine.trading.drawing import Draw


class IconYield(Struct, frozen=True, gc=False):
    ducati: int
    pirates: int
    draws: int
    steps: int


def icon_yield(content: Content, cards: Iterable[int], marker: MarkerKind | None) -> IconYield:
    icons: tuple[Icon, ...] = ()
    for number in cards:
        icons += content.cards[number].icons
    values = content.trading.icon_values
    steps = icons.count("ship")
    ducati = on_scale(values, icons.count("ducati") + (marker == "deal"))
    pirates = 0 if marker == "fight" else on_scale(values, icons.count("pirate"))
    draws = on_scale(values, icons.count("market"))
    return IconYield(ducati + steps if marker == "sailing" else ducati, pirates, draws, steps)


def resolve_icons(state: State, log: Log) -> Steps:
    player = state.player
    earned = icon_yield(state.content, player.played, player.active_marker)
    if earned.ducati:
        player.ducati += earned.ducati
        log.append(Gained(state.active, "ducati", earned.ducati, "icons"))
    state.steps_to_sail = earned.steps
    to_hand = (Draw(state.active, earned.draws, "hand"),) if earned.draws else ()
    return (Draw(state.active, earned.pirates, "pirates"), *to_hand) if earned.pirates else to_hand
