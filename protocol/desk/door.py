"""Who may link to a desk, and who waits there to be admitted."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from protocol.errors import Malformed
from protocol.exchange.desk_frames import Slip
from protocol.look_alikes import looks_of
from protocol.rate_limit import TokenBucket
from protocol.text import clean_name
from protocol.tournament.event import Tournament

MAX_AT_DESK = 512
"""Players. A roster that is run by passing files may be longer."""
MAX_WAITING = 256
NEWCOMER_RATE = (320, 0.5)
"""Links from keys that have not entered: a burst, and then a second."""
MAX_REFUSED = 4096
REFUSED = "The organiser has not admitted you."
_WATCH = "You can still watch, by the organiser's code: saltledger watch CODE"

_Look = tuple[int, str]


class Applicant(Struct, frozen=True):
    name: str
    key: str
    asks_for: Literal["entry", "return", "new key"]
    old_key: str = ""


class Door:
    def __init__(self) -> None:
        self.takes_entries = True
        self.applicants: list[Applicant] = []
        """In the order in which they came. No two ask for names that look alike."""
        self._refused: dict[str, None] = {}
        self._newcomers = TokenBucket(*NEWCOMER_RATE)
        self._looks: dict[str, set[_Look]] = {}

    def objection(self, tournament: Tournament, key: str, waiting: int, now: float) -> str | None:
        """To a link. A player is never kept out, however many others knock."""
        if key in tournament.players:
            return None
        if key in self._refused:
            return REFUSED
        if waiting >= MAX_WAITING or not self._newcomers.allows(now):
            return "Too many are asking to enter. Try again in a minute."
        return None

    def refuse(self, key: str) -> None:
        self._refused = dict.fromkeys([*self._refused, key][-MAX_REFUSED:])

    def sort(self, tournament: Tournament, slips: Mapping[str, Slip]) -> dict[str, str]:
        """Find the `applicants`. Returns why each of those who cannot be admitted cannot, by key."""
        asking = {
            key: slip
            for key, slip in slips.items()
            if slip.name
            and not slip.is_leaving
            and (key not in tournament.players or key in tournament.withdrawn)
        }
        self.applicants, reasons = [], {}
        if not asking or tournament.is_finished:
            return {}
        owners, claimed = self._owners(tournament), set[_Look]()
        for key, slip in asking.items():
            try:
                self.applicants.append(self._applicant(tournament, key, slip, owners, claimed))
            except Malformed as reason:
                reasons[key] = str(reason)
        return reasons

    def _owners(self, tournament: Tournament) -> dict[_Look, str]:
        names = {player.name: key for key, player in tournament.players.items()}
        self._looks = {name: self._looks.get(name) or looks_of(name) for name in names}
        return {look: key for name, key in names.items() for look in self._looks[name]}

    def _applicant(
        self, tournament: Tournament, key: str, slip: Slip, owners: Mapping[_Look, str], claimed: set[_Look]
    ) -> Applicant:
        if key in tournament.players:
            return Applicant(tournament.name_of(key), key, "return")
        if key in tournament.replaced_keys:
            raise Malformed(
                "This key has been replaced by another. Enter from the computer that has that one."
            )
        try:
            name = clean_name(slip.name)
        except Malformed as fault:
            raise Malformed(f"That name cannot be used: {fault}.") from None
        looks = looks_of(name)
        owner = next((owners[look] for look in looks if look in owners), None)
        if not claimed.isdisjoint(looks):
            raise Malformed(f"Someone called {name} is waiting already. Choose another name with --name.")
        if owner and not slip.has_lost_key:
            raise Malformed(
                f"There is a player called {tournament.name_of(owner)} already. Choose another name with "
                "--name or, if that is you on another computer, add --lost-key."
            )
        if not owner:
            self._check_has_room(tournament, slip)
        claimed |= looks
        return (
            Applicant(tournament.name_of(owner), key, "new key", owner)
            if owner
            else Applicant(name, key, "entry")
        )

    def _check_has_room(self, tournament: Tournament, slip: Slip) -> None:
        if slip.has_lost_key:
            raise Malformed("No player has that name. Give the one that you entered under, with --name.")
        if tournament.round >= tournament.charter.rounds:
            raise Malformed(f"The last round has begun, so it is too late to enter. {_WATCH}")
        if not self.takes_entries or len(tournament.players) + len(self.applicants) >= MAX_AT_DESK:
            raise Malformed(f"This tournament takes no more entries. {_WATCH}")
