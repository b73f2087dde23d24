"""Going on without a player who resigned, forfeited or was dropped (T15)."""

from itertools import count, islice

from engine.events import Left, Log, TurnEnded
from engine.requests import Rebuild
from engine.state import State
from engine.steps import Request, Steps
from engine.turns import EndTurn, clear_turn


def remove_players(state: State, seats: tuple[int, ...], log: Log) -> Steps:
    """Take the players out of the game, and return its whole new agenda."""
    if all(state.players[seat].left for seat in seats):
        return state.agenda
    rank = 1 + max(player.left for player in state.players)
    for seat in seats:
        player = state.players[seat]
        if not player.left:
            player.left = rank
            state.out_of_play += player.hand + player.pirates
            player.cargo += player.played
            player.hand = player.pirates = player.played = ()
            log.append(Left(seat))
    state.offer = None

    agenda = tuple(step for step in state.agenda if not step.is_void(state))
    in_turn = EndTurn() in agenda
    if len(state.staying_from(0)) <= (0 if state.rules.is_cooperative else 1):
        if in_turn:
            clear_turn(state)
            log.append(TurnEnded(state.active, state.turn))
        return ()
    if in_turn and state.player.left:
        agenda = agenda[agenda.index(EndTurn()) :]
    is_shuffled = state.next_handle > 0
    return (_RebuildDeck(), *agenda) if is_shuffled else agenda


class _RebuildDeck(Request, frozen=True):
    """A leaver may have held a key to the hidden cards, so all but the hands are dealt afresh."""

    def is_void(self, state: State) -> bool:
        return True

    def request(self, state: State) -> Rebuild:
        return Rebuild(
            state.hidden_cards(), tuple(player.hand for player in state.players), state.next_handle
        )

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        handles = count(state.next_handle)
        state.deck = tuple(islice(handles, len(state.deck)))
        for player in state.players:
            player.pirates = tuple(islice(handles, len(player.pirates)))
        state.out_of_play = tuple(islice(handles, len(state.out_of_play)))
        state.next_handle = next(handles)
        return ()
