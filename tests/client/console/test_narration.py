from typing import get_type_hints

import pytest

from client.console.news.narration import narrate
from client.frontend import Happened
from engine import events
from tests.client.tabletop import Tabletop, with_hand

# A turn's end shows in the next turn's heading, and a stop in the sailing that led to it.
IMPLIED = {events.TurnEnded, events.Stopped}


def sample(kind, content):
    names = {
        "corsair": content.corsairs,
        "target": content.corsairs,
        "expedition": content.expeditions,
        "passenger": content.passengers,
        "story": content.stories,
        "treasure": content.treasures,
    }
    values = {field: next(iter(cards)) for field, cards in names.items()} | {
        "kind": "deal",
        "resource": "clues",
        "zone": "hand",
        "source": "deck",
        "cards": (0,),
        "treasures": (next(iter(content.treasures)),),
    }
    by_type = {int: 1, bool: True, str: "Corfu"}
    return kind(
        **{name: values.get(name, by_type.get(hint, ())) for name, hint in get_type_hints(kind).items()}
    )


@pytest.mark.parametrize("kind", sorted(set(events.Event.__subclasses__()) - IMPLIED, key=str))
def test_every_event_is_told(kind):
    table = Tabletop("tempest")
    assert len(narrate(sample(kind, table.state.content), table.situation).text.split()) >= 2


def test_one_captains_deeds_run_on_in_one_sentence():
    table = with_hand("silk", "salt")
    deeds = [events.Sailed(1, ("Corfu",)), events.Gained(1, "ducati", 1, "fare"), events.Declined(0)]
    told = table.console.update(table.scene(), [Happened(event, table.view) for event in deeds]).messages
    assert [each.text for each in told] == ["Bo sails to Corfu; gains 1 Ducat as fare.", "You decline."]


def test_only_ones_own_draw_shows_its_faces():
    table = with_hand("silk", "salt")
    hand = table.view.me.hand
    assert narrate(events.Drew(0, hand, "hand"), table.situation).text == "You draw 1 silk and 1 salt."
    assert narrate(events.Drew(1, hand, "hand"), table.situation).text == "Bo draws 2 cards."


@pytest.mark.parametrize(
    ("seat", "expected"),
    [(0, "You take 2 Pirate cards; draw 1 silk and 1 salt."), (1, "Bo takes 2 Pirate cards; draws 2 cards.")],
)
def test_cards_that_come_one_at_a_time_are_told_together(seat, expected):
    table = with_hand("silk", "salt")
    for zone in ("pirates", "hand"):
        for handle in table.view.me.hand:
            table.show([Happened(events.Drew(seat, (handle,), zone), table.view)])
    assert table.console.chronicle.log[-1].text == expected


def test_the_log_says_why_the_discards_changed_after_a_player_left():
    table = with_hand("silk", "salt")
    table.show([Happened(events.Left(1), table.view)])
    assert "shuffled together" in table.console.chronicle.log[-1].text
