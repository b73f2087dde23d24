import threading

import pytest

from protocol.dealers.threads import FEWEST_TO_SHARE, for_each, in_batches


@pytest.mark.parametrize("size", [0, 1, FEWEST_TO_SHARE - 1, FEWEST_TO_SHARE, 101])
def test_every_item_is_worked_on_once_and_keeps_its_place(size):
    assert for_each(str, range(size)) == tuple(map(str, range(size)))


def test_a_deck_is_worked_on_side_by_side_and_a_busy_helper_keeps_nobody_waiting():
    both_here = threading.Barrier(2, timeout=60)

    def work(batch):
        both_here.wait()
        threads = set(for_each(lambda _: threading.current_thread(), range(100)))
        both_here.wait()
        return threads

    ours, helpers = in_batches(work, range(100))
    assert ours == {threading.current_thread()} != helpers


def test_a_few_cards_are_not_shared():
    assert set(for_each(lambda _: threading.current_thread(), range(5))) == {threading.current_thread()}


@pytest.mark.parametrize("bad", [20, 70])
def test_an_error_in_either_thread_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        for_each(lambda number: 1 // (number - bad), range(100))
