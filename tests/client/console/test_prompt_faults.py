"""Things that once misled a player at the prompt."""

import pytest
from msgspec.structs import replace

from client.console.console import Console
from client.console.questions import deck_text
from client.frontend import BallotInfo, Happened, LobbyScene, Person, Refused
from client.text.markup import bare, quoted
from engine import events as e
from engine.actions import Buy, Counter, Decline, Offer
from engine.bots.reasons import reason_for
from engine.refusals import Reason, Refusal
from engine.state import CorsairShip, CrewMember
from tests.client.tabletop import NAMES, Tabletop, at_sea, with_hand
from tests.client.terminal import ENTER, full_screen


def previewed(table, line):
    return bare(quoted(" ".join(table.console.preview(line).lines)))


def test_lines_in_one_burst_run_in_order():
    table = with_hand("silk", "salt", "salt")
    table.sent.clear()
    with full_screen(table) as terminal:
        terminal.press("buy\rbuy\rplay 1 4\r")
    assert [type(command.action).__name__ for command in table.sent[:3]] == ["Buy", "Buy", "Play"]


@pytest.mark.parametrize(
    ("first", "why"), [("play 9", "A line was refused"), ("offer silk for 1d", "another's move")]
)
def test_after_a_refusal_or_a_rivals_move_the_rest_go_back_to_the_prompt(first, why):
    table = with_hand("silk", "salt", "salt")
    table.sent.clear()
    with full_screen(table) as terminal:
        terminal.press(f"{first}\rshow log\rbuy\r")
        assert terminal.screen.buffer.text == "show log"
        assert why in " ".join(told.text for told in table.console.chronicle.log)
        terminal.press(ENTER)
        assert terminal.screen.buffer.text == "buy"
    assert Buy("deck") not in [command.action for command in table.sent]


def test_a_move_that_the_match_refuses_gives_back_those_behind_it():
    table = with_hand("silk", "salt", "salt")
    assert table.console.enter("buy").commands
    assert not table.console.enter("play 1 2").commands
    assert not table.console.update(table.scene(), [Refused(Refusal(Reason.NOT_NOW), Buy("deck"))]).commands
    assert list(table.console.ahead.returned) == ["play 1 2"]


def test_goods_named_alone_take_the_best_cards_and_say_so():
    table = with_hand("silk", "salt", "salt", "salt", "salt", "salt", load=1)
    worth = {}
    for label in range(2, 7):
        card = table.view.card(table.situation.hand[label])
        worth[label] = sum({"ducati": 1, "market": 1, "pirate": -1}.get(icon, 0) for icon in card.icons)
    assert len(set(worth.values())) > 1
    assert f"the best is {max(worth, key=worth.get)}." in previewed(table, "play salt")
    assert "the best is" in table.type("play salt").messages[0].text


def test_with_the_helm_empty_the_advice_is_to_man_it():
    table = at_sea("Messina", question="sail", steps=1, crew=(CrewMember("Nico", "below"),))
    assert previewed(table, "sail naples").endswith("man the Helm. Try: `move nico helm`")


@pytest.mark.parametrize(("lair", "heading"), [("Balearic", "south"), ("Skerki", "east")])
def test_of_equal_courses_the_one_that_keeps_a_shot_is_taken(lair, heading):
    table = at_sea("Valencia", question="sail", steps=2)
    table.state.corsairs = (CorsairShip("Moray", lair),)
    table.show()
    assert f"heading {heading}" in previewed(table, "sail galite")
    assert "Guns would bear" in previewed(table, "sail galite")


def test_the_end_of_the_deck_and_an_overfull_hand_are_foretold():
    table = with_hand(*["salt"] * 9, load=1)
    assert "discard at least" in previewed(table, "play 1")
    label = next(
        label for label, handle in table.situation.hand.items() if "market" in table.view.card(handle).icons
    )
    assert "may end this round" in deck_text(replace(table.state, deck=table.state.deck[:20]))
    table.state = replace(table.state, deck=table.state.deck[:1])
    table.show()
    assert "this is your last turn" in previewed(table, f"play {label}")


def test_a_hint_to_decline_knows_why():
    table = Tabletop().play_until(lambda situation: situation.question == "answer")
    held = table.view.card(table.view.me.hand[0]).good

    def reason(**terms):
        state = replace(table.state, offer=replace(table.state.offer, **terms))
        return reason_for(replace(table.view, state=state), Decline())

    assert reason(wants=("pearls",) * 9) == "You do not hold the pearls that they ask for."
    assert "cannot be made" in reason(wants=(), ducati=-99)
    assert held in reason(wants=(held,), ducati=0)


class Scripted:
    def __init__(self, *answers):
        self.answers = list(answers)

    def choose(self, view):
        return self.answers.pop(0)


def test_those_whom_a_counter_cut_off_are_asked_with_one_key_and_all_of_it_stays_in_sight():
    table = Tabletop(names=NAMES[:4]).play_until(lambda situation: situation.question == "trade")
    table.bots[1:] = Scripted(Counter((), (), -1)), Scripted(Decline()), Scripted(Decline())
    good = table.view.card(table.view.me.hand[0]).good
    with full_screen(table, 79, 24) as terminal:
        terminal.press(f"offer {good} for nothing" + ENTER)
        assert "Bo's counter ends your offer to the table, before Carla or Dmitri was asked." in terminal.text
        terminal.press("decline" + ENTER)
        terminal.press(ENTER)
        assert "Dmitri declines." in terminal.text
    assert [command.action.to for command in table.sent if isinstance(command.action, Offer)][-3:] == [
        None,
        2,
        3,
    ]
    assert not table.situation.unasked


def test_my_counter_its_refusal_and_an_offer_to_the_table_are_news():
    table = with_hand("silk", "salt")
    table.console.chronicle.catch_up(table.state)
    view = replace(table.view, state=replace(table.state, active=1))
    events = [e.Offered(1, None, (), ("wine",), 2, False), e.Offered(0, 1, (), (), -1, True), e.Declined(1)]
    table.show([Happened(event, view) for event in events])
    with full_screen(table, 79, 24) as terminal:
        for text in ("Bo offers the table 2 Ducati for 1 wine", "You counter with", "Bo declines"):
            assert text in terminal.text


def test_a_greeting_in_the_lobby_is_taken_for_one():
    console = Console()
    console.update(LobbyScene("voyage", "sealed", 3, (Person("Anna"),), 0, is_host=True), ())
    assert "To tell the table, type `say hi all`." in console.enter("hi all").messages[0].text


def test_a_vote_rings_the_bell_and_its_outcome_is_told():
    table = with_hand("silk", "salt")
    waiting = {"your_move": False, "waiting_for": (1,)}
    with full_screen(table) as terminal:
        terminal.screen.update(table.scene(**waiting), ())
        terminal.screen.update(table.scene(**waiting, ballots=(BallotInfo((1,), (2,), (0,)),)), ())
        assert terminal.written.getvalue().count("\a") == 1
        assert "Go on without them" in terminal.text
        terminal.screen.update(table.scene(**waiting), ())
        assert "The vote on dropping Bo is over: nobody is dropped." in terminal.text


def test_a_space_aboard_is_offered_once_unless_two_have_its_name():
    table = at_sea("Ionian")
    offered = set(table.console.completions("move nico ")[1])
    assert "cabins" in offered and "1" not in offered
    table.state = table.state.copy()
    table.state.players[0].board.slots = ("Cabins", None, None, "Cabins", None, None)
    table.show()
    assert {"cabins", "1", "4"} <= set(table.console.completions("move nico ")[1])
