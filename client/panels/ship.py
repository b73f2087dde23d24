"""The Ship Board, drawn as a ship with her bow to the right."""

from functools import lru_cache
from itertools import zip_longest

from client.panels.canvas import Canvas
from client.panels.theme import pips, rule, term
from client.situation import Situation
from client.text import nouns
from client.text.markup import bold, centre, dim, flow, mark, pad, table, wrap_all
from client.text.things import spot, spot_style
from engine.content.catalogue import Content
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.crew import is_exhausted, member_at
from engine.shipboard.hold import hold_capacity
from engine.shipboard.layout import SLOTS, SLOTS_IN_ROW, spaces
from engine.shipboard.passengers import passenger_at
from engine.state import ShipBoard

SHIP_WIDTH = 39
_SLOT_PITCH = 12
_RIGGING = (
    "     ◢│        ▄▄▄│▄▄▄                 ",
    "   ◢██│                      │◣        ",
    "                             │██◣      ",
    "                                       ",
)
_HULL = (
    "━━━━ Aft ━━━┯━ Midships ┯━━━ Fore ━━━━◤",
    "            │           │            ◤",
    "            │           │            ",
    "            │           │            ",
    "◥           │           │           ◤",
    "≈◥━━━━━━━━━━┷━━━━━━━━━━━┷━━━━━━━━━━◤≈≈≈",
)
_PAINTS = {"◢": "cloth", "◣": "cloth", "█": "cloth", "▄": "cloth", "◥": "prow", "◤": "prow", "≈": "water"}
_NODE_SPOTS = {
    "lookout": (27, 0),
    "sails": (14, 1),
    "helm": (1, 2),
    "port": (13, 2),
    "stern": (1, 3),
    "starboard": (13, 3),
    "bow": (29, 3),
}


def _circle(board: ShipBoard, post: str) -> str:
    """Three cells: whoever stands there, or an empty circle."""
    if member := member_at(board, post):
        return mark("token", pad(nouns.short_name(member.name)[:3], 3))
    return mark("guest", " ⚑ ") if passenger_at(board, post) else "( )"


