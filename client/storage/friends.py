"""The people with whom this identity has played, by key."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from client.storage.stored import Stored, read_stored
from p2p.disk.durable import PRIVATE, write_durably
from protocol.exchange.frames import Name
from protocol.identity import Key
from protocol.look_alikes import look_alike
from protocol.versions import FIRST_FORMAT, FRIENDS_FORMAT

MAX_FRIENDS = 1000
"""Those who were met longest ago are forgotten first."""


class Friend(Struct, frozen=True):
    key: Key
    name: Name


FriendList = Annotated[tuple[Friend, ...], Meta(max_length=MAX_FRIENDS)]


class _FriendsFile(Stored, kw_only=True):
    friends: FriendList


class Friends:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "friends.json"
        is_there = os.path.lexists(self._path)
        self.all = read_stored(self._path, _FriendsFile, FRIENDS_FORMAT).friends if is_there else ()
        """The latest last."""

    @property
    def keys(self) -> set[bytes]:
        return {friend.key for friend in self.all}

    def namesake_of(self, name: str, key: bytes) -> Friend | None:
        """The friend for whom a stranger of that name could be taken."""
        return None if key in self.keys else next((f for f in self.all if look_alike(f.name, name)), None)

    def remember(self, people: Iterable[Friend]) -> None:
        met = {friend.key: friend for friend in people}
        friends = (*(friend for friend in self.all if friend.key not in met), *met.values())[-MAX_FRIENDS:]
        if friends != self.all:
            stored = _FriendsFile(format=FIRST_FORMAT, friends=friends)
            write_durably(self._path, msgspec.json.encode(stored), PRIVATE)
            self.all = friends
