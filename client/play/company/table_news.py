"""News that comes from no move: what the others' placards say, and what the clock calls for."""

import math
import time
from collections.abc import Iterator

from client.frontend import Encore, MatchScene, News, Notice, Posted
from client.text import nouns
from engine.bots.haggling import Excuse
from protocol.peer.noticeboard import Change, Placard

NUDGE_SECONDS = 10.0
"""The least time between two nudges that are sent, or that ring."""

_EXCUSES: dict[Excuse, str] = {
    "no use": "no deal on those terms",
    "cannot": "that trade is not possible just now",
    "enough": "enough haggling for one turn",
}


class TableNews:
    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = names
        self._nudged_at = -math.inf
        self._warned_in_turn = 0

    def of_change(self, change: Change, viewer: int | None) -> Iterator[News]:
        name, before, now = self._names[change.seat], change.before or Placard(), change.now
        answer = now.answer if now.answer and now.answer.poster < len(self._names) else None
        if now.posting != before.posting:
            yield Posted(change.seat, now.posting, answer.poster if answer else None)
        if answer and answer.excuse and answer != before.answer:
            whose = "your" if answer.poster == viewer else f"{self._names[answer.poster]}'s"
            yield Notice(f"{name} passes on {whose} posting: {_EXCUSES[answer.excuse]}.")
        if change.seat == viewer:
            if before.adjourns and not now.adjourns:
                yield Notice("Not everyone agreed to adjourn, so the match goes on.")
            return
        if now.adjourns and not before.adjourns:
            yield Notice(f"{name} would like to adjourn.", rings=True)
        if now.plays_again and not before.plays_again:
            yield Notice(f"{name} would like another game.")
        is_nudge = change.before and now.nudges > before.nudges and viewer in now.nudged
        if is_nudge and time.monotonic() - self._nudged_at >= NUDGE_SECONDS:
            self._nudged_at = time.monotonic()
            yield Notice(f"{name} nudges you.", rings=True)

    def of_scene(self, before: MatchScene | None, now: MatchScene) -> Iterator[Notice]:
        if now.countdown and not (before and before.countdown):
            yield self._countdown(*now.countdown, now.seat)
        if self._is_time_low(now) and now.view and self._warned_in_turn != now.view.state.turn:
            self._warned_in_turn = now.view.state.turn
            yield Notice("Your time is nearly up. After that, plain moves are made for you.", rings=True)
        if before and before.is_paused and not now.is_paused:
            yield Notice("Everyone is back, and the match goes on.", rings=True)
        if before and not now.adjourning:
            way_back = "left the table" if now.ending else "quit, and can come back with `saltledger resume`"
            for was, person in zip(before.people, now.people, strict=True):
                if person.has_quit and not was.has_quit and not person.is_bot:
                    yield Notice(f"{person.name} has {way_back}.")
        encore, was_open = now.encore or Encore(), before and before.encore and before.encore.is_open
        if encore.is_open and not was_open and not encore.has_asked and encore.host is not None:
            yield Notice(f"{self._names[encore.host]} has opened the next table.", rings=True)

    def _countdown(self, seats: tuple[int, ...], at: float, viewer: int | None) -> Notice:
        wait = nouns.count(max(1, math.ceil(at - time.monotonic())), "second")
        whom = "you" if viewer in seats else nouns.listed([self._names[seat] for seat in seats])
        return Notice(f"With no move in {wait}, a vote to drop {whom} begins.", rings=viewer in seats)

    def _is_time_low(self, scene: MatchScene) -> bool:
        face = scene.clocks[scene.seat] if scene.clocks and scene.seat is not None else None
        if not face or face.running_since is None or not face.seconds_left:
            return False
        return face.is_low_at(time.monotonic())
