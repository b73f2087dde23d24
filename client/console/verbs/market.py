"""The open market: `post grain for any`, and `take bo`."""

from client.console.verbs.cards import goods_by_name, held_cards
from client.console.verbs.offers import cards_given, read_side, read_wanted, spell_side, term_options
from client.console.verbs.table import read_player
from client.console.verbs.verb import Moves, Options, Verb
from client.frontend import Post
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Misread, Words
from engine.trading.offers import may_offer
from engine.trading.postings import (
    ANY,
    MOST_POSTED_CARDS,
    MOST_POSTED_DUCATI,
    Posting,
    filled,
    keepsake,
    named,
    offer_for,
)


def _is_market_open(situation: Situation) -> bool:
    return situation.is_playing and situation.match is not None and situation.match.postings is not None


def _read_post(situation: Situation, words: Words) -> Post:
    known = goods_by_name(situation) | {ANY: ANY, "anything": ANY}
    labels, goods, paid = read_side(words, known)
    held = [good for _, good in cards_given(situation, labels, list(named(goods)))]
    wants, asked = read_wanted(words, known, "post grain for any")
    posting = Posting((*held, *[ANY] * goods.count(ANY)), wants, paid - asked)
    if not posting.gives and not posting.wants:
        raise Misread("A trade needs a card on one side at least.")
    if max(len(posting.gives), len(wants)) > MOST_POSTED_CARDS or abs(posting.ducati) > MOST_POSTED_DUCATI:
        raise Misread(
            f"A posting has at most {MOST_POSTED_CARDS} cards a side, and {MOST_POSTED_DUCATI} Ducati."
        )
    if len(posting.gives) > len(situation.hand):
        raise Misread(f"You hold only {nouns.count(len(situation.hand), 'card')}.")
    if posting.ducati > max(0, situation.me.ducati):
        raise Misread(f"You have only {nouns.ducati(situation.me.ducati)}.")
    return Post(posting)


def _post_options(situation: Situation, said: list[str]) -> Options:
    return term_options(situation, said) | {ANY: "one card, of the taker's choosing"}


def _posters(situation: Situation) -> dict[str, int]:
    return {word: seat for word, seat in situation.others().items() if seat in situation.postings}


def _spare_goods(situation: Situation, besides: list[str]) -> list[str]:
    """The goods in the hand, the least missed first."""
    top = situation.state.top_card(situation.view.seat).good
    cards = [situation.content.cards[number] for number in held_cards(situation).values()]
    goods = [card.good for card in sorted(cards, key=lambda card: (card.good == top, keepsake(card)))]
    for good in besides:
        if good in goods:
            goods.remove(good)
    return goods


def _read_take(situation: Situation, words: Words) -> Moves:
    posters = _posters(situation)
    if not posters:
        raise Misread(f"Nobody else has posted terms. You can {typed('offer')} or {typed('post')} your own.")
    poster = read_player(situation, words) if words or len(posters) > 1 else min(posters.values())
    if poster not in situation.postings:
        raise Misread(f"{situation.name(poster)} has no posting now.")
    posting, known = situation.postings[poster], goods_by_name(situation)
    give = read_side(words, known)[1] if ANY in posting.wants else []
    words.skip("for")
    get = read_side(words, known)[1] if ANY in posting.gives else []
    if len(give) > posting.wants.count(ANY) or len(get) > posting.gives.count(ANY):
        raise Misread(f"The posting is {nouns.posting(posting)}. Name one good for each card left open.")
    give += _spare_goods(situation, [*named(posting.wants), *give])
    get += [situation.state.top_card(situation.view.seat).good] * MOST_POSTED_CARDS
    exact = Posting(filled(posting.gives, get), filled(posting.wants, give), posting.ducati)
    if ANY in exact.wants or not (offer := offer_for(situation.view, poster, exact)):
        raise Misread(f"You do not hold {nouns.posted_side(posting.wants, 0)}.")
    return Moves((offer,))


def _take_options(situation: Situation, said: list[str]) -> Options:
    posters = _posters(situation)
    if not said:
        return {word: nouns.posting(situation.postings[seat]) for word, seat in posters.items()}
    if len(said) > 1 or said[0] not in posters:
        return {}
    posting = situation.postings[posters[said[0]]]
    if ANY in posting.wants:
        return dict.fromkeys(_spare_goods(situation, list(named(posting.wants))), "give this")
    return dict.fromkeys(situation.content.goods, "ask for this") if ANY in posting.gives else {}


def line_to_answer(situation: Situation, seat: int) -> str:
    """What meets a posting: taking it or, out of turn, posting the same trade from the other side."""
    if seat == situation.scene.seat:
        return "withdraw"
    if situation.question == "trade":
        return f"take {situation.seat_words[seat]}"
    terms = situation.postings[seat].mirrored()
    return f"post {spell_side(terms.gives, terms.ducati)} for {spell_side(terms.wants, -terms.ducati)}"


MARKET_VERBS = (
    Verb(
        "post",
        "GIVE for WANT",
        "Show everyone terms that you accept, at any time: post grain for any.",
        _read_post,
        is_open=_is_market_open,
        options=_post_options,
        panel="cards",
    ),
    Verb(
        "take",
        "PLAYER [GOOD]",
        "Trade on a player's posted terms, naming the good for any.",
        _read_take,
        questions=("trade",),
        is_open=lambda situation: _posters(situation) and may_offer(situation.state),
        options=_take_options,
        invitation=lambda s: (
            f"{nouns.listed([typed(f'take {word}') for word in _posters(s)], 'or')} as posted"
        ),
        panel="cards",
        is_harmless=True,
    ),
    Verb(
        "withdraw",
        "",
        "Take down your posting.",
        lambda situation, words: Post(None),
        is_open=lambda situation: situation.scene.seat in situation.postings,
        is_harmless=True,
    ),
)
