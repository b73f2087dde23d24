"""The hall under `--json`."""

import sys
from collections.abc import Callable, Sequence

import trio

from client.desk.hall.scene import HallScene
from client.frontend import News
from client.frontends.json_lines import news_line
from client.frontends.json_pipes import JsonWriter, Line, next_piped_line
from client.system.streams import is_console
from client.text.words import plain_line


class JsonHall:
    def __init__(self, *, takes_lines: bool) -> None:
        self._takes_lines = takes_lines
        self._out = JsonWriter()
        self._last: dict[object, Line] = {}
        self._has_more = trio.Event()

    def show(self, scene: HallScene, news: Sequence[News]) -> None:
        facts = dict(scene.facts)
        facts["hall"] = {"event": "hall", "text": scene.headline}
        for matter in scene.matters:
            choices = [choice.line.strip() for choice in matter.choices]
            facts[matter] = {"event": "matter", "text": matter.text, "choices": choices}
        self._out.put(*(line for key, line in facts.items() if line != self._last.get(key)))
        self._out.put(*map(news_line, news))
        self._last = facts
        self._has_more.set()

    async def run(self, send: Callable[[str], None]) -> None:
        try:
            async with trio.open_nursery() as nursery:
                if self._takes_lines and not is_console(sys.stdin):
                    nursery.start_soon(_pass_lines, send, nursery.cancel_scope)
                while True:
                    await self._has_more.wait()
                    self._has_more = trio.Event()
                    await self._out.write()
        finally:
            await self._out.write_the_rest()


async def _pass_lines(send: Callable[[str], None], scope: trio.CancelScope) -> None:
    while (line := await next_piped_line()) is not None:
        if (line := plain_line(line).strip()).lower() == "quit":
            scope.cancel()
        elif line:
            send(line)
