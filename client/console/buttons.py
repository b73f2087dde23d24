"""The choices as buttons, and a line on how to pick the rest from the table."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from client.console.advice import next_step
from client.console.grammar import is_open, next_words, verbs, wording
from client.console.verbs.crew import explorations, is_useful
from client.console.verbs.evening import awaited_people, can_review, encore_of, has_asked_again
from client.console.verbs.sea import destinations, orders_to_steer
from client.console.verbs.table import arrivals
from client.situation import Situation
from client.text import nouns
from client.text.markup import bare, clip, even, mark, typed
from engine.actions import Buy, Fire, MoveSailor, Play
from engine.trading.buying import card_price
from engine.trading.main_phase import cards_to_play
from engine.trading.maritime_power import excess_cards
from engine.voyage.port import visitors


class Button(NamedTuple):
    label: str
    line: str
    """What it writes at the prompt."""


_Buttons = Callable[[Situation], Iterable[Button]]


def _one(label: str, line: str) -> _Buttons:
    return lambda situation: [Button(label, line)]


def _buying(situation: Situation) -> Iterable[Button]:
    price = nouns.ducati(card_price(situation.state))
    if Buy("deck") in situation.menu:
        yield Button(f"Buy a card for {price}", "buy")
    if Buy("pirates") in situation.menu:
        yield Button("Buy back a Pirate card", "buy pirates")


def _declining(situation: Situation) -> Iterable[Button]:
    if situation.question == "compass":
        return [Button("Stay here", "decline")]
    return [Button("Decline", "decline"), Button("Decline all this turn", "decline all")]


def _firing(situation: Situation) -> Iterable[Button]:
    shots = situation.legal(Fire)
    return [Button("Fire", wording(situation, shots[0]) if len(shots) == 1 else "fire")]


def _moving(situation: Situation) -> Iterable[Button]:
    is_worth_it = any(is_useful(situation, move) for move in situation.legal(MoveSailor))
    return [Button("Move crew", "move")] if is_worth_it else []


def _admitting(situation: Situation) -> Iterable[Button]:
    return [
        Button(f"Admit {clip(even(name), 16)}", f"admit {word}") for word, name in arrivals(situation).items()
    ]


def _adjourning(situation: Situation) -> Iterable[Button]:
    if situation.match and situation.match.adjourning:
        return [Button("Agree to adjourn", "adjourn")]
    return [Button("Adjourn", "adjourn")] if situation.question in (None, "trade") else []


def _chatting(situation: Situation) -> Iterable[Button]:
    """While waiting, when there is room."""
    is_waiting = situation.match and situation.match.is_networked and not situation.question
    return [Button("Chat", "say")] if is_waiting else []


def _reviews(situation: Situation) -> Iterable[Button]:
    if can_review(situation) and situation.match:
        people = [seat for seat, person in enumerate(situation.scene.people) if not person.is_bot]
        if not situation.match.is_shared:
            yield Button("Review" if has_asked_again(situation) else "Review (Enter)", "review")
        for seat in people if situation.match.is_shared else ():
            yield Button(f"Review {bare(situation.name(seat, 10))}", f"review {situation.seat_words[seat]}")


def _encores(situation: Situation) -> Iterable[Button]:
    if (encore := encore_of(situation)) and not encore.has_asked:
        yield Button("Try again" if encore.is_retry else "Play again", "again")
        for word in next_words(situation, "again"):
            yield Button("Change the company" if word == "wait" else f"Play {word} rules", f"again {word}")


# In the order in which they stand. Those that come and go are last, so that the rest stay put.
_BY_VERB: dict[str, _Buttons] = {
    "offer": _one("Offer a trade", "offer"),
    "buy": _buying,
    "accept": _one("Accept", "accept"),
    "counter": _one("Counter", "counter"),
    "decline": _declining,
    "ask": _one("Ask the others", "ask"),
    "stay": lambda situation: [Button(f"Stay at {situation.me.place}", "stay")],
    "stow": _one("End turn", "done"),
    "move": _moving,
    "fire": _firing,
    "explore": lambda situation: [Button("Explore", "explore")] if explorations(situation) else [],
    "study": _one("Study", "study"),
    "sell": _one("Sell", "sell"),
    "rest": _one("Rest", "rest"),
    "post": lambda situation: [Button("Post terms", "post")] if situation.question in (None, "trade") else [],
    "adjourn": _adjourning,
    "nudge": lambda situation: [Button("Nudge", "nudge")] if awaited_people(situation) else [],
    "say": _chatting,
    "ready": _one("Show my cards", "ready"),
    "back": _one("Take my seat back", "back"),
    "admit": _admitting,
    "start": _one("Start", "start"),
    "add": _one("Add a bot", "add bot"),
    "copy": _one("Copy the invite", "copy"),
    "internet": _one("Invite far friends", "internet"),
}


def buttons(situation: Situation) -> list[Button]:
    if situation.has_ended:
        return [*_reviews(situation), *_encores(situation), Button("Leave the table", "quit")]
    usable = {verb.name for verb in verbs() if verb.name in _BY_VERB and is_open(situation, verb)}
    found = [button for name, make in _BY_VERB.items() if name in usable for button in make(situation)]
    return [*_votes(situation), *found]


def _votes(situation: Situation) -> Iterable[Button]:
    for ballot in situation.match.ballots if situation.match else ():
        if situation.scene.seat in ballot.waiting_for:
            words = " ".join(situation.seat_words[seat] for seat in ballot.accused)
            yield from (
                Button("Go on without them", f"drop {words}"),
                Button("Wait for them", f"keep {words}"),
            )


def guidance(situation: Situation) -> str:
    """What can be picked from the table, since it has no button."""
    match situation.question:
        case "discard":
            return f"Pick {nouns.count(excess_cards(situation.state), 'card')} to lose{or_try(situation)}"
        case "trade" if situation.legal(Play):
            due = min(cards_to_play(situation.state), len(situation.hand))
            return (
                f"Pick {nouns.count(due, 'card')} to play{or_try(situation)}" if due else _or_pass(situation)
            )
        case "sail" if reach := destinations(situation):
            costs = {bool(orders_to_steer(situation, way.path)) for way in reach.values()}
            lights = [
                mark("further", " costs Orders ") if cost else mark("lit", " free ") for cost in sorted(costs)
            ]
            return f"Pick a lit place ({' or '.join(lights)}){or_try(situation)}"
        case "compass":
            return f"Pick a {mark('lit', ' lit ')} harbor{or_try(situation)}"
        case "stow" if (
            situation.state.rules.has_ship_board and situation.state.in_port and visitors(situation.state)
        ):
            return "Pick an errand from the Port's list, or end your turn."
        case "stow" if len(situation.played) > 1 and (
            situation.state.in_port or not situation.state.rules.has_ship_board
        ):
            return "Pick the card to go on top, or end your turn with the best order."
    return ""


def or_try(situation: Situation) -> str:
    return f". Example: {typed(next_step(situation))}"


def _or_pass(situation: Situation) -> str:
    return f"You hold no card, so {typed(next_step(situation))} none."
