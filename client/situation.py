"""How things stand for the person at this terminal: a scene, and the numbers on their cards."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from client.frontend import LobbyScene, MatchScene, Scene
from client.text.markup import clip, even, mark
from client.text.words import Misread, keyword
from engine.actions import Action, Offer
from engine.content.catalogue import Content
from engine.game import choices, question
from engine.state import Player, State
from engine.steps import Question
from engine.trading.postings import Posting
from engine.view import View

_Kind = TypeVar("_Kind", bound=Action)

Labels = Mapping[int, int]
"""The number by which the player knows each card held or just played, by the card's own number."""

_TRADING_WORDS = ("table", "all", "for", "card", "cards", "a", "nothing", "ducat", "ducati", "d")


def relabelled(labels: Labels, view: View) -> Labels:
    """Cards keep their labels, and new ones count on from the highest."""
    cards = view.state.content.cards
    goods = list(view.state.content.goods)
    held = [view.known[handle] for handle in view.me.hand if handle in view.known]
    new = [number for number in (*held, *view.me.played) if number not in labels]
    new.sort(key=lambda number: (goods.index(cards[number].good), number))
    return {**labels, **{number: label for label, number in enumerate(new, len(labels) + 1)}}


class Situation:
    """A scene, with what the wording and the panels ask of it. It never changes, so answers are cached."""

    def __init__(self, scene: Scene, labels: Labels, unasked: tuple[Offer, ...] = ()) -> None:
        self.scene = scene
        self.labels = labels
        self.unasked = unasked
        """An offer to the table that a counter cut short, made out to each who never heard it."""
        self.lobby = scene if isinstance(scene, LobbyScene) else None
        self.match = scene if isinstance(scene, MatchScene) else None

    @property
    def has_begun(self) -> bool:
        return self.match is not None and self.match.view is not None

    @property
    def view(self) -> View:
        if self.match is None or self.match.view is None:
            raise Misread("The game has not begun yet.")
        return self.match.view

    @property
    def state(self) -> State:
        return self.view.state

    @property
    def content(self) -> Content:
        return self.view.state.content

    @property
    def me(self) -> Player:
        """For a spectator, the player in view."""
        return self.view.me

    @property
    def has_ended(self) -> bool:
        return self.match is not None and self.match.ending is not None

    @property
    def is_playing(self) -> bool:
        return self.has_begun and self.scene.seat is not None and not self.me.left and not self.has_ended

    @property
    def question(self) -> Question | None:
        """What this player is being asked, if anything."""
        return question(self.state) if self.is_playing and self.match and self.match.your_move else None

    @cached_property
    def menu(self) -> list[Action]:
        return choices(self.view) if self.question else []

    def legal(self, kind: type[_Kind]) -> list[_Kind]:
        return [action for action in self.menu if isinstance(action, kind)]

    @cached_property
    def hand(self) -> dict[int, int]:
        """The handle of each card that can be seen in the hand, by label."""
        known = self.view.known
        return dict(sorted((self.labels[known[h]], h) for h in self.me.hand if h in known))

    @cached_property
    def played(self) -> dict[int, int]:
        """The number of each card that waits to be stowed, by label."""
        return dict(sorted((self.labels[number], number) for number in self.me.played))

    @cached_property
    def postings(self) -> dict[int, Posting]:
        return dict(self.match.postings or ()) if self.match else {}

    @cached_property
    def goods_in_game(self) -> list[str]:
        """A small table plays without some."""
        dealt = {self.content.cards[number].good for number in self.state.cards_in_game()}
        return [good for good in self.content.goods if good in dealt]

    def label(self, handle: int) -> int:
        return self.labels[self.view.known[handle]]

    def name(self, seat: int, cells: int = 48) -> str:
        return mark(f"seat{seat}", clip(even(self.scene.people[seat].name), cells))

    def who(self, seat: int, you: str = "you") -> str:
        return mark(f"seat{seat}", you) if seat == self.scene.seat else self.name(seat)

    def whose(self, seat: int) -> str:
        return "Your" if seat == self.scene.seat else f"{self.name(seat, 16)}'s"

    @cached_property
    def seat_words(self) -> list[str]:
        """What to type for each seat: its name or, if that could be taken for anything else, `@2`."""
        words = [keyword(person.name) for person in self.scene.people]
        taken = [*_TRADING_WORDS, *words]
        if self.has_begun:
            taken += [*self.content.goods, *map(keyword, self.content.corsairs)]
        return [
            word if taken.count(word) == 1 and re.match(r"[^\d@]", word) else f"@{seat + 1}"
            for seat, word in enumerate(words)
        ]

    def others(self) -> dict[str, int]:
        """Everyone else who is still at the table, by the word for them."""
        return {
            word: seat
            for seat, word in enumerate(self.seat_words)
            if seat != self.scene.seat and not (self.has_begun and self.state.players[seat].left)
        }

    def seats_by_number(self) -> dict[str, int]:
        return {f"@{seat + 1}": seat for seat in self.others().values()}
