"""Writing a tournament's site into a folder, without touching anything there that we did not write."""

import os
import shutil
from functools import partial
from pathlib import Path

import msgspec

from client.errors import BadInput
from client.storage.match_files import read_match
from client.storage.reading import read_file
from client.tournament.checking import on_every_core, verify_matches
from client.tournament.folder import Folder, check_is_outside, match_name, other_files, read_folder
from client.tournament.site.pages import HOME, PAGE_NAME, site_pages
from client.tournament.site.story import Story, tell
from client.tournament.zips.archive import ARCHIVE, pack_folder
from p2p.disk.durable import cannot_write, patiently, remove, write_durably
from protocol.text import inert
from protocol.tournament.documents import MAX_DOCUMENT_BYTES
from protocol.tournament.event import Tournament
from protocol.tournament.table import Table

MANIFEST = ".saltledger-site.json"

_DRAFT = ".saltledger-draft"


class _Manifest(msgspec.Struct):
    """Which files in the folder are ours to replace."""

    tournament: str
    files: list[str]


def publish_site(path: Path, out: Path) -> tuple[Tournament, int]:
    """Verifies the folder first. Returns the tournament, and how many pages it has."""
    folder = read_folder(path)
    check_is_outside(path, out)
    earlier = _earlier_files(out, folder.tournament)
    draft = out / _DRAFT
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        pack_folder(folder, draft / ARCHIVE)  # First, since an open desk may soon add a record.
        verify_matches(folder)
        names = {ARCHIVE}
        for name, page in site_pages(folder.tournament, _stories(folder)):
            (draft / name).write_bytes(page)
            names.add(name)
        _move_in(draft, out, folder.tournament, names, earlier)
    except OSError as error:
        raise cannot_write(out, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder.tournament, len(names - {ARCHIVE})


def _earlier_files(out: Path, tournament: Tournament) -> set[str]:
    """Raises `BadInput` unless the folder is new, empty or this tournament's site."""
    if not (out / MANIFEST).exists():
        if others := other_files(out, set()):
            raise BadInput(inert(f"{out} already holds {others[0]}. Publish into a new or empty folder."))
        return set()
    try:
        manifest = msgspec.json.decode(read_file(out / MANIFEST, MAX_DOCUMENT_BYTES), type=_Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise BadInput(inert(f"{out / MANIFEST} is damaged. Publish into a new folder.")) from None
    if manifest.tournament != tournament.id:
        raise BadInput(inert(f"{out} holds the site of another tournament. Publish into a new folder."))
    return {name for name in manifest.files if name == ARCHIVE or PAGE_NAME.fullmatch(name)}


def _move_in(draft: Path, out: Path, tournament: Tournament, names: set[str], earlier: set[str]) -> None:
    if taken := sorted(name for name in names - earlier if os.path.lexists(out / name)):
        raise BadInput(inert(f"{out / taken[0]} is not ours, and the site needs its name. Move it away."))

    def list_files(files: set[str]) -> None:
        write_durably(out / MANIFEST, msgspec.json.encode(_Manifest(tournament.id, sorted(files))))

    # Listed before they are there, so that a run that is cut short can be run again.
    list_files(names | earlier)
    for name in sorted(names, key=lambda name: name == HOME):
        patiently(partial((draft / name).replace, out / name))
    for name in earlier - names:
        remove(out / name)
    list_files(names)


def _stories(folder: Folder) -> dict[Table, Story]:
    """Of the matches that count."""
    files = {
        table: folder.path / match_name(number, submission)
        for table in folder.tournament.tables.values()
        for number, submission in table.submissions.items()
        if submission.outcome is table.outcome
    }
    return dict(zip(files, on_every_core(_story_in, list(files.values()), "Writing stories"), strict=True))


def _story_in(path: Path) -> Story:
    return tell(read_match(path))
