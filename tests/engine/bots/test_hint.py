from engine.actions import Sail
from engine.bots.hint import hint
from engine.bots.reasons import reason_for
from engine.game import check, choices
from tests.engine.bots.games import steady_decisions
from tests.engine.table import seat, voyage


def test_a_hint_names_the_fare_that_the_move_earns():
    table = voyage(seat(place="Elm", passengers=(("Monk", "1"),)), ships=1)
    action, reason = hint(table.view())
    assert action == Sail(("Jet",))
    assert reason == "At Jet you can land the Monk for a fare and send your crew ashore."


def test_the_same_view_gets_the_same_legal_hint():
    for view, _, _ in steady_decisions()[40:43]:
        assert hint(view) == hint(view)
        check(view, hint(view)[0])


def test_every_move_has_a_reason_of_one_sentence():
    for view, taken, _ in steady_decisions(games=1) + steady_decisions("merchant", games=1):
        for action in (taken, *choices(view)[::5]):
            reason = reason_for(view, action)
            assert reason[0].isupper()
            assert reason.endswith(".")
            assert reason.isprintable()
            assert len(reason) <= 140
