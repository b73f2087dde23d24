"""The public piles and the Ports' displays (V11, V16)."""

from abc import abstractmethod
from functools import lru_cache

from msgspec.structs import replace

from engine.content.catalogue import Content
from engine.events import Log
from engine.refusals import Reason, Refusal
from engine.requests import Roll
from engine.state import Pile, PileId, State
from engine.steps import Automatic, Request, Steps
from engine.tuples import replaced, without

DISPLAYS = (PileId.UPGRADES, PileId.RECRUITS, PileId.DENIZENS)


def _set_pile(state: State, pile_id: PileId, pile: Pile) -> None:
    state.piles = replaced(state.piles, pile_id, pile)


def can_draw(state: State, pile_id: PileId) -> bool:
    pile = state.piles[pile_id]
    return bool(pile.stock or pile.discards)


def discard(state: State, pile_id: PileId, *names: str) -> None:
    pile = state.piles[pile_id]
    _set_pile(state, pile_id, replace(pile, discards=pile.discards + names))


def take_from_display(state: State, pile_id: PileId, name: str) -> None:
    pile = state.piles[pile_id]
    if name not in pile.display:
        raise Refusal(Reason.NOT_ON_DISPLAY)
    _set_pile(state, pile_id, replace(pile, display=without(pile.display, (name,))))


class PileDraw(Request, frozen=True):
    """Draws one card at random. Ask `can_draw` first."""

    pile_id: PileId

    def request(self, state: State) -> Roll:
        pile = state.piles[self.pile_id]
        return Roll((len(pile.stock or pile.discards),))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        pile = state.piles[self.pile_id]
        stock, discards = (pile.stock, pile.discards) if pile.stock else (pile.discards, ())
        index = values[0]
        _set_pile(state, self.pile_id, Pile(stock[:index] + stock[index + 1 :], discards, pile.display))
        return self.drawn(state, stock[index], log)

    @abstractmethod
    def drawn(self, state: State, name: str, log: Log) -> Steps: ...


class TopUpDisplays(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        for pile_id, size in _display_sizes(state.content):
            if len(state.piles[pile_id].display) < size and can_draw(state, pile_id):
                return _Display(pile_id), self
        return ()


@lru_cache(maxsize=32)
def _display_sizes(content: Content) -> tuple[tuple[PileId, int], ...]:
    sizes = content.ship.upgrades_on_display, content.ship.crew_on_display, content.ship.denizens_on_display
    return tuple(zip(DISPLAYS, sizes, strict=True))


class _Display(PileDraw, frozen=True):
    def drawn(self, state: State, name: str, log: Log) -> Steps:
        pile = state.piles[self.pile_id]
        _set_pile(state, self.pile_id, Pile(pile.stock, pile.discards, (*pile.display, name)))
        return ()


class AgeDisplays(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        for pile_id in DISPLAYS:
            pile = state.piles[pile_id]
            _set_pile(state, pile_id, Pile(pile.stock, pile.discards + pile.display[:1], pile.display[1:]))
        return (TopUpDisplays(),)
