"""Makes the README's picture and the rules page from the game itself: `python -m tests.client.pictures`."""

from itertools import count, groupby
from pathlib import Path
from xml.sax.saxutils import escape

from client.console.book.rulebook import chapters
from client.console.grammar import wording
from client.console.previews import preview
from client.console.verbs.sea import destinations
from client.text.markup import bare
from engine.content.loading import bundled_content
from tests.client.pointers import Mouse
from tests.client.tabletop import Tabletop
from tests.client.terminal import full_screen

PLAYERS_PAGES = Path(__file__).parents[2] / "docs" / "players"
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 9, 18, 15, 12
BLOCKS = {"▀": (0, 1), "▄": (1, 1), "█": (0, 2)}
"""Where each begins and how high it is, in half cells. A font would leave seams between them."""
DARK, LIGHT = ("d8d8d8", "14161c"), ("202020", "ffffff")


def svg(screen, colours=DARK):
    """Each character is placed on its own cell, so that the picture holds in any monospaced font."""
    ink, paper = colours
    backs, texts = [], []

    def look(cell):
        fg, bg = (ink if cell.fg == "default" else cell.fg), (paper if cell.bg == "default" else cell.bg)
        return (bg, fg, cell.bold) if cell.reverse else (fg, bg, cell.bold)

    for y in range(screen.lines):
        row = screen.buffer[y]
        for (fg, bg, is_bold), run in groupby(range(screen.columns), lambda x, row=row: look(row[x])):
            columns = list(run)
            left, top = MARGIN + columns[0] * CELL_WIDTH, MARGIN + y * CELL_HEIGHT
            if bg != paper:
                size = f'width="{len(columns) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
                backs.append(f'<rect x="{left}" y="{top}" {size} fill="#{bg}"/>')
            for x in columns:
                if part := BLOCKS.get(row[x].data):
                    size = f'width="{CELL_WIDTH}" height="{part[1] * CELL_HEIGHT // 2}"'
                    corner = f'x="{MARGIN + x * CELL_WIDTH}" y="{top + part[0] * CELL_HEIGHT // 2}"'
                    backs.append(f'<rect {corner} {size} fill="#{fg}"/>')
            glyphs = "".join(
                f'<text x="{x * CELL_WIDTH}">{escape(row[x].data)}</text>'
                for x in columns
                if row[x].data.strip() and row[x].data not in BLOCKS
            )
            if glyphs:
                weight = ' font-weight="bold"' * is_bold
                texts.append(
                    f'<g transform="translate({MARGIN} {top + 14})" fill="#{fg}"{weight}>{glyphs}</g>'
                )
    width, height = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="{FONT_SIZE}" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{paper}"/>',
            '<g shape-rendering="crispEdges">',
            *backs,
            "</g>",
            *texts,
            "</svg>\n",
        ]
    )


def course_worth_showing(situation):
    """To an isle, with a gun brought to bear, for a captain with some crew and cards."""
    if situation.state.turn < 7 or len(situation.me.board.crew) < 3 or len(situation.hand) < 4:
        return None
    for name, way in destinations(situation).items():
        lines = bare(" ".join(preview(situation, (way,)).lines))
        if len(way.path) > 1 and "explore" in lines and "Guns would bear" in lines:
            return name
    return None


def screen_picture():
    for seed in count(1):
        table = Tabletop(seed=seed, level="steady")
        while not table.state.over and not (place := course_worth_showing(table.situation)):
            table.type(wording(table.situation, table.bots[0].choose(table.view)))
        if not table.state.over:
            break
    with full_screen(table, 140, 40) as terminal:
        Mouse(terminal).pick("place", place)
        return svg(terminal.picture())


def rules_page():
    sections = [
        f"## {topic.capitalize()}\n\n{prose}\n" for topic, prose in chapters(bundled_content()).items()
    ]
    preface = (
        "# The rules\n\n"
        "`saltledger rules` prints this page with every card, and `saltledger rules TOPIC` "
        "one part of it. `saltledger learn` teaches the game by playing it. The sections from Orders to "
        "Corsairs do not apply to `merchant`.\n\n"
        "<!-- Made from client/console/book/rulebook.md by `python -m tests.client.pictures`. -->\n"
    )
    return "\n".join([preface, *sections])


if __name__ == "__main__":
    PLAYERS_PAGES.mkdir(exist_ok=True)
    (PLAYERS_PAGES / "screen.svg").write_text(screen_picture(), "utf-8")
    (PLAYERS_PAGES / "rules.md").write_text(rules_page(), "utf-8")
