import pytest

from client.console.news.sights import Banner, Passage, Roll
from client.frontend import Happened, Said
from client.frontends import full_screen as screen_module
from client.frontends.screen.motion import BANNER_SECONDS, MOST_SECONDS_BEHIND, STEP_SECONDS, Motion
from client.text.things import Thing
from engine.events import VeniceCameUp
from engine.state import CorsairShip, CrewMember
from tests.client.tabletop import Tabletop, at_sea, with_hand
from tests.client.terminal import ENTER, full_screen


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(screen_module, "time", Clock())
    return screen_module.time


def test_a_ship_moves_along_its_course_and_leaves_a_wake(clock):
    with full_screen(at_sea("Alboran", question="sail", steps=3), 119, 30, has_motion=True) as terminal:
        assert "━Skerki━" not in terminal.text
        terminal.press("sail galite skerki malta" + ENTER)
        columns = []
        for _ in range(4):
            terminal.resize(119, 30)
            ship = next(
                s
                for s in terminal.screen.pointer.frame.spots
                if s.thing == Thing("seat", "0") and s.left < 79
            )
            columns.append(ship.left // 10)
            clock.now += STEP_SECONDS
        assert columns == [0, 1, 2, 3]
        assert "━Skerki━" in terminal.text


def duel():
    table = at_sea("Ionian", crew=(CrewMember("Beppe", "bow"),))
    table.state.corsairs = (CorsairShip("Iron Abbess", "Zante"),)
    table.show()
    return table


def test_dice_show_their_faces_and_any_key_skips_them_and_is_typed(clock):
    table = duel()
    with full_screen(table, 79, 24, has_motion=True) as terminal:
        terminal.press("fire" + ENTER)
        clock.now += 1
        faces = table.console.chronicle.log[-1].text.partition("rolling ")[2].partition(":")[0].split()
        assert "Your Swivel fires at Iron Abbess" in terminal.text
        assert terminal.text.count("●") == sum(map(int, faces))
        terminal.press("f")
        assert "fires at" not in terminal.text
        assert terminal.screen.buffer.text == "f"


def test_no_motion_tells_it_in_words_alone():
    with full_screen(duel(), 79, 24) as terminal:
        terminal.press("fire" + ENTER)
        assert "fires at" not in terminal.text
        assert "fire the Swivel at Iron Abbess, rolling" in terminal.text


def test_the_venice_card_gets_a_banner_and_its_payout_stays_in_the_news(clock):
    table = with_hand("silk", "salt")
    with full_screen(table, 79, 24, has_motion=True) as terminal:
        table.show([Happened(VeniceCameUp((6, 3, 1)), table.view)])
        assert "THE VENICE CARD!" in terminal.text
        clock.now += BANNER_SECONDS
        table.show([Said("Bo", f"news {number}") for number in range(20)])
        assert "Prestige pays Ducati: you 6, Bo 3 and Carla 1." in terminal.text
        assert "THE VENICE CARD!" not in terminal.text


def test_a_game_has_one_last_round_and_a_banner_for_each_sinking():
    table, sights = Tabletop(level="steady", seed=2), []
    update = table.console.update
    table.console.update = lambda *given: (reply := update(*given), sights.extend(reply.sights))[0]
    table.play_until(lambda situation: situation.has_ended)
    titles = [sight.title for sight in sights if isinstance(sight, Banner)]
    sinkings = sum(told.text.count(" sink") for told in table.console.chronicle.log)
    assert (titles.count("The last round!"), titles.count("The Venice card!")) == (1, 1)
    assert sum(title.endswith("is sunk!") for title in titles) == sinkings > 0


def test_a_game_that_runs_ahead_loses_old_sights_and_keeps_its_banners():
    motion, banner = Motion(), Banner("Sunk", "")
    motion.add([banner, *[Roll("", (1,), 4, "")] * 50, Passage(0, ("Lion", "Elba"))], 0)
    assert motion.moment(0).shown == banner
    motion.moment(MOST_SECONDS_BEHIND)
    assert not motion.is_playing
