"""A game with no ledger, network or screen, dealt from a seed."""

import operator
import secrets
from typing import Any, get_args

from client.library.view import View, engine_view, legal_action
from engine import outcome
from engine.actions import Action
from engine.bots.expert.imagine import imagine
from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS, load_content
from engine.content.schema import Difficulty
from engine.facts import state_hash
from engine.game import apply, awaited_seat
from engine.playout import deal_game
from engine.rule_sets import RULE_SETS, rule_set
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import State
from engine.steps import RuleSet
from engine.variants import SEAS, USUAL_DIFFICULTY, Variant
from engine.view import View as EngineView

_OPTIONS = (*get_args(Difficulty), *SEAS, "captains")
"""In the order in which a rule set's name lists them."""


class Game:
    """A whole game, which knows every card. Give a bot `view()`, and never the game.

    `rules` is a rule set with any options, as in "voyage" or "tempest+dire+strait+captains". A `seed` deals
    as `saltledger simulate --seed` does, and with none the deal is random.
    """

    __slots__ = ("_dealer", "_is_over", "_seed", "_state", "_view")

    def __init__(self, rules: str = "voyage", players: int = 3, seed: int | None = None) -> None:
        chosen, players = rules_for_table(rules, players), operator.index(players)
        seed = _seed_or_random(seed)
        self._begin(*deal_game(chosen, load_content(chosen.content()), players, seed), seed)

    def _begin(self, state: State, dealer: SeededDealer, seed: int) -> None:
        seat = awaited_seat(state)
        self._state, self._dealer, self._seed, self._is_over = state, dealer, seed, seat is None
        self._view = View(dealer.view(state, state.active if seat is None else seat))

    @classmethod
    def imagine(cls, view: View, seed: int | None = None) -> "Game":
        """A game that looks the same from that seat, with the unseen cards and the dice drawn afresh."""
        game, seen, seed = cls.__new__(cls), engine_view(view), _seed_or_random(seed)
        game._begin(seen.state, imagine(seen, SeedStream.numbered(seed, "imagined")), seed)
        return game

    def __repr__(self) -> str:
        state = self._state
        moment = "over" if self.over else f"in turn {state.turn}"
        return f"<Game of {state.rules.name} for {len(state.players)}, seed {self._seed}, {moment}>"

    @property
    def seed(self) -> int:
        """The one that was given, or else the one that was drawn."""
        return self._seed

    @property
    def over(self) -> bool:
        """Whether the last move has been made."""
        return self._is_over

    @property
    def seat(self) -> int:
        """Who must decide, which in a trade may be anyone. At the end, who had the last turn."""
        return self._view._seen.seat

    @property
    def scores(self) -> list[int]:
        """By seat: final once the game is over, and before that as if it ended now."""
        return outcome.scores(self._state)

    @property
    def winners(self) -> list[int]:
        """The seats that won. It is empty until the game is over, and after a lost tempest."""
        return outcome.winners(self._state) if self._is_over else []

    @property
    def hash(self) -> str:
        """Of the public state, in hex, as `simulate` and `verify` print it."""
        return state_hash(self._state).hex()

    def view(self, seat: int | None = None) -> View:
        """What a seat can see: by default, the one that must decide."""
        if seat is None:
            return self._view
        if seat not in range(len(self._state.players)):
            raise ValueError(f"There is no seat {seat!r}: they are 0 to {len(self._state.players) - 1}.")
        return View(self._dealer.view(self._state, operator.index(seat)))

    def play(self, action: Action) -> None:
        """Take an action for `seat`. An illegal one raises a `Refusal`, and changes nothing."""
        # Written out, since each call on this path shows in the benchmark.
        dealer = self._dealer
        self._state = state = apply(self._state, legal_action(self._view, action), dealer.answer)[0]
        seat = awaited_seat(state)
        if seat is None:
            self._is_over, seat = True, state.active
        self._view = View(EngineView(state, seat, dealer.known[seat]))

    def copy(self) -> "Game":
        """An independent game, with the same cards and dice to come."""
        game = type(self).__new__(type(self))
        game._begin(self._state, self._dealer.copy(), self._seed)  # A state never changes.
        return game

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "Game":
        return self.copy()


def _seed_or_random(seed: int | None) -> int:
    return secrets.randbits(48) if seed is None else operator.index(seed)


def rules_for_table(name: str, players: int) -> RuleSet:
    """The options may come in any order. Raises `ValueError` if there can be no such table."""
    if players not in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        raise ValueError(f"A table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players!r}.")
    base, *options = str(name).lower().replace(" ", "").split("+")
    if base not in RULE_SETS or not set(options) <= set(_OPTIONS):
        raise ValueError(
            f"There are no rules called {name!r}. Choose {', '.join(RULE_SETS)}, "
            f"and add any options with a +: {', '.join(_OPTIONS)}."
        )
    if RULE_SETS[base].is_cooperative and set(options) & set(get_args(Difficulty)) == {USUAL_DIFFICULTY}:
        options.remove(USUAL_DIFFICULTY)
    spelled = "+".join([base, *sorted(options, key=_OPTIONS.index)])
    if rules := rule_set(spelled):
        return rules
    variant = Variant.named(spelled)
    obstacle = variant.obstacle(RULE_SETS[base]) if variant else "give one sea, and a tempest one difficulty"
    raise ValueError(f"The options of {name!r} do not go together: {obstacle}.")
