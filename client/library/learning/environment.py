"""The game as PettingZoo's turn-based environment, and a trained policy as a bot."""

import operator
import random
from collections.abc import Callable
from typing import Any, ClassVar, SupportsIndex, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from client.library.bots import Bot, require_question
from client.library.game import Game, rules_for_table
from client.library.learning.decision import STEPS, Draft, menu_of
from client.library.learning.observation import LIMIT, SIZE, observation, sight
from client.library.view import View
from engine.actions import Action

Observation = dict[str, NDArray[Any]]
Policy = Callable[[Observation], SupportsIndex]


class _Walk:
    """One seat's way through the steps of one decision. A seat that is not asked has no step."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._draft: Draft | None = None
        self._menu = menu_of(view, None)
        self._sight = b""

    def observe(self) -> Observation:
        seen, mask = self._view._seen, bytearray(STEPS.size)
        for step in self._menu:
            mask[step] = 1
        self._sight = self._sight or sight(seen)
        return {
            "observation": observation(seen, self._sight, self._draft),
            "action_mask": np.frombuffer(mask, np.int8),
        }

    def take(self, step: Any) -> Action | None:
        """The action, once it is whole."""
        outcome = self._menu.get(operator.index(step))
        if outcome is None:
            raise ValueError(f"Step {step} is not in the action mask, which allows {sorted(self._menu)}.")
        if not isinstance(outcome, Draft):
            return outcome
        self._draft, self._menu = outcome, menu_of(self._view, outcome)
        return None


class Environment(AECEnv):  # type: ignore[misc]
    """See `env`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "saltledger_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: str, players: int, render_mode: str | None) -> None:
        super().__init__()
        self._rules, self.render_mode = rules_for_table(rules, players).name, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {agent: spaces.Discrete(STEPS.size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LIMIT, LIMIT, (SIZE,), np.float32),
                action_mask=spaces.Box(0, 1, (STEPS.size,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seeds = random.Random()
        self._game: Game | None = None

    @property
    def game(self) -> Game:
        """A copy of the game under way, for its scores, hash and views."""
        return self._started().copy()

    def _started(self) -> Game:
        if self._game is None:
            raise RuntimeError("Call reset() first.")
        return self._game

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A `seed` deals as it does for a `Game`, and fixes the deals of the resets that follow."""
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        self.agents = list(self.possible_agents)
        self._game = Game(
            self._rules, len(self.agents), self._seeds.getrandbits(48) if seed is None else seed
        )
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._ask(self._game)

    def _ask(self, game: Game) -> None:
        self.agent_selection = self.possible_agents[game.seat]
        self._walk = _Walk(game.view())

    def observe(self, agent: str) -> Observation:
        game, seat = self._started(), self.possible_agents.index(agent)
        return (self._walk if seat == game.seat else _Walk(game.view(seat))).observe()

    def step(self, action: SupportsIndex | Action | None) -> None:
        """Take a numbered step or, for a seat that an ordinary bot plays, a whole action.

        A step that the mask forbids raises `ValueError`, and changes nothing.
        """
        game = self._started()
        if game.over:
            if not self.agents:
                raise RuntimeError("The game is over, and every agent has left it. Call reset().")
            self._was_dead_step(action)
            return
        if not hasattr(action, "__index__"):
            game.play(cast(Action, action))
        elif (whole := self._walk.take(action)) is not None:
            game.play(whole)
        else:
            return
        self._ask(game)
        if game.over:
            self._reward(game)

    def _reward(self, game: Game) -> None:
        for seat, (agent, score) in enumerate(zip(self.agents, game.scores, strict=True)):
            self.rewards[agent] = 1.0 if seat in game.winners else -1.0
            self.terminations[agent] = True
            self.infos[agent] = {"score": score}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """In the mode "ansi", a line for each seat."""
        if self.render_mode is None:
            return None
        return "\n".join(
            f"{agent}: {each.score} points, {each.ducati} Ducati and {each.hand_size} cards, at {each.place}"
            for agent, each in zip(self.possible_agents, self._started().view().players, strict=True)
        )

    def close(self) -> None:
        """It holds nothing that needs closing."""


def env(
    rules: str = "voyage", players: int = 3, *, version: int = 0, render_mode: str | None = None
) -> Environment:
    """A PettingZoo `AECEnv`. `rules` and `players` are as for `saltledger.Game`.

    A `version` fixes the meaning of every index of the observation and the actions, and stays the default.
    The only reward comes at the end: 1 for a winner, and -1 for everyone else.
    """
    if version != 0:
        raise ValueError(f"This release has only version 0 of the environment, not {version!r}.")
    if render_mode not in (None, *Environment.metadata["render_modes"]):
        raise ValueError(f"The only render mode is 'ansi', not {render_mode!r}.")
    return Environment(rules, players, render_mode)


def as_bot(policy: Policy) -> Bot:
    """A bot that asks `policy` for each step, and gives it the observation that the environment would."""
    return _PolicyBot(policy)


class _PolicyBot:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def choose(self, view: View) -> Action:
        require_question(view)
        walk = _Walk(view)
        while (action := walk.take(self._policy(walk.observe()))) is None:
            pass
        return action
