"""Postings: terms that a player would accept, made known at any time.

A posting is no move. It becomes a trade only when the active player makes the offer that it asks for, and its
poster accepts that, so the rules and the ledger know nothing of it.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from engine.actions import Accept, Offer
from engine.content.schema import Card
from engine.state import OpenOffer, State
from engine.trading.offers import trade_obstacle, ways_to_supply
from engine.view import View

ANY = "any"
"""In place of a good: one card, of the taker's choosing."""
MOST_POSTED_CARDS = 6
MOST_POSTED_DUCATI = 99

_Goods = Annotated[tuple[Annotated[str, Meta(max_length=40)], ...], Meta(max_length=MOST_POSTED_CARDS)]


class Posting(Struct, frozen=True, array_like=True):
    gives: _Goods = ()
    wants: _Goods = ()
    ducati: Annotated[int, Meta(ge=-MOST_POSTED_DUCATI, le=MOST_POSTED_DUCATI)] = 0
    """Paid by the poster or, if negative, asked for."""

    def mirrored(self) -> "Posting":
        """The same trade, from the other side."""
        return Posting(self.wants, self.gives, -self.ducati)


def keepsake(card: Card) -> int:
    """Of two cards of one good, the lower is given away."""
    return ("ducati" in card.icons) + ("market" in card.icons) - ("pirate" in card.icons)


def least_missed(view: View, ways: Iterable[tuple[int, ...]]) -> tuple[int, ...] | None:
    return min(ways, key=lambda way: sum(keepsake(view.card(handle)) for handle in way), default=None)


def named(goods: Iterable[str]) -> tuple[str, ...]:
    return tuple(good for good in goods if good != ANY)


def filled(goods: Iterable[str], choices: Iterable[str]) -> tuple[str, ...]:
    """With the next of `choices` for each `ANY`, as far as they go."""
    chosen = iter(choices)
    return tuple(next(chosen, ANY) if good == ANY else good for good in goods)


def looks_possible(state: State, poster: int, posting: Posting) -> bool:
    """Whether it could be met, for all that anyone but its poster knows."""
    player = state.players[poster]
    return (
        bool(posting.gives or posting.wants)
        and not (state.over or player.left)
        and all(good in state.content.goods for good in named(posting.gives + posting.wants))
        and len(posting.gives) <= len(player.hand)
        and posting.ducati <= max(0, player.ducati)
    )


def can_honour(view: View, posting: Posting) -> bool:
    """Whether the view's seat holds what its own posting gives."""
    return looks_possible(view.state, view.seat, posting) and bool(ways_to_supply(view, named(posting.gives)))


def _fits(goods: tuple[str, ...], posted: tuple[str, ...]) -> bool:
    return len(goods) == len(posted) and not Counter(named(posted)) - Counter(goods)


def meets(offer: OpenOffer, posting: Posting) -> bool:
    """Whether an offer to the poster is exactly what was posted."""
    given = tuple(good for _, good in offer.gives)
    return (
        offer.ducati == -posting.ducati and _fits(given, posting.wants) and _fits(offer.wants, posting.gives)
    )


def acceptance(view: View, posting: Posting) -> Accept | None:
    """The answer to the open offer, if it is to the view's seat and meets its posting."""
    state, offer = view.state, view.state.offer
    if not offer or offer.asked[0] != view.seat or not meets(offer, posting):
        return None
    handles = least_missed(view, ways_to_supply(view, offer.wants))
    if handles is None or trade_obstacle(state, offer.sender, view.seat, len(handles), offer.ducati):
        return None
    return Accept(handles)


def offer_for(view: View, poster: int, posting: Posting) -> Offer | None:
    """The offer that takes a posting with no `ANY` left in it, if the view's seat holds what it wants."""
    handles = least_missed(view, ways_to_supply(view, posting.wants))
    if handles is None:
        return None
    return Offer(poster, tuple(zip(handles, posting.wants, strict=True)), posting.gives, -posting.ducati)
