"""Which of an entrant's match files the desk still needs."""

from collections.abc import Callable
from hashlib import sha256

from client.play.own_seat import OwnSeat
from client.storage.match_files import bytes_if_there
from protocol.exchange.desk_frames import Holding, Place
from protocol.tournament.event import Tournament
from protocol.tournament.table import Table


class OwnResults:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._unrecorded: dict[Place, tuple[OwnSeat, bytes, bytes]] = {}
        """Each with its file, and that file's hash."""
        self._doubted: set[Place] = set()

    def add(self, table: Table, seat: OwnSeat) -> None:
        """A match that is finished, halted or claimed."""
        if data := bytes_if_there(seat.path):
            self._unrecorded[table.place] = seat, data, sha256(data).digest()

    def to_hand_in(self, tournament: Tournament) -> tuple[Holding | None, bytes]:
        """The latest that the records do not show, with its file."""
        self._unrecorded = {
            place: held
            for place, held in self._unrecorded.items()
            if self._is_needed(tournament.tables[place], held[0], held[2])
        }
        if not self._unrecorded:
            return None, b""
        _, data, digest = self._unrecorded[place := max(self._unrecorded)]
        return Holding(place, digest, len(tournament.tables[place].submissions)), data

    def _is_needed(self, table: Table, seat: OwnSeat, digest: bytes) -> bool:
        submissions, saved = table.submissions.values(), seat.saved
        outcomes = [each.outcome for each in submissions if each.outcome.match == seat.match_id.hex()]
        finishes = [list(each.scores) for each in outcomes if each.status == "finished"]
        if saved.progress == "finished" and finishes and saved.scores not in finishes:
            if table.place not in self._doubted:
                self._doubted.add(table.place)
                self._warn(f"The scores recorded for {table} are not those in your file. Keep {seat.path}")
        elif finishes or (saved.progress == "halted" and any(each.status == "halted" for each in outcomes)):
            return False
        return table.status != "dissolved" and all(each.sha256 != digest.hex() for each in submissions)
