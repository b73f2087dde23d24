"""A tournament in words and tables, which the terminal and the web page both show."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from client.text.nouns import clock_text, count, listed
from client.tournament.ratings import rate_players
from protocol.tournament.event import Tournament
from protocol.tournament.records import (
    Entrant,
    Entry,
    Final,
    NewKey,
    NoShow,
    Outcome,
    Return,
    Ruling,
    Seating,
    TimeControl,
    Withdrawal,
)
from protocol.tournament.standings import points_in
from protocol.tournament.table import Table

_TIE_BREAKS = {
    "opposition": "opposition (the mean points of each table's opponents, added up)",
    "wins": "wins",
    "margin": "margin (Ducati above each table's mean, added up)",
}

Row = tuple[str | list[str], ...]
"""A cell is plain text, or several lines of it."""
Deed = Ruling | NoShow | Withdrawal | Return | NewKey | Entry | TimeControl | Final
"""What rests on the organiser's word alone."""


class Section(Struct, frozen=True):
    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    figures: frozenset[str] = frozenset()
    """The columns that hold numbers."""
    note: str = ""


def progress_of(tournament: Tournament) -> str:
    if tournament.is_finished:
        rounds = count(min(tournament.round, tournament.charter.rounds), "round")
        return f"Over, after {rounds} and a final." if tournament.finalists else f"Final, after {rounds}."
    if not tournament.round:
        return "No round is seated yet."
    state = "under way" if tournament.open_tables or tournament.unseated else "complete"
    if tournament.is_final(tournament.round):
        return f"The final is {state}."
    return f"Round {tournament.round} of {tournament.charter.rounds} is {state}."


def round_title(tournament: Tournament, number: int) -> str:
    return "The final" if tournament.is_final(number) else f"Round {number}"


def terms_of(tournament: Tournament) -> str:
    charter = tournament.charter
    terms = (
        count(len(tournament.players), "player"),
        f"{count(charter.rounds, 'round')} of {charter.rules}",
        tournament.final_places and f"a final of {tournament.final_places}",
        tournament.clock and f"clock {clock_text(*tournament.clock)}",
        "sealed deck",
        "hints and autoplay allowed" if charter.allows_assistance else "no hints or bots",
    )
    return ", ".join(term for term in terms if term) + "."


def draw_of(tournament: Tournament) -> str:
    """Who had a hand in the first round's seating, if the players did."""
    if not (tournament.closing and tournament.shares is not None):
        return ""
    first = next((act for act in tournament.acts.values() if isinstance(act, Seating)), None)
    seated = [player for table in (first.tables if first else ()) for player in table.players]
    without = [player.name for player in seated if player.key not in tournament.shares]
    drawn = f"The first round was drawn from the secret shares of {count(len(tournament.shares), 'player')}."
    return drawn + (f" Seated with no share: {listed(without)}." if without else "")


def fingerprints(tournament: Tournament) -> dict[str, str]:
    """What a stranger compares with what the organiser announced."""
    return {"Tournament": tournament.id, "Organiser": tournament.organiser, "Last record": tournament.head}


def roster_section(players: Iterable[Entrant]) -> Section:
    return Section("Roster", ("Player", "Key begins"), [(player.name, player.key[:16]) for player in players])


def standings_section(tournament: Tournament) -> Section:
    ratings = rate_players(tournament)
    columns = ("Rank", "Player", "Points", "Opposition", "Wins", "Margin", "Played", "Rating")
    rows: list[Row] = [
        (
            str(each.rank),
            name_in_standings(tournament, each.player.key),
            *map(str, (each.points, each.opposition, each.wins)),
            f"{each.margin:+}" if each.margin else "0",
            str(each.played),
            "{} ± {}".format(*ratings[each.player.key]) if each.played else "",
        )
        for each in tournament.standings()
    ]
    tie_breaks = ", then ".join(_TIE_BREAKS[name] for name in tournament.charter.tie_breaks)
    note = (f"Ties go to {tie_breaks}. " if tie_breaks else "") + "The rating decides nothing."
    note = ("The final orders those who reached it. " if tournament.finalists else "") + note
    note = f"{note} {draw_of(tournament)}".strip()
    return Section("Standings", columns, rows, frozenset(columns) - {"Player"}, note)


def name_in_standings(tournament: Tournament, key: str) -> str:
    name = tournament.name_of(key)
    if key in tournament.finalists:
        return f"{name} (finalist)"
    return f"{name} (withdrew)" if key in tournament.withdrawn else name


def points_at(tournament: Tournament, table: Table) -> list[int]:
    """By seat. Empty for a match that does not count, and for a final."""
    result = table.result
    return points_in(tournament.charter, result) if result and not tournament.is_final(table.round) else []


def seating_section(seating: Seating, title: str = "") -> Section:
    rows: list[Row] = [
        (str(each.table), ", ".join(player.name for player in each.players)) for each in seating.tables
    ]
    rows += [("bye", seating.bye.name)] if seating.bye else []
    is_again = seating.bye or any(each.attempt > 1 for each in seating.tables)
    title = (title or f"Round {seating.round}") + (", seated again" if is_again else "")
    return Section(title, ("Table", "Players, in seat order"), rows, frozenset({"Table"}))


