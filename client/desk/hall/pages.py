"""An event as the hall shows it: its pages, and a sentence for each new record."""

from collections.abc import Callable, Mapping

from client.desk.hall.scene import Page
from client.text.nouns import count, listed, minutes_and_seconds
from client.tournament import report
from protocol.exchange.desk_frames import Glimpse, Place
from protocol.tournament.event import Tournament
from protocol.tournament.records import Act, Closing, Draw, Entry, Seating, Submission
from protocol.tournament.table import Table

MOST_NAMED = 6


def pages_of(
    tournament: Tournament,
    glimpses: Mapping[Place, Glimpse],
    remark_on: Callable[[str], str] = lambda key: "",
    own_key: str = "",
    *,
    can_watch: bool = False,
) -> tuple[Page, ...]:
    tables = _tables(tournament, glimpses, own_key, can_watch)
    standings = _standings(tournament, remark_on, own_key)
    rulings: list[tuple[str, ...]] = [
        (str(number), f"{report.describe_act(tournament, act)} {getattr(act, 'reason', '')}")
        for number, act in report.deeds(tournament)
    ]
    first = (tables, standings) if tournament.open_tables else (standings, tables)
    return (*first, Page("Rulings", ("Record", "Ruling"), rulings, (0,)))


def names_of(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{more} more"] if more > 1 else names)


def winners_of(tournament: Tournament) -> str:
    names = [each.player.name for each in tournament.standings() if each.rank == 1]
    return f"{names_of(names)} {'wins' if len(names) == 1 else 'share first place'}."


def headline_of(tournament: Tournament) -> str:
    if tournament.is_finished:
        return f"The tournament is over. {winners_of(tournament)}"
    sentences = [report.progress_of(tournament)]
    if waiting := tournament.open_tables:
        sentences.append(f"Waiting for {count(len(waiting), 'table')}.")
    if unseated := sorted(map(tournament.name_of, tournament.unseated)):
        sentences.append(f"A table was called off, so {names_of(unseated)} must be seated again.")
    return " ".join(sentences)


def news_of(tournament: Tournament, act: Act) -> str:
    match act:
        case Seating():
            title = report.round_title(tournament, act.round)
            if act.bye:
                return f"{title}: {act.bye.name} has a bye."
            if again := [str(each.table) for each in act.tables if each.attempt > 1]:
                return f"{title}: table {listed(again)} is seated again."
            return f"{title} is seated, at {count(len(act.tables), 'table')}."
        case Submission():
            table = tournament.table(act.round, act.table, act.attempt)
            where = "The final" if tournament.is_final(table.round) else str(table).capitalize()
            return f"{where}: {report.summary_of(table, act.outcome)}."
        case Closing():
            return "The first round is being drawn."
        case Draw():
            return report.draw_of(tournament)
        case Entry(players):
            return f"{names_of([player.name for player in players])} entered."
    return report.describe_act(tournament, act)


def _standings(tournament: Tournament, remark_on: Callable[[str], str], own_key: str) -> Page:
    standings = tournament.standings()
    keys = [each.player.key for each in standings]
    rows: list[tuple[str, ...]] = [
        (
            *map(str, (each.rank, each.points, each.played)),
            report.name_in_standings(tournament, key) + remark_on(key),
        )
        for key, each in zip(keys, standings, strict=True)
    ]
    own_row = keys.index(own_key) if own_key in keys else None
    if not tournament.round:
        return Page("Standings", ("Players so far",), [row[-1:] for row in rows], own_row=own_row)
    return Page("Standings", ("Rank", "Points", "Played", "Player"), rows, (0, 1, 2), own_row=own_row)


def _tables(tournament: Tournament, glimpses: Mapping[Place, Glimpse], own_key: str, can_watch: bool) -> Page:
    tables = [
        table
        for _, table in sorted(tournament.tables.items())
        if table.is_open or (table.round == tournament.round and table.status != "dissolved")
    ]
    rows: list[tuple[str, ...]] = [
        (table.label, *_state_and_players(table, glimpses.get(table.place))) for table in tables
    ]
    lines = {
        row: f"watch {table.number}"
        for row, table in enumerate(tables)
        if can_watch and table.status == "playing" and own_key not in table.keys
    }
    own_row = next((row for row, table in enumerate(tables) if own_key in table.keys), None)
    return Page("Tables", ("Table", "State", "Players"), rows, (), lines, own_row)


def _state_and_players(table: Table, glimpse: Glimpse | None) -> tuple[str, str]:
    if result := table.result:
        seats = sorted(range(len(table.names)), key=result.places.__getitem__)
        scores = result.scores or [""] * len(seats)
        return "over", ", ".join(f"{table.names[seat]} {scores[seat]}".strip() for seat in seats)
    if table.status != "playing" or not glimpse:
        state = {"disputed": "for a ruling", "playing": "seated"}.get(table.status, table.status)
        return state, ", ".join(table.names)
    state = f"turn {glimpse.turn}" if glimpse.turn else "in play" if glimpse.has_begun else "sitting down"
    return state, ", ".join(_player_at(glimpse, seat, name) for seat, name in enumerate(table.names))


def _player_at(glimpse: Glimpse, seat: int, name: str) -> str:
    words = [f"►{name}" if glimpse.waiting_for == (seat,) else name]
    if seat < len(glimpse.seconds_left):
        words.append(minutes_and_seconds(glimpse.seconds_left[seat]))
    if seat in glimpse.absent:
        words.append("(missing)")
    return " ".join(words)
