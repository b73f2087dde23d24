"""Running the bots of this machine, off the node's task."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial

import trio

from client.bot_names import OWN_BOTS
from client.external_bot import open_bot
from engine.actions import Action
from engine.view import View
from p2p.links.inbox import Inbox, QueuedCall


class BotSeats:
    """The bots of one match, by seat. They think in a thread, one decision at a time."""

    def __init__(self, levels: Mapping[int, str], seed: int, pace: float) -> None:
        self.pace = pace
        self.levels = levels
        self._seed = seed
        self._task: tuple[int, View] | None = None
        self._has_task = trio.Event()

    def built_in(self) -> set[int]:
        """The seats that no bot of the user's own plays."""
        return {seat for seat, level in self.levels.items() if not level.startswith(OWN_BOTS)}

    def ask(self, position: int, view: View) -> None:
        """Asking again about the same position does nothing."""
        if self._task is None or self._task[0] != position:
            self._task = position, view
            self._has_task.set()

    def forget(self) -> None:
        """The answer was not used, so the same position may be asked about again."""
        self._task = None

    async def run(self, inbox: Inbox, answer: Callable[[int, int, Action], None]) -> None:
        """`answer` gets the position, the seat and the action, on the node's task."""
        with ExitStack() as stack:
            bots = {
                seat: stack.enter_context(open_bot(level, self._seed, seat))
                for seat, level in self.levels.items()
            }
            while True:
                await self._has_task.wait()
                self._has_task = trio.Event()
                if self._task:
                    position, view = self._task
                    await trio.sleep(self.pace)
                    action = await trio.to_thread.run_sync(
                        bots[view.seat].choose, view, abandon_on_cancel=True
                    )
                    await inbox.post(QueuedCall(partial(answer, position, view.seat, action)))
