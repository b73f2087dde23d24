"""How often bots beat the Storm, on seeds that were not used for tuning."""

from statistics import fmean

from engine.actions import Accept, Fire, MoveSailor, Offer
from engine.bots.characters import UNTHOUGHT_OF, CharacterBot
from engine.bots.expert.imagine import imagine
from engine.bots.levels import make_bot
from engine.content.loading import load_content
from engine.playout import deal_game, play_out
from engine.rule_sets import known_rule_set
from engine.seed_stream import SeedStream
from engine.tempest.storm import is_won
from tests.benchmarks.figures import Figure

FIRST_SEED, GAMES, FEWER_GAMES = 9_600_000, 400, 100
EXPERT_SEED, EXPERT_GAMES = 9_650_000, 24
AIMS = {"tempest+calm": (75, 90), "tempest": (40, 55), "tempest+dire": (10, 25)}
VOYAGE_ROUNDS = 8.4
REPLAYS = 7


def is_exploring(view, action):
    slots = view.me.board.slots
    return (
        isinstance(action, MoveSailor)
        and action.post.isdigit()
        and slots[int(action.post) - 1] in ("Dinghy", "Longboat")
    )


ABSTINENCES = {
    "trades": lambda view, action: isinstance(action, Offer | Accept),
    "fights": lambda view, action: isinstance(action, Fire),
    "explores": is_exploring,
}


def endings(name, players, bot_for, games=GAMES, first_seed=FIRST_SEED):
    rules = known_rule_set(name)
    for seed in range(first_seed, first_seed + games):
        bots = [bot_for(seed, seat) for seat in range(players)]
        *_, (_, end, _) = play_out(*deal_game(rules, load_content(rules.content()), players, seed), bots)
        yield end


def level(name):
    return lambda seed, seat: make_bot(name, seed, seat)


def never(is_barred):
    return lambda seed, seat: CharacterBot(lambda view, option: UNTHOUGHT_OF * is_barred(view, option.action))


def wins(ends):
    return 100 * fmean(map(is_won, ends))


def is_open_late(players, seed):
    """Whether the last two rounds, played again with other cards and dice, can end the other way."""
    rules, bots = known_rule_set("tempest"), [make_bot("steady", seed, seat) for seat in range(players)]
    state, dealer = deal_game(rules, load_content(rules.content()), players, seed)
    starts = {1: dealer.view(state, state.active)}
    for _, end, _ in play_out(state, dealer, bots):
        starts.setdefault(end.storm.round, dealer.view(end, end.active))
    view = starts[end.storm.round - 1]
    for replay in range(REPLAYS):
        *_, (_, other, _) = play_out(
            view.state, imagine(view, SeedStream.numbered(seed, f"again{replay}")), bots
        )
        if is_won(other) != is_won(end):
            return True
    return False


def difficulties(players):
    for name, aim in AIMS.items():
        ends = list(endings(name, players, level("steady")))
        yield Figure(f"{name}, {players} players: won", wins(ends), "%", *aim)
        yield Figure("  rounds", fmean(end.storm.round for end in ends), "", at_most=VOYAGE_ROUNDS)


def ways_to_play(players):
    still_open = fmean(is_open_late(players, FIRST_SEED + game) for game in range(FEWER_GAMES))
    yield Figure(f"tempest, {players} players: open two rounds from the end", 100 * still_open, "%", 50)
    tables = {f"never {what}": (never(is_barred), 33) for what, is_barred in ABSTINENCES.items()}
    for name, (bot_for, most) in {**tables, "random": (level("random"), 2)}.items():
        yield Figure(
            f"  {name}: won", wins(endings("tempest", players, bot_for, FEWER_GAMES)), "%", at_most=most
        )


def experts():
    steady, expert = (
        wins(endings("tempest", 3, level(name), EXPERT_GAMES, EXPERT_SEED)) for name in ("steady", "expert")
    )
    yield Figure("tempest, 3 players: steady, on expert's deals", steady, "%")
    yield Figure("  expert", expert, "%", steady + 20)


def measure():
    for players in range(2, 6):
        yield from difficulties(players)
        yield from ways_to_play(players)
    yield from experts()
