"""The rows above the line: the question, what Enter would do, and the buttons."""

from client.console.company import boards, notices
from client.console.console import Console
from client.console.previews import Preview
from client.frontends.screen.focus import Focus
from client.panels.log import styled
from client.panels.theme import button, progress_bar
from client.pointing.inspection import inspect
from client.pointing.trade_draft import MONEY, TradeDraft
from client.pointing.writing import draft_of
from client.situation import Situation
from client.text.markup import bare, bold, clip, dim, even, flow, mark, pad, width, wrap, wrap_all
from client.text.things import Kind, spot
from client.text.words import plain_line
from engine.trading.postings import ANY

MOST_DETAIL_ROWS = 3
_HOW_TO_OFFER = "Pick what you give and what you want. Each pick adds one, and - takes one off."
_HOW_TO_POST = "Pick what you give and want. It stays up, for anyone to take on their turn."


def prompt_rows(
    console: Console, focus: Focus, preview: Preview, cells: int, most: int, spare_above: int
) -> list[str]:
    """The buttons are last, so that they stay put while the rows above them come and go.

    A lesson may also take the `spare_above`, which the table does not need.
    """
    head = _notices(console.situation, cells) + _headline(console, cells)
    buttons = _buttons(console, focus, cells)
    is_news = focus.reply and focus.reply.text != bare(console.headline())
    told = wrap(styled(focus.reply), cells, 2) if focus.reply and is_news else []
    spare = most - len(head) - len(buttons) - len(told)
    if not focus.line.strip():
        # What was just told can be clicked, so it must not move as the mouse comes to it.
        body = [] if told or focus.page else _inspection(console, focus, cells) or _guidance(console, cells)
    elif focus.picked:
        pieces = _pieces(console, focus, cells)
        body = _inspection(console, focus, cells) or (
            [] if told else _pointed(console, focus, preview, cells, spare - len(pieces))
        )
        body += pieces
    else:
        body = _typing(console, focus, preview, cells, spare, is_told=bool(told))
    rows = head + told + body + buttons
    lesson = [mark("lesson", pad(f"┃ {line}", cells)) for line in wrap(console.lesson(), cells - 2) if line]
    return lesson + rows if len(lesson) + len(rows) <= most + spare_above or not focus.line else rows


def line_buttons(console: Console, focus: Focus, preview: Preview) -> str:
    """For the right end of a line that was written by pointing. Whoever types has Enter at hand."""
    if not focus.line.strip() or not focus.picked:
        return ""
    cancel = button("action", "cancel", "Cancel", "chip")
    return (
        cancel
        if preview.is_complaint
        else f"{button('action', 'confirm', 'Confirm (Enter)', 'confirm')} {cancel}"
    )


def _notices(situation: Situation, cells: int) -> list[str]:
    rows = [row for parts in boards(situation) for row in flow(parts, cells)]
    return rows + wrap_all(notices(situation), cells, 2)


def _headline(console: Console, cells: int) -> list[str]:
    situation = console.situation
    first, *rest = wrap(bold(console.headline()), cells - 4)
    style = "gold" if situation.question else "dim"
    head = [f"{mark(style, '━━')} {first} {mark(style, '━' * (cells - 4 - width(first)))}"]
    head += [f"   {line}" for line in rest]
    return head + (
        [progress_bar(*situation.match.progress)] if situation.match and situation.match.progress else []
    )


def _buttons(console: Console, focus: Focus, cells: int) -> list[str]:
    line = focus.line.strip()
    drawn = [
        button("line", each.line, each.label, "pressed" if each.line == line else "button")
        for each in console.buttons()
    ]
    return flow(drawn, cells, " ")


def _guidance(console: Console, cells: int) -> list[str]:
    return wrap_all(console.guidance(), cells, 2)


def _inspection(console: Console, focus: Focus, cells: int) -> list[str]:
    thing = focus.inspected
    if thing is None or (thing == focus.picked and focus.line):
        return []
    if thing.kind == "line":
        is_button = not focus.line and any(each.line == thing.name for each in console.buttons())
        shown, verb = console.preview(thing.name), console.verb_of(thing.name)
        lines = (
            list(shown.lines)
            if is_button and verb and not verb.is_harmless and not shown.is_complaint
            else []
        )
    else:
        lines = [text] if (text := inspect(console.situation, thing)) else []
    return wrap_all(lines, cells, 2)[:MOST_DETAIL_ROWS]


