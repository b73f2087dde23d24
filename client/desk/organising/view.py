"""The hall as its organiser sees it."""

from collections.abc import Iterator, Mapping

from client.desk.hall.pages import headline_of, pages_of
from client.desk.hall.scene import Choice, HallScene
from client.desk.organising.matters import matters_for
from client.frontends.json_lines import news_line
from client.frontends.json_pipes import Line
from client.tables.lobbies.invitations import Invitations
from client.text.nouns import count
from client.tournament import exports, report
from engine.content.loading import MIN_PLAYERS
from protocol.desk.clerk import Clerk
from protocol.desk.floor import Survey
from protocol.tournament.event import Tournament


class DeskView:
    def __init__(self, clerk: Clerk, invitations: Invitations, evidence: dict[str, str]) -> None:
        self._clerk, self._invitations, self._evidence = clerk, invitations, evidence
        self._to_send = invitations.invited, invitations.line_to_send("enter")
        self._recorded: tuple[str, Mapping[object, Line]] = "", {}

    def scene(self) -> HallScene:
        clerk, tournament, invitations = self._clerk, self._clerk.tournament, self._invitations
        # Both are slow to make, and seldom change.
        if (invited := invitations.invited) != self._to_send[0]:
            self._to_send = invited, invitations.line_to_send("enter")
        if tournament.head != self._recorded[0]:
            self._recorded = tournament.head, dict(_recorded_facts(tournament))
        floor: dict[object, Line] = {
            ("floor", place): _floor_line(survey) for place, survey in clerk.floor.surveys.items()
        }
        commands = f"To enter: {invitations.command('enter')}", f"To watch: {invitations.command('watch')}"
        return HallScene(
            tournament.charter.title,
            report.terms_of(tournament),
            self._headline(),
            pages_of(tournament, clerk.floor.glimpses, self._remark_on),
            tuple(self._choices()),
            tuple(matters_for(clerk, self._evidence)),
            notes=self._notes(commands[0]),
            to_send=f"{self._to_send[1]}  {commands[1]}",
            facts={"invite": news_line(invited), **self._recorded[1], **floor},
        )

    def _notes(self, how_to_enter: str) -> tuple[str, ...]:
        tournament = self._clerk.tournament
        if tournament.is_finished:
            return ("To publish it as a web site, quit, and run the command that is shown.",)
        return () if tournament.round else (how_to_enter,)

    def _remark_on(self, key: str) -> str:
        return "" if key in self._clerk.slips or self._clerk.tournament.is_finished else " (not at the desk)"

    def _headline(self) -> str:
        tournament, policy = self._clerk.tournament, self._clerk.policy
        if tournament.round or tournament.is_finished:
            return headline_of(tournament)
        if tournament.is_drawing:
            return "Drawing the first round."
        start = f" It begins at {policy.start_at}." if policy.start_at and policy.is_automatic else ""
        return f"Taking entries: {count(len(tournament.active), 'player')} so far.{start}"

    def _choices(self) -> Iterator[Choice]:
        tournament, is_automatic = self._clerk.tournament, self._clerk.policy.is_automatic
        if tournament.is_finished or tournament.is_drawing:
            return
        if tournament.unseated:
            yield Choice("Seat them again", "seat")
        elif not tournament.open_tables and len(tournament.active) >= MIN_PLAYERS:
            yield Choice(f"Seat {report.round_title(tournament, tournament.round + 1).lower()}", "seat")
        yield Choice("Run by hand", "auto off") if is_automatic else Choice("Run by itself", "auto on")


def _recorded_facts(tournament: Tournament) -> Iterator[tuple[object, Line]]:
    yield from ((key, exports.entrant_line(player)) for key, player in tournament.players.items())
    yield from ((number, exports.ruling_line(number, act)) for number, act in report.deeds(tournament))
    yield from ((place, exports.table_line(tournament, table)) for place, table in tournament.tables.items())


def _floor_line(survey: Survey) -> Line:
    table, glimpse = survey.table, survey.glimpse
    return {
        "event": "floor",
        "round": table.round,
        "table": table.number,
        "attempt": table.attempt,
        "begun": glimpse.has_begun,
        "turn": glimpse.turn,
        "missing": glimpse.absent,
        "seconds_left": glimpse.seconds_left,
        "invite": survey.invite.code() if survey.invite else None,
    }
