"""Discarding, buying, playing and stowing."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import permutations

from client.console.verbs.verb import Moves, Options, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Misread, Unfinished, Words
from engine.actions import Buy, Discard, Play, Stow
from engine.refusals import Reason, Refusal
from engine.trading.buying import card_price
from engine.trading.icons import icon_yield
from engine.trading.main_phase import cards_to_play
from engine.trading.maritime_power import excess_cards
from engine.trading.scoring import cargo_value


def held_cards(situation: Situation) -> dict[int, int]:
    """The number of each card in the hand, by label."""
    return {label: situation.view.known[handle] for label, handle in situation.hand.items()}


def goods_by_name(situation: Situation) -> dict[str, str]:
    return {word: name for name in situation.content.goods for word in (name.removesuffix("s"), name)}


def labels_showing(situation: Situation, cards: Mapping[int, int], good: str) -> list[int]:
    return [label for label, number in cards.items() if situation.content.cards[number].good == good]


def check_label(label: int, cards: Mapping[int, int], chosen: Iterable[int]) -> int:
    if label not in cards:
        raise Misread(f"You have no card {label} to choose. Yours are {nouns.series(cards) or 'all gone'}.")
    if label in chosen:
        raise Misread(f"Card {label} is named twice.")
    return label


def read_labels(situation: Situation, words: Words, cards: Mapping[int, int]) -> list[int]:
    """Cards named by number, by good or as `all`."""
    if words.skip("all"):
        return list(cards)
    chosen: list[int] = []
    while words:
        if (label := words.number()) is not None:
            chosen.append(check_label(label, cards, chosen))
            continue
        good = words.take(goods_by_name(situation), "card")
        spare = [label for label in labels_showing(situation, cards, good) if label not in chosen]
        if not spare:
            raise Misread(f"You have no {('more ' if chosen else '')}{good} to choose.")
        chosen.append(spare[0])
    return chosen


def label_options(situation: Situation, cards: Mapping[int, int], said: list[str], most: int) -> Options:
    return {
        str(label): nouns.card_text(situation.content.cards[number])
        for label, number in cards.items()
        if str(label) not in said and len(said) < most
    }


def spell(labels: Iterable[int]) -> str:
    return " ".join(map(str, labels))


def _read_discard(situation: Situation, words: Words) -> Moves:
    labels, due = read_labels(situation, words, held_cards(situation)), excess_cards(situation.state)
    if not labels:
        raise Unfinished(f"Which card? Name it by its number, as in {typed(sample_discard(situation))}.")
    if len(labels) > due:
        raise Misread(f"You need discard only {nouns.count(due, 'card')}.")
    return Moves(tuple(Discard(situation.hand[label]) for label in labels))


def sample_discard(situation: Situation) -> str:
    """The cards whose goods are least use to a run."""
    goods = {label: situation.view.card(handle).good for label, handle in situation.hand.items()}
    kept = [*goods.values(), situation.state.top_card(situation.view.seat).good]
    loners = sorted(goods, key=lambda label: kept.count(goods[label]))
    return f"discard {spell(sorted(loners[: excess_cards(situation.state)]))}"


def _read_buy(situation: Situation, words: Words) -> Moves:
    words.skip("a")
    number = words.number()
    words.skip("card", "cards")
    wants_pirates = words.maybe({"deck": False, "pirates": True, "back": True})
    if wants_pirates is None:
        wants_pirates = situation.legal(Buy) == [Buy("pirates")]
    words.skip("card", "cards")
    number = words.number() if number is None else number
    limit = situation.content.trading.max_purchases
    if number == 0:
        raise Misread(f"Buy at least one card: {typed('buy')}.")
    if situation.state.purchases + (number or 1) > limit:
        raise Refusal(Reason.PURCHASES_SPENT, limit=limit)
    return Moves((Buy("pirates" if wants_pirates else "deck"),) * (number or 1))


def _invite_buy(situation: Situation) -> str:
    price = card_price(situation.state)
    net = price - situation.content.trading.pirate_card_cost
    lines = {
        "deck": f"{typed('buy')} a card for {nouns.ducati(price)}",
        "pirates": f"{typed('buy pirates')} to get one back for {price} (net {net})",
    }
    return ", or ".join(lines[action.source] for action in situation.legal(Buy))


def _read_play(situation: Situation, words: Words) -> Moves:
    numbered = {int(word) for word in words.left if word.isdecimal() and len(word) < 5}
    labels, due = read_labels(situation, words, held_cards(situation)), cards_to_play(situation.state)
    if not labels and len(situation.hand) == due:
        labels = list(situation.hand)
    if len(labels) < due < len(situation.hand) + 1:
        more = nouns.count(due - len(labels), "more card" if labels else "card")
        raise Unfinished(f"Your Load is {due}, so pick {more}, as in {typed(sample_play(situation))}.")
    named = Play(tuple(situation.hand[label] for label in labels))
    alike = [] if numbered >= set(labels) else _plays_like(situation, named, numbered)
    if len(alike) < 2:
        return move(named)
    best = max(alike, key=partial(_worth, situation))
    taken = nouns.series(sorted(map(situation.label, best.handles)))
    return Moves((best,), note=f"Of the {len(alike)} ways to play those goods, the best is {taken}.")


def _plays_like(situation: Situation, named: Play, numbered: set[int]) -> list[Play]:
    """Those of the same goods, with every card that was named by its number."""

    def goods(play: Play) -> list[str]:
        return sorted(situation.view.card(handle).good for handle in play.handles)

    return [
        play
        for play in situation.legal(Play)
        if goods(play) == goods(named) and numbered <= set(map(situation.label, play.handles))
    ]


def cargo_gain(situation: Situation, cards: Iterable[int]) -> int:
    """What these cards would add, stowed by good with the open run's good first."""
    content, cargo = situation.content, situation.me.cargo
    top = situation.state.top_card(situation.view.seat).good
    order = sorted(cards, key=lambda number: (content.cards[number].good != top, content.cards[number].good))
    return cargo_value(content, (*cargo, *order)) - cargo_value(content, cargo)


