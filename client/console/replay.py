"""A console that steps through a recorded match."""

from collections.abc import Callable
from itertools import accumulate, starmap
from typing import ClassVar, Literal

from client.console import questions
from client.console.buttons import Button
from client.console.console import Console
from client.console.grammar import Grammar, wording
from client.console.news.narration import LogEntry, append_merged, message
from client.console.news.sights import Passage, Sight
from client.console.reply import Reply
from client.console.verbs.table import HELP, LOOKING_VERBS, QUIT
from client.console.verbs.verb import Cue, Direction, Seek, Show, Verb
from client.frontend import Happened, MatchScene, Person
from client.situation import Situation, relabelled
from client.text.markup import bold, typed
from client.text.words import Unfinished, Words
from engine.bots.hint import hint
from engine.game import awaited_seat
from engine.view import View
from protocol.files.replay import Replay, Snapshot

_UNITS: dict[str, Literal["move", "turn"]] = {"moves": "move", "turns": "turn"}
_FURTHEST = 10**9


def _stepping(sign: int) -> Callable[[Situation, Words], Seek]:
    def read(situation: Situation, words: Words) -> Seek:
        amount = words.number()
        return Seek(words.maybe(_UNITS) or "move", sign * (1 if amount is None else amount))

    return read


def _read_turn(situation: Situation, words: Words) -> Seek:
    number = words.number()
    if number is None:
        raise Unfinished(f"Which turn? Type its number, as in {typed('turn 5')}.")
    return Seek("turn", number, absolute=True)


def _units(situation: Situation, said: list[str]) -> dict[str, str]:
    return {} if said else {"move": "", "turn": ""}


def _step(
    name: str, usage: str, summary: str, read: Callable[[Situation, Words], Seek], *aliases: str
) -> Verb:
    options = _units if "[turn]" in usage else None
    return Verb(name, usage, summary, read, aliases, options=options, is_harmless=True)


_STEPS = (
    _step("next", "[COUNT] [turn]", "Go on by a move or a turn.", _stepping(1), "forward"),
    _step("back", "[COUNT] [turn]", "Go back by a move or a turn.", _stepping(-1)),
    _step("turn", "NUMBER", "Go to the start of that turn.", _read_turn),
    _step("start", "", "Go to the first move.", lambda _, __: Seek("move", -_FURTHEST)),
    _step("end", "", "Go to the last move.", lambda _, __: Seek("move", _FURTHEST)),
)
STILL_UNDER_WAY = (
    "That match is still under way with other people, so it has no hints, review or practice yet."
)


def _read_fork(situation: Situation, words: Words) -> Cue:
    words.skip("from")
    words.skip("here")
    return Cue("play")


_STUDIES = (
    Verb(
        "hint", "", "Ask what the expert would do next, and why.", lambda _, __: Cue("hint"), is_harmless=True
    ),
    Verb("play", "from here", "Take the next decision's seat, and practise against bots.", _read_fork),
)


def people_of(replay: Replay) -> tuple[Person, ...]:
    return tuple(Person(name, seat in replay.bots) for seat, name in enumerate(replay.names))


def scene_of(replay: Replay, frame: Snapshot) -> MatchScene:
    """As the player whose turn it is saw it, if their hand may be shown."""
    view = View(frame.state, frame.state.active, frame.known[frame.state.active])
    agreed = (frame.agreed[0], frame.agreed[1].hex()) if frame.agreed else None
    return MatchScene(people_of(replay), view, None, frame.position, "nothing", agreed=agreed)


