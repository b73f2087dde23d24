"""How often bots beat the Storm, on seeds that were not used for tuning."""

from statistics import fmean

from engine.actions import Accept, Fire, MoveSailor, Offer
from engine.bots.characters import UNTHOUGHT_OF, CharacterBot
from engine.bots.levels import make_bot
from engine.content.loading import load_content
from engine.playout import deal_game, play_out
from engine.rule_sets import known_rule_set
from engine.tempest.storm import is_won
from tests.benchmarks.figures import Figure

FIRST_SEED, GAMES, EXPERT_GAMES = 9_400_000, 200, 40
AIMS = {"tempest+calm": (75, 90), "tempest": (40, 55), "tempest+dire": (10, 25)}
USUAL_ROUNDS = 8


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


def endings(name, players, bot_for, games=GAMES):
    rules = known_rule_set(name)
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        bots = [bot_for(seed, seat) for seat in range(players)]
        *_, (_, end, _) = play_out(*deal_game(rules, load_content(rules.content()), players, seed), bots)
        yield end


def level(name):
    return lambda seed, seat: make_bot(name, seed, seat)


def never(is_barred):
    return lambda seed, seat: CharacterBot(lambda view, option: UNTHOUGHT_OF * is_barred(view, option.action))


def wins(ends):
    return 100 * fmean(map(is_won, ends))


def measure():
    for players in range(2, 6):
        for name, aim in AIMS.items():
            ends = list(endings(name, players, level("steady")))
            yield Figure(f"{name}, {players} players: won", wins(ends), "%", *aim)
            if name == "tempest":
                rounds = [end.storm.round for end in ends]
                yield Figure("  rounds", fmean(rounds), "", at_most=USUAL_ROUNDS)
                still_open = 100 * fmean(each >= USUAL_ROUNDS - 2 for each in rounds)
                yield Figure(f"  open as round {USUAL_ROUNDS - 2} begins", still_open, "%", 50)
    yield Figure("tempest, 3 players: random", wins(endings("tempest", 3, level("random"))), "%", at_most=2)
    for what, is_barred in ABSTINENCES.items():
        yield Figure(f"  never {what}", wins(endings("tempest", 3, never(is_barred))), "%", at_most=33)
    yield Figure("  expert", wins(endings("tempest", 3, level("expert"), EXPERT_GAMES)), "%", 62)
