"""A game with no ledger, for one person and bots. Nothing in it is signed, and it cannot be resumed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress

import trio

from client.frontend import (
    Act,
    Again,
    Command,
    Encore,
    Ending,
    FrontEnd,
    Happened,
    Hinted,
    MatchScene,
    News,
    Night,
    Notice,
    Person,
    Refused,
    Said,
    Say,
)
from client.play.session import MAX_WAITING_COMMANDS
from engine.actions import Action
from engine.bots.bot import Bot
from engine.bots.hint import hint
from engine.events import Undone
from engine.facts import state_hash
from engine.game import apply, awaited_seat, check
from engine.refusals import Reason, Refusal
from engine.review.history import History, Moment, history_of, take_decision
from engine.seeded_dealer import SeededDealer
from engine.state import State
from protocol.text import inert


class Sandbox(ABC):
    """Plays one position, as often as the player likes. A subclass says which, and what comes of it."""

    is_scenario = False
    brief = ""

    def __init__(self, people: Sequence[Person], seat: int, pace: float, stand_in: Bot | None = None) -> None:
        """With a `stand_in`, a bot plays for the person."""
        self.seat = seat
        self.had_help = stand_in is not None
        self._people, self._pace, self._stand_in = tuple(people), pace, stand_in
        self._tries = self._position = self._undoable = 0
        self._begin()

    @abstractmethod
    def set_up(self) -> tuple[State, SeededDealer, Mapping[int, Bot]]:
        """The position at a decision, and a bot for each seat."""

    @abstractmethod
    def caption(self) -> str: ...

    @abstractmethod
    def conclude(self, ending: Ending) -> Ending:
        """Called once for each try that is played to its end."""

    @property
    def history(self) -> History:
        return history_of(self._start, self._moments)

    @property
    def state(self) -> State:
        return self._moments[-1].after.state if self._moments else self._start

    async def run(self, front_end: FrontEnd) -> None:
        post, commands = trio.open_memory_channel[Command](MAX_WAITING_COMMANDS)

        def send(command: Command) -> None:
            with suppress(trio.WouldBlock):
                post.send_nowait(command)

        async def play() -> None:
            while True:
                is_bots_move = self._is_bots_move() and not commands.statistics().current_buffer_used
                news = await (self._let_bot_move() if is_bots_move else self.obey(await commands.receive()))
                front_end.show(self.scene(), news)

        front_end.show(self.scene(), ())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play)
            await front_end.run(send)
            nursery.cancel_scope.cancel()

    def scene(self) -> MatchScene:
        awaited = awaited_seat(self.state)
        is_asked = awaited == self.seat and not self._is_away
        return MatchScene(
            self._people,
            self._dealer.view(self.state, self.seat),
            self.seat,
            self._position,
            waiting_for=() if awaited is None else (awaited,),
            your_move=is_asked,
            can_undo=is_asked and self._undoable > 0,
            away=self._is_away,
            ending=self._ending,
            night=Night(self._tries),
            encore=Encore(is_retry=True) if self._ending else None,
            is_scenario=self.is_scenario,
            caption=self.caption(),
            brief=self.brief,
        )

    async def obey(self, command: Command) -> list[News]:
        view = self._dealer.view(self.state, self.seat)
        try:
            match command:
                case Act(action, position):
                    if position != self._position:
                        raise Refusal(Reason.NOT_NOW)
                    check(view, action)
                    return self._take(self.seat, action)
                case "undo":
                    if not self._undoable:
                        raise Refusal(Reason.NOTHING_TO_UNDO)
                    self._moments.pop()
                    self._undoable, self._position = self._undoable - 1, self._position + 1
                    return [Happened(Undone(self.seat), self._dealer.view(self.state, self.seat))]
                case "hint":
                    if awaited_seat(self.state) != self.seat:
                        raise Refusal(Reason.NOT_YOUR_MOVE)
                    return [Hinted(*await trio.to_thread.run_sync(hint, view, abandon_on_cancel=True), view)]
                case "away" | "back":
                    self._is_away = command == "away"
                case Again() | "resign":
                    self._begin()
                case Say(text, is_suggestion):
                    return [Said(self._people[self.seat].name, inert(text), is_suggestion)]
                case _:
                    return [Notice("That cannot be done in this game.", is_warning=True)]
        except Refusal as refusal:
            return [Refused(refusal, command.action if isinstance(command, Act) else None)]
        return []

    def _begin(self) -> None:
        self._start, self._dealer, self._bots = self.set_up()
        self._moments: list[Moment] = []
        self._ending: Ending | None = None
        self._tries, self._undoable, self._is_away = self._tries + 1, 0, self._stand_in is not None

    def _is_bots_move(self) -> bool:
        return not self.state.over and (awaited_seat(self.state) != self.seat or self._is_away)

    async def _let_bot_move(self) -> list[News]:
        seat = awaited_seat(self.state)
        assert seat is not None
        bot = self._stand_in if seat == self.seat and self._stand_in else self._bots[seat]
        await trio.sleep(self._pace)
        view = self._dealer.view(self.state, seat)
        return self._take(seat, await trio.to_thread.run_sync(bot.choose, view, abandon_on_cancel=True))

    def _take(self, seat: int, action: Action) -> list[News]:
        before = self.state
        # As in a match, a move can be taken back if it needed no dealer and the turn goes on.
        undealt, _ = apply(before, action)
        is_undoable = awaited_seat(undealt) == seat == self.seat and undealt.turn == before.turn
        self._moments.append(take_decision(self._dealer.view(before, seat), action, self._dealer))
        self._undoable, self._position = self._undoable + 1 if is_undoable else 0, self._position + 1
        if self.state.over:
            self._ending = self.conclude(Ending("finished", "", "", state_hash(self.state).hex(), self.state))
        view = self._dealer.view(self.state, self.seat)
        return [Happened(event, view) for event in self._moments[-1].events]
