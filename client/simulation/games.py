"""Plays games between bots, on one core or several. A game depends on nothing but its table and seed."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack

from msgspec import Struct

from client.bot_names import PYTHON_BOT
from client.errors import Failure
from client.external_bot import open_bot
from client.system.workers import worker_pool
from engine.content.loading import load_content
from engine.facts import state_hash
from engine.outcome import score_sheet, scores, winners
from engine.playout import deal_game, play_out
from engine.rule_sets import known_rule_set

GAMES_AHEAD = 4
"""For each worker, how many games may be queued behind the one that is awaited."""


class Game(Struct, frozen=True, tag="game", tag_field="event"):
    """A finished game, as its JSON line. Lists are by seat."""

    seed: int
    hash: str
    scores: list[int]
    winners: list[int]
    turns: int
    actions: int
    bots: tuple[str, ...]
    first: int
    points: dict[str, list[int]]


def play_game(rules: str, bots: tuple[str, ...], seed: int) -> Game:
    rule_set = known_rule_set(rules)
    state, dealer = deal_game(rule_set, load_content(rule_set.content()), len(bots), seed)
    actions = 0
    try:
        with ExitStack() as stack:
            seated = [stack.enter_context(open_bot(level, seed, seat)) for seat, level in enumerate(bots)]
            for _, after, _ in play_out(state, dealer, seated):
                state, actions = after, actions + 1
    except Failure as failure:
        raise Failure(f"{failure.message} That was in the game with seed {seed}.") from failure
    return Game(
        seed=seed,
        hash=state_hash(state).hex(),
        scores=scores(state),
        winners=winners(state),
        turns=state.turn,
        actions=actions,
        bots=bots,
        first=state.first,
        points=score_sheet(state),
    )


def play_games(
    rules: str, bots: tuple[str, ...], seeds: Iterable[int], jobs: int = 1
) -> Generator[Game, None, None]:
    """The games, in the order of their seeds."""
    if jobs == 1:
        yield from (play_game(rules, bots, seed) for seed in seeds)
        return
    queued: deque[Future[Game]] = deque()
    try:
        # A Python bot has no time limit, so its game might never end.
        with worker_pool(jobs, is_abandoned=any(bot.startswith(PYTHON_BOT) for bot in bots)) as pool:
            for seed in seeds:
                queued.append(pool.submit(play_game, rules, bots, seed))
                if len(queued) > GAMES_AHEAD * jobs:
                    yield queued.popleft().result()
            while queued:
                yield queued.popleft().result()
    except BrokenExecutor as error:
        raise Failure("A worker process was ended from outside. Try again with fewer --jobs.") from error
