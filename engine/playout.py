"""Games without a ledger, for simulations and for the bots' search."""

from collections.abc import Iterator, Sequence

from engine.actions import Action
from engine.bots.bot import Bot
from engine.content.catalogue import Content
from engine.events import Log
from engine.game import Input, apply, awaited_seat, dealer_request, new_game
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import State
from engine.steps import RuleSet


def deal_game(rules: RuleSet, content: Content, players: int, seed: int) -> tuple[State, SeededDealer]:
    """A game at its first decision, and its dealer."""
    dealer = SeededDealer(content, players, SeedStream.numbered(seed))
    state = new_game(rules, content, players)
    if (request := dealer_request(state)) is not None:
        state, _ = advance(state, dealer.answer(request), dealer)
    return state, dealer


def advance(state: State, given: Input, dealer: SeededDealer) -> tuple[State, Log]:
    """Apply an input, then the dealer's answers, up to the next decision or the end."""
    return apply(state, given, dealer.answer)


def play_out(state: State, dealer: SeededDealer, bots: Sequence[Bot]) -> Iterator[tuple[Action, State, Log]]:
    """Let the bots play to the end. Yields each action, the state after it, and what happened."""
    while (seat := awaited_seat(state)) is not None:
        action = bots[seat].choose(dealer.view(state, seat))
        state, log = advance(state, action, dealer)
        yield action, state, log
