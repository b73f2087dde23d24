"""Fitting the table and the prompt to the terminal, whatever its size.

What the decision turns on is laid out above a few rows that are kept for the prompt, so that it never moves
under the mouse. While the prompt needs fewer, the news or some other aside fills them.
"""

from itertools import zip_longest

from client.console.console import Console
from client.console.news.sights import Banner
from client.console.previews import Marks, Preview
from client.console.verbs.verb import Panel
from client.frontends.screen.focus import Focus
from client.frontends.screen.prompt import line_buttons, prompt_rows
from client.frontends.screen.table import main_column, side_column
from client.panels.bars import status_line, tab_bar
from client.panels.ship import SHIP_WIDTH
from client.panels.spectacle import banner_box, dice_box, laid_over
from client.text.markup import pad, width
from engine.voyage.port import visitors

MAP_WIDTH = 80
SIDE_BY_SIDE = (MAP_WIDTH + SHIP_WIDTH, 30)
"""One column short of 120, as a Windows console is to prompt_toolkit. The map gives up its margin."""
WIDEST_TABLE, WIDEST_SIDE = 176, 60
LEAST_PROMPT_ROWS, ROOMY_PROMPT_ROWS = 7, 8
_ROOMY_HEIGHT, _LESSON_ROWS = 44, 3


def current_panel(console: Console, focus: Focus, marks: Marks) -> Panel:
    """The player's own choice, or else what is in motion, or what the line or the question calls for."""
    wanted = _wanted_panel(console, focus, marks)
    return wanted if wanted in console.panels else console.panels[0]


def _wanted_panel(console: Console, focus: Focus, marks: Marks) -> Panel:
    situation = console.situation
    verb = console.verb_of(focus.line or console.example)
    if focus.chosen:
        return focus.chosen.panel
    if focus.picked and focus.held:
        return focus.held
    is_asked = verb is not None and (situation.question in verb.questions or verb.name == "post")
    if focus.moment.underway or (marks.path and not (verb and verb.panel == "port")):
        return "map"
    if verb and verb.panel and is_asked:
        return verb.panel
    if situation.state.over and not (
        situation.match and situation.match.ending and situation.match.ending.verdict
    ):
        return "score"
    if situation.question == "stow" and situation.state.rules.has_ship_board:
        return "port" if visitors(situation.state) else "cards" if situation.state.in_port else "map"
    return "map" if situation.question in (None, "sail", "compass") else "cards"


def compose(console: Console, focus: Focus, columns: int, rows: int) -> tuple[list[str], int]:
    """Every row of the screen, and how many columns of the last but one are left for typing."""
    situation = console.situation
    has_side = situation.has_begun and columns >= SIDE_BY_SIDE[0] and rows >= SIDE_BY_SIDE[1]
    side = min(WIDEST_SIDE, SHIP_WIDTH + max(0, columns - SIDE_BY_SIDE[0] - 1) // 4) if has_side else 0
    cells = min(WIDEST_TABLE, columns - side - has_side)
    height = max(1, rows - 3)
    kept = ROOMY_PROMPT_ROWS if rows >= _ROOMY_HEIGHT else LEAST_PROMPT_ROWS

    preview = console.preview(focus.line)
    panel = current_panel(console, focus, preview.marks) if situation.has_begun else None
    prompt = prompt_rows(
        console, focus, preview, cells, kept, _LESSON_ROWS if panel in ("cards", "ship") else 0
    )[-height:]
    marks = preview.marks if focus.line else Marks(console.preview(console.example).marks.path)
    room = height - len(prompt)
    table = main_column(console, focus, panel, marks, cells, height - kept, room, has_side=has_side)
    table = _with_spectacle([*table, *[""] * room][:room], focus, cells)
    lines = table + prompt
    typing, buttons = _line_row(console, focus, preview, cells)
    lines.append(" " * typing + buttons)
    if has_side:
        beside = side_column(console, panel, side, len(lines))
        lines = [f"{pad(left, cells)} {right}" for left, right in zip_longest(lines, beside, fillvalue="")]
    bar = tab_bar(situation, console.panels, None if focus.page else panel, columns)
    return [bar, *lines, status_line(console, columns)][-rows:], typing


def _line_row(console: Console, focus: Focus, preview: Preview, cells: int) -> tuple[int, str]:
    """The buttons give way to a long line."""
    buttons = line_buttons(console, focus, preview)
    has_room = width(focus.line) + width(buttons) + 4 <= cells
    return (cells - width(buttons), buttons) if has_room else (cells, "")


def _with_spectacle(table: list[str], focus: Focus, cells: int) -> list[str]:
    shown = focus.moment.shown
    if shown is None:
        return table
    box = (
        banner_box(shown, cells)
        if isinstance(shown, Banner)
        else dice_box(shown, cells, focus.moment.tumbles)
    )
    return laid_over(table, box, cells)
