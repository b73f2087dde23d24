"""The sealed deck: set-up against mentalpoker and release 1.0.0, a draw's cost, and growth with the deck.

All times are along the critical path. The seats of a stage work side by side, so a stage costs its slowest
contribution, and then the checking of every contribution by one peer. They are CPU time, of all threads,
except against 1.0.0, which is wall time and needs two idle cores.
"""

from statistics import median
from time import process_time

from mentalpoker import DealerEC

from engine.requests import Deal, Roll, Shuffle
from tests.benchmarks._releases import by_turns
from tests.benchmarks.figures import Figure
from tests.protocol.dealers.sealed.driving import Desk, sees

SEATS = 5
CARDS = 100
MANY_CARDS = 1000
TRIALS = 5
DRAWS = 40
WALL_TRIALS = 9

# Each release has its own `Desk`, and they are driven alike.
WALL_TIME_SCRIPT = f"""
from time import perf_counter
from engine.requests import Roll, Shuffle
try:
    from tests.protocol.dealers.sealed.driving import Desk
except ModuleNotFoundError:
    from tests.protocol.sealed.driving import Desk

def timed(work, *arguments):
    start = perf_counter()
    result = work(*arguments)
    return perf_counter() - start, result

for trial in range({WALL_TRIALS}):
    input()
    desk, seconds = Desk({SEATS}, str(trial)), 0
    for request in Roll(({SEATS},)), Shuffle(tuple(range({CARDS}))):
        seconds += timed(desk.begin, request)[0]
        while desk.stage:
            made = {{seat: timed(desk.honest, seat) for seat in desk.stage.signers}}
            seconds += max(making for making, _ in made.values())
            seconds += timed(desk.step, {{seat: payload for seat, (_, payload) in made.items()}})[0]
    print([seconds, int.from_bytes(desk.context.previous)])
"""


def timed(work, *arguments):
    start = process_time()
    result = work(*arguments)
    return process_time() - start, result


def critical_path(desk, request):
    seconds, _ = timed(desk.begin, request)
    while desk.stage:
        made = {seat: timed(desk.honest, seat) for seat in desk.stage.signers}
        checking, _ = timed(desk.step, {seat: payload for seat, (_, payload) in made.items()})
        seconds += max(making for making, _ in made.values()) + checking
    return seconds


def set_up(desk, cards):
    """The keys, the roll that comes with them, and a proved shuffle by every seat."""
    return critical_path(desk, Roll((SEATS,))) + critical_path(desk, Shuffle(tuple(range(cards))))


def mentalpoker_set_up():
    """Its quicker dealer, on an elliptic curve. Cards pass between seats as objects, with no encoding."""
    dealers = [DealerEC(cards=list(range(CARDS))) for _ in range(SEATS)]
    start = process_time()
    deck = dealers[0].new_deck
    for dealer in dealers:
        deck = dealer.shuffle(deck)
    for dealer in dealers:
        deck = dealer.deal(deck)
    return process_time() - start


def draw(desk, handle):
    """Every seat's work, added up, until the drawer has seen the card."""
    start = process_time()
    desk.serve(Deal(0, (handle,)))
    assert handle in sees(desk, 0, [handle])
    return process_time() - start


def measure():
    desks = [Desk(SEATS, f"trial {trial}") for trial in range(TRIALS)]
    pairs = [(set_up(desk, CARDS), mentalpoker_set_up()) for desk in desks]
    ours, theirs = map(median, zip(*pairs, strict=True))
    walls = list(by_turns(WALL_TIME_SCRIPT))
    assert all(old[1] == new[1] for old, new in walls), "the releases sent different bytes"
    large = set_up(Desk(SEATS), MANY_CARDS)
    return [
        Figure(f"set-up of {CARDS} cards for {SEATS} seats, proofs checked", ours, "s"),
        Figure("the same with mentalpoker, which has no proofs", theirs, "s"),
        Figure("speed against mentalpoker", median(slow / quick for quick, slow in pairs), "x", at_least=2),
        Figure("wall time in 1.0.0", median(old[0] for old, _ in walls), "s"),
        Figure("wall time now", median(new[0] for _, new in walls), "s"),
        Figure("wall time against 1.0.0", median(new[0] / old[0] for old, new in walls), "x", at_most=2 / 3),
        Figure(
            "one draw, with every share made and checked",
            1000 * median(draw(desks[0], handle) for handle in range(DRAWS)),
            "ms",
            at_most=25,
        ),
        Figure(f"set-up of {MANY_CARDS} cards", large, "s"),
        Figure(
            f"time per card at {MANY_CARDS} cards against {CARDS}",
            (large / MANY_CARDS) / (ours / CARDS),
            "x",
            at_most=1.25,
        ),
    ]
