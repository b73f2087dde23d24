import pytest

from engine.actions import MoveSailor, Play
from engine.bots.expert.appraisal import points
from engine.bots.expert.bot import ExpertBot
from engine.bots.expert.search import Search
from engine.bots.expert.weights import WEIGHTS
from engine.bots.levels import make_bot
from engine.bots.steady.bot import SteadyBot, options
from engine.bots.steady.outlook import Outlook
from engine.outcome import scores
from engine.seed_stream import SeedStream
from tests.benchmarks.bot_strength import challenge
from tests.benchmarks.tempest import endings, level
from tests.engine.bots import fit_weights
from tests.engine.bots.games import played, steady_decisions
from tests.engine.table import seat, voyage


def test_it_plays_the_card_whose_sailing_lands_a_passenger():
    """Steady takes the Ducat icon. Only a look at the whole turn shows what the Ship icon is for."""
    hand = ("salt ducati pirate", "salt pirate ship")
    ship = {"place": "Elm", "passengers": (("Monk", "1"),), "crew": {"Ann": ("below", 3)}}
    table = voyage(seat(hand=hand, active_marker="deal", **ship), deck=0)
    assert SteadyBot().choose(table.view()) == Play(table.me.hand[:1])
    assert make_bot("expert", 0, 0).choose(table.view()) == Play(table.me.hand[1:])


def test_it_copes_with_a_course_that_only_its_pilot_could_sail():
    crew = {"pilot": "below", "Ann": "below"}
    table = voyage(seat(crew=crew, fresh_orders=1), ships=0)
    plans = [option for option in options(table.view()) if option.action == MoveSailor("Ann", "helm")]
    assert plans
    assert Search(table.view(), SeedStream.numbered(0)).best(plans * 2, playouts=2) in plans


def test_a_seed_repeats():
    views = [view for view, _, _ in steady_decisions()[:5]]
    one, other = (ExpertBot(SeedStream.numbered(7), playouts=4) for _ in range(2))
    assert [one.choose(view) for view in views] == [other.choose(view) for view in views]


def test_the_budget_bounds_the_playouts(monkeypatch):
    view = steady_decisions()[0][0]
    tried = []
    monkeypatch.setattr(Search, "_play_out", lambda self, option, world: tried.append(option) or 0.0)
    equals = [option._replace(gain=0.0) for option in options(view)[:3]]
    Search(view, SeedStream.numbered(0)).best(equals, playouts=12)
    assert len(tried) == 12


def test_a_finished_game_is_appraised_at_its_score():
    end = played("voyage", ("steady",) * 4, 0)[1]
    assert [points(Outlook(end, seat)) for seat in range(4)] == scores(end)


def test_every_sign_has_a_weight():
    signs = {name for view, _, _ in steady_decisions()[::20] for name in fit_weights.read_signs(view)}
    assert signs <= WEIGHTS.keys()


def test_the_fit_finds_the_worth_of_a_sign():
    """Each turn left earns 3."""
    career = [({"turns": 4 - turn}, 3 * turn) for turn in range(5)]
    weights = fit_weights.solve(fit_weights.equations([career] * 200))
    assert weights == {"turns": pytest.approx(3, abs=0.05)}


@pytest.mark.long
def test_it_outscores_steady():
    assert sum(challenge("expert", "steady", 2, game)[1] for game in range(12)) > 0


def test_what_a_search_remembers_changes_no_playout(monkeypatch):
    def leads():
        views = [view for view, _, _ in steady_decisions(games=1)[20:50:3]]
        searches = [(Search(view, SeedStream.numbered(0)), options(view)[:2]) for view in views]
        return [search.leads(option, 4) for search, tried in searches for option in tried]

    remembering = leads()
    monkeypatch.setattr("engine.bots.expert.search._Sight", lambda view: object())
    assert leads() == remembering


@pytest.mark.long
def test_a_table_of_experts_holds_the_storm_further_back():
    def tokens(bot_for):
        return sum(end.storm.token for end in endings("tempest", 3, bot_for, games=4, first_seed=3000))

    hasty = tokens(lambda seed, seat: ExpertBot(SeedStream.numbered(seed, f"x{seat}"), playouts=4))
    assert hasty < tokens(level("steady")) - 8
