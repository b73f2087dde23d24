import threading

import pytest

from protocol.dealers.threads import SMALLEST_BATCH, THREADS, for_each, in_batches


@pytest.mark.parametrize("size", [0, 1, 2 * SMALLEST_BATCH - 1, 2 * SMALLEST_BATCH, 101])
def test_every_item_is_worked_on_once_and_keeps_its_place(size):
    assert for_each(str, range(size)) == tuple(map(str, range(size)))


def test_a_deck_is_worked_on_side_by_side_and_no_thread_is_left():
    all_here = threading.Barrier(THREADS, timeout=60)

    def work(batch):
        all_here.wait()
        return threading.current_thread()

    assert [thread.is_alive() for thread in in_batches(work, range(100))] == [False] * THREADS


def test_a_few_cards_start_no_thread():
    assert set(for_each(lambda _: threading.current_thread(), range(5))) == {threading.current_thread()}


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        for_each(lambda number: 1 // (number - 70), range(100))
