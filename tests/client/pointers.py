"""Players who never type: one has only a mouse, and one only the arrows, Space and Enter."""

from collections import deque

from client.console.grammar import wording
from client.text.things import Thing
from engine import actions as a
from tests.client.terminal import DOWN, ENTER, LEFT, RIGHT, UP

ARROWS = {"left": LEFT, "right": RIGHT, "up": UP, "down": DOWN}
MOST_STEPS = 40
TABS = {"card": "cards", "place": "map", "corsair": "map", "ware": "port", "sailor": "ship", "post": "ship"}


def click_at(x, y, button=0):
    return f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m"


def hover_at(x, y):
    return f"\x1b[<35;{x + 1};{y + 1}M"


def wheel_at(x, y, is_down=True):
    return f"\x1b[<{64 + is_down};{x + 1};{y + 1}M"


class Player:
    def __init__(self, terminal):
        self.terminal = terminal
        self.pointer = terminal.screen.pointer

    def find(self, thing):
        return next((spot for spot in self.pointer.frame.spots if spot.thing == thing), None)

    def pick(self, kind, name=""):
        thing = Thing(kind, str(name))
        if not self.find(thing) and kind in TABS:
            self.pick("tab", TABS[kind])
        assert self.find(thing), f"no {thing} in\n{self.terminal.text}"
        self.point_at(thing)

    def make(self, situation, action):
        for kind, name in self._picks(situation, action):
            self.pick(kind, name)
        self.confirm()

    def _add(self, word):
        """A word that refines the line, if it is on offer."""
        return [("word", word)] if self.find(Thing("word", word)) else []

    def _picks(self, situation, action):
        match action:
            case a.Discard(handle):
                yield "card", situation.label(handle)
            case a.Play(handles) if handles:
                yield from (("card", situation.label(handle)) for handle in handles)
            case a.Offer() | a.Counter():
                yield "line", "offer" if isinstance(action, a.Offer) else "counter"
                yield from (("card", situation.label(handle)) for handle, _ in action.gives)
                yield from (("want", good) for good in action.wants)
                yield from [("give" if action.ducati > 0 else "want", "d")] * abs(action.ducati)
            case a.Accept():
                yield "line", "accept"
            case a.Sail(path) if path:
                yield "place", path[-1]
                yield from self._add(situation.state.chart.heading_after(situation.me.place, path))
            case a.Jump(harbor):
                yield "place", harbor
            case a.Stow(cards):
                yield "line", "done"
                yield from (("card", situation.labels[number]) for number in cards[-1:])
            case a.MoveSailor(sailor, "below"):
                yield "sailor", sailor
                yield "word", "below"
            case a.MoveSailor(sailor, post):
                yield "sailor", sailor
                yield "post", post
            case a.Fire(_, target):
                yield "corsair" if isinstance(target, str) else "seat", target
            case a.Refit(_, name, slot):
                yield "ware", name
                yield from self._add(slot)
            case a.Hire(_, name) | a.Ferry(_, name) | a.Listen(_, name):
                yield "ware", name
            case a.Study():
                yield "line", "study"
            case a.Sell():
                yield "line", "sell"
            case _:
                yield "line", wording(situation, action)


class Mouse(Player):
    def point_at(self, thing):
        frame, spot = self.pointer.frame, self.find(thing)
        cells = [(x, y) for y in range(spot.top, spot.bottom) for x in range(spot.left, spot.right)]
        self.terminal.press(click_at(*next(cell for cell in cells if frame.spot_at(*cell).thing == thing)))

    def confirm(self):
        self.pick("action", "confirm")


class Arrows(Player):
    def point_at(self, thing):
        if not self.pointer.is_keyed:
            self.terminal.press(RIGHT)
        self.terminal.press(self._way_to(thing))
        # Resting on a thing may change the rows above the buttons. Then the player looks after each key.
        passed = []
        while self.pointer.thing != thing and len(passed) < MOST_STEPS:
            passed.append(self.pointer.thing)
            is_circling = passed.count(passed[-1]) > 1
            self.terminal.press(DOWN if is_circling else self._way_to(thing)[: len(DOWN)])
        assert self.pointer.thing == thing, f"the arrows circle by {passed} in\n{self.terminal.text}"
        self.terminal.press(" ")

    def _way_to(self, thing):
        frame, start = self.pointer.frame, self.pointer.spot
        ways, seen = deque([(start, "")]), {id(start)}
        while ways:
            spot, keys = ways.popleft()
            if spot.thing == thing and (thing.kind != "corsair" or spot is self.find(thing)):
                return keys
            for way, key in ARROWS.items():
                if id(following := frame.beside(spot, way)) not in seen:
                    seen.add(id(following))
                    ways.append((following, keys + key))
        raise AssertionError(f"the arrows cannot reach {thing} in\n{self.terminal.text}")

    def confirm(self):
        self.terminal.press(ENTER)
