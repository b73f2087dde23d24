"""What pointing at a thing writes at the prompt, given what stands there already."""

from client.console.console import Console
from client.console.grammar import wording
from client.console.verbs.crew import line_to_man, line_to_move, sailor_word, targets_of
from client.console.verbs.port import PORT_VERBS, errand_for
from client.console.verbs.sea import destinations
from client.pointing.trade_draft import TradeDraft
from client.situation import Situation
from client.text.things import Thing
from client.text.words import keyword, matches, split
from engine.actions import Fire, Jump, MoveSailor, Sell
from engine.shipboard.artillery import ARTILLERY_NODES
from engine.shipboard.crew import member_at
from engine.shipboard.layout import SLOTS
from engine.trading.main_phase import cards_to_play
from engine.trading.maritime_power import excess_cards

_ERRANDS = [verb.name for verb in PORT_VERBS]


def draft_of(console: Console, line: str) -> TradeDraft | None:
    """The trade that the line has begun, if it has."""
    verb, situation = console.verb_of(line), console.situation
    is_move = verb and verb.name in ("offer", "counter") and situation.question in verb.questions
    if verb and (is_move or (verb.name == "post" and situation.is_playing)):
        return TradeDraft.of(situation, verb.name, split(line)[1:])
    return None


def line_for(console: Console, line: str, thing: Thing) -> str | None:
    """None if the thing can only be looked at just now."""
    situation = console.situation
    if thing.kind == "line":
        return thing.name
    if thing.kind == "word":
        return f"{line.rpartition(' ')[0]} {thing.name}".strip()
    if console.is_confirming:
        return None
    if draft := draft_of(console, line):
        if thing.kind == "seat" and draft.verb == "offer" and int(thing.name) in situation.others().values():
            thing = Thing("partner", situation.seat_words[int(thing.name)])
        if thing.kind in ("card", "give", "want", "less", "partner"):
            draft.take(situation, thing)
            return draft.line
    if not situation.question:
        return None
    verb = console.verb_of(line)
    return _move_for(situation, verb.name if verb else "", split(line)[1:], thing) or None


def likelihood(console: Console, line: str, thing: Thing) -> int:
    """How likely it is to be the next thing picked. The arrows begin at the likeliest."""
    written = line_for(console, line, thing)
    if written is None:
        return 0
    if written in (console.example, console.default_line) or console.example.startswith(f"{written} "):
        return 5
    if thing.kind in ("card", "place", "ware") and console.situation.question != "answer":
        shown = console.preview(written)
        is_choice = shown.is_unfinished or not shown.is_complaint
        return 4 if is_choice and not written.startswith("stow") else 0
    if thing.kind == "line":
        return 3 if any(button.line == written for button in console.buttons()) else 1
    return 6 if thing.kind in ("word", "give") else 0


def _move_for(situation: Situation, verb: str, words: list[str], thing: Thing) -> str:
    match thing:
        case Thing("card", label):
            return _with_card(situation, verb, words, label)
        case Thing("place", name):
            return _to_place(situation, name)
        case Thing("corsair", name):
            place = next((ship.place for ship in situation.state.corsairs if ship.name == name), "")
            return _at_target(situation, name) or _to_place(situation, place)
        case Thing("seat", seat):
            return _at_seat(situation, int(seat))
        case Thing("sailor", name) if verb in _ERRANDS:
            errand = words[: words.index("with")] if "with" in words else words
            return " ".join([verb, *errand, "with", sailor_word(name)])
        case Thing("sailor", name) if any(move.sailor == name for move in situation.legal(MoveSailor)):
            return f"move {sailor_word(name)}"
        case Thing("post", post):
            return _to_post(situation, verb, words, post)
        case Thing("gun", slot):
            shots = [shot for shot in situation.legal(Fire) if ARTILLERY_NODES[shot.node][0] == slot]
            nodes = [node for node, (its_slot, _) in ARTILLERY_NODES.items() if its_slot == slot]
            nodes.sort(key=lambda node: not targets_of(situation, node))
            return wording(situation, shots[0]) if shots else line_to_man(situation, nodes[0])
        case Thing("ware", name) if situation.question == "stow" and situation.state.in_port:
            return errand_for(situation.content, name)
        case Thing("treasure", name) if any(name in sale.treasures for sale in situation.legal(Sell)):
            return f"sell {keyword(name)}"
    return ""


def _with_card(situation: Situation, verb: str, words: list[str], label: str) -> str:
    """A card that is picked again is put back. One more than is due takes the place of the last."""
    if situation.question == "stow" and int(label) in situation.played:
        return f"stow {label}"
    if int(label) not in situation.hand:
        return ""
    match situation.question:
        case "discard":
            wanted, due = "discard", excess_cards(situation.state)
        case "trade":
            wanted, due = "play", cards_to_play(situation.state)
        case "answer" if situation.state.offer and situation.state.offer.wants:
            wanted, due = "accept", len(situation.state.offer.wants)
        case _:
            return ""
    picked = [word for word in words if word.isdecimal()] if verb == wanted else []
    picked = [each for each in picked if each != label] if label in picked else [*picked[: due - 1], label]
    return " ".join([wanted, *picked])


def _to_place(situation: Situation, name: str) -> str:
    if name in destinations(situation):
        return f"sail {keyword(name)}"
    if Jump(name) in situation.menu:
        return f"jump {keyword(name)}"
    if situation.question == "sail":  # Its preview says why not, and what would help.
        return "stay" if name == situation.me.place else f"sail {keyword(name)}"
    return ""


def _at_target(situation: Situation, target: int | str) -> str:
    """The shot or, if a gun bears on a corsair and is not manned, the move to it."""
    if shots := [shot for shot in situation.legal(Fire) if shot.target == target]:
        return wording(situation, shots[0])
    if isinstance(target, str) and situation.question == "stow":
        bearing = [node for node in ARTILLERY_NODES if target in targets_of(situation, node)]
        return line_to_man(situation, bearing[0]) if bearing else ""
    return ""


def _at_seat(situation: Situation, seat: int) -> str:
    if situation.question == "trade" and seat in situation.others().values():
        return f"offer {situation.seat_words[seat]}"
    return _at_target(situation, seat) or _to_place(situation, situation.state.players[seat].place)


def _to_post(situation: Situation, verb: str, words: list[str], post: str) -> str:
    board = situation.me.board
    if verb == "refit" and words and post in SLOTS:
        return f"refit {words[0]} {post}"
    sailors = {sailor_word(member.name): member.name for member in board.crew}
    if verb == "move" and words and (named := matches(words[0], sailors)):
        move = MoveSailor(sailors[named[0]], post)
        return line_to_move(situation, move) if move in situation.menu else f"move {named[0]} {post}"
    if holder := member_at(board, post):
        return _move_for(situation, verb, words, Thing("sailor", holder.name))
    return line_to_man(situation, post)
