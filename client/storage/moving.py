"""Moving an identity to another computer, with its friends and its unfinished matches."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from client.errors import BadInput
from client.storage.data_folder import DataFolder
from client.storage.friends import FriendList, Friends
from client.storage.match_files import bytes_if_there
from client.storage.saved_match import SavedMatch
from client.storage.stored import Stored, read_stored
from engine.rule_sets import rule_set
from p2p.disk.durable import PRIVATE, write_durably
from p2p.disk.journal import Spare, set_aside
from protocol.encoding import Hash
from protocol.identity import Identity
from protocol.text import inert
from protocol.versions import EXPORT_FORMAT, FIRST_FORMAT

MAX_EXPORT_BYTES = 128 * 1024 * 1024
MAX_EXPORTED_MATCHES = 1000
ONE_COMPUTER = (
    "Play from one computer only. A seat that is run on two can sign two moves for one turn, "
    "which counts as cheating."
)


class _ExportedMatch(Struct):
    match_id: Hash
    saved: SavedMatch
    file: bytes


class _Export(Stored, kw_only=True):
    secret: Hash
    name: str | None
    friends: FriendList
    matches: Annotated[list[_ExportedMatch], Meta(max_length=MAX_EXPORTED_MATCHES)]


class Moved(Struct, frozen=True):
    friends: int
    matches: int


def export_identity(home: DataFolder, path: Path) -> Moved:
    if os.path.lexists(path):
        raise BadInput(f"{inert(str(path))} exists already. Choose another name.")
    matches = []
    for match_id, saved in home.unfinished()[:MAX_EXPORTED_MATCHES]:
        with home.seat_lock(match_id):
            source = Path(saved.file) if saved.has_file(match_id) else home.spare_path(match_id)
            matches.append(_ExportedMatch(match_id, replace(saved, file=""), bytes_if_there(source)))
    secret, friends = home.identity.private_key.private_bytes_raw(), Friends(home.folder).all
    export = _Export(format=FIRST_FORMAT, secret=secret, name=home.name, friends=friends, matches=matches)
    data = msgspec.json.encode(export)
    if len(data) > MAX_EXPORT_BYTES:
        raise BadInput(f"Your unfinished matches come to over {MAX_EXPORT_BYTES // 2**20} MiB. Remove some.")
    write_durably(path, data, PRIVATE, overwrite=False)
    return Moved(len(friends), len(matches))


def import_identity(home: DataFolder, path: Path) -> Moved:
    """Into a folder that has played under no other. Whatever it holds already is kept."""
    advice = "is not a whole file from `saltledger whoami --export`. Export it again."
    export = read_stored(path, _Export, EXPORT_FORMAT, MAX_EXPORT_BYTES, advice)
    friends = Friends(home.folder)
    if os.path.lexists(home.identity_path) and home.identity.key != Identity(export.secret).key:
        seats, unreadable = home.seats()
        if seats or unreadable:
            raise BadInput(
                f"{home.folder} holds matches of another identity, which could then not be resumed. Set "
                "SALTLEDGER_HOME to a new folder, and import there."
            )
        set_aside(home.identity_path)
    home.keep_identity(export.secret)
    if export.name:
        home.remember_name(export.name)
    friends.remember(export.friends)
    for exported in export.matches:
        _unpack(home, exported)
    return Moved(len(export.friends), len(export.matches))


def _unpack(home: DataFolder, exported: _ExportedMatch) -> None:
    match_id, saved = exported.match_id, exported.saved
    if own := home.secrets_of(match_id):
        # It is coming back. Either copy may be the longer, and `resume` hears both.
        with home.seat_lock(match_id):
            Spare(home.spare_path(match_id)).append(exported.file)
            home.keep_secrets(match_id, replace(own, runs=max(own.runs, saved.runs)))
        return
    path = home.new_match_path(saved.rules if rule_set(saved.rules) else "match")
    home.keep_secrets(match_id, replace(saved, file=str(path) if exported.file else ""))
    if exported.file:
        write_durably(path, exported.file)
