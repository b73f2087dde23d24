"""How a bot answers a posting: just as it would answer those terms in an offer, so it shows no more."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from engine.actions import Accept
from engine.actions import Counter as CounterOffer
from engine.bots.steady.bargaining import answers
from engine.bots.steady.option import Option
from engine.bots.steady.outlook import Outlook
from engine.state import OpenOffer
from engine.trading.offers import trade_obstacle
from engine.trading.postings import ANY, MOST_POSTED_DUCATI, Posting, filled, named
from engine.view import View

Excuse = Literal["no use", "cannot", "enough"]
"""`cannot` rests on public facts. `no use` is said whether or not the bot holds the goods."""

ANSWERS_A_TURN = 3
"""Of each bot, so that a row of postings cannot search its hand."""


def answer_posting(view: View, poster: int, posting: Posting) -> Posting | Excuse:
    """The terms on which the view's seat would trade, from its own side."""
    if trade_obstacle(view.state, poster, view.seat, len(posting.wants), posting.ducati):
        return "cannot"
    weighed = [
        (option, terms) for terms in _readings(view, posting) for option in _weigh(view, poster, terms)
    ]
    best, terms = max(weighed, key=lambda each: each[0].gain, default=(None, posting))
    match best.action if best else None:
        case Accept():
            return terms.mirrored()
        case CounterOffer(_, _, ducati) if abs(ducati) <= MOST_POSTED_DUCATI:
            return Posting(terms.wants, terms.gives, ducati)
    return "no use"


def _readings(view: View, posting: Posting) -> Iterator[Posting]:
    """For "any", it would give a good that it can spare, and ask for the one on top of its Cargo."""
    gives = filled(posting.gives, [view.state.top_card(view.seat).good] * len(posting.gives))
    spare = Counter(view.card(handle).good for handle in view.me.hand) - Counter(named(posting.wants))
    for good in spare if ANY in posting.wants else [ANY]:
        wants = filled(posting.wants, [good] * len(posting.wants))
        if sorted(wants) != sorted(gives):
            yield Posting(gives, wants, posting.ducati)


def _weigh(view: View, poster: int, terms: Posting) -> list[Option]:
    state, unseen = view.state.copy(), tuple((-1, good) for good in terms.gives)
    state.offer, state.offers_made = OpenOffer(poster, (view.seat,), unseen, terms.wants, terms.ducati), 1
    return answers(View(state, view.seat, view.known), Outlook(state, view.seat))