def _worth(situation: Situation, play: Play) -> int:
    """What a play brings at once."""
    cards = [situation.view.known[handle] for handle in play.handles]
    earned = icon_yield(situation.content, cards, situation.me.active_marker)
    return cargo_gain(situation, cards) + earned.ducati + earned.draws - earned.pirates


def sample_play(situation: Situation) -> str:
    """A sound play to show as an example."""
    best = max(situation.legal(Play), key=partial(_worth, situation), default=Play(()))
    return f"play {spell(sorted(map(situation.label, best.handles)))}".strip()


def best_order(situation: Situation, top: int | None = None) -> Stow:
    """The order that scores most and, of equals, leaves on top what the hand can follow."""
    content, me = situation.content, situation.me
    held = [content.cards[number].good for number in held_cards(situation).values()]

    def merit(order: tuple[int, ...]) -> tuple[int, ...]:
        if not order:
            return ()
        card = content.cards[order[-1]]
        misfit = max(0, card.load - len(held), len(held) - card.power)
        return cargo_value(content, me.cargo + order), -misfit, held.count(card.good)

    orders = permutations(situation.played.values())
    return Stow(max((order for order in orders if top is None or order[-1] == top), key=merit))


def _read_stow(situation: Situation, words: Words) -> Moves:
    cards = [situation.played[label] for label in read_labels(situation, words, situation.played)]
    if len(cards) <= 1:
        return move(best_order(situation, *cards))
    if len(cards) < len(situation.played):
        raise Unfinished("Name the top card alone, or all the cards from the bottom up.")
    return move(Stow(tuple(cards)))


def _say_stow(situation: Situation, action: Stow) -> Iterator[str]:
    labels = [situation.labels[number] for number in action.cards]
    yield spell(labels[-1:])
    yield spell(labels)


def _invite_stow(situation: Situation) -> str:
    if len(situation.played) <= 1:
        return f"{typed('done')} ends your turn"
    cards = situation.content.cards
    labels: dict[str, int] = {}
    for number in (best_order(situation).cards[-1], *situation.played.values()):
        labels.setdefault(
            f"{nouns.good(cards[number].good)}, Load {cards[number].load}", situation.labels[number]
        )
    best, *others = (f"{label} ({top})" for top, label in labels.items())
    otherwise = f", or {typed('stow')} {', '.join(others)}" if others else ""
    return f"{typed('done')} ends the turn with {best} on top{otherwise}"


CARD_VERBS = (
    Verb(
        "discard",
        "CARD...",
        "Discard down to your Power, onto your Pirate stack.",
        _read_discard,
        questions=("discard",),
        kind=Discard,
        say=lambda situation, action: [spell([situation.label(action.handle)])],
        options=lambda s, said: label_options(s, held_cards(s), said, excess_cards(s.state)),
        invitation=lambda situation: f"{typed(sample_discard(situation))} or any others, by their numbers",
        panel="cards",
    ),
    Verb(
        "play",
        "CARD...",
        "Play as many cards as your Load, named by number or by good.",
        _read_play,
        questions=("trade",),
        kind=Play,
        say=lambda situation, action: [spell(sorted(map(situation.label, action.handles)))],
        options=lambda s, said: label_options(s, held_cards(s), said, cards_to_play(s.state)),
        invitation=lambda s: (
            typed(sample_play(s)) + (" or others, by their numbers" if len(s.legal(Play)) > 1 else "")
        ),
        panel="cards",
    ),
    Verb(
        "buy",
        "[COUNT] [pirates]",
        "Buy the top card of the deck, or of your Pirate stack.",
        _read_buy,
        questions=("trade",),
        kind=Buy,
        say=lambda situation, action: ["", "deck"] if action.source == "deck" else ["pirates"],
        invitation=_invite_buy,
        panel="cards",
    ),
    Verb(
        "stow",
        "[TOP CARD]",
        "End your turn, with that card on top of your Cargo and the best order beneath.",
        _read_stow,
        aliases=("done", "end"),
        questions=("stow",),
        kind=Stow,
        say=_say_stow,
        options=lambda situation, said: label_options(situation, situation.played, said, 1),
        invitation=_invite_stow,
        panel="cards",
    ),
)
