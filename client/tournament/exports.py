"""A tournament for programs and spreadsheets."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from client.tournament.folder import FolderError
from client.tournament.ratings import rate_players
from client.tournament.report import Deed, deeds, net_payments, points_at
from client.tournament.spreadsheets import as_text, write_rows
from protocol.tournament.event import Tournament
from protocol.tournament.records import Entrant, Seating
from protocol.tournament.table import Table

Line = dict[str, object]


def tournament_line(tournament: Tournament) -> Line:
    return {
        "event": "tournament",
        "status": "finished" if tournament.is_finished else "unfinished",
        "title": tournament.charter.title,
        "round": tournament.round,
        "rounds": tournament.charter.rounds,
        "players": len(tournament.players),
        "tournament": tournament.id,
        "organiser": tournament.organiser,
        "head": tournament.head,
        "final": tournament.final_places,
    }


def unsound_line(error: FolderError) -> Line:
    return {"event": "tournament", "status": "invalid", "faults": msgspec.to_builtins(error.faults)}


def table_line(tournament: Tournament, table: Table) -> Line:
    result = table.result
    return {
        "event": "table",
        "round": table.round,
        "table": table.number,
        "attempt": table.attempt,
        "keys": table.keys,
        "names": table.names,
        "status": table.status,
        "files": list(table.submissions),
        "places": result.places if result else [],
        "scores": result.scores if result else [],
        "points": points_at(tournament, table),
        "flagged": (table.outcome and table.outcome.flagged) or [],
    }


def entrant_line(player: Entrant) -> Line:
    return {"event": "entrant", "name": player.name, "key": player.key}


def ruling_line(number: int, act: Deed) -> Line:
    fields: Line = msgspec.to_builtins(act)
    return {"event": "ruling", "record": number} | fields


def seating_lines(tournament: Tournament, seating: Seating, file: Path) -> Iterator[Line]:
    for seated in seating.tables:
        yield table_line(tournament, tournament.table(seating.round, seated.table)) | {"seating": str(file)}
    if bye := seating.bye:
        yield {"event": "bye", "round": seating.round, "key": bye.key, "name": bye.name}


def standings_lines(tournament: Tournament) -> Iterator[Line]:
    yield from ({"event": "standing"} | row for row in _standings(tournament))
    for number, act in deeds(tournament):
        yield ruling_line(number, act)
    for payer, payee, ducati in net_payments(tournament):
        yield {"event": "payment", "from": payer, "to": payee, "ducati": ducati}
    yield tournament_line(tournament)


def standings_csv(tournament: Tournament) -> bytes:
    rows = [row | {"name": as_text(str(row["name"]))} for row in _standings(tournament)]
    return write_rows([*map(list, rows[:1]), *(list(row.values()) for row in rows)])


def _standings(tournament: Tournament) -> Iterator[Line]:
    ratings = rate_players(tournament)
    for each in tournament.standings():
        key = each.player.key
        yield {
            "rank": each.rank,
            "name": each.player.name,
            "points": each.points,
            "opposition": each.opposition,
            "wins": each.wins,
            "margin": each.margin,
            "played": each.played,
            "rating": ratings[key].mean,
            "deviation": ratings[key].deviation,
            "withdrawn": key in tournament.withdrawn,
            "key": key,
            "final": each.final,
        }