def drawing(content: Content, board: ShipBoard, *, is_own: bool = False) -> list[str]:
    canvas = Canvas(SHIP_WIDTH, len(_RIGGING) + len(_HULL))
    for y, row in enumerate(_RIGGING + _HULL):
        paint = "rigging" if y < len(_RIGGING) else "timbers"
        canvas.put(0, y, "".join(mark(_PAINTS.get(character, paint), character) for character in row))
    canvas.put(13, 1, mark("sail", " " * 11))
    for node, (x, y) in _NODE_SPOTS.items():
        canvas.put(
            x, y, mark("sail" if node == "sails" else "", f"{_circle(board, node)} {node.capitalize()}")
        )

    found = spaces(content, board.slots)
    origins = {
        slot: (1 + index % SLOTS_IN_ROW * _SLOT_PITCH, len(_RIGGING) + 1 + index // SLOTS_IN_ROW * 2)
        for index, slot in enumerate(SLOTS)
    }
    for slot, name in zip(SLOTS, board.slots, strict=True):
        x, y = origins[slot]
        left, right = "◗◖" if name and content.improvements[name].joins else "  "
        canvas.put(x, y, mark("hull", bold(centre(name or "", _SLOT_PITCH - 1))))
        canvas.put(
            x,
            y + 1,
            mark("hull", f"{left} {slot} {_circle(board, slot) if slot in found else '   '}   {right}"),
        )
    for post in found.keys() - SLOTS:
        x, y = origins[post[-1]]
        canvas.put(x - 2, y + 1, mark("hull", _circle(board, post)))
    if is_own:
        _tag_posts(canvas, origins, found.keys() - SLOTS)
    return canvas.lines()


def _tag_posts(canvas: Canvas, origins: dict[str, tuple[int, int]], joined: set[str]) -> None:
    for node, (x, y) in _NODE_SPOTS.items():
        canvas.tag(x, y, len(f"( ) {node}"), 1, spot_style("post", node))
    for slot, (x, y) in origins.items():
        canvas.tag(x, y, _SLOT_PITCH - 1, 2, spot_style("post", slot))
    for post in joined:
        x, y = origins[post[-1]]
        canvas.tag(x - 2, y + 1, 3, 1, spot_style("post", post))


def _crew(content: Content, board: ShipBoard, cells: int, *, explained: bool) -> list[str]:
    rows = []
    for member in board.crew:
        traits = content.sailors[member.name].traits
        states = ([mark("danger", "exhausted")] if is_exhausted(content, member) else []) + (
            [bold("Fatigued")] if member.fatigued else []
        )
        about = nouns.traits_text(traits) if explained else "" if states else " ".join(traits)
        rows.append(
            (
                spot("sailor", member.name, mark("gold", nouns.short_name(member.name))),
                term("Strain", pips(member.strain, content.ship.max_strain, "danger")),
                nouns.post_name(content, board, member.post),
                " ".join([*states, dim(about)]).strip(),
            )
        )
    return table(rows, cells, gap=1)


def _guns(content: Content, board: ShipBoard, *, is_own: bool) -> list[str]:
    return [
        spot(
            "gun" if is_own else "ware",
            slot if is_own else name,
            f"{dim(nouns.GUN_SLOT_NAMES[slot])} {name} {nouns.count(gun.dice, 'die')}, range {gun.range}",
        )
        for slot, name in zip(GUN_SLOTS, board.guns, strict=True)
        if name and (gun := content.guns[name])
    ]


def _belongings(content: Content, board: ShipBoard, cells: int) -> list[str]:
    hold = [content.treasures[name] for name in board.hold]
    items = [term("Hold", dim(f"Hold {len(hold)}/{hold_capacity(content, board.slots)}"))] if hold else []
    for item in hold:
        price = dim(f"{item.price}, or {item.high} in {item.region}")
        items.append(spot("treasure", item.name, f"{mark('gold', item.name)} {price}"))
    for name, _ in board.passengers:
        card = content.passengers[name]
        items.append(spot("ware", name, f"⚑ {bold(card.harbor)} pays {nouns.effects_text(card.fare)}"))
    for name, index in board.stories:
        chapter = content.stories[name].chapters[index]
        goal = f"{dim('Story')} {nouns.goal_text(chapter)}: {nouns.effects_text(chapter.reward)}"
        items.append(spot("ware", name, goal))
    return flow(items, cells)


def _title(situation: Situation, cells: int, seat: int, *, as_text: bool = False) -> str:
    board = situation.state.players[seat].board
    orders = pips(board.fresh_orders, board.fresh_orders + board.issued_orders, "gold")
    if as_text:
        orders = f"{board.fresh_orders} Fresh, {board.issued_orders} Issued,"
    note = f"{term('Orders', f'Orders {orders}')} {term('Clues', f'Clues {bold(board.clues)}')}"
    return rule(f"{situation.whose(seat)} ship", cells, note)


def folded_ship(situation: Situation, cells: int) -> list[str]:
    """For while the decision does not turn on it."""
    content, board = situation.content, situation.me.board
    crew = [
        spot(
            "sailor",
            member.name,
            f"{nouns.short_name(member.name)} {dim(nouns.post_name(content, board, member.post))}",
        )
        for member in board.crew
    ]
    return [
        _title(situation, cells, situation.view.seat),
        *flow(crew, cells),
        *_belongings(content, board, cells),
    ]


@lru_cache(maxsize=8)
def ship_panel(
    situation: Situation, cells: int, seat: int | None = None, *, as_text: bool = False
) -> list[str]:
    """With room, the lists stand beside the drawing. As text it explains what pointing would."""
    seat = situation.view.seat if seat is None else seat
    content, board = situation.content, situation.state.players[seat].board
    is_own = seat == situation.view.seat
    title = _title(situation, cells, seat, as_text=as_text)
    hull, guns = drawing(content, board, is_own=is_own), _guns(content, board, is_own=is_own)
    if cells < 2 * SHIP_WIDTH:
        lists = _crew(content, board, cells, explained=False) + flow(guns, cells)
        return [title, *hull, *lists, *_belongings(content, board, cells)]
    room = cells - SHIP_WIDTH - 1
    beside = [*flow(guns, room), *_belongings(content, board, room)]
    if as_text:
        uses = [
            f"{name}: {nouns.upgrade_text(content.improvements[name])}"
            for name in dict.fromkeys(board.slots)
            if name
        ]
        below = [*_crew(content, board, cells, explained=True), *wrap_all(uses, cells, 2)]
    else:
        beside, below = [*_crew(content, board, room, explained=False), "", *beside], []
    rows = zip_longest(hull, beside, fillvalue="")
    return [title, *(f"{pad(left, SHIP_WIDTH)} {right}" for left, right in rows), *below]
