"""What a posting accepts, and what bots and late clients do about trades."""

import pytest

from engine.actions import Accept, Buy, Counter, Offer
from engine.bots.haggling import answer_posting
from engine.bots.levels import make_bot
from engine.bots.plain_moves import plain_move
from engine.content.loading import bundled_content, load_content
from engine.game import awaited_seat, question
from engine.playout import advance, deal_game
from engine.rule_sets import RULE_SETS
from engine.state import OpenOffer
from engine.trading.main_phase import cards_to_play
from engine.trading.postings import Posting, meets, offer_for

POSTED = Posting(("grain",), ("silk", "any"), 2)


@pytest.mark.parametrize(
    ("gives", "wants", "ducati", "is_met"),
    [
        (("silk", "salt"), ("grain",), -2, True),
        (("silk", "silk"), ("grain",), -2, True),
        (("salt", "salt"), ("grain",), -2, False),
        (("silk",), ("grain",), -2, False),
        (("silk", "salt", "salt"), ("grain",), -2, False),
        (("silk", "salt"), ("grain", "grain"), -2, False),
        (("silk", "salt"), ("spice",), -2, False),
        (("silk", "salt"), ("grain",), -3, False),
        (("silk", "salt"), ("grain",), 2, False),
    ],
)
def test_only_the_exact_terms_meet_a_posting(gives, wants, ducati, is_met):
    assert meets(OpenOffer(0, (1,), tuple(enumerate(gives)), wants, ducati), POSTED) == is_met


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(5))
def test_plain_moves_finish_a_game_and_risk_nothing(rules, seed):
    state, dealer = deal_game(RULE_SETS[rules], load_content(RULE_SETS[rules].content()), 3, seed)
    bot = make_bot("steady", seed, 0)
    while (seat := awaited_seat(state)) is not None:
        view = dealer.view(state, seat)
        action = plain_move(view) if seat else bot.choose(view)
        if seat:
            assert not isinstance(action, Offer | Counter | Accept)
            assert not isinstance(action, Buy) or len(view.me.hand) < cards_to_play(state)
        state, _ = advance(state, action, dealer)
    assert state.over


def test_a_bot_agrees_to_a_posting_just_when_it_would_accept_that_offer():
    outcomes = set()
    for seed in range(12):
        state, dealer = deal_game(RULE_SETS["merchant"], bundled_content(), 2, seed)
        me, rival = state.active, 1 - state.active
        mine = dealer.view(state, me)
        for want in state.content.goods if question(state) == "trade" else ():
            posting = Posting((mine.card(mine.me.hand[0]).good,), (want,), 2)
            if posting.gives != posting.wants:
                asked, _ = advance(state, offer_for(mine, rival, posting.mirrored()), dealer)
                accepts = isinstance(
                    make_bot("steady", seed, rival).choose(dealer.view(asked, rival)), Accept
                )
                assert (
                    answer_posting(dealer.view(state, rival), me, posting) == posting.mirrored()
                ) == accepts
                outcomes.add(accepts)
    assert outcomes == {True, False}