def tables_section(tournament: Tournament, title: str, tables: Iterable[Table]) -> Section:
    rows: list[Row] = []
    for table in tables:
        label = table.label
        if not (result := table.result):
            rows.append((label, "", list(table.names), "", "", state_of(table)))
            continue
        seats = sorted(range(len(table.keys)), key=result.places.__getitem__)
        by_seat = (result.places, table.names, result.scores, points_at(tournament, table))
        cells = [[str(values[seat]) for seat in seats if values] for values in by_seat]
        rows.append((label, *cells, state_of(table)))
    columns = ("Table", "Place", "Player", "Ducati", "Points", "State")
    return Section(title, columns, rows, frozenset({"Place", "Ducati", "Points"}))


def state_of(table: Table) -> list[str]:
    if outcome := table.outcome:
        return [_incidents(table, outcome) + (", accepted by a ruling" if table.ruling else "")]
    if table.status == "disputed":
        files = table.submissions.items()
        return ["waits for a ruling", *(f"file {n}: {summary_of(table, each.outcome)}" for n, each in files)]
    return [
        {"playing": "waits for its match file", "void": "void, by a ruling"}.get(table.status, "called off")
    ]


def deeds(tournament: Tournament) -> Iterator[tuple[int, Deed]]:
    """With each record's number. What merely sets the event up, before the first round, is left out."""
    has_begun = False
    for number, act in tournament.acts.items():
        has_begun |= isinstance(act, Seating)
        if isinstance(act, Deed) and (has_begun or not isinstance(act, Entry | TimeControl | Final)):
            yield number, act


def rulings_section(tournament: Tournament) -> Section:
    rows: list[Row] = [
        (str(number), describe_act(tournament, act), getattr(act, "reason", ""))
        for number, act in deeds(tournament)
    ]
    note = "These are the organiser's word, not the players' signed play."
    return Section("Rulings", ("Record", "Ruling", "Reason"), rows, frozenset({"Record"}), note)


def describe_act(tournament: Tournament, act: Deed) -> str:
    name_of = tournament.name_of
    match act:
        case Ruling():
            return _describe_ruling(tournament, act)
        case NoShow(round_number, key):
            return f"{name_of(key)} did not come to {round_title(tournament, round_number).lower()}."
        case Withdrawal(key):
            return f"{name_of(key)} withdrew."
        case Return(key):
            return f"{name_of(key)} came back."
        case NewKey(old, new):
            return f"{name_of(old)} has a new key, {new[:16]}…"
        case Entry(players):
            return f"{listed([player.name for player in players])} entered."
        case TimeControl(base_ms, turn_ms):
            return f"Later matches have the clock {clock_text(base_ms, turn_ms)}."
        case Final(places):
            return f"The top {places} will play a final."


def _describe_ruling(tournament: Tournament, act: Ruling) -> str:
    where = str(tournament.table(act.round, act.table, act.attempt)).capitalize()
    against = " and ".join(map(tournament.name_of, act.against))
    decided = {
        "accept": f"file {act.submission} is accepted" + (f", against {against}" if against else ""),
        "replay": "to be replayed",
        "void": "void",
    }
    return f"{where}: {decided[act.decision]}."


def net_payments(tournament: Tournament) -> list[tuple[str, str, int]]:
    """Payer's key, payee's key and the net Ducati over all matches that count, the largest first."""
    paid: Counter[tuple[str, str]] = Counter()
    for table in tournament.tables.values():
        for payer, payee, ducati in table.outcome.payments if table.outcome else ():
            paid[table.keys[payer], table.keys[payee]] += ducati
            paid[table.keys[payee], table.keys[payer]] -= ducati
    return [(payer, payee, ducati) for (payer, payee), ducati in paid.most_common() if ducati > 0]


def payments_section(tournament: Tournament) -> Section:
    players = tournament.players
    rows: list[Row] = [
        (players[payer].name, players[payee].name, str(ducati))
        for payer, payee, ducati in net_payments(tournament)
    ]
    note = "Paying for cards is part of the game. A large sum is a reason to replay the match and look."
    return Section("Net Ducati passed in trades", ("From", "To", "Ducati"), rows, frozenset({"Ducati"}), note)


def _incidents(table: Table, outcome: Outcome) -> str:
    fates = dict.fromkeys(outcome.flagged or (), "ran out of time") | dict.fromkeys(outcome.left, "resigned")
    fates |= dict.fromkeys(outcome.dropped, "was dropped") | dict.fromkeys(outcome.cheats, "cheated")
    return ", ".join([outcome.status, *(f"{table.names[seat]} {fate}" for seat, fate in fates.items())])


def summary_of(table: Table, outcome: Outcome) -> str:
    winners = " and ".join(table.names[seat] for seat, place in enumerate(outcome.places) if place == 1)
    return _incidents(table, outcome) + (f", won by {winners}" if winners else "")
