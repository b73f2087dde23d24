"""What a player does towards the others, and not in the game: talk, votes, nudges and adjourning."""

import math

import trio

from client.errors import CommandError
from client.frontend import News, Notice, Said
from client.play.company.table_news import NUDGE_SECONDS
from client.text import nouns
from protocol.history.messages import Chat
from protocol.sync.synchronizer import Synchronizer
from protocol.text import MAX_CHAT_CHARACTERS, inert

# The table is told these by chat, which every release shows.
_ANNOUNCEMENTS = IS_AWAY, IS_BACK, RESIGNS = (
    "(is away, and a bot plays that seat)",
    "(is back)",
    "(resigns)",
)


def news_of_chat(name: str, chat: Chat) -> News:
    if chat.text in _ANNOUNCEMENTS:
        return Notice(f"{name} {chat.text.strip('()')}.")
    return Said(name, inert(chat.text), chat.is_suggestion)


class TableManners:
    """What cannot be done raises a `CommandError` or, for a vote, perhaps a `BallotError`."""

    def __init__(self, sync: Synchronizer) -> None:
        self._sync = sync
        self._names = sync.replica.match.genesis.names
        self._nudged_at = -math.inf

    def announce(self, seat: int, text: str) -> None:
        if neighbours := self._sync.neighbours:
            neighbours.talk.say(seat, text, trio.current_time(), is_suggestion=False)

    def say(self, seat: int, text: str, *, is_suggestion: bool) -> list[News]:
        """Over a network the line comes back as chat."""
        if len(text) > MAX_CHAT_CHARACTERS:
            raise CommandError(f"Say at most {MAX_CHAT_CHARACTERS} characters at a time.")
        neighbours, text = self._sync.neighbours, inert(text)
        if not neighbours:
            return [Said(self._names[seat], text, is_suggestion)]
        if not neighbours.talk.say(seat, text, trio.current_time(), is_suggestion=is_suggestion):
            raise CommandError("That was not sent: wait a second between messages.")
        return []

    def vote(self, seats: tuple[int, ...], *, drop: bool) -> None:
        keeper, replica = self._sync.time, self._sync.replica
        for seat in seats if drop else ():
            if keeper.is_within_time(seat, trio.current_time()):
                raise CommandError(f"{self._names[seat]} is online, and still has time on the clock.")
        (replica.vote_to_drop if drop else replica.vote_to_keep)(set(seats))

    def nudge(self, seat: int, whom: tuple[int, ...]) -> Notice:
        if trio.current_time() - self._nudged_at < NUDGE_SECONDS:
            raise CommandError(f"Leave {NUDGE_SECONDS:.0f} seconds between nudges.")
        self._nudged_at, board = trio.current_time(), self._sync.board
        board.write(seat, nudges=board[seat].nudges + 1, nudged=whom)
        return Notice(f"You nudge {nouns.listed([self._names[each] for each in whom])}.")

    def adjourn(self) -> None:
        if not self._sync.adjournment or self._sync.conclusion:
            raise CommandError("Only a match that is under way with other people can be adjourned.")
        self._sync.adjournment.propose(trio.current_time())
