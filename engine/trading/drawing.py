"""Drawing from the deck, and the Venice card (T12)."""

from engine.events import DeckRanShort, Drew, Log, VeniceCameUp, Zone
from engine.requests import Deal, Roll
from engine.state import State
from engine.steps import Automatic, Request, Steps
from engine.trading.scoring import prestige_points


class Draw(Automatic, frozen=True):
    """The only way by which a player takes cards from the deck."""

    seat: int
    count: int
    zone: Zone

    def run(self, state: State, log: Log) -> Steps:
        if self.count <= 0 or state.players[self.seat].left:
            return ()
        if not state.deck:
            log.append(DeckRanShort(self.seat, self.count, self.zone))
            return ()
        clear = len(state.deck) - (state.venice_window[0] if state.venice_window else 0)
        taking = _ToHand if self.zone == "hand" else _ToPirates
        if clear >= self.count:
            return (taking(self.seat, self.count),)
        batch = max(1, clear)
        take = taking(self.seat, batch)
        rest = (Draw(self.seat, self.count - batch, self.zone),) if batch < self.count else ()
        return (take, *rest) if clear > 0 else (_LookForVenice(), take, *rest)


def _take(state: State, count: int) -> tuple[int, ...]:
    handles, state.deck = state.deck[:count], state.deck[count:]
    return handles


class _ToHand(Request, frozen=True):
    seat: int
    count: int

    def is_void(self, state: State) -> bool:
        return bool(state.players[self.seat].left)

    def request(self, state: State) -> Deal:
        return Deal(self.seat, state.deck[: self.count])

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        handles = _take(state, self.count)
        state.players[self.seat].hand += handles
        log.append(Drew(self.seat, handles, "hand"))
        return ()


class _ToPirates(Automatic, frozen=True):
    seat: int
    count: int

    def run(self, state: State, log: Log) -> Steps:
        handles = _take(state, self.count)
        state.players[self.seat].pirates += handles
        log.append(Drew(self.seat, handles, "pirates"))
        return ()


class _LookForVenice(Request, frozen=True):
    """One chance in the number of places left, which makes every depth in the window equally likely."""

    def request(self, state: State) -> Roll:
        assert state.venice_window
        return Roll((len(state.deck) - state.venice_window[1] + 1,))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        if values[0] == 0:
            state.venice_window = None
            payouts = prestige_points(state)
            for player, payout in zip(state.players, payouts, strict=True):
                player.ducati += payout
                player.prestige = 0
            log.append(VeniceCameUp(tuple(payouts)))
        return ()
