"""Whose cards the screen shows, when several people share it."""

from collections.abc import Callable, Iterable, Sequence

from client.frontend import News


class Viewers:
    """Each person has news of their own, which waits until they have the keyboard.

    In between, the screen is a spectator's. With one person or none, nothing ever changes.
    """

    def __init__(self, people: Sequence[int], *, has_curtain: bool) -> None:
        self.people = people
        self.is_shared = len(people) > 1
        self._has_curtain = has_curtain and self.is_shared
        self.seat = None if self._has_curtain or not people else people[0]
        self.curtain: int | None = None
        """Who is being handed the keyboard."""
        self._unseen: dict[int | None, list[News]] = {seat: [] for seat in (None, *people)}

    def tell(self, news: News) -> None:
        """To the one at the screen alone."""
        self._unseen[self.seat].append(news)

    def tell_all(self, news_for: Callable[[int | None], Iterable[News]]) -> None:
        for seat in self._unseen if self._has_curtain else [self.seat]:
            self._unseen[seat] += news_for(seat)

    def take_news(self) -> list[News]:
        news, self._unseen[self.seat] = self._unseen[self.seat], []
        return news

    def turn_to(self, seat: int) -> None:
        if seat == self.seat:
            return
        if self._has_curtain:
            self.seat, self.curtain = None, seat
        else:
            self._unseen[seat], self.seat = self.take_news(), seat

    def lift_curtain(self) -> None:
        if self.curtain is not None:
            self.seat, self.curtain = self.curtain, None

    def gather_round(self) -> None:
        """For the final score."""
        if self._has_curtain:
            self.seat = self.curtain = None
