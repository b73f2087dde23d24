import pytest

from engine.actions import Accept, Counter, Decline, Offer
from engine.bots.levels import make_bot
from tests.engine.table import merchant, seat, voyage

pytestmark = pytest.mark.parametrize("level", ["steady", "expert"])


def offer(table, gives=(), wants=(), ducati=0):
    """Seat 0 offers seat 1 the first cards of its hand, which must show these goods."""
    return table.do(Offer(1, tuple(zip(table.me.hand, gives, strict=False)), wants, ducati))


def answer(level, table):
    return make_bot(level, 0, table.awaited).choose(table.view(table.awaited))


def test_it_takes_a_swap_that_helps_it(level):
    table = voyage(seat(hand=("silk",)), seat(hand=("salt", "silk"), cargo=("silk",)))
    assert answer(level, offer(table, ["silk"], ("salt",))) == Accept(table[1].hand[:1])


def test_it_takes_a_gift_of_ducati(level):
    assert answer(level, offer(voyage(), ducati=1)) == Accept()


@pytest.mark.parametrize(
    "terms",
    [
        {"ducati": -1},
        {"wants": ("silk",)},
        {"wants": ("silk",), "ducati": 1},
        {"wants": ("silk", "silk"), "gives": ["grain"]},
        {"gives": ["grain"], "ducati": -4},
        {"wants": ("salt",), "ducati": 5},
    ],
)
def test_it_takes_no_lopsided_or_impossible_offer(level, terms):
    table = voyage(seat(hand=("grain",)), seat(hand=("silk", "silk 5")))
    assert not isinstance(answer(level, offer(table, **terms)), Accept)


def test_it_takes_no_gift_of_cards_that_it_would_have_to_discard(level):
    table = voyage(seat(hand=("grain",) * 3), seat(hand=("silk",) * 3, cargo=("silk 3",)))
    assert answer(level, offer(table, ["grain"] * 3)) == Decline()


def test_it_does_not_sell_cheaply_a_card_that_only_its_rival_can_use(level):
    table = merchant(seat(cargo=("silk", "silk")), seat(hand=("silk",)), deck=0)
    assert not isinstance(answer(level, offer(table, wants=("silk",), ducati=1)), Accept)


def test_it_counters_a_near_miss_once(level):
    table = voyage(seat(), seat(hand=("silk",)))
    counter = answer(level, offer(table, wants=("silk",), ducati=2))
    assert counter == Counter(((table[1].hand[0], "silk"),), (), -3)
    assert answer(level, table.do(counter, Counter((), ("silk",), 2))) == Decline()


def test_on_its_own_turn_it_takes_no_lopsided_counter(level):
    table = voyage(seat(hand=("silk", "silk 5"), cargo=("silk 5",)), seat(hand=("grain",)))
    table.do(Offer(1, (), ("grain",), 1), Counter(((table[1].hand[0], "grain"),), ("silk",), -2))
    assert answer(level, table) == Decline()


def test_buying_a_card_and_selling_it_back_milks_nothing(level):
    def takes(mine, theirs, **terms):
        table = voyage(seat(hand=mine), seat(hand=theirs, cargo=("silk",)))
        return isinstance(answer(level, offer(table, **terms)), Accept)

    asks = [n for n in range(6) if takes(("salt",), ("salt", "silk"), wants=("silk",), ducati=n)]
    bids = [n for n in range(6) if takes(("silk",), ("salt",), gives=["silk"], ducati=-n)]
    assert max(bids) <= min(asks)
