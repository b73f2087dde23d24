"""Bots in any language: a program that reads one JSON line for each decision and answers with one."""

import queue
import subprocess
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO

import msgspec

from client.bot_names import EXTERNAL_BOT, PYTHON_BOT
from client.errors import Failure
from client.system.children import start_program
from engine.actions import Action
from engine.bots.bot import Bot
from engine.bots.levels import make_bot
from engine.content.schema import Card
from engine.facts import facts
from engine.game import check, choices, question
from engine.refusals import Refusal
from engine.seed_stream import SeedStream
from engine.view import View
from protocol.text import inert

PROTOCOL = 1
ANSWER_SECONDS = 10.0
MAX_ANSWER_BYTES = 4096
EXIT_SECONDS = 0.25
"""How long a bot has to end by itself once its input is closed."""
QUOTED_CHARACTERS = 120


@contextmanager
def open_bot(level: str, seed: int, seat: int) -> Iterator[Bot]:
    """A bot of any level. Leaving the context, on any thread, ends its program and any wait for it."""
    own_seed = SeedStream.numbered(seed, f"bot{seat}").below(1 << 31)
    if level.startswith(PYTHON_BOT):
        from client.library.python_bot import PythonBot

        yield PythonBot(level, own_seed)
    elif level.startswith(EXTERNAL_BOT):
        with closing(ExternalBot(level.removeprefix(EXTERNAL_BOT), own_seed)) as bot:
            yield bot
    else:
        yield make_bot(level, seed, seat)


def _card_fields(card: Card) -> dict[str, object]:
    return {"good": card.good, "power": card.power, "icons": card.icons, "harbor": card.harbor}


def request_line(view: View, seed: int) -> bytes:
    state = view.state
    shown = [number for player in state.players for number in player.cargo + player.played]
    seen = {
        "seat": view.seat,
        "question": question(state),
        "facts": dict(facts(state)),
        "known": dict(sorted(view.known.items())),
        "cards": {
            number: _card_fields(state.content.cards[number])
            for number in sorted([*shown, *view.known.values()])
        },
    }
    request = {"protocol": PROTOCOL, "seed": seed, "view": seen, "choices": choices(view)}
    return msgspec.json.encode(request) + b"\n"


class ExternalBot:
    """Each pipe has a thread of its own, so no pipe that the program leaves full or empty blocks the game."""

    def __init__(self, command: str, seed: int, *, seconds: float = ANSWER_SECONDS) -> None:
        self._name, self._seed, self._seconds = _quoted(command.strip()), seed, seconds
        try:
            self._process, self._end_family = start_program(command)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise self._failure(f"could not be started ({cause})") from error
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._is_asked = False
        self._spoke_unasked = False
        self._last_complaint = b""
        self._complaints = threading.Thread(
            target=self._read_errors, args=[self._process.stderr], daemon=True
        )
        self._complaints.start()
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def choose(self, view: View) -> Action:
        line = self._ask(request_line(view, self._seed))
        said = _quoted(line.decode(errors="replace").strip())
        try:
            action: Action = msgspec.json.decode(line, type=Action)
            check(view, action)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._failure(f"answered {said}, which is not an action") from error
        except Refusal as refusal:
            raise self._failure(f"chose {said}, which is illegal: {str(refusal).rstrip('.')}") from refusal
        return action

    def close(self) -> None:
        self._requests.put(b"")
        self._answers.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        self._end_family()
        self._process.kill()
        self._process.wait()

    def _ask(self, request: bytes) -> bytes:
        self._is_asked = True
        self._requests.put(request)
        try:
            line = self._answers.get(timeout=self._seconds)
        except queue.Empty:
            advice = "It must end each answer with a newline and flush it"
            raise self._failure(f"gave no answer within {self._seconds:g} seconds. {advice}") from None
        if len(line) > MAX_ANSWER_BYTES:
            raise self._failure(f"wrote a line of more than {MAX_ANSWER_BYTES} bytes")
        if self._spoke_unasked:
            raise self._failure("wrote more than one line for a decision. Notes belong on standard error")
        if not line:
            self._answers.put(line)
            raise self._failure(self._last_words())
        return line

    def _last_words(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        self._complaints.join(EXIT_SECONDS)
        status, complaint = self._process.returncode, self._last_complaint.decode(errors="replace").strip()
        ending = "closed its output" if status is None else f"ended with status {status}"
        return f"{ending} before it answered" + (f", saying {_quoted(complaint)}" if complaint else "")

    def _failure(self, what: str) -> Failure:
        return Failure(f"The bot {self._name} {what}.")

    def _write(self, pipe: IO[bytes]) -> None:
        # A broken pipe is reported by the reader, which sees the program end.
        with suppress(OSError), pipe:
            for request in iter(self._requests.get, b""):
                pipe.write(request)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_ANSWER_BYTES + 1):
                if not self._is_asked:
                    self._spoke_unasked = True
                    self._answers.put(line)
                    return
                self._is_asked = False
                self._answers.put(line)
        self._answers.put(b"")

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_ANSWER_BYTES):
                if line.strip():
                    self._last_complaint = line


def _quoted(text: str) -> str:
    return f"`{inert(text[:QUOTED_CHARACTERS])}{('...' if len(text) > QUOTED_CHARACTERS else '')}`"
