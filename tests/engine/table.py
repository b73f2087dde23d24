"""A table laid by hand, with scripted dice, and played only through `engine.game.apply`."""

from itertools import count

import pytest

from engine import game
from engine.actions import Play, Sail, Stow
from engine.outcome import score_sheet
from engine.refusals import Refusal
from engine.requests import Answer, Roll
from engine.rule_sets import MERCHANT, VOYAGE
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import CorsairShip, CrewMember, Pile, PileId, Player, ShipBoard, State
from engine.steps import Request
from engine.trading.sailing import SetSail
from engine.turns import BeginTurn, EndTurn
from tests.engine.cards import CONTENT, card


def seat(hand=("",), pirates=(), cargo=("",), crew=None, slots=None, **fields):
    """A player. Cards are described as for `card`, `crew` gives each sailor's post, or post, Strain and
    Fatigue, `slots` adds Improvements by number, and the rest are fields of `Player` or `ShipBoard`.
    """
    slots = {1: "Cabins", 4: "Dinghy"} | (slots or {})
    board = ShipBoard(
        crew=tuple(
            CrewMember(name, at) if isinstance(at, str) else CrewMember(name, *at)
            for name, at in (crew or {"Ann": "below", "Bo": "below"}).items()
        ),
        slots=tuple(slots.get(number) for number in range(1, 7)),
        guns=(None, "Swivel", None),
        fresh_orders=3,
        issued_orders=3,
    )
    player = Player(10, hand=hand, pirates=pirates, cargo=tuple(map(card, cargo)), place="Ash", board=board)
    for name, value in fields.items():
        setattr(board if hasattr(board, name) else player, name, value)
    return player


class Ready(Request, frozen=True):
    """A wait to start from, since `apply` is the only way to run the steps after it."""

    def request(self, state):
        return Roll(())

    def answered(self, state, values, log):
        return ()


class Table:
    def __init__(self, state):
        self.state = state
        self.dealer = SeededDealer(state.content, len(state.players), SeedStream.numbered(0))
        self.log = []
        self.rolls = []

    def do(self, *inputs, dice=()):
        """Apply each input and serve the dealer. Dice show `dice`, then 1: a pile's first card."""
        dice = list(dice)
        for given in inputs:
            while given is not None:
                self.state, events = game.apply(self.state, given)
                self.log += events
                given = self._answer(game.dealer_request(self.state), dice)
        assert not dice, "some dice were never rolled"
        return self

    def _answer(self, request, dice):
        if not isinstance(request, Roll):
            return request and self.dealer.answer(request)
        self.rolls.append(request.sides)
        return Answer(tuple(dice.pop(0) - 1 if dice else 0 for _ in request.sides))

    def refusal(self, action):
        with pytest.raises(Refusal) as caught:
            game.apply(self.state, action)
        return caught.value.code

    def play(self, cards=1, dice=()):
        return self.do(Play(self.state.player.hand[:cards]), dice=dice)

    def sail(self, path=""):
        return self.do(Sail(tuple(path.split())))

    def end_turn(self, dice=()):
        """Finish the active player's turn with the least possible: one card, and no sailing."""
        if self.question == "trade":
            self.play()
        if self.question == "sail":
            self.sail()
        if self.question == "stow":
            self.do(Stow(self.state.player.played), dice=dice)
        return self

    def end_round(self):
        for _ in self.state.staying_from(0):
            self.end_turn()
        return self

    def __getitem__(self, index):
        return self.state.players[index]

    @property
    def me(self):
        return self[0]

    @property
    def board(self):
        return self[0].board

    @property
    def question(self):
        return game.question(self.state)

    @property
    def awaited(self):
        return game.awaited_seat(self.state)

    def view(self, index=0):
        return self.dealer.view(self.state, index)

    def menu(self, kind):
        return [action for action in game.choices(self.view(self.awaited)) if isinstance(action, kind)]

    def sailor(self, name):
        return next(member for member in self.board.crew if member.name == name)

    def pile(self, name):
        return self.state.piles[PileId[name.upper()]]

    def each(self, field):
        return [getattr(player, field) for player in self.state.players]

    def events(self, *kinds):
        return [event for event in self.log if isinstance(event, kinds)]

    def points(self, source):
        return score_sheet(self.state)[source]


def merchant(*players, **options):
    return _lay(MERCHANT, players, **options)


def voyage(*players, **options):
    return _lay(VOYAGE, players, **options)


def in_port(piles=(), **player):
    """A voyage in which seat 0 has just sailed into Fir, in the West."""
    return voyage(seat(**player), ships=1, piles=piles).sail("Fir")


def set_up(rules, players, dice=(), content=CONTENT):
    """A real set-up, played to the first decision."""
    state = game.new_game(rules, content, players)
    state.agenda = (Ready(), *state.agenda)
    return Table(state).do(Answer(), dice=dice)


def _lay(
    rules, players, *, deck=30, ships=None, markers=(), corsairs=(), piles=(), content=CONTENT, **fields
):
    """Seat 0 begins a turn or, given `ships`, has just played so many Ship icons.

    `markers` and `corsairs` map places to kinds and names to places; `piles` maps names to a `Pile`.
    """
    players = (*players, seat(), seat())[: max(2, len(players))]
    chart, markers = content.charts[rules.name], dict(markers)
    piles = {"expeditions": Pile(("Cave",))} | dict(piles)
    state = State(rules, content, chart, players, **fields)
    state.harbor_markers = tuple(markers.get(name) for name in chart.places)
    state.corsairs = tuple(CorsairShip(name, place) for name, place in dict(corsairs).items())
    state.piles = tuple(piles.get(pile.name.lower(), Pile()) for pile in PileId)
    if ships is None:
        state.agenda = (Ready(), BeginTurn(0))
    else:
        state.turn, state.steps_to_sail = 1, ships
        state.agenda = (Ready(), *rules.turn[rules.turn.index(SetSail()) :], EndTurn())

    table, handles = Table(state), count()

    def hide(descriptions):
        faces = {next(handles): card(description) for description in descriptions}
        table.dealer.faces |= faces
        return faces

    for index, player in enumerate(players):
        table.dealer.known[index] = hide(player.hand)
        player.hand, player.pirates = tuple(table.dealer.known[index]), tuple(hide(player.pirates))
    state.deck = tuple(hide([""] * deck))
    state.next_handle = next(handles)
    return table.do(Answer())
