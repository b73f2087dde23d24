"""Compares moves by playing them out in imagined worlds.

Every move is tried in the same worlds with the same dice, so luck falls alike on all of them. A move
that falls behind is dropped, and one that leaves nothing to chance is tried once, so the budget goes
to the moves still in doubt. Within a playout, `steady` makes every further decision.

A playout stops as soon as the rest of the turn would add more noise than knowledge: a decision about
cards is played out until the ship is to sail, one about the ship until the turn ends, and an answer
to a rival until the offer is closed.

Worlds differ only in what is hidden, so a seat often sees the same thing in several of them. Each
such sight is thought about once.
"""

from math import sqrt

from engine import events
from engine.actions import Action
from engine.bots.expert.imagine import dealer_of, imagine, imagined_faces
from engine.bots.expert.judge import STORM_STEP, Judge, StormJudge
from engine.bots.steady.bot import SteadyBot
from engine.bots.steady.option import Option
from engine.bots.steady.outlook import CARD_QUESTIONS
from engine.game import awaited_seat, question
from engine.playout import advance
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import State
from engine.view import View

TRUST = 0.25
"""The weight that a rule of thumb keeps beside the playouts, which have errors of their own."""
LUCK = 4.0
"""How far one playout may mislead."""

_STEADY = SteadyBot(STORM_STEP)
_CHANCES = {events.Drew, events.Fired, events.Explored, events.TreasureFound, events.Offered}


class _Sight:
    """A view as a key. The hash takes in only what tends to differ, but the whole view must be equal."""

    __slots__ = ("_hash", "_view")

    def __init__(self, view: View) -> None:
        state, me = view.state, view.me
        self._view = view
        self._hash = hash((state.piles, me.ducati, me.place, me.cargo, me.board.crew, *view.known.values()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Sight) and self._view == other._view


class Search:
    """For one decision."""

    def __init__(self, view: View, stream: SeedStream) -> None:
        self._view, self._seed = view, stream.below(1 << 31)
        # In a tempest, what the cards are worth turns on where they are then sailed to.
        self._is_about_cards = question(view.state) in CARD_QUESTIONS and not view.state.storm
        self._is_own_turn = view.seat == view.state.active
        self._worlds = [self._imagined(0)]
        self._leads: dict[Option, list[float]] = {}
        self._certain: set[Option] = set()
        self._replies: dict[_Sight, Action] = {}
        self._verdicts: dict[_Sight, float] = {}
        self._judge = (StormJudge if view.state.storm else Judge)(view, self._worlds[0].faces)

    def best(self, options: list[Option], playouts: int) -> Option:
        """Spends about so many playouts: the round of worlds in which they run out is finished."""
        worlds = 0
        while len(options) > 1 and playouts > 0:
            worlds += 1
            for option in options:
                leads = self._leads.setdefault(option, [])
                if len(leads) < worlds and option not in self._certain:
                    leads.append(self._play_out(option, len(leads)))
                    playouts -= 1
            options = self._contenders(options, worlds)
        return options[0]

    def _contenders(self, options: list[Option], worlds: int) -> list[Option]:
        """The leader, and those who could yet catch it."""
        merits = {}
        for option in options:
            leads = self._leads[option][:worlds]
            trust = TRUST if option in self._certain else TRUST + 1 / worlds
            merits[option] = sum(leads) / len(leads) + trust * option.gain
        leader, *rest = sorted(options, key=lambda option: -merits[option])
        bar = merits[leader] - LUCK / sqrt(worlds)
        in_doubt = [option for option in rest if not self._certain >= {leader, option}]
        return [leader, *[option for option in in_doubt if merits[option] > bar]]

    def _stream(self, purpose: str, world: int) -> SeedStream:
        return SeedStream.numbered(self._seed, f"{purpose}{world}")

    def _imagined(self, world: int) -> SeededDealer:
        faces = imagined_faces(self._view, self._stream("cards", world))
        return dealer_of(self._view, faces, self._stream("dice", world))

    def leads(self, option: Option, worlds: int) -> list[float]:
        """How far ahead the option leaves the seat in each of so many worlds, which are the same for all."""
        first = self._play_out(option, 0)
        if option in self._certain:
            return [first] * worlds
        return [first, *[self._play_out(option, world) for world in range(1, worlds)]]

    def leads_from(self, later: View, worlds: int) -> list[float]:
        """The same, going on from what the seat has in fact seen since."""
        dealers = [imagine(later, self._stream("later", world)) for world in range(worlds)]
        return [self._finish(later.state, dealer, []) for dealer in dealers]

    def _play_out(self, option: Option, world: int) -> float:
        if world == len(self._worlds):
            self._worlds.append(self._imagined(world))
        dealer = self._worlds[world].copy()
        state, log = advance(self._view.state, option.action, dealer)
        # A course that was planned for a pilot may be beyond another sailor.
        if option.course and len(option.course.path) in state.rules.sail_lengths(state):
            state, more = advance(state, option.course, dealer)
            log += more
        lead = self._finish(state, dealer, log)
        if _CHANCES.isdisjoint(map(type, log)):
            self._certain.add(option)
        return lead

    def _finish(self, state: State, dealer: SeededDealer, log: events.Log) -> float:
        while (seat := awaited_seat(state)) is not None and self._goes_on(state):
            state, more = advance(state, self._reply(dealer.view(state, seat)), dealer)
            log += more
        return self._verdict(dealer.view(state, self._view.seat))

    def _reply(self, view: View) -> Action:
        if view.seat != self._view.seat:  # A rival's hand is another in every world.
            return _STEADY.choose(view)
        sight = _Sight(view)
        if (reply := self._replies.get(sight)) is None:
            reply = self._replies[sight] = _STEADY.choose(view)
        return reply

    def _verdict(self, view: View) -> float:
        sight = _Sight(view)
        if (lead := self._verdicts.get(sight)) is None:
            is_before_sailing = self._is_about_cards and self._is_own_turn
            judge = self._judge.before_sailing if is_before_sailing else self._judge.after_turn
            lead = self._verdicts[sight] = judge(view)
        return lead

    def _goes_on(self, state: State) -> bool:
        if not self._is_own_turn:
            return state.offer is not None
        is_same_turn = state.turn == self._view.state.turn
        return is_same_turn and (not self._is_about_cards or question(state) in CARD_QUESTIONS)
