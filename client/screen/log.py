"""The log, with the chat."""

from collections.abc import Sequence

from client.language.markup import bare, dim, mark, width, wrap
from client.language.narration import Message

_PREFIXES = {"chat": mark("marker", "» "), "warning": mark("danger", "! "), "lesson": mark("gold", "✓ ")}
_STYLES = {"warning": "danger", "refusal": "danger", "notice": "gold"}


def styled(told: Message) -> str:
    return _PREFIXES.get(told.tone, "") + mark(_STYLES.get(told.tone, ""), told.marked)


def message_lines(told: Message, cells: int) -> list[str]:
    if told.tone == "turn":
        return [f"{dim('──')} {told.marked} {dim('─' * (cells - width(told.marked) - 4))}"]
    return wrap(styled(told), cells, 1)


def log_lines(log: Sequence[Message], seen: int, cells: int, rows: int) -> list[str]:
    """The last so many lines. What the player had seen before their last move is dimmed."""
    lines: list[str] = []
    for index in reversed(range(len(log))):
        if len(lines) >= rows:
            break
        new = message_lines(log[index], cells)
        lines[:0] = [dim(bare(line)) for line in new] if index < seen and log[index].tone == "event" else new
    return lines[-rows:] if rows > 0 else []
