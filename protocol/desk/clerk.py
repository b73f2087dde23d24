"""What a desk does next, given the records and its visitors' slips."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec import Struct

from engine.content.loading import MIN_PLAYERS
from protocol.desk.door import Applicant, Door
from protocol.desk.floor import Floor, Survey
from protocol.errors import ProtocolError
from protocol.exchange.desk_frames import MAX_GLIMPSES, Board, Holding, Place, Reply, Slip
from protocol.text import MAX_CHAT_CHARACTERS
from protocol.tournament.draw import check_pledge, commitment_to
from protocol.tournament.event import Tournament
from protocol.tournament.records import (
    Act,
    Closing,
    Draw,
    Entrant,
    Entry,
    NewKey,
    NoShow,
    Pledge,
    Return,
    Ruling,
    Withdrawal,
)

DRAW_SECONDS = 20.0
"""How long the draw waits for a share."""
AWAY_SECONDS = 10.0
"""So long an absence from the desk bears out a table that dropped the player."""
FETCH_PAUSES_SECONDS = (2.0, 10.0, 60.0, 300.0)
"""After each time that a player has been asked for one table's file. The last holds from then on."""
MAX_RETURNS = 5
"""Of one player, before the organiser is asked."""

OWN_WISH = "At their own wish."
NOT_AT_THE_DESK = "They were not at the desk."
LOST_TOUCH = "The desk, too, had lost touch with whoever was dropped."


class Policy(Struct):
    no_show_after: float
    start_at: int | None = None
    is_automatic: bool = False
    """Whether the desk admits, seats and makes the plain rulings unasked."""


