"""The log, with the chat."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from client.console.console import Console
from client.console.news.narration import LogEntry, Weight, append_merged
from client.panels.theme import rule
from client.text.markup import bare, clip, dim, mark, width, wrap
from client.text.things import spot

_PREFIXES = {"chat": mark("marker", "» "), "warning": mark("danger", "! ")}
_MOST_NEWS, _CELLS_OF_SENSE = 60, 78
_ROWS_WITHOUT_TITLE, _FEW_ROWS = 3, 8
_STYLES = {"warning": "danger", "refusal": "danger", "notice": "gold"}


def styled(told: LogEntry) -> str:
    return _PREFIXES.get(told.tone, "") + mark(_STYLES.get(told.tone, ""), told.marked)


def message_lines(told: LogEntry, cells: int) -> list[str]:
    if told.tone == "turn":
        return [f"{dim('──')} {told.marked} {dim('─' * (cells - width(told.marked) - 4))}"]
    return wrap(styled(told), cells, 1)


def _gist(told: LogEntry) -> LogEntry:
    return LogEntry(
        told.tone,
        tuple(part for part in told.parts if part not in told.routine),
        told.subject,
        weight=told.weight,
    )


def log_lines(log: Sequence[LogEntry], cells: int, rows: int, seen: int | None = None) -> list[str]:
    """The last lines. Given `seen`, it is the short log: rivals' routine goes, and old news is dim."""
    lines: list[str] = []
    for index in reversed(range(len(log))):
        if len(lines) >= rows:
            break
        told = log[index] if seen is None else _gist(log[index])
        new = message_lines(told, cells) if told.parts else []
        lines[:0] = [dim(bare(line)) for line in new] if index < (seen or 0) and told.tone == "event" else new
    lines = lines[-rows:] if rows > 0 else []
    # A sentence that has lost its beginning says so, in the cell of its indent.
    if lines and bare(lines[0]).startswith(" "):
        lines[0] = lines[0].replace(" ", "…", 1)
    return lines


def news_lines(log: Sequence[LogEntry], cells: int, rows: int, seen: int) -> list[str]:
    """What came after `seen`. What does not fit is left out whole, the lightest and oldest first."""
    news = [
        gist
        for told in log[max(seen, len(log) - _MOST_NEWS) :]
        if told.tone != "turn" and (gist := _gist(told)).parts
    ]
    if len(news) > rows and any(told.tone == "turn" for told in log[seen:]):
        news = _by_captain(news)
    wrapped = [message_lines(_without_old_offers(told), cells) for told in news]
    by_need = sorted(range(len(news)), key=lambda index: (news[index].weight, index), reverse=True)
    shares = [0] * len(news)
    # The most pressing is told whole. The rest get enough to make sense, and then what is left.
    for most in (math.ceil(_CELLS_OF_SENSE / max(1, cells)), rows):
        for index in by_need:
            is_whole = index == by_need[0] or news[index].weight == Weight.HEADLINE
            shares[index] += min(
                rows - sum(shares), min(rows if is_whole else most, len(wrapped[index])) - shares[index]
            )
    return [
        line
        for lines, share in zip(wrapped, shares, strict=True)
        if share > 0
        for line in _shortened(lines, share, cells)
    ]


def _by_captain(news: list[LogEntry]) -> list[LogEntry]:
    """One sentence for each captain, over several turns."""
    merged: dict[object, list[LogEntry]] = {}
    for index, told in enumerate(news):
        append_merged(merged.setdefault(told.subject or index, []), told)
    return [told for entries in merged.values() for told in entries]


def _without_old_offers(told: LogEntry) -> LogEntry:
    """A rival's offer to the table is news until they do something else."""
    *earlier, last = told.parts
    return replace(told, parts=(*(part for part in earlier if not part.startswith("offers the table")), last))


def _shortened(lines: list[str], rows: int, cells: int) -> list[str]:
    return (
        lines
        if len(lines) <= rows
        else [*lines[: rows - 1], clip(f"{lines[rows - 1]} {lines[rows].lstrip()}", cells)]
    )


def unread_rows(log: Sequence[LogEntry], cells: int, most: int, seen: int) -> int:
    """The room that is needed for what came since the player's last move."""
    return len(news_lines(log, cells, most, seen))


def news_panel(console: Console, cells: int, rows: int) -> list[str]:
    """With room to spare, older news stands dim above the new."""
    log, seen = console.chronicle.log, console.chronicle.seen
    has_title = rows > _ROWS_WITHOUT_TITLE
    lines = news_lines(log, cells, rows - has_title, seen)
    older = log_lines(log[:seen], cells, rows - 2 - len(lines), seen) if rows > _FEW_ROWS or not lines else []
    has_turned = seen and console.situation.is_playing and any(told.tone == "turn" for told in log[seen:])
    title = rule("Since your last turn" if has_turned else "News", cells)
    parts = [rule("Earlier", cells), *older] if older else []
    parts += [title] if has_title and lines else []
    return [spot("news", "", line) for line in parts + lines]
