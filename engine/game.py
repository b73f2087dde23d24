"""The engine's front door: start a game, see what it waits for, list choices, apply an input."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.actions import Action
from engine.content.catalogue import Content
from engine.content.schema import ContentError
from engine.events import Log
from engine.refusals import Reason, Refusal
from engine.requests import Answer, DealerRequest, Leave
from engine.state import Player, State
from engine.steps import Decision, Question, RuleSet, Steps
from engine.trading.leaving import remove_players
from engine.trading.offers import check_named_goods, is_haggling
from engine.trading.setup import ChooseFirstPlayer, StartWith
from engine.turns import BeginRound
from engine.view import View

Input = Action | Answer | Leave
PromptDealer = Callable[[DealerRequest], Answer | Leave]


def new_game(rules: RuleSet, content: Content, players: int, first: int | None = None) -> State:
    """A game before set-up, waiting for the dealer. The first player is drawn, unless one is given."""
    chart = content.charts.get(rules.map_in(content))
    if chart is None:
        raise ContentError(f"there is no map for {rules.name}")
    if rules.has_ship_board and not chart.regions:
        raise ContentError(f"the {rules.name} map has no regions")
    if rules.is_cooperative and content.storm is None:
        raise ContentError("there are no numbers for the Storm")
    state = State(rules, content, chart, tuple(Player() for _ in range(players)))
    opening = ChooseFirstPlayer() if first is None else StartWith(first)
    _run(state, (opening, *rules.set_up, BeginRound()), [])
    return state


def awaited_seat(state: State) -> int | None:
    step = state.agenda[0] if state.agenda else None
    return step.seat(state) if isinstance(step, Decision) else None


def question(state: State) -> Question | None:
    step = state.agenda[0] if state.agenda else None
    return step.question if isinstance(step, Decision) else None


def dealer_request(state: State) -> DealerRequest | None:
    return state.agenda[0].request(state) if state.agenda else None


def choices(view: View) -> list[Action]:
    """The legal actions of the view's seat.

    The menu is complete, except that offers and counters are a small sample, that sailing lists one path
    for each destination and heading, and that a vast hand gives at most `MAX_SELECTIONS` sets of cards.
    """
    state = view.state
    step = state.agenda[0] if state.agenda else None
    if not isinstance(step, Decision) or step.seat(state) != view.seat:
        return []
    menu = step.choices(view)
    if step.allows_free_actions:
        for free_action in state.rules.free_actions:
            if state.in_port or not free_action.needs_port:
                menu += free_action.choices(state)
    return menu


def check(view: View, action: Action) -> None:
    """Raise a `Refusal` unless this seat may take the action and names its hidden cards truthfully."""
    if not view.state.over and awaited_seat(view.state) != view.seat:
        raise Refusal(Reason.NOT_YOUR_MOVE)
    apply(view.state, action)
    check_named_goods(view, action)


def apply(state: State, given: Input, dealer: PromptDealer | None = None) -> tuple[State, Log]:
    """The state at the next wait, and what happened on the way. `state` itself never changes.

    Given a dealer that answers at once, it waits only for a seat, and saves a copy for each answer.
    """
    log: Log = []
    if not state.agenda:
        if isinstance(given, Leave):
            return state, log
        raise Refusal(Reason.GAME_OVER)
    # Haggling changes only the offer, so the new state can share the players of the old.
    state = replace(state) if is_haggling(state, given) else state.copy()
    _run(state, _take(state, given, log), log, dealer)
    return state, log


def _take(state: State, given: Input, log: Log) -> Steps:
    """The whole agenda, once the step that waits has had its input."""
    agenda = state.agenda
    if type(given) is Answer:
        return agenda[0].answered(state, given.values, log) + agenda[1:]
    if type(given) is Leave:
        return remove_players(state, given.seats, log)
    if agenda[0].allows_free_actions:
        kind = type(given)
        for free_action in state.rules.free_actions:
            if kind is free_action.kind:
                return free_action.perform(state, given, log) + agenda
    return agenda[0].decide(state, given, log) + agenda[1:]


def _run(state: State, agenda: Steps, log: Log, dealer: PromptDealer | None = None) -> None:
    """Run steps until one waits. What reacts to an event comes before anything else."""
    reactions, heard = state.rules.reactions, 0
    while True:
        urgent: Steps = ()
        while heard < len(log):
            event, heard = log[heard], heard + 1
            if type(event) in reactions:
                urgent += reactions[type(event)](state, event)
        if urgent:
            agenda = urgent + agenda
        if agenda and (following := agenda[0].run(state, log)) is not None:
            agenda = following + agenda[1:]
            continue
        state.agenda = agenda
        if not (dealer and agenda) or (request := agenda[0].request(state)) is None:
            return
        agenda = _take(state, dealer(request), log)