class Clerk:
    """Call `look`, and record what is `due`, until nothing is. Then give each visitor its `reply_to`."""

    def __init__(self, tournament: Tournament, policy: Policy, now: float) -> None:
        self.tournament = tournament
        self.policy = policy
        self.door = Door()
        self.floor = Floor(tournament, now)
        self.slips: Mapping[str, Slip] = {}
        self.unwelcome: dict[str, str] = {}
        """Those to turn away, by key, with the reason."""
        self.now = self._drawing_since = now
        self._absentees: set[str] = set()
        self._fetched: Counter[tuple[str, Place]] = Counter()
        self._next_fetch: dict[str, float] = {}
        self._have_come: set[str] = set()
        self._refused_files: dict[str, tuple[bytes, str]] = {}

    def look(self, tournament: Tournament, slips: Mapping[str, Slip], now: float) -> None:
        """`slips` are those of the visitors who have the players' code, by the key that each has proved."""
        self.tournament, self.slips, self.now = tournament, slips, now
        self.unwelcome = self.door.sort(tournament, slips)
        self.floor.look(tournament, slips, now)
        self._have_come |= slips.keys() & tournament.players.keys()
        if not tournament.is_drawing:
            self._drawing_since = now

    def due(self) -> list[Act]:
        tournament = self.tournament
        if tournament.is_finished:
            return []
        if tournament.is_drawing:
            return self._draw() if tournament.shares is None else [tournament.next_seating()]
        if leaving := next((k for k, s in self.slips.items() if s.is_leaving and self._is_active(k)), None):
            return [Withdrawal(leaving, OWN_WISH)]
        return next(filter(None, self._routine()), []) if self.policy.is_automatic else []

    def seating(self) -> list[Act]:
        """The next or, before the first, the closing that leads to it. Raises `TournamentError`."""
        pledges = () if self.tournament.round or self.tournament.closing else tuple(self._pledges())
        seating = self.tournament.next_seating()
        return [Closing(pledges) if pledges else seating]

    def admission_of(self, applicants: Iterable[Applicant]) -> list[Act]:
        acts: list[Act] = []
        entrants = []
        for each in applicants:
            if each.asks_for == "entry":
                entrants.append(Entrant(each.name, each.key))
            elif each.asks_for == "return":
                acts.append(Return(each.key, OWN_WISH))
            else:
                acts.append(NewKey(each.old_key, each.key, "They said that the old one is lost."))
        return [*acts, Entry(tuple(entrants))] if entrants else acts

    def is_overdue(self, survey: Survey) -> bool:
        """Whether it should have begun, or been heard from, by now. Nobody waits for the withdrawn."""
        missing = {survey.table.keys[seat] for seat in survey.missing}
        is_hopeless = not survey.has_begun and bool(missing) and missing <= self.tournament.withdrawn
        is_in_play = survey.has_begun and survey.sitting
        return is_hopeless or (not is_in_play and self.now - survey.since >= self.policy.no_show_after)

    def wanted_files(self) -> dict[Place, tuple[str, Holding]]:
        """One for each table, with who holds it. Only a table's own players can hand one in."""
        wanted = {}
        for key, slip in self.slips.items():
            held = slip.holding
            if held and (table := self.tournament.tables.get(held.place)) and key in table.keys:
                is_news = held.files_seen == len(table.submissions) and table.status != "dissolved"
                is_refused = self._refused_files.get(key, (b"", ""))[0] == held.sha256
                if is_news and not is_refused and self.now >= self._next_fetch.get(key, 0):
                    wanted[held.place] = key, held
        return wanted

    def note_fetched(self, key: str, held: Holding) -> None:
        """Once it is over, however it went. Meanwhile the table's other players are asked."""
        tries = min(self._fetched[key, held.place], len(FETCH_PAUSES_SECONDS) - 1)
        self._next_fetch[key] = self.now + FETCH_PAUSES_SECONDS[tries]
        self._fetched[key, held.place] += 1

    def refuse_file(self, key: str, held: Holding, reason: str) -> None:
        self._refused_files[key] = (
            held.sha256,
            f"Your match file was refused: {reason}."[:MAX_CHAT_CHARACTERS],
        )

    def reply_to(self, key: str, slip: Slip) -> Reply:
        refused, note = self._refused_files.get(key, (b"", ""))
        return Reply(
            self.tournament.next_number - 1,
            self.floor.call_for(key) if key in self.slips else None,
            self.floor.view_of(slip.watches),
            note if slip.holding and slip.holding.sha256 == refused else "",
        )

    def board(self) -> Board:
        return Board(tuple(self.floor.glimpses.values())[:MAX_GLIMPSES])

    def _is_active(self, key: str) -> bool:
        return key in self.tournament.players and key not in self.tournament.withdrawn

    def _routine(self) -> Iterator[list[Act]]:
        tournament, start_at = self.tournament, self.policy.start_at
        yield self.admission_of(filter(self._needs_no_judgement, self.door.applicants))
        for survey in self.floor.surveys.values():
            yield self._no_shows_at(survey) or self._plain_ruling_on(survey)
        # Or each would hold up a table in every round. But that is no reason to end the tournament.
        while self._absentees:
            if self._is_active(key := self._absentees.pop()) and len(tournament.active) > MIN_PLAYERS:
                yield [Withdrawal(key, NOT_AT_THE_DESK)]
        may_begin = tournament.round or (start_at and len(self._have_come & tournament.active) >= start_at)
        if may_begin and (tournament.unseated or not tournament.open_tables):
            yield self.seating()

    def _needs_no_judgement(self, applicant: Applicant) -> bool:
        """The organiser must vouch for a new key, and for the return of one whom they sent away."""
        if applicant.asks_for != "return":
            return applicant.asks_for == "entry"
        acts, name = self.tournament.acts.values(), self.tournament.name_of
        reasons = [
            act.reason for act in acts if isinstance(act, Withdrawal) and name(act.key) == applicant.name
        ]
        return len(reasons) <= MAX_RETURNS and reasons[-1] in (OWN_WISH, NOT_AT_THE_DESK)

    def _no_shows_at(self, survey: Survey) -> list[Act]:
        """Only if the desk can tell that the match is not being played out of its sight."""
        table = survey.table
        if table.round != self.tournament.round or survey.has_begun or not self.is_overdue(survey):
            return []
        by_hand = {player.key for player in self.tournament.charter.roster}
        if not survey.sitting and (survey.may_have_begun or not by_hand.isdisjoint(table.keys)):
            return []
        # A table is called off by its first no-show, and then waits for nobody who has withdrawn.
        keys = sorted((table.keys[seat] for seat in survey.missing), key=self._is_active)
        keys = keys[:1] + [key for key in keys[1:] if self._is_active(key)]
        self._absentees.update(set(keys) - by_hand)
        return [NoShow(table.round, key, NOT_AT_THE_DESK) for key in keys]

    def _plain_ruling_on(self, survey: Survey) -> list[Act]:
        table = survey.table
        if len(table.submissions) != 1 or table.ruling:
            return []
        [(number, submission)] = table.submissions.items()
        outcome = submission.outcome
        if outcome.status == "finished" and all(
            survey.seconds_away[seat] >= AWAY_SECONDS for seat in outcome.dropped
        ):
            return [Ruling(*table.place, "accept", number, (), LOST_TOUCH)]
        return []

    def _pledges(self) -> Iterator[Pledge]:
        for key, slip in self.slips.items():
            if slip.pledge and self._is_active(key):
                with suppress(ProtocolError):
                    pledge = Pledge(key, slip.pledge[0].hex(), slip.pledge[1].hex())
                    check_pledge(pledge, self.tournament.id)
                    yield pledge

    def _draw(self) -> list[Act]:
        assert self.tournament.closing
        shares = tuple(map(self._share_for, self.tournament.closing.pledges))
        return [Draw(shares)] if all(shares) or self.now - self._drawing_since >= DRAW_SECONDS else []

    def _share_for(self, pledge: Pledge) -> str | None:
        slip = self.slips.get(pledge.key)
        share = slip.share.hex() if slip and slip.share else None
        return share if share and commitment_to(share) == pledge.commitment else None
