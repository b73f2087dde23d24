"""Compares moves by playing them out in imagined worlds.

Every move is tried in the same worlds with the same dice, so luck falls alike on all of them. A move
that falls behind is dropped, and one that leaves nothing to chance is tried once, so the budget goes
to the moves still in doubt. Within a playout, `steady` makes every further decision.

A playout stops as soon as the rest of the turn would add more noise than knowledge: a decision about
cards is played out until the ship is to sail, and one about the ship until the turn ends.
"""

from math import sqrt

from msgspec.structs import astuple

from engine import events
from engine.actions import Action, Stow
from engine.bots import card_play
from engine.bots.appraisal import forecast, points, weighed
from engine.bots.imagine import dealer_of, imagine
from engine.bots.navigation import Navigator
from engine.bots.option import Option
from engine.bots.outlook import CARD_QUESTIONS, Outlook
from engine.bots.signs import USUAL_PURSE, chart_signs
from engine.bots.steady import SteadyBot
from engine.game import awaited_seat, question
from engine.playout import advance
from engine.seed_stream import SeedStream
from engine.state import State
from engine.view import View

TRUST = 0.25
"""The weight that a rule of thumb keeps beside the playouts, which have errors of their own."""
LUCK = 4.0
"""How far one playout may mislead."""
VOYAGE_SHARE = 0.8
"""Of what the Navigator promises, the share that is not just borrowed from later turns."""
POOR_STOW = -3.0

_CHANCES = (events.Drew, events.Fired, events.Explored, events.TreasureFound, events.Offered)


class Search:
    """For one decision of the active player."""

    def __init__(self, view: View, stream: SeedStream) -> None:
        self._view, self._seed = view, stream.below(1 << 31)
        self._is_about_cards = question(view.state) in CARD_QUESTIONS
        self._worlds = [imagine(view, self._stream("cards", 0)).faces]
        self._leads: dict[Action, list[float]] = {}
        self._certain: set[Action] = set()
        self._rivals: dict[object, float] = {}
        self._voyages: dict[object, float] = {}

    def best(self, options: list[Option], playouts: int) -> Option:
        """Spends about so many playouts: the round of worlds in which they run out is finished."""
        worlds = 0
        while len(options) > 1 and playouts > 0:
            worlds += 1
            for _, action in options:
                leads = self._leads.setdefault(action, [])
                if len(leads) < worlds and action not in self._certain:
                    leads.append(self._play_out(action, len(leads)))
                    playouts -= 1
            options = self._contenders(options, worlds)
        return options[0]

    def _contenders(self, options: list[Option], worlds: int) -> list[Option]:
        """The leader, and those who could yet catch it."""
        merits = {}
        for gain, action in options:
            leads = self._leads[action][:worlds]
            trust = TRUST if action in self._certain else TRUST + 1 / worlds
            merits[action] = sum(leads) / len(leads) + trust * gain
        leader, *rest = sorted(options, key=lambda option: -merits[option.action])
        bar = merits[leader.action] - LUCK / sqrt(worlds)
        in_doubt = [option for option in rest if not self._certain >= {leader.action, option.action}]
        return [leader, *[option for option in in_doubt if merits[option.action] > bar]]

    def _stream(self, purpose: str, world: int) -> SeedStream:
        return SeedStream.numbered(self._seed, f"{purpose}{world}")

    def _play_out(self, action: Action, world: int) -> float:
        if world == len(self._worlds):
            self._worlds.append(imagine(self._view, self._stream("cards", world)).faces)
        dealer = dealer_of(self._view, self._worlds[world], self._stream("dice", world))
        state, log = advance(self._view.state, action, dealer)
        while state.turn == self._view.state.turn and (seat := awaited_seat(state)) is not None:
            if self._is_about_cards and question(state) not in CARD_QUESTIONS:
                break
            state, more = advance(state, SteadyBot().choose(dealer.view(state, seat)), dealer)
            log += more
        if not any(isinstance(event, _CHANCES) for event in log):
            self._certain.add(action)
        view = dealer.view(state, self._view.seat)
        mine = self._before_sailing(view) if self._is_about_cards else self._standing(view)
        rivals = state.staying_from(view.seat)[1:]
        return mine - sum([self._rival(state, seat) for seat in rivals]) / max(1, len(rivals))

    def _standing(self, view: View) -> float:
        outlook = Outlook(view.state, view.seat)
        return points(outlook) + forecast(view, outlook) + self._bearings(outlook)

    def _bearings(self, outlook: Outlook) -> float:
        """What the ship's place promises. It is worked out once, for the turns left before our move."""
        me = outlook.me
        if not outlook.again:
            return 0.0
        is_mine = outlook.seat == self._view.seat
        key = (
            (me.place, me.active_marker, astuple(me.board), outlook.state.corsairs)
            if is_mine
            else outlook.seat
        )
        if key not in self._voyages:
            turns = max(1.0, Outlook(self._view.state, outlook.seat).turns)
            self._voyages[key] = weighed(chart_signs(Outlook(outlook.state, outlook.seat, turns)))
        return outlook.again * self._voyages[key]

    def _before_sailing(self, view: View) -> float:
        """The cards, stowed as well as they can be, and the best voyage that their Ship icons allow."""
        standings = []
        for gain, stow in card_play.stows(view, Outlook(view.state, view.seat)):
            if gain > POOR_STOW and isinstance(stow, Stow):
                state = view.state.copy()
                state.players[view.seat].cargo += stow.cards
                standings.append(self._standing(View(state, view.seat, view.known)))
        steps, ducati = view.state.steps_to_sail, view.me.ducati
        purse = USUAL_PURSE if ducati >= USUAL_PURSE else USUAL_PURSE // 2 if ducati > 1 else 0
        if (steps, purse) not in self._voyages:
            state = self._view.state.copy()
            state.steps_to_sail, state.player.ducati = steps, purse
            self._voyages[steps, purse] = VOYAGE_SHARE * Navigator(Outlook(state, view.seat)).best_worth()
        return max(standings) + self._voyages[steps, purse]

    def _rival(self, state: State, seat: int) -> float:
        """A rival's forecast hardly depends on our move, so one world's hand serves for all."""
        outlook = Outlook(state, seat)
        key = seat, outlook.turns, outlook.me.hand
        if key not in self._rivals:
            view = View(state, seat, self._worlds[0])
            self._rivals[key] = forecast(view, outlook) + self._bearings(outlook)
        return points(outlook) + self._rivals[key]
