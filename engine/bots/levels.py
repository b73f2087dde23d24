"""The built-in bots, by name."""

from collections.abc import Callable

from engine.bots.bot import Bot
from engine.bots.characters import CharacterBot, explorer, hunter, novice, trader
from engine.bots.expert.bot import ExpertBot
from engine.bots.random_bot import RandomBot
from engine.bots.steady.bot import SteadyBot
from engine.seed_stream import SeedStream

LEVELS: dict[str, Callable[[SeedStream], Bot]] = {
    "random": RandomBot,
    "novice": lambda stream: CharacterBot(novice),
    "steady": lambda stream: SteadyBot(),
    "expert": ExpertBot,
    "trader": lambda stream: CharacterBot(trader),
    "hunter": lambda stream: CharacterBot(hunter),
    "explorer": lambda stream: CharacterBot(explorer),
}


def make_bot(level: str, seed: int, seat: int) -> Bot:
    return LEVELS[level](SeedStream.numbered(seed, f"bot{seat}"))
