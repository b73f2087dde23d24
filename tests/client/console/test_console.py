import time

import pytest
from msgspec.structs import replace

from client.console.console import Console
from client.console.news.chronicle import MAX_LOG_MESSAGES
from client.frontend import (
    Admit,
    Arrival,
    BallotInfo,
    CastVote,
    Dismiss,
    Hinted,
    LobbyScene,
    Person,
    Refused,
    Said,
    Say,
)
from client.text.markup import bare, quoted
from engine.actions import Buy, Decline, Offer, Stow
from engine.refusals import Reason, Refusal
from tests.client.tabletop import Tabletop, at_sea, with_hand


def asked(console):
    return bare(quoted("\n".join([console.headline(), *console.choices()])))


def lobby(**changes):
    console = Console()
    fields = {"people": (Person("Anna"), Person("Bo")), "seat": 0, "is_host": True, "size": 3}
    console.update(LobbyScene("voyage", "sealed", **fields | changes), ())
    return console


def test_card_numbers_stay_the_same_through_a_turn():
    table = with_hand("silk", "salt", "salt")
    before = table.situation.hand
    table.type("buy 2")
    assert [command.action for command in table.sent[-2:]] == [Buy("deck")] * 2
    assert list(table.situation.hand) == [1, 2, 3, 4, 5]
    assert before.items() <= table.situation.hand.items()
    table.type("play 2 4")
    assert list(table.situation.played) == [2, 4]
    assert {1, 3, 5} <= set(table.situation.hand)


def test_a_refusal_drops_the_rest_of_the_line():
    table = with_hand("silk", "salt", "salt")
    table.console.enter("buy 3")
    reply = table.console.update(table.scene(), [Refused(Refusal(Reason.NOT_NOW), Buy("deck"))])
    assert reply.is_refusal
    assert not reply.commands
    assert table.console.is_settled


def test_a_second_move_waits_for_the_first_to_be_answered():
    table = with_hand("silk", "salt", "salt")
    first = table.console.enter("buy").commands
    assert not table.console.can_take("buy")
    assert not table.console.enter("buy").commands
    table.obey(*first)
    assert len(table.situation.hand) == 5


def test_decline_all_holds_for_one_turn():
    table = Tabletop(names=("Anna", "Bo")).play_until(lambda situation: situation.question == "answer")
    state = table.state
    table.console.enter("decline all")
    table.position += 1
    assert [command.action for command in table.console.update(table.scene(), ()).commands] == [Decline()]
    table.state, table.position = replace(state, turn=state.turn + 2), table.position + 1
    assert not table.console.update(table.scene(), ()).commands


def test_a_step_that_public_facts_force_is_taken_unasked():
    table = at_sea("Ionian")
    me = table.state.players[0]
    me.played, me.board.fresh_orders = me.played[:1], 0
    (command,) = table.console.update(table.scene(), ()).commands
    assert command.action == Stow(me.played)


def test_a_step_that_the_hand_forces_is_still_asked():
    table = Tabletop().play_until(lambda situation: situation.question == "answer")
    table.state = replace(table.state, offer=replace(table.state.offer, wants=("pearls",) * 9))
    assert not table.console.update(table.scene(), ()).commands
    assert table.situation.menu == [Decline()]


@pytest.mark.parametrize(("answer", "commands"), [("yes", ["resign"]), ("no", []), ("", []), ("buy", [])])
def test_resigning_needs_a_yes(answer, commands):
    console = with_hand("silk", "salt").console
    assert not console.enter("resign").commands
    assert "`yes` to resign" in asked(console)
    assert console.enter(answer).commands == commands


def test_typing_anything_takes_the_seat_back_from_the_bot():
    table = with_hand("silk", "salt")
    table.console.update(table.scene(your_move=False, away=True), ())
    assert "A bot is playing your seat" in asked(table.console)
    assert table.console.enter("hello").commands == table.console.enter("back").commands == ["back"]
    assert table.console.enter("say Hi").commands == ["back", Say("Hi")]


def test_a_piped_move_waits_for_the_seat_but_chat_does_not():
    table = with_hand("silk", "salt")
    table.console.update(table.scene(your_move=False, waiting_for=(1,)), ())
    assert [table.console.can_take(line) for line in ("play 1 2", "1 2", "say hi")] == [False, False, True]
    assert table.console.enter("play 1 2").messages[0].text == "It is not your move. Bo is thinking."


