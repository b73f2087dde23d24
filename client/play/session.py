"""One run of a front end over a game, from the first scene until the player is done."""

import signal
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

import click
import trio

from client.errors import Failure, Signalled
from client.frontend import Command, Ending, FrontEnd, MatchScene, News, Scene
from p2p.links.inbox import Inbox, QueuedCall

_Result = TypeVar("_Result")

MAX_WAITING_COMMANDS = 64
CLOSING_SECONDS = 4.5
"""Windows allows five."""
_DELIVERING = (
    "Your resignation goes out when this turn ends. Ctrl-C leaves now, and `saltledger resume` sends it."
)
_CLOSING_EVENTS = (2, 5, 6)
"""Of a Windows console: the window is closed, the user logs off, or the computer shuts down."""
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


class Session:
    """Joins a front end to whichever lobby or match is running: scenes go out, and commands come in."""

    def __init__(self, front_end: FrontEnd) -> None:
        self.inbox = Inbox()
        self.farewell = ""
        """What to tell a player who goes before the end."""
        self.ending: Ending | None = None
        self.was_signalled = False
        self.has_ended = threading.Event()
        self._front_end = front_end
        self._scene: Scene | None = None
        self._untold: list[News] = []
        self._has_scene = trio.Event()
        self._post_command, self._commands = trio.open_memory_channel[Command](MAX_WAITING_COMMANDS)
        self._next_command: Command | None = None
        self._has_resigned = False

    @property
    def scene(self) -> Scene | None:
        return self._scene

    def show(self, scene: Scene, news: Sequence[News] = ()) -> None:
        self.ending = scene.ending if isinstance(scene, MatchScene) else None
        has_changed_hands = self._scene is not None and self._scene.seat != scene.seat
        if isinstance(scene, MatchScene) and (scene.is_resigning or scene.ending or has_changed_hands):
            self._has_resigned = False
        self._front_end.show(scene, [*news, *self._untold])
        self._scene, self._untold = scene, []
        self._has_scene.set()

    def tell(self, news: News) -> None:
        """For a task that outlasts a lobby or a match, and so belongs to neither."""
        self._untold.append(news)
        if self._scene:
            self.show(self._scene)

    @asynccontextmanager
    async def obeying(self, obey: Callable[[Command], None]) -> AsyncIterator[trio.Nursery]:
        """The scope of one lobby or match. `obey` runs on its task, and the nursery's tasks end with it."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._pass_commands, obey)
            try:
                yield nursery
            finally:
                nursery.cancel_scope.cancel()

    async def run(self, game: Callable[["Session"], Awaitable[object]]) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game, self)
            if threading.current_thread() is threading.main_thread():
                nursery.start_soon(self._stop_on_signal, nursery.cancel_scope)
            # Until there is something to show, an error is a plain line and the screen is left alone.
            await self._has_scene.wait()
            await self._front_end.run(self.send)
            await self._deliver_resignation()
            nursery.cancel_scope.cancel()

    async def _deliver_resignation(self) -> None:
        """A resignation is the seat's next move, which may not be due when the player goes."""
        if self._owes_resignation():
            click.echo(_DELIVERING, err=True)
        while self._owes_resignation():
            self._has_scene = trio.Event()
            await self._has_scene.wait()

    def _owes_resignation(self) -> bool:
        scene = self._scene
        if not isinstance(scene, MatchScene) or scene.ending or (scene.view and scene.view.me.left):
            return False
        if not scene.is_resigning:
            return self._has_resigned  # The match has yet to take the command, and to store it.
        return not scene.is_networked or any(person.link == "online" for person in scene.people)

    def send(self, command: Command) -> None:
        self._has_resigned |= command == "resign"
        with suppress(trio.WouldBlock):
            self._post_command.send_nowait(command)

    async def _pass_commands(self, obey: Callable[[Command], None]) -> None:
        while True:
            # A command that one scope has no time to take is left for the next.
            self._next_command = self._next_command or await self._commands.receive()
            await self.inbox.post(QueuedCall(partial(obey, self._next_command)))
            self._next_command = None

    async def _stop_on_signal(self, scope: trio.CancelScope) -> None:
        def stop() -> None:
            self.was_signalled = True
            scope.cancel()

        with trio.open_signal_receiver(*_STOP_SIGNALS) as signals:
            if sys.platform == "win32":
                from client.system.windows import on_console_event

                on_console_event(partial(self.hold_window_open, trio.lowlevel.current_trio_token(), stop))
            await anext(signals)
            stop()

    def hold_window_open(self, token: trio.lowlevel.TrioToken, stop: Callable[[], None], event: int) -> bool:
        """Windows ends the process as soon as this returns, so it waits until the router's port is closed."""
        if event not in _CLOSING_EVENTS:
            return False
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(stop)
        return self.has_ended.wait(CLOSING_SECONDS)


def run_trio(main: Callable[[], Awaitable[_Result]]) -> _Result:
    """As `trio.run`, but it raises the first error itself, and not the groups that nurseries wrap it in."""
    try:
        return trio.run(main)
    except BaseExceptionGroup as group:
        error = first_of(group)
        raise error from error.__cause__


def first_of(error: BaseException) -> BaseException:
    return first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def show_alone(front_end: FrontEnd, scene: Scene) -> None:
    """For a console that needs no match behind it, as those of a replay and a lesson do not."""

    async def open_at(session: Session) -> None:
        session.show(scene)

    run_session(front_end, open_at)


class _Aside:
    """Takes a front end's place, for something that brings its own."""

    def __init__(self, activity: Callable[[], Awaitable[object]]) -> None:
        self._activity = activity

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        pass

    async def run(self, send: Callable[[Command], None]) -> None:
        await self._activity()


def run_alone(activity: Callable[[], Awaitable[object]]) -> None:
    """For a review or a practice game, which a signal must stop as it does a match."""
    show_alone(_Aside(activity), MatchScene((), None, None))


async def run_within(session: Session, game: Callable[[Session], Awaitable[object]]) -> None:
    """For one of several sessions in an activity that is `run_alone`. A signal stops them all."""
    try:
        await session.run(game)
    finally:
        session.has_ended.set()
    if session.was_signalled:
        raise Signalled("Stopped by a signal.")


def run_session(front_end: FrontEnd, game: Callable[[Session], Awaitable[object]]) -> Ending | None:
    """Returns how the match ended, if it did. Raises `Failure` if it could not go on."""
    session = Session(front_end)
    try:
        run_trio(partial(session.run, game))
    except Failure as error:
        raise Failure(f"{error.message} {session.farewell}".strip()) from error
    finally:
        session.has_ended.set()
    ending = session.ending
    if ending and ending.kind in ("dropped", "halted"):
        raise Failure(ending.explanation)
    if not ending and session.was_signalled:
        raise Signalled(f"Stopped by a signal. {session.farewell}".strip())
    if not ending and session.farewell:
        click.echo(session.farewell, err=True)
    return ending
