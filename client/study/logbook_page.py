"""The logbook, to be read."""

from client.study.logbook import Apart, Logbook
from client.text.markup import clip, dim, even, mark, table, wrap
from protocol.text import inert

_TITLES: dict[Apart | None, str] = {
    None: "Your own play",
    "hints": "With hints",
    "bot": "Played by a bot, in part or whole",
    "practice": "Practice",
}
_COLUMNS = ("Played", "Won", "Best score", "Streak", "Best streak", "Game")


def logbook_page(logbook: Logbook, cells: int) -> list[str]:
    records, rivalries, lines = logbook.records(), logbook.rivalries(), []
    for apart, title in _TITLES.items():
        rows = [
            (r.played, r.won, r.best, r.streak, r.best_streak, even(inert(f"{r.rules} against {r.against}")))
            for r in records.get(apart, ())
        ]
        if rows:
            lines += [mark("title", title), *table([[*map(dim, _COLUMNS)], *rows], cells, range(5)), ""]
        if rivalries and apart is None:
            met = [(clip(even(inert(r.name)), 24), r.played, r.ahead, r.behind) for r in rivalries]
            heading = [dim(word) for word in ("Friend", "Played", "You ahead", "You behind")]
            lines += [mark("title", "Against each friend"), *table([heading, *met], cells, (1, 2, 3)), ""]
    return lines[:-1] or wrap("The logbook is empty. Each game that you finish is written here.", cells)
