"""Effects (V17), and exploring (V10), which is an effect that gives more effects."""

from engine.content.schema import EFFECT_ORDER, Effect, Effects
from engine.events import (
    DeckRanShort,
    Explored,
    Gained,
    Log,
    PiratesRepelled,
    TreasureFound,
    TreasureLost,
)
from engine.requests import Roll
from engine.shipboard.crew import add_strain, has_trait, member_named
from engine.shipboard.hold import store_treasure
from engine.shipboard.orders import refresh_orders
from engine.state import PileId, State
from engine.steps import Automatic, Request, Steps
from engine.trading.drawing import Draw
from engine.voyage.piles import PileDraw, can_draw, discard

DIE = 6
SCOUT_BONUS = 2


def resolve(effects: Effects, cause: str, sailor: str = "") -> Steps:
    """The steps that give the active player these effects. `sailor` triggered them, if anyone did."""
    steps: Steps = ()
    for kind in EFFECT_ORDER if len(effects) > 1 else effects:
        if effects.get(kind):
            steps += (_Resolve(kind, effects[kind], cause, sailor),)
    return steps


def pay_for_missing_pirates(state: State, event: DeckRanShort) -> Steps:
    """A card that should go to a Pirate stack from an empty deck costs a Ducat instead (V15)."""
    return resolve({"ducati": -event.missing}, "pirates") if event.zone == "pirates" else ()


class _Resolve(Automatic, frozen=True):
    kind: Effect
    amount: int
    cause: str
    sailor: str

    def run(self, state: State, log: Log) -> Steps:
        seat, player, amount = state.active, state.player, self.amount
        match self.kind:
            case "ducati":
                player.ducati += amount
                log.append(Gained(seat, "ducati", amount, self.cause))
            case "clues":
                player.board.clues += amount
                log.append(Gained(seat, "clues", amount, self.cause))
            case "prestige":
                player.prestige += amount
                log.append(Gained(seat, "prestige", amount, self.cause))
            case "orders":
                if refreshed := refresh_orders(player.board, amount):
                    log.append(Gained(seat, "orders", refreshed, self.cause))
            case "cards":
                return (Draw(seat, amount, "hand"),)
            case "pirates":
                if player.active_marker != "fight":
                    return (Draw(seat, amount, "pirates"),)
                log.append(PiratesRepelled(seat))
            case "treasures":
                return (_SeekTreasure(),) * amount
            case "strain":
                add_strain(state, member_named(player.board, self.sailor), amount, log)
            case "explore":
                player.board.explored += (player.place,)
                if can_draw(state, PileId.EXPEDITIONS):
                    return (_DrawExpedition(PileId.EXPEDITIONS, self.sailor),)
        return ()


class _SeekTreasure(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        return (_DrawTreasure(PileId.TREASURES),) if can_draw(state, PileId.TREASURES) else ()


class _DrawTreasure(PileDraw, frozen=True):
    def drawn(self, state: State, name: str, log: Log) -> Steps:
        log.append(TreasureFound(state.active, name))
        if lost := store_treasure(state.content, state.player.board, name):
            discard(state, PileId.TREASURES, lost)
            log.append(TreasureLost(state.active, lost))
        return ()


class _DrawExpedition(PileDraw, frozen=True):
    sailor: str

    def drawn(self, state: State, name: str, log: Log) -> Steps:
        # Discarded at once, so that it lies in a pile even if the player leaves before the die.
        discard(state, PileId.EXPEDITIONS, name)
        return (_Venture(name, self.sailor),)


class _Venture(Request, frozen=True):
    expedition: str
    sailor: str

    def request(self, state: State) -> Roll:
        return Roll((DIE,))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        card, board = state.content.expeditions[self.expedition], state.player.board
        is_scout = has_trait(state.content, board, member_named(board, self.sailor), "scout")
        die, bonus = values[0] + 1, SCOUT_BONUS if is_scout else 0
        won = die + bonus >= card.need
        log.append(Explored(state.active, state.player.place, card.name, die, bonus, won))
        outcome = resolve(card.prize if won else card.mishap, card.name, self.sailor)
        return (*resolve({"clues": card.clues}, card.name), *outcome)
