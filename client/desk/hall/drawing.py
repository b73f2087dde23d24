"""The parts of a hall as lines of text. Everything is made inert here, since others have written it."""

from client.desk.hall.scene import Page
from client.text.markup import bold, dim, even, mark, table
from client.text.things import spot
from protocol.text import inert


def text(words: str) -> str:
    return even(inert(words))


def page_lines(page: Page, cells: int) -> list[str]:
    if not page.rows:
        return [dim("None yet.")]
    rows = [[dim(column) for column in page.columns]]
    for number, row in enumerate(page.rows):
        first, *rest = (bold(text(cell)) if number == page.own_row else text(cell) for cell in row)
        line = page.lines.get(number)
        rows.append([spot("line", line, mark("chip", f" {first} ")) if line else f" {first} ", *rest])
    advice = [dim("Pick a table to watch it, or type watch and its number.")] if page.lines else []
    return table(rows, cells, page.figures) + advice
