"""What a desk knows of the tables in play. It comes from the players' slips, and none of it is stored."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from protocol.errors import Malformed
from protocol.exchange.desk_frames import Call, Glimpse, Place, Sitting, Slip
from protocol.exchange.invite import Invite, Role, pin_of, read_invite
from protocol.tournament.event import Tournament
from protocol.tournament.table import Table

REOPENING_SECONDS = 70.0
"""How long the players may take to find a desk that has been away, even by a relay."""


@lru_cache(maxsize=1024)
def invite_to(keys: tuple[bytes, ...], code: str, role: Role = "player") -> Invite | None:
    """None unless it leads to one of those who were seated at the table."""
    try:
        invite = read_invite(code)
    except Malformed:
        return None
    return invite if invite.role == role and invite.pin in map(pin_of, keys) else None


class Survey:
    """One table that has yet to count."""

    def __init__(self, table: Table, now: float, *, was_seated_here: bool) -> None:
        self.table = table
        self.was_seated_here = was_seated_here
        self.since = self._in_sight_from = now if was_seated_here else now + REOPENING_SECONDS
        """From when its players have been waited for: to sit down or, later, to be heard from again."""
        self._last_look = now
        self.has_begun = False
        self._was_visited = False
        self.present: list[int] = []
        """The seats whose players are at the desk."""
        self.sitting: Sitting | None = None
        """The one to which everybody is sent. Its text is a player's, so pass on `invite` instead."""
        self.seconds_away: defaultdict[int, float] = defaultdict(float)
        """By seat: how long both the desk and the table had lost the player, while the match was on."""

    @property
    def may_have_begun(self) -> bool:
        """Whether its players can have been introduced, and so be playing out of the desk's sight."""
        return self._was_visited or not self.was_seated_here

    @property
    def is_in_sight(self) -> bool:
        """Not just after a reopening, when those who seem to be missing may be on their way back."""
        return bool(self.sitting) or self._last_look >= self._in_sight_from

    @property
    def glimpse(self) -> Glimpse:
        absent = tuple(seat for seat in range(len(self.table.keys)) if seat not in self.present)
        return self.sitting.glimpse if self.sitting else Glimpse(self.table.place, self.has_begun, absent)

    @property
    def missing(self) -> list[int]:
        """The seats whose players are neither at the desk nor, having been invited by hand, at the table."""
        absent = self.glimpse.absent
        return [seat for seat in range(len(self.table.keys)) if seat in absent and seat not in self.present]

    @property
    def invite(self) -> Invite | None:
        return invite_to(self.table.reservation.keys, self.sitting.invite) if self.sitting else None

    def call_for(self, seat: int) -> Call | None:
        if invite := self.invite:
            return Call(self.table.place, invite.code())
        return Call(self.table.place, "") if self.present[:1] == [seat] else None

    def look(self, table: Table, slips: Mapping[str, Slip], now: float) -> None:
        """A match outranks a lobby, and then the earliest seat's does. So two lobbies become one."""
        self.table, keys = table, table.reservation.keys
        here = {seat: slips[key.hex()] for seat, key in enumerate(keys) if key.hex() in slips}
        self.present = [seat for seat, slip in here.items() if slip.name and not slip.is_leaving]
        sittings = [
            sitting
            for slip in here.values()
            if (sitting := slip.sitting)
            and sitting.glimpse.place == table.place
            and invite_to(keys, sitting.invite)
        ]
        self.sitting = max(
            sittings, key=lambda each: (each.glimpse.has_begun, each.glimpse.turn), default=None
        )
        is_held = any(slip.holding and slip.holding.place == table.place for slip in here.values())
        self.has_begun |= self.glimpse.has_begun or is_held or bool(table.submissions)
        is_first_visit = bool(self.present) and not self._was_visited
        self._was_visited |= is_first_visit
        # With nobody at all there, it may be the desk that is cut off.
        if is_first_visit or not slips or is_held or (self.has_begun and self.sitting):
            self.since = max(self.since, now)
        if self.sitting and self.has_begun and not table.submissions and now > self._in_sight_from:
            for seat in self.missing:
                self.seconds_away[seat] += now - self._last_look
        self._last_look = now


class Floor:
    def __init__(self, tournament: Tournament, now: float) -> None:
        self.surveys = {
            table.place: Survey(table, now, was_seated_here=False) for table in tournament.open_tables
        }
        self._seats: dict[str, tuple[Survey, int]] = {}

    def look(self, tournament: Tournament, slips: Mapping[str, Slip], now: float) -> None:
        self.surveys = {
            table.place: self.surveys.get(table.place) or Survey(table, now, was_seated_here=True)
            for table in tournament.open_tables
        }
        self._seats = {}
        for place, survey in self.surveys.items():
            survey.look(tournament.tables[place], slips, now)
            self._seats |= {
                key.hex(): (survey, seat) for seat, key in enumerate(survey.table.reservation.keys)
            }

    @property
    def glimpses(self) -> dict[Place, Glimpse]:
        return {place: survey.glimpse for place, survey in self.surveys.items() if survey.is_in_sight}

    def call_for(self, key: str) -> Call | None:
        """Only a table's own players are given its invite."""
        survey, seat = self._seats.get(key, (None, 0))
        return survey.call_for(seat) if survey else None

    def view_of(self, place: Place | None) -> Call | None:
        survey = self.surveys.get(place) if place else None
        invite = survey.invite if survey else None
        return Call(place, invite.for_spectators().code()) if place and invite else None
