"""What `tournament open`, `enter` and `watch` share: the hall that is asked for, and their last words."""

from msgspec.structs import replace

from client.commands.shared.table_options import TableOptions
from client.desk.hall.attending import choose_hall
from client.desk.hall.scene import Hall
from client.desk.visiting.visitor import VisitPlan
from client.tournament import exports, terminal
from p2p.local.config import NetworkConfig
from protocol.exchange.invite import Invite
from protocol.tournament.event import Tournament


def hall_for(given: TableOptions, *, takes_lines: bool) -> Hall:
    return choose_hall(
        plain=given.plain,
        ascii_only=given.ascii_only,
        as_json=given.as_json,
        has_mouse=not given.no_mouse,
        takes_lines=takes_lines,
    )


def visit_plan(given: TableOptions, invite: Invite, network: NetworkConfig) -> VisitPlan:
    hall = hall_for(given, takes_lines=given.is_attended)
    # With nobody at the screen, a match that has ended makes way for the next at once.
    play = replace(given.play_options, stays_after_end=given.is_attended)
    return VisitPlan(invite, network, play, hall, given.front_end, given.patience)


def say_how_it_stands(tournament: Tournament, given: TableOptions) -> None:
    if given.as_json:
        terminal.say_json(exports.standings_lines(tournament))
    elif tournament.round:
        terminal.show_standings(tournament)
        terminal.show_fingerprints(tournament)
