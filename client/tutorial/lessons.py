"""What the guided game teaches, and when.

No lesson depends on the deal. Each waits for a moment at which it can be done, and takes its example from
the legal moves, so the player may stray from the advice at any time.
"""

from collections.abc import Callable, Collection

from msgspec import Struct
from msgspec.structs import replace

from client.console.advice import next_step
from client.console.grammar import wording
from client.console.verbs.cards import sample_discard
from client.console.verbs.crew import explorations, rests, targets_of
from client.console.verbs.offers import sample_offer
from client.console.verbs.sea import after_sailing, in_aim, orders_to_steer
from client.situation import Situation
from client.text import nouns
from engine import actions as a
from engine.content.catalogue import Content
from engine.shipboard.artillery import ARTILLERY_NODES
from engine.shipboard.crew import member_named
from engine.shipboard.layout import BELOW, NODES
from engine.steps import Question

FIRST_SHIP_ROUND = 3
_TO_PORT = "sail into a harbor"


class Lesson(Struct, frozen=True):
    name: str
    text: str
    example: Callable[[Situation], str]
    """A line to type, or nothing while the lesson cannot be done."""
    is_done_by: Callable[[Situation, a.Action], bool]
    first_round: int = 1
    way_there: str = ""
    """What the player can do to bring the lesson about."""


def _any(*kinds: type[a.Action]) -> Callable[[Situation, a.Action], bool]:
    return lambda situation, action: isinstance(action, kinds)


def _asked(question: Question) -> Callable[[Situation, a.Action], bool]:
    return lambda situation, action: situation.question == question


def _when(question: Question, line: Callable[[Situation], str]) -> Callable[[Situation], str]:
    return lambda situation: line(situation) if situation.question == question else ""


def _briefest(kind: type[a.Action]) -> Callable[[Situation], str]:
    def example(situation: Situation) -> str:
        return min((wording(situation, action) for action in situation.legal(kind)), key=len, default="")

    return example


def _idlest(situation: Situation, posts: Collection[str]) -> str:
    """A move to one of these posts, for a sailor who is not at the Helm if there is one."""
    board = situation.me.board
    moves = [action for action in situation.legal(a.MoveSailor) if action.post in posts]
    moves.sort(key=lambda action: member_named(board, action.sailor).post == "helm")
    return wording(situation, moves[0]) if moves else ""


def _shot(situation: Situation) -> str:
    if situation.legal(a.Fire):
        return _briefest(a.Fire)(situation)
    bearing = [
        node for node in ARTILLERY_NODES if any(isinstance(t, str) for t in targets_of(situation, node))
    ]
    return _idlest(situation, bearing) if situation.me.board.fresh_orders > 1 else ""


def _to_a_marker(situation: Situation) -> str:
    ways = [way for way in situation.legal(a.Sail) if way.path and situation.state.marker_at(way.path[-1])]
    if not ways:
        return next_step(situation)
    return wording(situation, min(ways, key=lambda way: orders_to_steer(situation, way.path)))


def _is_change_of_post(situation: Situation, action: a.Action) -> bool:
    return isinstance(action, a.MoveSailor) and action.post in (*NODES, BELOW)