class ReplayConsole(Console):
    """A console whose commands move through the snapshots of a match, and make no moves."""

    grammar: ClassVar[Grammar] = {
        "Replay": (*_STEPS, *_STUDIES),
        "At any time": (HELP, *LOOKING_VERBS, QUIT),
    }
    keys: ClassVar[dict[str, str]] = {
        "right": "next",
        "left": "back",
        "down": "next turn",
        "up": "back turn",
        "home": "start",
        "end": "end",
    }

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay = replay
        self._frames = [frame for frame in replay.frames if frame.events]
        self._index = 0
        self._has_stepped = False
        self._fork: View | None = None
        self._told: list[list[LogEntry]] = []
        self._sights: list[list[Sight]] = []
        turns_ended = []
        for frame in self._frames:
            scene = scene_of(replay, frame)
            assert scene.view
            before = len(self.chronicle.history)
            reply = self.update(scene, [Happened(e, scene.view) for e in frame.events])
            self._told.append(reply.messages)
            self._sights.append(reply.sights)
            turns_ended.append(len(self.chronicle.history) - before)
        self._whole_history, self._turns_ended = self.chronicle.history, list(accumulate(turns_ended))
        self._go_to(0)

    @property
    def is_asking(self) -> bool:
        return True

    @property
    def way_out(self) -> str:
        return "quit"

    def last_line(self) -> str:
        """With no input at all, the whole match is told."""
        return "" if self._has_stepped else "end"

    def can_take(self, line: str) -> bool:
        return True

    def enter(self, line: str, *, is_in_burst: bool = False) -> Reply:
        self._has_stepped = True
        return super().enter(line.strip() or "next")

    def headline(self) -> str:
        place = f"Move {self._index} of {len(self._frames) - 1}, turn {self.situation.state.turn}."
        if self._index < len(self._frames) - 1:
            return place
        verdict = self._replay.verdict
        return (
            f"{place} {questions.verdict(self.situation) if verdict.status == 'finished' else verdict.reason}"
        )

    def choices(self) -> list[str]:
        return [
            f"{typed('next')} or {typed('back')} a move, {typed('next turn')}, {typed('back turn')}, "
            f"{typed('turn 5')}, {typed('start')}, {typed('end')}, {typed('quit')}",
            *(
                [f"{typed('hint')}, or {typed('play from here')} against bots"]
                if self._replay.is_open_to_study
                else []
            ),
        ]

    def buttons(self) -> list[Button]:
        steps = {"Start": "start", "◄◄ Turn": "back turn", "◄ Move": "back", "Move ►": "next"}
        steps |= {"Turn ►►": "next turn", "End": "end"}
        steps |= {"Hint": "hint", "Play from here": "play from here"} if self._replay.is_open_to_study else {}
        return list(starmap(Button, steps.items()))

    def guidance(self) -> list[str]:
        return []

    def _obey(self, meaning: Direction) -> Reply:
        if isinstance(meaning, Cue):
            return self._study(meaning)
        if not isinstance(meaning, Seek):
            return super()._obey(meaning)
        before = self._index
        self._go_to(self._find(meaning))
        reply = Reply(show=Show("score") if self.situation.state.over else None)
        reply.sights += self._sights[self._index] if self._index == before + 1 else []
        for told in self._told[min(before + 1, self._index) : self._index + 1]:
            for each in told:
                append_merged(reply.messages, each)
        return reply

    def take_fork(self) -> View | None:
        """Where the player has asked to practise from."""
        fork, self._fork = self._fork, None
        return fork

    def _study(self, cue: Cue) -> Reply:
        frame = next((f for f in self._frames[self._index :] if awaited_seat(f.state) is not None), None)
        seat = awaited_seat(frame.state) if frame else None
        if not self._replay.is_open_to_study:
            return Reply(messages=[message("refusal", STILL_UNDER_WAY)])
        if frame is None or seat not in self._replay.shown:
            return Reply(messages=[message("refusal", "No decision follows whose cards this file shows.")])
        view = View(frame.state, seat, frame.known[seat])
        if cue.word == "play":
            self._fork = view
            return Reply(quit=True)
        action, reason = hint(view)
        asked = Situation(
            MatchScene(self.situation.scene.people, view, seat, your_move=True), relabelled({}, view)
        )
        return Reply(
            messages=[
                message("hint", f"Hint for {asked.name(seat)}: {bold(wording(asked, action))}. {reason}")
            ]
        )

    def _find(self, seek: Seek) -> int:
        last = len(self._frames) - 1
        if seek.unit == "move":
            return max(0, min(last, self._index + seek.amount))
        turns = [frame.state.turn for frame in self._frames]
        turn = seek.amount if seek.absolute else turns[self._index] + seek.amount
        # From the middle of a turn, the first step back is to its own start.
        if seek.amount < 0 and turns.index(turns[self._index]) < self._index:
            turn += 1
        return next((index for index, number in enumerate(turns) if number >= turn), last)

    def _go_to(self, index: int) -> None:
        self._index, self.memory.labels, self.chronicle.scores_seen = index, {}, ()
        self.chronicle.wakes = {
            each.vessel: each for each in self._sights[index] if isinstance(each, Passage)
        }
        self.update(scene_of(self._replay, self._frames[index]), ())
        self.chronicle.history = self._whole_history[: self._turns_ended[index]]
        self.chronicle.log = []
        for told in self._told[:index]:
            for each in told:
                append_merged(self.chronicle.log, each)
        self.chronicle.seen = len(self.chronicle.log)
        self.chronicle.log += self._told[index]