def test_a_wait_says_for_whom_and_offers_the_vote():
    table = with_hand("silk", "salt")
    people = (Person("Anna"), Person("Bo", link="offline", link_since=time.monotonic() - 40.1), Person("Cy"))
    ballot = BallotInfo(accused=(1,), yes=(2,), waiting_for=(0,))
    scene = table.scene(
        people=people, your_move=False, waiting_for=(1,), is_networked=True, ballots=(ballot,)
    )
    table.console.update(scene, ())
    assert "Bo is offline, 0:4" in asked(table.console)
    assert "Votes to drop Bo: Cy. Waiting for you to vote." in asked(table.console)
    assert "`drop bo` to go on without them, or `keep bo`" in asked(table.console)
    assert table.console.enter("drop BO").commands == [CastVote((1,), drop=True)]
    assert table.console.enter("keep b").commands == [CastVote((1,), drop=False)]


@pytest.mark.parametrize("link", ["offline", "online"])
def test_a_player_who_has_voted_is_told_whose_vote_is_awaited(link):
    table = with_hand("silk", "salt")
    people = (Person("Anna"), Person("Bo", link=link), Person("Cy", link="online"))
    ballot = BallotInfo(accused=(1,), yes=(0,), waiting_for=(2,))
    table.console.update(table.scene(people=people, your_move=False, waiting_for=(1,), ballots=(ballot,)), ())
    assert asked(table.console).endswith("Votes to drop Bo: you. Waiting for Cy to vote.")
    assert "`drop bo`" not in asked(table.console)


@pytest.mark.parametrize(("is_bot", "remedy"), [(False, "`drop bo`"), (True, "`claim`")])
def test_a_drop_is_proposed_only_if_a_majority_would_remain(is_bot, remedy):
    table = with_hand("silk", "salt")
    people = (Person("Anna"), Person("Bo", link="offline"), Person("Cy", is_bot))
    table.console.update(table.scene(people=people, your_move=False, waiting_for=(1,)), ())
    assert remedy in asked(table.console)


def test_the_choice_of_a_top_card_shows_each_load_once():
    table = at_sea("Ionian")
    cards = table.state.content.cards
    silks = [number for number, card in enumerate(cards) if card.good == "silk" and card.load == 3]
    salt = next(number for number, card in enumerate(cards) if card.good == "salt" and card.load == 1)
    table.state.players[0].played = (*silks[:2], salt)
    table.show()
    assert [asked(table.console).count(top) for top in ("(silk, Load 3)", "(salt, Load 1)")] == [1, 1]


def test_chat_without_its_verb_is_pointed_to_say():
    assert "`say hello everyone`" in lobby().enter("hello everyone").messages[0].text


def test_a_hint_is_a_line_that_can_be_typed():
    table = with_hand("silk", "salt")
    hint = Hinted(Offer(1, (), ("silk",), 2), "It would lengthen your run.", table.view)
    (told,) = table.console.update(table.scene(), [hint]).messages
    assert told.text == "Hint: `offer bo 2d for silk`. It would lengthen your run."


def test_a_spectator_can_look_but_not_move():
    table = with_hand("silk", "salt")
    console = Console()
    console.update(table.scene(seat=None, your_move=False, view=replace(table.view, known={})), ())
    assert console.enter("show bo").show.seat == 1
    for line in ("play 1 2", "resign", "undo", "away", "say hi"):
        assert console.enter(line).is_refusal


def test_a_host_who_has_left_is_asked_to_stay_for_the_bots():
    table = with_hand("silk", "salt")
    table.state.players[0].left = 1
    table.console.update(table.scene(your_move=False, is_networked=True), ())
    assert "need you to stay" in asked(table.console)


def test_the_host_runs_the_lobby():
    console = lobby(arrivals=(Arrival("Carla Rossi", "amber tide"),), can_open_port=True)
    lines = ("add bot", "admit car", "kick bo", "open port", "say  Hello,  All", "start")
    commands = [command for line in lines for command in console.enter(line).commands]
    assert commands == [
        "add bot",
        Admit("Carla Rossi"),
        Dismiss("Bo"),
        "open port",
        Say("Hello,  All"),
        "start",
    ]


def test_a_guest_cannot():
    console = lobby(is_host=False, seat=1)
    assert all(
        console.enter(line).is_refusal for line in ("start", "add bot", "kick anna", "play 1", "score")
    )
    assert console.enter("help runs").page


def test_the_log_is_bounded():
    console = lobby()
    console.update(
        console.situation.scene, [Said("Bo", str(number)) for number in range(MAX_LOG_MESSAGES + 5)]
    )
    assert len(console.chronicle.log) == MAX_LOG_MESSAGES
    assert console.chronicle.log[-1].text == f"Bo: {MAX_LOG_MESSAGES + 4}"
