"""Which panels are drawn. Those that the decision turns on come first, and the rest are folded away."""

from client.console.console import Console
from client.console.previews import Marks
from client.console.verbs.verb import Panel
from client.frontends.screen.focus import Focus, scrolled
from client.panels.chart.scale import least_rows
from client.panels.chart.sea_map import Traffic, corsair_list, sea_map
from client.panels.hand import hand_panel, run_tables
from client.panels.lobby import BANNER, lobby_panel
from client.panels.log import log_lines, news_panel, unread_rows
from client.panels.port import port_panel, port_summary
from client.panels.rivals import captain_choice, players_table, rivals_panel
from client.panels.score_sheet import score_panel
from client.panels.ship import folded_ship, ship_panel
from client.panels.theme import button, rule

LEAST_LOG_ROWS, MOST_UNREAD_ROWS = 4, 12
LOG_SCROLLBACK = 600
_BRIEF_TABLE = 48
_TALL_CARDS_FROM = 34
_HAND_ROWS, _TALL_HAND_ROWS = 6, 8


def main_column(
    console: Console,
    focus: Focus,
    panel: Panel | None,
    marks: Marks,
    cells: int,
    firm: int,
    rows: int,
    *,
    has_side: bool,
) -> list[str]:
    """The first `firm` of the rows are sure to stay, whatever the prompt needs."""
    situation, chronicle = console.situation, console.chronicle
    if focus.page:
        lines = [
            rule(focus.page_title, cells, button("action", "cancel", "Close (Esc)", "chip")),
            *focus.page(cells),
        ]
    elif panel == "log":
        lines = log_lines(chronicle.log, cells, LOG_SCROLLBACK)
        focus.scroll = max(min(0, rows - len(lines)), min(0, focus.scroll))
        return lines[: len(lines) + focus.scroll][-rows:]
    elif panel == "score":
        lines = score_panel(situation, cells, chronicle.history)
    elif situation.question == "captain" and not focus.chosen:
        lines = captain_choice(situation, cells)
        lines += [] if has_side else news_panel(console, cells, rows - len(lines))
    elif panel == "rivals":
        lines = rivals_panel(situation, cells, focus.chosen.seat if focus.chosen else None)
    elif panel is None:
        lines = _before_the_game(console, focus, cells, rows)
    else:
        lines = _essentials(console, focus, panel, marks, cells, firm, has_side=has_side)
        lines += _asides(console, panel, cells, firm - len(lines), rows - len(lines), has_side=has_side)
    lines, focus.scroll = scrolled(lines, focus.scroll, cells, rows)
    return lines


def _before_the_game(console: Console, focus: Focus, cells: int, rows: int) -> list[str]:
    situation = console.situation
    lines = lobby_panel(situation, situation.lobby, cells) if situation.lobby else []
    lines = [*BANNER, *lines] if len(BANNER) + len(lines) + LEAST_LOG_ROWS <= rows else lines
    # There is no room to say twice what stands at the prompt.
    log = [told for told in console.chronicle.log if told is not focus.reply]
    title = [rule("Log", cells)] if rows - len(lines) >= LEAST_LOG_ROWS else []
    return lines + title + log_lines(log, cells, rows - len(lines) - len(title), console.chronicle.seen)


def _essentials(
    console: Console, focus: Focus, panel: Panel, marks: Marks, cells: int, rows: int, *, has_side: bool
) -> list[str]:
    """The panel that is wanted, and with room the chart above it and the hand below."""
    situation = console.situation
    is_tall = rows >= _TALL_CARDS_FROM
    hand = hand_panel(situation, cells, marks, is_tall=is_tall) if "cards" in console.panels else []
    if panel == "port":
        own = port_panel(situation, cells)
    else:
        own = ship_panel(situation, cells) if panel == "ship" and (focus.chosen or not has_side) else []
    is_map = panel == "map" or (panel == "ship" and not own)
    least = least_rows(situation.state.chart)
    if panel != "cards" and len(own or [""] * least) + len(hand) > rows:
        hand = []
    # The chart keeps its size as the hand empties and fills.
    spare = rows - len(own) - (max(len(hand), _TALL_HAND_ROWS if is_tall else _HAND_ROWS) if hand else 0)
    if not is_map and (spare < least or "map" not in console.panels):
        return own + hand
    traffic = Traffic(tuple(console.chronicle.wakes.values()), focus.moment.underway)
    return sea_map(situation, cells, marks, spare, traffic) + own + hand


def _players(console: Console, cells: int) -> list[str]:
    """In brief. Their own tab has the rest."""
    seen = console.chronicle.scores_seen
    return (
        players_table(console.situation, min(cells, _BRIEF_TABLE), seen) if "rivals" in console.panels else []
    )


def _asides(console: Console, panel: Panel, cells: int, firm: int, rows: int, *, has_side: bool) -> list[str]:
    situation, chronicle = console.situation, console.chronicle
    about = run_tables(situation, cells) if panel == "cards" else []
    if has_side:
        about = about or (corsair_list(situation, cells) if panel in ("map", "ship") else [])
        return about if len(about) <= rows else []
    lines = about if len(about) <= firm else []
    # A row for each captain's news, and one for its title, come before their scores.
    unread = unread_rows(chronicle.log, cells, len(situation.state.players), chronicle.seen) + 1
    table = _players(console, cells)
    if len(lines) + len(table) <= min(firm, rows - unread):
        lines = lines + table
    return lines + news_panel(console, cells, rows - len(lines))


def side_column(console: Console, panel: Panel | None, cells: int, rows: int) -> list[str]:
    situation, table = console.situation, _players(console, cells)
    lines: list[str] = []
    if "ship" in console.panels:
        whole = ship_panel(situation, cells)
        is_wanted = (
            situation.question in ("sail", "stow") or len(whole) + len(table) + MOST_UNREAD_ROWS <= rows
        )
        lines = whole[:rows] if is_wanted else folded_ship(situation, cells)
    if len(lines) + len(table) + LEAST_LOG_ROWS <= rows:
        lines = [*lines, *table]
    wares = port_summary(situation, cells) if "port" in console.panels and panel != "port" else []
    if len(lines) + len(wares) + MOST_UNREAD_ROWS + LEAST_LOG_ROWS <= rows:
        lines = [*lines, *wares]
    return lines + news_panel(console, cells, rows - len(lines))