def lessons(content: Content) -> list[Lesson]:
    """Of those that can be done at one moment, the earliest is taught."""
    ship, sample = content.ship, next(iter(content.goods.values()))
    aboard = [
        Lesson(
            "explore",
            "You are at an isle. A sailor in the Dinghy explores it, for Clues and, with luck, Treasure.",
            _when("stow", lambda situation: "explore" if explorations(situation) else ""),
            lambda situation, action: action in explorations(situation),
            way_there="stop at an isle with an Order to spare",
        ),
        Lesson(
            "fire",
            "A target is in line! A gun needs a sailor at its Node, and then each shot is 1 Order. "
            f"A die of {ship.hit_on} or more hits, and sinking a corsair pays its bounty.",
            _shot,
            _any(a.Fire),
            way_there="stop at sea with a corsair (☠) just ahead or astern, and 2 Orders to spare",
        ),
        Lesson(
            "study",
            "Clues are worth nothing until you spend them at a University. "
            "Each step of the Discovery Track scores more than the last.",
            _briefest(a.Study),
            _any(a.Study),
            way_there="bring Clues to a harbor, from an isle or the Lookout",
        ),
        Lesson(
            "sell",
            "Treasures sell at any Bazaar, and for more in the region that they name.",
            _briefest(a.Sell),
            _any(a.Sell),
            way_there="explore isles until you find a Treasure, and bring it to a harbor",
        ),
        Lesson(
            "hire",
            "In Port, each sailor can run one errand, for no Order. More crew means more errands and more "
            "Nodes manned, so visit the Tavern.",
            _briefest(a.Hire),
            _any(a.Hire),
            way_there=_TO_PORT,
        ),
        Lesson(
            "refit",
            "The Shipyard sells guns, and Improvements for your crew to work in. An errand leaves its sailor "
            "Fatigued until your next turn.",
            _briefest(a.Refit),
            _any(a.Refit),
            way_there=_TO_PORT,
        ),
        Lesson(
            "rest",
            "Sailors On Deck take Strain when a turn ends at sea. Each Strain left at the end costs "
            f"{nouns.ducati(ship.strain_cost)}, and the Cabins recover it.",
            lambda situation: "rest" if rests(situation) else "",
            lambda situation, action: action in rests(situation),
            way_there="end a turn at sea with a sailor On Deck",
        ),
        Lesson(
            "quay",
            "The Quay is free. A Story pays you for deeds. A Passenger pays at their harbor (⚑ on the map), "
            "but fills your Cabins until then.",
            lambda situation: _briefest(a.Listen)(situation) or _briefest(a.Ferry)(situation),
            _any(a.Ferry, a.Listen),
            way_there=_TO_PORT,
        ),
        Lesson(
            "orders",
            f"You get {ship.order_refresh} Orders a turn, and can save up to {ship.order_tokens}. One "
            "moves a sailor to a Node: the Helm steers, the Sails give a free step more or less, and the "
            "Lookout earns Clues at sea.",
            _when("sail", lambda situation: _idlest(situation, ["lookout"])),
            _is_change_of_post,
            way_there="play your cards while you have an Order to give",
        ),
    ]
    return [
        Lesson(
            "discard",
            "Your top Cargo card's Power is the most that you may hold as a turn begins. "
            "The rest go to your Pirate stack, and each card there costs you at the end.",
            _when("discard", sample_discard),
            _any(a.Discard),
        ),
        Lesson(
            "answer",
            "A rival wants to trade. Whoever trades on another's turn gains Prestige, and the most Prestige "
            f"pays {nouns.ducati(content.trading.ranking[0])}, twice in a game. You may also decline.",
            _when("answer", lambda situation: "accept" if situation.legal(a.Accept) else "decline"),
            _asked("answer"),
        ),
        Lesson(
            "compass",
            "A Compass carries you to any other harbor at once, and you take the marker there.",
            _when("compass", next_step),
            _asked("compass"),
        ),
        Lesson(
            "offer",
            f"Long runs score best: {sample.name} {'/'.join(map(str, sample.runs))} is for 1, 2, 3 in a "
            "row. So trade for the good on top of your Cargo. Your rival may accept, decline or counter.",
            lambda situation: sample_offer(situation) if situation.legal(a.Offer) else "",
            _any(a.Offer),
            first_round=2,
        ),
        Lesson(
            "buy",
            f"You can also buy cards unseen, for {nouns.ducati(content.trading.card_price)} each, and you "
            "must if you hold fewer than your Load.",
            _briefest(a.Buy),
            _any(a.Buy),
            first_round=2,
        ),
        Lesson(
            "play",
            "This is a whole voyage, against one bot. Each turn you play cards: Ducati icons pay you, "
            "Market icons draw, Ship icons sail, and Pirates cost you. A preview shows the result.",
            _when("trade", next_step),
            _any(a.Play),
        ),
        Lesson(
            "sail",
            "You sail one step for each Ship icon, and each Order steers one more or less. At a harbor you "
            "take its marker, a power that lasts until your next harbor.",
            _when("sail", _to_a_marker),
            _any(a.Sail),
        ),
        Lesson(
            "stow",
            "Played cards join your Cargo, where runs of one good score at the end. The top card sets next "
            "turn's Power (cards you may hold) and Load (cards you must play). The Port can wait.",
            _when("stow", next_step),
            _any(a.Stow),
        ),
        *(replace(each, first_round=FIRST_SHIP_ROUND) for each in aboard),
    ]


def course_to_learn(situation: Situation, unlearnt: Collection[str]) -> tuple[str, str] | None:
    """A sailing that leads to a lesson, with the reason for it."""
    board, content = situation.me.board, situation.content
    errands = {"hire", "refit", "quay"} | ({"sell"} if board.hold else set())
    if board.clues >= content.discoveries[0].clues:
        errands.add("study")
    found = []
    for way in situation.legal(a.Sail):
        if not way.path:
            continue
        after = after_sailing(situation.state, way.path)
        spare = board.fresh_orders - orders_to_steer(situation, way.path)
        has_target = any(isinstance(target, str) for _, target in in_aim(after))
        is_new_isle = after.place.kind == "isle" and after.place.name not in board.explored
        if "fire" in unlearnt and has_target and spare > 1:
            found.append((3, spare, way, "Bring your gun to bear on a corsair (☠)."))
        elif is_new_isle and spare and ("explore" in unlearnt or {"sell", "study"} & set(unlearnt) - errands):
            found.append((2 if "explore" in unlearnt else 0, spare, way, "Make for an isle, to explore it."))
        elif not after.place.at_sea and not errands.isdisjoint(unlearnt):
            found.append((1, spare, way, "Make for a harbor, as every one is a Port with errands to run."))
    if not found:
        return None
    _, _, way, reason = max(found, key=lambda entry: entry[:2])
    if orders_to_steer(situation, way.path):
        reason += " With the Helm manned, each step more or less costs 1 Order."
    return reason, wording(situation, way)
