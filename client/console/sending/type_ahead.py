"""Lines that are entered faster than the game can answer."""

from collections import deque

from client.console.news.narration import LogEntry, message
from client.text.markup import clip, typed

MAX_WAITING_LINES = 16


class TypeAhead:
    """They run in order, unless something comes between that the player could not have known of.

    Then they are `returned`: the prompt offers each in its turn, and none runs unasked.
    """

    def __init__(self) -> None:
        self.waiting: deque[str] = deque()
        self.returned: deque[str] = deque(maxlen=MAX_WAITING_LINES)

    def hold(self, line: str) -> list[LogEntry]:
        if len(self.waiting) >= MAX_WAITING_LINES:
            return [
                message("refusal", f"At most {MAX_WAITING_LINES} lines can wait, so that one was not run.")
            ]
        self.waiting.append(line)
        return []

    def give_back(self, why: str) -> list[LogEntry]:
        if not self.waiting:
            return []
        self.returned += self.waiting
        self.waiting.clear()
        lines = ", ".join(typed(clip(line, 24)) for line in self.returned)
        return [message("event", f"{why}, so this was not run, and is back at the prompt: {lines}.")]
