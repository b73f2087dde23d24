"""The lobby: who has come, and how to bring the others."""

from client.console.company import tally
from client.frontend import LobbyScene
from client.panels.theme import rule
from client.situation import Situation
from client.text.markup import bold, dim, even, mark, table, wrap, wrap_all
from client.text.things import spot

BANNER = (
    mark("rigging", "      │►    │►      "),
    mark("rigging", "     ╱│╲   ╱│╲      ") + mark("title", "S A L T L E D G E R"),
    mark("rigging", "  ╲━━━┷━━━━━┷━━━╱   ") + dim("Trade, sail, and keep honest books."),
    mark("water", "≈≈≈") + mark("rigging", "╲━━━━━━━━━━━╱") + mark("water", "≈≈≈"),
)


def seating(situation: Situation, lobby: LobbyScene, cells: int) -> list[str]:
    if not lobby.people:
        return []
    rows = []
    for seat, person in enumerate(lobby.people):
        facts = {
            "you": seat == lobby.seat,
            "bot": person.is_bot,
            "a friend": person.is_friend,
            "offline": person.link == "offline",
        }
        notes = [note for note, is_true in facts.items() if is_true]
        rows.append((mark(f"flag{seat}", f"@{seat + 1}"), situation.name(seat), dim(", ".join(notes))))
    if lobby.missing is None:
        rows += [(dim(f"@{seat + 1}"), dim("free"), "") for seat in range(len(lobby.people), lobby.size)]
    rows += [("", dim(even(name)), dim("not here yet")) for name in lobby.missing or ()]
    knocks = [
        f"{bold(even(arrival.name))} asks to join. Check that their screen shows {bold(arrival.phrase)}."
        for arrival in lobby.arrivals
    ]
    clock = f", clock {lobby.clock}" if lobby.clock else ""
    return [
        rule("The table", cells, f"{lobby.rules} rules, {lobby.deck} deck{clock}"),
        *table(rows, cells),
        *wrap_all(filter(None, [tally(lobby.night), *knocks]), cells, 2),
    ]


def lobby_panel(situation: Situation, lobby: LobbyScene, cells: int) -> list[str]:
    lines = seating(situation, lobby, cells)
    for title, verb, code, more in (
        ("Friends join with", "join", lobby.short_code or lobby.invite, lobby.join_options),
        ("To watch", "watch", lobby.short_watch_code or lobby.watch_invite, ""),
    ):
        if code:
            line = mark("verb bold", f"saltledger {verb} {code}{more}")
            lines += [
                rule(title, cells),
                *wrap(spot("line", "copy", line) if verb == "join" else line, cells),
            ]
    return lines + wrap_all(lobby.notes, cells)
