"""What must hold at every transition of every game."""

from collections import Counter

from engine import events
from engine.game import awaited_seat
from engine.shipboard.hold import hold_capacity
from engine.shipboard.layout import BELOW, NODES, spaces
from engine.state import PileId


def goods_are_conserved(game):
    for step in game:
        state = step.after
        if not state.next_handle:
            continue
        handles, shown = [*state.deck, *state.out_of_play], []
        for player in state.players:
            handles += player.hand + player.pirates
            shown += player.cargo + player.played
        assert sorted(shown + [step.faces[handle] for handle in handles]) == list(state.cards_in_game())


def ducati_follow_the_events(game):
    # The first input chooses the first player, and hands out the starting Ducati.
    dealt = next((index for index, step in enumerate(game) if step.after.player.ducati), len(game))
    for step in game[dealt + 1 :]:
        purses = [player.ducati for player in step.before.players]
        for event in step.events:
            for seat, amount in _payments(event):
                purses[seat] += amount
        assert purses == [player.ducati for player in step.after.players]


def _payments(event):
    match event:
        case events.Gained(resource="ducati"):
            return [(event.seat, event.amount)]
        case events.Bought() | events.Refitted() | events.Hired():
            return [(event.seat, -event.price)]
        case events.Sold():
            return [(event.seat, event.ducati)]
        case events.Traded():
            return [(event.seat, -event.ducati), (event.partner, event.ducati)]
        case events.Plundered():
            return [(event.seat, event.ducati), (event.victim, -event.ducati)]
        case events.VeniceCameUp():
            return enumerate(event.payouts)
    return []


def markers_are_conserved(game):
    def markers(state):
        held = [kind for player in state.players for kind in player.markers]
        return Counter([*held, *filter(None, state.harbor_markers)])

    for step in game:
        if step.before.turn:
            spent = [event.kind for event in step.events if isinstance(event, events.MarkerTaken)]
            assert markers(step.before) == markers(step.after) + Counter(compass=spent.count("compass"))
            assert all(p.active_marker in (None, *p.markers[-1:]) for p in step.after.players)


def piles_are_conserved(game):
    content = game[0].before.content
    printed = Counter({card.name: card.copies for card in content.upgrades.values()})
    printed.update({card.name: card.copies for card in content.treasures.values()})
    printed.update([*content.recruits, *content.passengers, *content.stories])
    printed.update([*content.expeditions, *content.corsair_pile])
    printed.update([card.name for card in content.upgrades.values() if card.start] * len(game[0].known))
    for step in game:
        for event in step.events:
            match event:
                case events.Refitted(replaced=str(name)) | events.ChapterEnded(story=name, last=True):
                    printed[name] -= 1
        if len(step.after.piles) == len(PileId):
            assert Counter(_cards_on_table(step.after)) == +printed


def _cards_on_table(state):
    names = [name for pile in state.piles for name in pile.stock + pile.discards + pile.display]
    names += [corsair.name for corsair in state.corsairs if corsair.name in state.content.corsair_pile]
    for player in state.players:
        board = player.board
        names += filter(None, board.slots + board.guns + board.hold)
        names += [name for name, _ in board.stories + board.passengers]
        names += [member.name for member in board.crew if member.name in state.content.recruits]
    return names


def ships_are_sound(game):
    """Order tokens are conserved, and everything aboard is where it may be."""
    for step in game:
        content, board = step.after.content, step.after.player.board
        if not board.crew:
            continue
        limits, found = content.ship, spaces(content, board.slots)
        assert board.fresh_orders + board.issued_orders == limits.order_tokens
        assert min(board.fresh_orders, board.issued_orders, board.clues) >= 0
        assert len(board.crew) <= limits.max_crew
        assert len(board.stories) <= limits.max_stories
        assert len(board.hold) <= hold_capacity(content, board.slots)
        assert len(set(board.explored)) == len(board.explored)
        berths = [berth for _, berth in board.passengers]
        posts = [member.post for member in board.crew if member.post != BELOW] + berths
        assert len(set(posts)) == len(posts)
        assert set(posts) <= {*NODES, *found}
        assert all(found[berth].berth for berth in berths)
        assert all(0 <= member.strain <= limits.max_strain - (member.post in NODES) for member in board.crew)


def a_seat_knows_its_hand_and_its_discards_and_nothing_else(game):
    discarded = set()
    for step in game:
        discarded |= {event.handle for event in step.events if isinstance(event, events.Discarded)}
        in_hands = {handle for player in step.after.players for handle in player.hand}
        for player, known in zip(step.after.players, step.known, strict=True):
            assert known.keys() & in_hands == set(player.hand)
            assert all(step.faces[handle] == number for handle, number in known.items())
            if not player.left:
                assert known.keys() - set(player.hand) <= discarded & set(player.pirates)


def venice_comes_up_once_and_in_time(game):
    count = sum(isinstance(event, events.VeniceCameUp) for step in game for event in step.events)
    end = game[-1].after
    assert count <= 1
    assert count or end.venice_window is None or len(end.deck) >= end.venice_window[1]


def leavers_are_never_awaited(game):
    for step in game:
        seat = awaited_seat(step.after)
        assert seat is None or not step.after.players[seat].left


INVARIANTS = [
    goods_are_conserved,
    ducati_follow_the_events,
    markers_are_conserved,
    piles_are_conserved,
    ships_are_sound,
    a_seat_knows_its_hand_and_its_discards_and_nothing_else,
    venice_comes_up_once_and_in_time,
    leavers_are_never_awaited,
]
