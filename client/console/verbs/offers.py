"""Offers and their answers: `offer bo 2 silk for 1 salt 3d`."""

import re
from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping

from client.console.verbs.cards import (
    check_label,
    goods_by_name,
    held_cards,
    label_options,
    labels_showing,
    read_labels,
    spell,
)
from client.console.verbs.verb import Moves, Options, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Misread, Unfinished, Words, matches
from engine.actions import Accept, Counter, Decline, NamedCard, Offer
from engine.refusals import Reason, Refusal
from engine.state import OpenOffer
from engine.trading.offers import may_offer, ways_to_supply
from engine.trading.postings import keepsake, least_missed

_PAYMENT = re.compile("([0-9]{1,4})(d|ducats?|ducati)")
_MONEY = ("d", "ducat", "ducats", "ducati")


def read_side(words: Words, known: Mapping[str, str]) -> tuple[list[int], list[str], int]:
    """The card labels, `known` goods and Ducati named before `for` or the end of the line."""
    labels: list[int] = []
    goods: list[str] = []
    payment = 0
    while words and words.left[0] != "for":
        if words.skip("nothing", "a"):
            continue
        if paid := _PAYMENT.fullmatch(words.left[0]):
            payment += int(paid[1])
            words.skip(paid[0])
            continue
        is_label = words.skip("card", "cards")
        number = words.number()
        if number is None:
            goods.append(words.take(known, "good"))
        elif not is_label and words.skip(*_MONEY):
            payment += number
        elif not is_label and (good := words.maybe(known)):
            goods += [good] * number
        else:
            labels.append(number)
    return labels, goods, payment


def cards_given(situation: Situation, labels: list[int], goods: list[str]) -> tuple[NamedCard, ...]:
    held, cards = held_cards(situation), situation.content.cards
    chosen: list[int] = []
    for label in labels:
        chosen.append(check_label(label, held, chosen))
    for good, number in Tally(goods).items():
        spare = [label for label in labels_showing(situation, held, good) if label not in chosen]
        if len(spare) < number:
            raise Misread(f"You hold {f'only {len(spare)}' if spare else 'no'} {good} to give.")
        chosen += sorted(spare, key=lambda label: keepsake(cards[held[label]]))[:number]
    return tuple((situation.hand[label], cards[held[label]].good) for label in chosen)


def _read_terms(situation: Situation, words: Words) -> tuple[tuple[NamedCard, ...], tuple[str, ...], int]:
    labels, goods, paid = read_side(words, goods_by_name(situation))
    gives = cards_given(situation, labels, goods)
    wants, asked = read_wanted(words, goods_by_name(situation), "silk for salt 2d")
    return gives, wants, paid - asked


def read_wanted(words: Words, known: Mapping[str, str], example: str) -> tuple[tuple[str, ...], int]:
    """The goods and Ducati from `for` on."""
    if not words.skip("for") or not words:
        raise Unfinished(
            f"Say what you give and what you want, as in {typed(example)}. A gift is for nothing."
        )
    labels, wants, asked = read_side(words, known)
    if labels:
        raise Unfinished(f"{labels[0]} of what? Name a good, or write {typed(f'{labels[0]}d')} for Ducati.")
    return tuple(wants), asked


def spell_side(goods: Iterable[str], payment: int) -> str:
    parts = [good if number == 1 else f"{number} {good}" for good, number in Tally(goods).items()]
    return " ".join(parts + ([f"{payment}d"] if payment > 0 else [])) or "nothing"


def _read_offer(situation: Situation, words: Words) -> Moves:
    partner = None
    if words and not words.skip("table", "all"):
        first = words.left[0]
        is_term = first[0].isdigit() or first in ("a", "for", "card", "nothing")
        if first in situation.others() or not (is_term or matches(first, goods_by_name(situation))):
            partners = situation.seats_by_number() if first[0] == "@" else situation.others()
            partner = words.take(partners, "partner or good")
    return move(Offer(partner, *_read_terms(situation, words)))


def _say_terms(situation: Situation, terms: Offer | Counter) -> Iterator[str]:
    wanted = spell_side(terms.wants, -terms.ducati)
    to = f"{situation.seat_words[terms.to]} " if isinstance(terms, Offer) and terms.to is not None else ""
    yield f"{to}{spell_side([good for _, good in terms.gives], terms.ducati)} for {wanted}"
    by_label = [f"card {situation.label(handle)}" for handle, _ in terms.gives]
    yield f"{to}{spell_side(by_label, terms.ducati)} for {wanted}"


def term_options(situation: Situation, said: list[str]) -> Options:
    if "for" in said:
        wanted = dict.fromkeys(situation.goods_in_game, "a good that you want")
        return wanted | {"1d": "Ducati that you want"}
    held = Tally(situation.view.card(handle).good for handle in situation.hand.values()) - Tally(said)
    options = {good: f"give one of your {number}" for good, number in held.items()}
    if situation.me.ducati > 0:
        options["1d"] = "pay Ducati"
    return options | {"for": "then what you want"} if said else options


