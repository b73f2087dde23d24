import copy
import pickle
import re

import pytest

import saltledger
from client.simulation.games import play_game
from saltledger import Buy, Decline, Discard, Game, Offer, Play, Refusal


def play_on(game, moves=10**6):
    bot = saltledger.bot("random", 5)
    for _ in range(moves):
        if game.over:
            break
        game.play(bot.choose(game.view()))
    return game


def at_first_trade():
    game = Game("voyage", 3, 1)
    while game.view().question != "trade":
        game.play(game.view().choices[0])
    return game


@pytest.mark.parametrize(
    ("rules", "levels"),
    [("merchant", ("steady", "random", "random")), ("tempest+dire+random+captains", ("random",) * 2)],
)
def test_a_game_goes_as_it_does_in_simulate(rules, levels):
    game = Game(rules=rules, players=len(levels), seed=7)
    bots = [saltledger.bot(level, seed=7, seat=seat) for seat, level in enumerate(levels)]
    while not game.over:
        assert game.winners == []
        game.play(bots[game.seat].choose(game.view()))
    simulated = play_game(rules, levels, 7)
    assert (game.hash, game.scores, game.winners) == (simulated.hash, simulated.scores, simulated.winners)
    assert (game.view().choices, game.view().question) == ((), None)
    for too_late in (lambda: game.play(Decline()), lambda: bots[0].choose(game.view())):
        with pytest.raises(Refusal, match="game is over"):
            too_late()


def test_a_random_deal_can_be_repeated_from_its_seed():
    game = Game()
    assert game.seed != Game().seed
    assert Game(seed=game.seed).view().hand == game.view().hand


@pytest.mark.parametrize(
    "copied", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_independent_and_has_the_same_future(copied):
    game = play_on(Game("voyage", 2, 3), 20)
    before = game.hash, dict(game.view(0).hand), dict(game.view(1).hand)
    other = play_on(copied(game), 100)
    assert (game.hash, game.view(0).hand, game.view(1).hand) == before
    assert play_on(game, 100).hash == other.hash != before[0]


def test_an_imagined_game_looks_the_same_and_knows_no_secret():
    game = play_on(Game("voyage", 3, 3), 30)
    view, rival = game.view(), (game.seat + 1) % 3
    worlds = [Game.imagine(view, seed) for seed in (1, 1, 2)]
    assert all((each.hash, each.view().hand) == (game.hash, view.hand) for each in worlds)
    first, again, second = (each.view(rival).hand for each in worlds)
    assert game.view(rival).hand != first == again != second
    assert play_on(worlds[0]).over
    assert not game.over


def test_a_view_is_read_only_and_stays_as_it_was():
    game = at_first_trade()
    view = game.view()
    then = dict(view.hand), view.players, dict(view.facts), dict(view.places)
    for name in ("seat", "choices", "hand", "state"):
        with pytest.raises(AttributeError):
            setattr(view, name, None)
    with pytest.raises(TypeError):
        view.hand[0] = None
    with pytest.raises(AttributeError):
        view.players[0].ducati = 99
    play_on(game, 50)
    assert (view.hand, view.players, view.facts, view.places) == then


def test_a_view_tells_the_table_as_the_facts_do():
    game = at_first_trade()
    sender, (handle, card) = game.seat, next(iter(game.view().hand.items()))
    game.play(Offer(None, ((handle, card.good),), ("silk",), -2))
    view = game.view()
    assert (view.question, view.trade) == ("answer", saltledger.Trade(sender, (card.good,), ("silk",), -2))
    assert (game.view(sender).question, game.view(sender).choices) == (None, ())
    assert tuple(view.hand) == view.facts[f"seat{view.seat}.hand"]
    for seat, player in enumerate(view.players):
        assert (player.score, player.ducati) == (game.scores[seat], view.facts[f"seat{seat}.ducati"])
        assert player.cargo == tuple(map(view.card, view.facts[f"seat{seat}.cargo"]))
        here = view.places[player.place]
        assert here.kind == "harbor"
        assert player.place in view.places[here.neighbours[0]].neighbours


def test_an_illegal_action_is_refused_and_changes_nothing():
    game = at_first_trade()
    before, (handle, card) = game.hash, next(iter(game.view().hand.items()))
    lie = Offer(None, ((handle, "salt" if card.good == "silk" else "silk"),))
    for action, code in ((Decline(), "not_now"), (Play((9999,)), "not_in_hand"), (lie, "false_good")):
        for attempt in (game.view().check, game.play):
            with pytest.raises(Refusal) as caught:
                attempt(action)
            assert caught.value.code == code
    assert game.hash == before


@pytest.mark.parametrize(
    "wrong",
    [None, 3, ["decline"], Decline, Buy("shop"), Discard(True), Offer(None, ducati=1.0), Discard(10**30)],
)
def test_what_is_no_action_is_a_type_error(wrong):
    with pytest.raises(TypeError, match="is not an action"):
        at_first_trade().play(wrong)


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (Buy("Deck"), "its `source` must be of the type Literal['deck', 'pirates']"),
        (Offer(None, (), "silk"), "its `wants` must be of the type tuple[str, ...]"),
        (Discard(object()), "its `handle` must be of the type int"),
    ],
)
def test_a_field_of_the_wrong_type_is_named(wrong, advice):
    with pytest.raises(TypeError) as caught:
        at_first_trade().play(wrong)
    assert str(caught.value).endswith(advice)


@pytest.mark.parametrize("number", [-1, 9999])
def test_a_number_that_no_card_has_gives_none(number):
    with pytest.raises(IndexError, match="No card has the number"):
        at_first_trade().view().card(number)


def test_lists_and_foreign_numbers_and_strings_are_taken_as_they_are_meant():
    class Two:
        def __index__(self):
            return 2

    class Word(str):
        pass

    loose, strict = at_first_trade(), at_first_trade()
    loose.play(Offer(None, [], [Word("silk")], Two()))
    strict.play(Offer(None, (), ("silk",), 2))
    assert (loose.hash, loose.view().trade) == (strict.hash, strict.view().trade)


@pytest.mark.parametrize("takes_view", [Game.imagine, saltledger.bot("random").choose])
def test_a_game_in_place_of_a_view_is_explained(takes_view):
    with pytest.raises(TypeError, match=r"game\.view\(\)"):
        takes_view(Game())


def test_options_come_in_any_order():
    assert Game("Tempest+captains+rough+coast").view().facts["rules"] == "tempest+coast+captains"


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: Game("chess"), "Choose voyage, merchant, tempest"),
        (lambda: Game("voyage+lake"), "options with a +"),
        (lambda: Game("merchant+captains"), "no captains"),
        (lambda: Game("voyage+dire"), "no levels of difficulty"),
        (lambda: Game("voyage+coast+strait"), "one sea"),
        (lambda: Game("tempest+rough+dire"), "one difficulty"),
        (lambda: Game(players=6), "2 to 5 players"),
        (lambda: Game().view(-1), "0 to 2"),
        (lambda: saltledger.bot("genius"), "Choose random, novice"),
    ],
)
def test_a_bad_argument_says_what_would_do(mistake, complaint):
    with pytest.raises(ValueError, match=re.escape(complaint)):
        mistake()
