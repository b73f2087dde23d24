"""Choosing a hall, and keeping it up to date while its work goes on."""

from collections.abc import Callable
from contextlib import suppress

import trio

from client.desk.hall.scene import MAX_WAITING_LINES, Hall, HallScene
from client.errors import BadInput, Failure
from client.frontend import News, Notice
from client.frontends.choose import has_full_screen
from client.system.streams import writes_unicode

TICK_SECONDS = 0.25


def choose_hall(*, plain: bool, ascii_only: bool, as_json: bool, has_mouse: bool, takes_lines: bool) -> Hall:
    """Unless it `takes_lines`, those that are piped in are left for the matches."""
    if as_json:
        from client.desk.hall.json_lines import JsonHall

        return JsonHall(takes_lines=takes_lines)
    ascii_only = ascii_only or not writes_unicode()
    if plain or not has_full_screen():
        from client.desk.hall.plain import PlainHall

        return PlainHall(ascii_only, takes_lines=takes_lines)
    from client.desk.hall.screen import ScreenHall
    from client.frontends.screen.window import Look

    return ScreenHall(Look(ascii_only, has_mouse))


class Attendant:
    """Stands between a hall and the desk or the visit that it shows."""

    def __init__(self, hall: Hall, scene: Callable[[], HallScene], obey: Callable[[str], None]) -> None:
        self._hall, self._scene, self._obey = hall, scene, obey
        self._news: list[News] = []

    def tell(self, news: News | str) -> None:
        self._news.append(Notice(news) if isinstance(news, str) else news)

    def warn(self, text: str) -> None:
        self.tell(Notice(text, is_warning=True))

    async def run(self, work: Callable[[], bool]) -> bool:
        """Call `work` at every tick, until it says that the hall is done with. False if the person quit."""
        post, lines = trio.open_memory_channel[str](MAX_WAITING_LINES)

        def send(line: str) -> None:
            with suppress(trio.WouldBlock):
                post.send_nowait(line)

        async def attend() -> None:
            await self._hall.run(send)
            nursery.cancel_scope.cancel()

        is_done = work()
        shown = self._show(None)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(attend)
            while not is_done:
                with trio.move_on_after(TICK_SECONDS):
                    self._take(await lines.receive())
                is_done = work()
                shown = self._show(shown)
            nursery.cancel_scope.cancel()
        while lines.statistics().current_buffer_used:  # Those that came just before `quit`.
            self._take(lines.receive_nowait())
        return is_done

    def _take(self, line: str) -> None:
        try:
            self._obey(line)
        except (BadInput, Failure) as trouble:
            self.warn(trouble.message)

    def _show(self, before: HallScene | None) -> HallScene:
        scene, news, self._news = self._scene(), self._news, []
        if news or scene != before:
            self._hall.show(scene, news)
        return scene
