"""The game as a series of rounds: who must sign next, and what their messages do.

This part trusts what it is given. Signatures, hashes and ballots are the `Match`'s business.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field

from engine.actions import Action
from engine.events import Log, TurnBegan, TurnEnded, Undone
from engine.facts import state_hash
from engine.game import Input, apply, awaited_seat, dealer_request
from engine.refusals import Reason, Refusal
from engine.requests import Leave
from engine.state import State
from protocol.dealers.interface import Context, Dealer, Exposed, Operation, Stage
from protocol.encoding import decode
from protocol.errors import Malformed, ProtocolError
from protocol.history.messages import Move

MAX_UNDOS_A_TURN = 30
_FALSE_CARD = "a statement about a card or a key was proved false"

RoundKind = Literal["decision", "dealer", "checkpoint", "finished"]
Cause = Literal["resigned", "forfeited", "dropped"]


class Removal(Struct, frozen=True):
    seat: int
    cause: Cause
    position: int
    detail: str = ""


class Applied(Struct):
    """What one entry did."""

    position: int
    state: State
    events: Log = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)
    agreed: tuple[int, bytes] | None = None
    """The turn and the state hash, if the entry was a checkpoint."""
    flagged: int | None = None
    """The seat whose time has just run out."""
    action: Action | None = None
    """The decision, if the entry was one."""


class Lockstep:
    """Runs the engine and the dealer, one round of signed moves at a time.

    A round is a seat's decision, a stage of the dealer's, or the checkpoint after a turn. `kind` and
    `signers` describe the round that is open.
    """

    def __init__(self, state: State, dealer: Dealer, has_clocks: bool = False) -> None:
        self.state = state
        self.dealer = dealer
        self.present = tuple(range(len(state.players)))
        """The seats that still sign. Unlike the engine's players, they can leave after the last move."""
        self.kind: RoundKind = "dealer"
        self.signers: tuple[int, ...] = ()
        self.stage: Stage | None = None
        self.turns_begun: Counter[int] = Counter()
        self.flagged: dict[int, bool] = {}
        """Each seat that has ever been out of time, and whether it was at its last decision."""
        self._has_clocks = has_clocks
        self._operation: Operation | None = None
        self._turn_to_agree: int | None = None
        self._undoable: list[State] = []
        self._undos = 0
        self.opening = self._open_next_round(Applied(0, state))
        """All of set-up, if a seed in genesis lets it happen before the first entry."""

    @property
    def state_hash(self) -> bytes:
        return state_hash(self.state)

    def undo_obstacle(self) -> Refusal | None:
        if not self._undoable:
            return Refusal(Reason.NOTHING_TO_UNDO)
        return (
            Refusal(Reason.UNDOS_SPENT, limit=MAX_UNDOS_A_TURN) if self._undos >= MAX_UNDOS_A_TURN else None
        )

    def play_round(self, moves: Mapping[int, Move], context: Context) -> Applied:
        """Apply one move from each signer. If any resigns or forfeits, the others' count for nothing."""
        applied = Applied(context.position, self.state)
        readings, forfeits, resigning = {}, {}, []
        for seat, move in moves.items():
            try:
                if move.kind == "resign" and not move.payload:
                    resigning.append(seat)
                else:
                    readings[seat] = self._read(move, context)
            except (Refusal, ProtocolError) as offence:
                forfeits[seat] = str(offence)

        if forfeits or resigning:
            forfeits |= {each.seat: _FALSE_CARD for each in readings.values() if isinstance(each, Exposed)}
            # Cheats go first, which ranks them below those who resign in the same round.
            self._remove(forfeits, "forfeited", applied)
            self._remove({seat: "" for seat in resigning if seat not in forfeits}, "resigned", applied)
        elif self.kind == "decision":
            (seat,) = self.signers
            self._note_lateness(seat, moves[seat].kind == "late", applied)
            self._decide(seat, readings[seat], applied)
        elif self.kind == "dealer":
            self._run_dealer(readings, applied)
        else:
            assert self._turn_to_agree is not None
            applied.agreed = (self._turn_to_agree, moves[self.signers[0]].state_hash)
            self._turn_to_agree, self._undos = None, 0
        return self._open_next_round(applied)

    def drop(self, seats: tuple[int, ...], position: int) -> Applied:
        applied = Applied(position, self.state)
        self._remove(dict.fromkeys(seats, ""), "dropped", applied)
        return self._open_next_round(applied)

    def _read(self, move: Move, context: Context) -> Any:
        """Work out what a move would do, without doing it."""
        match self.kind, move.kind, move.payload:
            case "decision", "action" | "late", payload if move.kind == "action" or self._has_clocks:
                action: Action = decode(payload, Action)
                return action, *apply(self.state, action)
            case "decision", "undo", b"":
                if obstacle := self.undo_obstacle():
                    raise obstacle
                return None
            case "dealer", "dealer", payload:
                assert self.stage
                return self.stage.check(move.seat, payload, context)
            case "checkpoint", "checkpoint", b"":
                return None
        raise Malformed(f"a {self.kind} round takes no such message")

    def _note_lateness(self, seat: int, is_late: bool, applied: Applied) -> None:
        if is_late and not self.flagged.get(seat):
            applied.flagged = seat
        if is_late or seat in self.flagged:
            self.flagged[seat] = is_late

    def _decide(self, seat: int, outcome: tuple[Action, State, Log] | None, applied: Applied) -> None:
        if outcome is None:
            self.state = self._undoable.pop()
            self._undos += 1
            applied.events.append(Undone(seat))
            return
        undoable = [*self._undoable, self.state]
        applied.action, state, events = outcome
        self._enter(state, events, applied)
        if awaited_seat(self.state) == seat and self._turn_to_agree is None:
            self._undoable = undoable

    def _enter(self, state: State, events: Log, applied: Applied) -> None:
        self.state = state
        self._undoable = []
        applied.events += events
        for event in events:
            if isinstance(event, TurnEnded):
                self._turn_to_agree = event.number
            elif isinstance(event, TurnBegan):
                self.turns_begun[event.seat] += 1
        if state.over:
            self._turn_to_agree = state.turn

    def _feed(self, given: Input, applied: Applied) -> None:
        self._operation = self.stage = None
        self._enter(*apply(self.state, given), applied)

    def _remove(self, details: dict[int, str], cause: Cause, applied: Applied) -> None:
        if details:
            self.present = tuple(seat for seat in self.present if seat not in details)
            applied.removals += [Removal(seat, cause, applied.position, why) for seat, why in details.items()]
            self._feed(Leave(tuple(sorted(details))), applied)

    def _run_dealer(self, readings: dict[int, Any] | None, applied: Applied) -> None:
        assert self._operation
        try:
            self.stage = next(self._operation) if readings is None else self._operation.send(readings)
        except StopIteration as end:
            if isinstance(end.value, Leave):
                self._remove(dict.fromkeys(end.value.seats, _FALSE_CARD), "forfeited", applied)
            else:
                self._feed(end.value, applied)

    def _open_next_round(self, applied: Applied) -> Applied:
        while not self.stage and self._turn_to_agree is None and (request := dealer_request(self.state)):
            self._operation = self.dealer.serve(request, self.present)
            self._run_dealer(None, applied)

        seat = awaited_seat(self.state)
        if self.stage:
            self.kind, self.signers = "dealer", self.stage.signers
        elif self._turn_to_agree is not None and self.present:
            self.kind, self.signers = "checkpoint", self.present
        elif seat is not None:
            self.kind, self.signers = "decision", (seat,)
        else:
            self.kind, self.signers = "finished", ()
        applied.state = self.state
        return applied