def _pointed(console: Console, focus: Focus, preview: Preview, cells: int, rows: int) -> list[str]:
    if preview.is_unfinished and (draft := draft_of(console, focus.line)):
        return wrap(_HOW_TO_POST if draft.verb == "post" else _HOW_TO_OFFER, cells, 2)
    lines = wrap_all(preview.lines, cells, 2)
    return lines if len(lines) <= rows else wrap(" ".join(preview.lines), cells, 2)


def _pieces(console: Console, focus: Focus, cells: int) -> list[str]:
    """What could be added to a line that was written by pointing."""
    if draft := draft_of(console, focus.line):
        return _trade_pieces(console.situation, draft, cells)
    verb, is_whole = console.verb_of(focus.line), not console.preview(focus.line).is_complaint
    words = list(console.completions(focus.line)[1])
    if verb is None or (is_whole and (verb.panel == "cards" or (len(words) == 1 and words != ["with"]))):
        return []
    chips = [
        button("word", word, _piece_label(verb.name, word), "chip") for word in words if verb.panel != "cards"
    ]
    label = ("Or head:" if verb.name == "sail" else "Or choose:") if is_whole else "Choose:"
    return flow([dim(label), *chips], cells, " ")[:MOST_DETAIL_ROWS] if chips else []


def _piece_label(verb: str, word: str) -> str:
    if word == "with":
        return "another sailor"
    return f"{'berth' if verb == 'ferry' else 'slot'} {word}" if word[0].isdigit() else word.replace("-", " ")


def _trade_pieces(situation: Situation, draft: TradeDraft, cells: int) -> list[str]:
    def chips(title: str, kind: Kind, counts: dict[str, int]) -> list[str]:
        labels = {name: {MONEY: "Ducati", ANY: "any card"}.get(name, name) for name in counts}
        drawn = [
            spot(kind, name, mark("pressed" if count else "chip", f"{count or '+'} {labels[name]}"))
            + (spot("less", f"{kind} {name}", mark("chip", " -")) if count else "")
            for name, count in counts.items()
        ]
        return flow([dim(title), *drawn], cells, " ")

    goods = [*situation.goods_in_game, ANY] if draft.verb == "post" else situation.goods_in_game
    rows = chips("Give", "give", {name: draft.gives[name] for name in draft.spare(situation)})
    rows += chips("Want", "want", {name: draft.wants[name] for name in (*goods, MONEY)})
    rivals = situation.others()
    if draft.verb == "offer" and len(rivals) > 1:
        names = {"": "the table"} | {
            word: clip(even(situation.scene.people[seat].name), 12) for word, seat in rivals.items()
        }
        drawn = [
            button("partner", word, name, "pressed" if word == draft.partner else "chip")
            for word, name in names.items()
        ]
        rows += flow([dim("Ask "), *drawn], cells, " ")
    return rows


def _typing(
    console: Console, focus: Focus, preview: Preview, cells: int, rows: int, *, is_told: bool
) -> list[str]:
    """What Enter would do, and the words that Tab would give."""
    start, options = console.completions(focus.line if focus.cycling is None else focus.cycling)
    last = plain_line(focus.line).rpartition(" ")[2]
    is_half_typed = bool(start and options) and start.lower() not in options and focus.cycling is None
    lines = [] if is_told or (is_half_typed and preview.is_complaint) else wrap_all(preview.lines, cells, 2)
    if list(options) in ([], [last.lower()]):
        return lines
    rows = max(1, rows - len(lines))
    words = {
        word: spot("word", word, mark("chosen" if word == last else "verb bold", word)) for word in options
    }
    if len(options) <= rows and any(options.values()):
        return lines + wrap_all((f"  {words[word]}  {dim(note)}" for word, note in options.items()), cells, 6)
    return lines + flow([dim("Tab:"), *words.values()], cells)[: max(2, rows)]