def _offer_options(situation: Situation, said: list[str]) -> Options:
    partners = {} if said else dict.fromkeys(situation.others(), "ask this player alone")
    return partners | term_options(situation, said)


def sample_offer(situation: Situation) -> str:
    offers = situation.legal(Offer)
    return f"offer {next(_say_terms(situation, offers[0]))}" if offers else "offer"


def open_offer(situation: Situation) -> OpenOffer:
    assert situation.state.offer
    return situation.state.offer


def cannot_accept(situation: Situation) -> bool:
    return situation.question == "answer" and not situation.legal(Accept)


def _read_accept(situation: Situation, words: Words) -> Moves:
    wants, view = open_offer(situation).wants, situation.view
    ways = ways_to_supply(view, wants)
    if not ways:
        lacking = f"You do not hold {nouns.bundle(wants, 0)}."
        raise Misread(f"{lacking} You can {typed('decline')} or {typed('counter')}.")
    named = {situation.hand[label] for label in read_labels(situation, words, held_cards(situation))}
    ways = [way for way in ways if named <= set(way)]
    if not ways:
        raise Misread(
            f"The offer asks for {nouns.bundle(wants, 0)}. {typed('accept')} alone picks the cards."
        )
    return move(Accept(least_missed(view, ways) or ()))


def _accept_options(situation: Situation, said: list[str]) -> Options:
    wants = open_offer(situation).wants
    cards = situation.content.cards
    fitting = {
        label: number for label, number in held_cards(situation).items() if cards[number].good in wants
    }
    return label_options(situation, fitting, said, len(wants))


def _read_decline(situation: Situation, words: Words) -> Moves:
    declines_rest = bool(words.maybe({"all": True}))
    if declines_rest and situation.question != "answer":
        raise Refusal(Reason.NOT_NOW)
    return Moves((Decline(),), declines_rest)


def _invite_decline(situation: Situation) -> str:
    if situation.question == "compass":
        return f"{typed('decline')} to stay here, with no marker"
    by_key = " (just Enter will do)" if cannot_accept(situation) else ""
    return f"{typed('decline')} it{by_key}, or {typed('decline all')} for the rest of this turn"


def _invite_counter(situation: Situation) -> str:
    wants = tuple(good for _, good in open_offer(situation).gives)
    swaps = [
        Counter(((handle, situation.view.card(handle).good),), wants) for handle in situation.hand.values()
    ]
    samples = situation.legal(Counter) or [swap for swap in swaps if swap.gives[0][1] not in wants and wants]
    if not samples:
        return f"{typed('counter')} with what you would give {typed('for')} what you want"
    return f"{typed(f'counter {next(_say_terms(situation, samples[0]))}')} or other terms of your own"


def _read_ask(situation: Situation, words: Words) -> Moves:
    words.skip("others", "rest")
    if not situation.unasked:
        raise Misread("Nobody is left to ask. This repeats an offer to the table that a counter cut short.")
    return Moves(situation.unasked)


OFFER_VERBS = (
    Verb(
        "offer",
        "[PLAYER] GIVE for WANT",
        "Propose a trade to one player or to all: offer bo 2 silk for 1 salt 3d.",
        _read_offer,
        aliases=("trade",),
        questions=("trade",),
        kind=Offer,
        say=_say_terms,
        is_open=lambda situation: may_offer(situation.state),
        options=_offer_options,
        invitation=lambda situation: (
            f"{typed(sample_offer(situation))} or any trade, to all or to one player"
        ),
        panel="cards",
    ),
    Verb(
        "ask",
        "",
        "Repeat an offer to the table, for those whom a counter cut off.",
        _read_ask,
        questions=("trade",),
        is_open=lambda situation: situation.unasked and may_offer(situation.state),
        invitation=lambda situation: f"{typed('ask')} those who never heard your offer (just Enter will do)",
        panel="cards",
    ),
    Verb(
        "accept",
        "[CARD...]",
        "Accept an offer, and choose the cards to give if you care to.",
        _read_accept,
        aliases=("yes",),
        questions=("answer",),
        kind=Accept,
        say=lambda situation, action: ["", spell(map(situation.label, action.handles))],
        options=_accept_options,
        invitation=lambda situation: f"{typed('accept')} it",
        panel="cards",
    ),
    Verb(
        "decline",
        "[all]",
        "Turn down an offer or a Compass, or all of this turn's offers.",
        _read_decline,
        aliases=("no",),
        questions=("answer", "compass"),
        kind=Decline,
        say=lambda situation, action: [""],
        options=lambda s, said: {"all": "every offer of this turn"} if s.state.offer and not said else {},
        invitation=_invite_decline,
    ),
    Verb(
        "counter",
        "GIVE for WANT",
        "Answer an offer with terms of your own.",
        lambda situation, words: move(Counter(*_read_terms(situation, words))),
        questions=("answer",),
        kind=Counter,
        say=_say_terms,
        is_open=lambda situation: may_offer(situation.state),
        options=term_options,
        invitation=_invite_counter,
        panel="cards",
    ),
)
