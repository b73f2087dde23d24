"""The seed stream is frozen, and fair."""

from collections import Counter
from itertools import permutations

import pytest

from engine.game import apply, dealer_request
from engine.requests import Answer, Deal, Roll, Shuffle
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.trading.drawing import Draw
from engine.trading.setup import HideVenice
from tests.engine.cards import CONTENT
from tests.engine.table import Ready, merchant

# `printf 'salt\0\0\0\0\0\0\0\0' | sha256sum`, and the same with the last byte 1.
BLOCKS = (
    "426f191fd28654fbf9562ca90e8049ecf74fb57f36c92f5374de7e932062a1a0",
    "1f8e2bae134a1eaffa239b64a5a02c8ccae8f443bf4bb65b9431419d9bb86859",
)
WORDS = [int(block[start : start + 8], 16) for block in BLOCKS for start in range(0, 64, 8)]


def assert_uniform(results, outcomes):
    """Pearson's statistic lies within four standard deviations of its mean."""
    counts, freedom = Counter(results), len(outcomes) - 1
    assert counts.keys() == set(outcomes)
    expected = counts.total() / len(outcomes)
    assert (
        sum((count - expected) ** 2 / expected for count in counts.values())
        < freedom + 4 * (2 * freedom) ** 0.5
    )


def test_the_stream_is_sha256_in_counter_mode():
    stream = SeedStream(b"salt")
    assert [stream.below(2**32) for _ in WORDS] == WORDS


def test_a_word_that_would_favour_low_results_is_skipped():
    bound, stream = 2**31 + 1, SeedStream(b"salt")
    fair = [word for word in WORDS if word < bound]
    assert 0 < len(fair) < len(WORDS)
    assert [stream.below(bound) for _ in fair] == fair


def test_known_answers_never_change():
    assert SeedStream(b"salt").shuffled(range(10)) == [2, 4, 5, 9, 6, 8, 0, 1, 7, 3]
    stream = SeedStream.numbered(1)
    assert [stream.below(6) for _ in range(10)] == [0, 2, 2, 1, 3, 3, 1, 5, 4, 4]


def test_each_number_and_purpose_has_its_own_stream():
    streams = [SeedStream.numbered(1), SeedStream.numbered(2), SeedStream.numbered(1, "bots")]
    assert len({stream.below(2**32) for stream in streams}) == 3


def test_every_order_of_a_shuffle_is_as_likely():
    orders = [tuple(SeedStream.numbered(seed).shuffled("abcd")) for seed in range(6000)]
    assert_uniform(orders, list(permutations("abcd")))


def test_every_card_is_as_likely_at_every_position():
    stream = SeedStream.numbered(0)
    spots = [spot for _ in range(2000) for spot in enumerate(stream.shuffled(range(20)))]
    assert_uniform(spots, [(position, card) for position in range(20) for card in range(20)])


def test_two_dice_are_fair_and_independent():
    dealer = SeededDealer(CONTENT, 2, SeedStream.numbered(0))
    throws = [dealer.answer(Roll((6, 6))).values for _ in range(10_000)]
    assert_uniform(throws, [(first, second) for first in range(6) for second in range(6)])


@pytest.mark.parametrize(("size", "depths"), [(25, range(10, 16)), (13, range(5, 8))])
def test_t12_every_depth_of_venice_in_the_middle_fifth_is_as_likely(size, depths):
    start = merchant(deck=size).state
    start.agenda = (Ready(), HideVenice(), Draw(0, size, "pirates"))
    found = []
    for seed in range(1500):
        dealer = SeededDealer(CONTENT, 2, SeedStream.numbered(seed))
        state = apply(start, Answer())[0]
        while state.venice_window:
            depth = size - len(state.deck)
            state = apply(state, dealer.answer(dealer_request(state)))[0]
        found.append(depth)
    assert_uniform(found, depths)


def test_a_copy_of_a_dealer_deals_and_rolls_as_it_would_and_leaves_it_alone():
    dealer = SeededDealer(CONTENT, 2, SeedStream(b"salt"))
    dealer.answer(Shuffle((1, 2, 3, 4)))
    twin, dice = dealer.copy(), Roll((1000,) * 12)
    twin.answer(Deal(0, (2,)))
    rolled = twin.answer(dice)
    assert (twin.known, dealer.known) == ([{2: dealer.faces[2]}, {}], [{}, {}])
    assert dealer.answer(dice) == rolled
