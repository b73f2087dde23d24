"""`--json`: one object a line on standard output, and no question.

Lines that are piped to standard input are taken as typed commands, and their end changes nothing.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
import trio
from msgspec.structs import asdict

from client.frontend import (
    Agreed,
    Command,
    Ending,
    Flagged,
    Happened,
    Hinted,
    Invited,
    Judged,
    LobbyScene,
    MatchScene,
    News,
    Notice,
    Posted,
    Refused,
    Said,
    Scene,
)
from client.frontends.json_pipes import JsonWriter, Line, next_piped_line
from client.system.streams import is_console
from engine.outcome import leavers, places, score_sheet, scores, winners

if TYPE_CHECKING:
    from client.console.console import Console


def news_line(news: News) -> Line:
    assert not isinstance(news, Judged)  # A review has no JSON front end.
    match news:
        case Happened(event):
            line: Line = msgspec.to_builtins(event)
            return line
        case Agreed(turn, state_hash):
            return {"event": "turn", "turn": turn, "hash": state_hash}
        case Invited(code, watch, short, short_watch):
            return {
                "event": "invite",
                "code": code,
                "watch": watch,
                "short": short,
                "short_watch": short_watch,
            }
        case Said(name, text, is_suggestion):
            return {"event": "suggestion" if is_suggestion else "chat", "name": name, "text": text}
        case Notice(text, is_warning):
            return {"event": "warning" if is_warning else "notice", "text": text}
        case Refused(refusal):
            return {"event": "refused", "code": refusal.code, "text": str(refusal)}
        case Hinted(action, reason):
            return {"event": "hint", "action": msgspec.to_builtins(action), "text": reason}
        case Posted(seat, posting):
            return {"event": "posting", "seat": seat, "terms": asdict(posting) if posting else None}
        case Flagged(seat):
            return {"event": "flag", "seat": seat}


def ending_line(ending: Ending) -> Line:
    """`closing` tells this `stopped` from that of a ship at a harbor."""
    state = ending.state
    if ending.kind != "finished" or state is None:
        return {
            "event": "stopped",
            "why": ending.kind,
            "text": ending.explanation,
            "file": ending.file,
            "closing": True,
        }
    return {
        "event": "result",
        "hash": ending.state_hash,
        "scores": scores(state),
        "winners": winners(state),
        "left": leavers(state),
        "file": ending.file,
        "places": places(state),
        "points": score_sheet(state),
        **ending.fields,
        "closing": True,
    }


def _standing_lines(scene: Scene) -> Iterator[Line]:
    """What is written only when it differs from the last line of its kind."""
    names = [person.name for person in scene.people]
    if isinstance(scene, LobbyScene):
        arrivals = [{"name": arrival.name, "phrase": arrival.phrase} for arrival in scene.arrivals]
        yield {
            "event": "lobby",
            "names": names,
            "size": scene.size,
            "notes": scene.notes,
            "arrivals": arrivals,
        }
        return
    yield {"event": "start", "names": names, "seat": scene.seat}
    if scene.your_move:
        yield {"event": "your_move", "position": scene.position}
    if scene.progress:
        yield {"event": "shuffling", "done": scene.progress[0], "stages": scene.progress[1]}
    if scene.ballots:
        ballots = [{"accused": b.accused, "yes": b.yes, "waiting_for": b.waiting_for} for b in scene.ballots]
        yield {"event": "ballots", "position": scene.position, "open": ballots}
    if scene.is_networked:
        yield {
            "event": "links",
            "offline": [seat for seat, p in enumerate(scene.people) if p.link == "offline"],
            "paths": [person.path or person.link for person in scene.people],
        }


class JsonFrontEnd:
    """Writes news as it comes, and each part of a scene only when it has changed."""

    def __init__(self) -> None:
        self._out = JsonWriter()
        self._last: dict[object, Line] = {}
        self._scene: Scene | None = None
        self._is_over = False
        self._changed = trio.Event()
        self._console: Console | None = None
        self._send: Callable[[Command], None] = lambda command: None

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        if self._is_over:
            return
        before, self._scene = self._scene, scene
        if before and before.night.number != scene.night.number:
            self._last = {}
        elif isinstance(before, MatchScene) and before.ending:
            return  # Between two matches of a series.
        standing = [line for line in _standing_lines(scene) if line != self._last.get(line["event"])]
        self._last |= {line["event"]: line for line in standing}
        self._out.put(*(news_line(item) for item in news if isinstance(item, Invited)))
        self._out.put(*(line for line in standing if line["event"] == "start"))
        self._out.put(*(news_line(item) for item in news if not isinstance(item, Invited)))
        self._out.put(*(line for line in standing if line["event"] != "start"))
        if isinstance(scene, MatchScene) and scene.ending:
            night = scene.night
            tally = (
                {"match": night.number, "wins": dict(night.wins)}
                if night.number + night.to_follow > 1
                else {}
            )
            self._out.put(ending_line(scene.ending) | tally)
            self._is_over = not scene.ending.goes_on
        elif self._console:
            for command in self._console.update(scene, news).commands:
                self._send(command)
        self._wake()

    async def run(self, send: Callable[[Command], None]) -> None:
        self._send = send
        try:
            async with trio.open_nursery() as nursery:
                if not is_console(sys.stdin):
                    nursery.start_soon(self._obey_input)
                while self._out.has_unwritten or not self._is_over:
                    if self._out.has_unwritten:
                        await self._out.write()
                    else:
                        await self._changed.wait()
                nursery.cancel_scope.cancel()
        finally:
            await self._out.write_the_rest()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = trio.Event()

    async def _obey_input(self) -> None:
        while (line := await next_piped_line()) is not None:
            console = self._console or self._open_console()
            while not console.can_take(line):
                await self._changed.wait()
            reply = console.enter(line)
            for command in reply.commands:
                self._send(command)
            if reply.is_refusal:
                self._out.put({"event": "refused", "code": "misread", "text": reply.messages[0].text})
            self._is_over |= reply.quit
            self._wake()

    def _open_console(self) -> "Console":
        from client.console.console import Console

        assert self._scene
        self._console = Console()
        for command in self._console.update(self._scene, []).commands:
            self._send(command)
        return self._console
