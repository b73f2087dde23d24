"""The data folder: who you are, and what you need in order to return to each match."""

import getpass
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from client.errors import BadInput, Failure
from client.storage.location import data_folder_path
from client.storage.saved_match import SavedMatch, fixture_name
from client.storage.stored import Stored, read_stored
from p2p.disk.durable import PRIVATE, cannot_write, patiently, write_durably
from protocol.encoding import Hash
from protocol.errors import Malformed
from protocol.history.genesis import Fixture
from protocol.identity import Identity
from protocol.text import check_stored_name, clean_name
from protocol.versions import FIRST_FORMAT, IDENTITY_FORMAT, SECRETS_FORMAT


class _IdentityFile(Stored, kw_only=True):
    secret: Hash


class _Profile(Stored, kw_only=True):
    name: str


def chosen_name(text: str) -> str:
    try:
        return clean_name(text)
    except Malformed as error:
        raise BadInput(f"That name cannot be used: {error}.") from None


class DataFolder:
    """Where a person's identity, name, match files and match secrets live. `SALTLEDGER_HOME` moves it."""

    def __init__(self) -> None:
        self.folder = data_folder_path()
        self.identity_path = self.folder / "identity.json"

    @cached_property
    def identity(self) -> Identity:
        if not os.path.lexists(self.identity_path):
            self.keep_identity(secrets.token_bytes(32))
        return Identity(read_stored(self.identity_path, _IdentityFile, IDENTITY_FORMAT).secret)

    def keep_identity(self, secret: bytes) -> None:
        """Never in place of one."""
        stored = _IdentityFile(format=FIRST_FORMAT, secret=secret)
        write_durably(self.identity_path, msgspec.json.encode(stored), PRIVATE, overwrite=False)

    @property
    def name(self) -> str | None:
        path = self.folder / "profile.json"
        if not os.path.lexists(path):
            return None
        name = read_stored(path, _Profile, IDENTITY_FORMAT).name
        with suppress(Malformed):
            check_stored_name(name)
            return name
        return chosen_name(name)  # It was edited by hand.

    def suggested_name(self) -> str:
        with suppress(OSError, KeyError, Malformed):
            return clean_name(getpass.getuser().capitalize()[:16])
        return "Captain"

    def remember_name(self, name: str) -> None:
        profile = _Profile(format=FIRST_FORMAT, name=chosen_name(name))
        write_durably(self.folder / "profile.json", msgspec.json.encode(profile), PRIVATE)

    def name_at_table(self, given: str | None, *, among_others: bool = True) -> str:
        """The first name that is given is remembered. With none, part of the key tells namesakes apart."""
        if given is None:
            return self.name or self.suggested_name() + (
                f"-{self.identity.key.hex()[:3]}" if among_others else ""
            )
        if self.name is None:
            self.remember_name(given)
        return chosen_name(given)

    def new_match_path(self, rules: str) -> Path:
        return self.folder / "matches" / f"{datetime.now():%Y-%m-%d-%H%M}-{rules}-{secrets.token_hex(3)}.salt"

    def keep_secrets(self, match_id: bytes, saved: SavedMatch) -> None:
        # A file inside the data folder is stored by its relative path, so that the folder can be moved.
        if Path(saved.file).is_relative_to(self.folder):
            saved = replace(saved, file=Path(saved.file).relative_to(self.folder).as_posix())
        write_durably(self._secrets_path(match_id), msgspec.json.encode(saved), PRIVATE)

    def forget_secrets(self, match_id: bytes) -> None:
        path = self._secrets_path(match_id)
        try:
            patiently(lambda: path.unlink(missing_ok=True))
        except OSError as error:
            raise cannot_write(path, error) from error

    def secrets_of(self, match_id: bytes) -> SavedMatch | None:
        path = self._secrets_path(match_id)
        return self._read_secrets(path) if path.exists() else None

    def spare_path(self, match_id: bytes) -> Path:
        return self._secrets_path(match_id).with_suffix(".spare")

    def chat_path(self, match_id: bytes) -> Path:
        return self._secrets_path(match_id).with_suffix(".chat")

    def seats(self) -> tuple[dict[bytes, SavedMatch], list[str]]:
        """Every record of a seat, by match, and a sentence for each that cannot be read."""
        found, troubles = {}, []
        for path in sorted(self.folder.glob("secrets/*.json")):
            try:
                found[bytes.fromhex(path.stem)] = self._read_secrets(path)
            except BadInput as error:
                troubles.append(error.message)
            except ValueError:
                continue  # Not ours: a sync service's copy, perhaps.
        return found, troubles

    def seats_at(self, fixture: Fixture) -> list[tuple[bytes, SavedMatch]]:
        """In the matches that began at that table of a tournament, of which there should be one at most."""
        return [seat for seat in self.seats()[0].items() if seat[1].fixture == fixture_name(fixture)]

    def saved_matches(self) -> list[tuple[datetime, SavedMatch]]:
        """Those whose files are still there, with when each was last played, the latest first."""
        seats = self.seats()[0].items()
        found = [(_changed(Path(saved.file)), saved) for match_id, saved in seats if saved.has_file(match_id)]
        return sorted(found, key=lambda entry: entry[0], reverse=True)

    def unfinished(self) -> list[tuple[bytes, SavedMatch]]:
        """Those that can be resumed as they stand, with or without their files, the latest first."""
        found = []
        for match_id, saved in self.seats()[0].items():
            traces = [Path(saved.file)] if saved.has_file(match_id) else [self.spare_path(match_id)]
            traces += [self._secrets_path(match_id)] if saved.is_unstarted else []
            if saved.progress == "unfinished" and (
                traces := [each for each in traces if os.path.lexists(each)]
            ):
                found.append((_changed(traces[0]), match_id, saved))
        return [entry[1:] for entry in sorted(found, key=lambda entry: entry[0], reverse=True)]

    def waiting(self) -> list[tuple[bytes, SavedMatch]]:
        """The same, with those that friends wait for first."""
        return sorted(self.unfinished(), key=lambda entry: entry[1].network is None)

    @contextmanager
    def seat_lock(self, match_id: bytes) -> Iterator[None]:
        """Held beside the secrets, so that it covers a copy of the match file too."""
        from filelock import FileLock, Timeout

        path = self._secrets_path(match_id).with_suffix(".lock")
        lock = FileLock(path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise Failure(
                "Your seat in this match is already running in another Saltledger. Quit that first."
            ) from None
        except OSError as error:
            raise cannot_write(path, error) from error
        try:
            yield
        finally:
            lock.release()

    def _read_secrets(self, path: Path) -> SavedMatch:
        saved = read_stored(path, SavedMatch, SECRETS_FORMAT)
        return replace(saved, file=str(self.folder / saved.file)) if saved.file else saved

    def _secrets_path(self, match_id: bytes) -> Path:
        return self.folder / "secrets" / f"{match_id.hex()}.json"


def _changed(path: Path) -> datetime:
    with suppress(OSError, OverflowError, ValueError):
        return datetime.fromtimestamp(path.stat().st_mtime)
    return datetime(2000, 1, 1)
