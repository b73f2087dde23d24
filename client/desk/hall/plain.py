"""The hall as scrolling text."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal

from client.desk.hall.drawing import page_lines, text
from client.desk.hall.scene import Choice, HallScene
from client.frontend import News, Notice
from client.frontends.bridge import Bridge, Printer
from client.frontends.choose import has_full_screen
from client.frontends.plain import next_line
from client.text.markup import bold, typed
from client.text.nouns import listed
from client.text.words import plain_line


class PlainHall:
    def __init__(self, ascii_only: bool, *, takes_lines: bool) -> None:
        self._ascii_only, self._takes_lines = ascii_only, takes_lines
        self._bridge = Bridge[HallScene, str]()
        self._scene = HallScene("", "", "", ())
        self._said: list[str] = []

    def show(self, scene: HallScene, news: Sequence[News]) -> None:
        self._bridge.show(scene, news)

    async def run(self, send: Callable[[str], None]) -> None:
        await self._bridge.run(self._interface, send)

    async def _interface(self, send: Callable[[str], None]) -> None:
        printer = Printer(self._ascii_only)

        def update(scene: HallScene, news: Sequence[News]) -> None:
            self._scene, before, self._said = scene, self._said, _sentences(scene)
            fresh = [text(item.text) for item in news if isinstance(item, Notice)]
            if fresh := fresh + [sentence for sentence in self._said if sentence not in before]:
                run_in_terminal(lambda: printer.say(fresh))

        self._bridge.deliver_to(update)
        with suppress(EOFError):
            while (line := await self._read()).lower() != "quit":
                if page := next((p for p in self._scene.pages if p.title.lower() == line.lower()), None):
                    printer.print(page_lines(page, printer.cells))
                elif line.lower() == "copy" and self._scene.to_send:
                    printer.copy(self._scene.to_send)
                    printer.say([text(self._scene.to_send)])
                elif line:
                    send(line)

    async def _read(self) -> str:
        """The end of a pipe changes nothing."""
        line: str | None = None
        if has_full_screen():
            prompt = PromptSession[str]("> ", interrupt_exception=EOFError)
            line = await prompt.prompt_async(set_exception_handler=False, handle_sigint=False)
        elif self._takes_lines:
            line = await next_line()
        return await asyncio.Future[str]() if line is None else plain_line(line).strip()


def _sentences(scene: HallScene) -> list[str]:
    """Each is said when it is new."""
    looks = [Choice("", page.title.lower()) for page in sorted(scene.pages, key=lambda page: page.title)]
    return [
        bold(text(scene.title)),
        *map(text, (scene.terms, *scene.notes, scene.headline)),
        *(f"{text(matter.text)} {_offer(matter.choices)}" for matter in scene.matters),
        _offer([*scene.choices, *looks, Choice("", "help"), Choice("", "quit")]),
    ]


def _offer(choices: Sequence[Choice]) -> str:
    return f"Type {listed([typed(text(choice.line.strip())) for choice in choices], 'or')}."
