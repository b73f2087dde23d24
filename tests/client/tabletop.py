"""A game on the engine alone, shown to a console the way a session would show it."""

from client.console.console import Console
from client.frontend import Act, Ending, Happened, MatchScene, Person
from engine.bots.levels import make_bot
from engine.content.loading import load_content
from engine.game import awaited_seat
from engine.playout import advance, deal_game
from engine.rule_sets import known_rule_set
from engine.state import CrewMember

NAMES = ("Anna", "Bo", "Carla", "Dmitri", "Emre")
WIDE_NAMES = ("山田 太郎", "👩‍🚀 Zoë ❤️", "Wolfeschlegelsteinhausen", "محمد", "김민준 🦜")


class Tabletop:
    """The player has seat 0. Bots take the other seats, and move as soon as it is their turn."""

    def __init__(self, rules="voyage", names=NAMES[:3], seed=1, level="random", console=None, content=None):
        content = content or load_content(known_rule_set(rules).content())
        self.state, self.dealer = deal_game(known_rule_set(rules), content, len(names), seed)
        self.people = tuple(Person(name, is_bot=seat > 0) for seat, name in enumerate(names))
        self.bots = [make_bot(level, seed, seat) for seat in range(len(names))]
        self.console = console or Console()
        self.front_end = None
        self.position = 0
        self.sent = []
        self._let_bots_move()

    @property
    def view(self):
        return self.dealer.view(self.state, 0)

    @property
    def situation(self):
        return self.console.situation

    def scene(self, **changes):
        seat = awaited_seat(self.state)
        fields = {
            "people": self.people,
            "view": self.view,
            "seat": 0,
            "position": self.position,
            "waiting_for": () if seat is None else (seat,),
            "your_move": seat == 0,
            "ending": Ending("finished", "", "match.salt", "00") if self.state.over else None,
        }
        return MatchScene(**fields | changes)

    def show(self, news=()):
        """Also call it after changing `state` by hand."""
        if self.front_end:
            self.front_end.update(self.scene(), news)
        else:
            self.obey(*self.console.update(self.scene(), news).commands)

    def type(self, line):
        reply = self.console.enter(line)
        self.obey(*reply.commands)
        return reply

    def play(self, action):
        self._let_bots_move(self._apply(action))

    def play_until(self, is_reached):
        """With a bot in the player's seat."""
        while not is_reached(self.situation):
            assert not self.state.over, "the game ended first"
            self.play(self.bots[0].choose(self.view))
        return self

    def obey(self, *commands):
        self.sent += commands
        for command in commands:
            if isinstance(command, Act):
                assert command.position == self.position
                self.play(command.action)

    def _apply(self, action):
        self.state, events = advance(self.state, action, self.dealer)
        self.position += 1
        return [Happened(event, self.view) for event in events]

    def _let_bots_move(self, news=()):
        while (seat := awaited_seat(self.state)) not in (0, None):
            self.show(news)
            news = self._apply(self.bots[seat].choose(self.dealer.view(self.state, seat)))
        self.show(news)


def _at_question(question, rules="voyage"):
    table = Tabletop(rules).play_until(lambda situation: situation.question == question)
    table.state = table.state.copy()
    table.console = Console()
    return table


def with_hand(*goods, load=2, top=None, rules="voyage"):
    """About to play, from a hand of these goods."""
    table = _at_question("trade", rules)
    state, dealer, me = table.state, table.dealer, table.state.players[0]
    cards = state.content.cards
    hand = []
    for good in goods:
        hand.append(next(h for h in state.deck if h not in hand and cards[dealer.faces[h]].good == good))
    state.deck = tuple(handle for handle in state.deck if handle not in hand) + me.hand
    me.hand, me.active_marker = tuple(hand), None
    dealer.known[0] = {handle: dealer.faces[handle] for handle in hand}
    held = set(dealer.known[0].values())
    fitting = (n for n, card in enumerate(cards) if card.load == load and top in (None, card.good))
    me.cargo = (next(number for number in fitting if number not in held),)
    table.show()
    return table


def at_sea(place, question="stow", steps=0, crew=None):
    """Heading north at this place, with three Orders and no corsair about."""
    table = _at_question(question)
    state, me = table.state, table.state.players[0]
    state.in_port, state.steps_to_sail, state.corsairs = not state.chart.places[place].at_sea, steps, ()
    me.place, me.heading, me.ducati, me.active_marker = place, "north", 20, None
    me.board.crew = crew or (CrewMember("Beppe", "helm"), CrewMember("Nico", "below"))
    me.board.slots = ("Cabins", None, None, "Dinghy", None, None)
    me.board.fresh_orders, me.board.issued_orders, me.board.explored = 3, 3, ()
    for rival in state.players[1:]:
        rival.place = "Oran"
    table.show()
    return table


def in_port(crew=None):
    return at_sea("Corfu", crew=crew)
