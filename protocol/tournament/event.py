"""A tournament, as its records leave it. The organiser and a stranger run the same checks."""

from collections.abc import Iterator
from itertools import count

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from engine.content.loading import MIN_PLAYERS
from protocol.files.verification import Verdict
from protocol.identity import check_key
from protocol.lobby import honours
from protocol.text import stored_name_key
from protocol.tournament.charter import check_charter, check_players
from protocol.tournament.documents import Document
from protocol.tournament.draw import check_pledge, lots_from, shares_in
from protocol.tournament.outcomes import outcome_of
from protocol.tournament.records import (
    MAX_ENTRANTS,
    MAX_RECORDS,
    Act,
    Charter,
    Closing,
    Draw,
    Entrant,
    Entry,
    Final,
    NewKey,
    NoShow,
    Return,
    Ruling,
    SeatedTable,
    Seating,
    Submission,
    TimeControl,
    TournamentError,
    Withdrawal,
)
from protocol.tournament.seating import History, line_up, seat_players
from protocol.tournament.standings import Result, Standing, after_final, rank_players
from protocol.tournament.table import Table


class Tournament:
    """The state of an event, built up one signed record at a time. One that is refused changes nothing."""

    def __init__(self, founding: Document) -> None:
        if not isinstance(founding.record, Charter):
            raise TournamentError("it is not a charter")
        check_charter(founding.record)
        self.charter = founding.record
        self.id = self.head = founding.hash
        self.organiser = founding.organiser
        self.players = {player.key: player for player in self.charter.roster}
        self.acts: dict[int, Act] = {}
        """By number. The charter is record 1."""
        self.round = 0
        self.tables: dict[tuple[int, int, int], Table] = {}
        """By round, table and attempt."""
        self.byes: list[str] = []
        self.withdrawn: set[str] = set()
        self.unseated: set[str] = set()
        """Those whose table in this round was called off."""
        self.clock: tuple[int, int] | UnsetType = UNSET
        self.final_places = 0
        self.finalists: set[str] = set()
        self.closing: Closing | None = None
        self.shares: dict[str, str] | None = None
        """Of the first round's draw, by key, if the players made it."""
        self._names = {key: player.name for key, player in self.players.items()}
        """Also by the keys that have been replaced."""
        self._final_bye: list[str] = []

    @property
    def next_number(self) -> int:
        return len(self.acts) + 2

    @property
    def open_tables(self) -> list[Table]:
        return [table for table in self.tables.values() if table.is_open]

    @property
    def last_round(self) -> int:
        """A final is one more round."""
        return self.charter.rounds + bool(self.final_places)

    @property
    def is_finished(self) -> bool:
        is_filling = not self.round and len(self.charter.roster) < MIN_PLAYERS
        has_run_dry = len(self.active) < MIN_PLAYERS and not is_filling
        is_last_round = self.round == self.last_round or has_run_dry
        return is_last_round and not self.unseated and not self.open_tables

    @property
    def is_drawing(self) -> bool:
        """From the closing until the first seating, nothing else can be recorded."""
        return self.closing is not None and not self.round

    @property
    def active(self) -> set[str]:
        return self.players.keys() - self.withdrawn

    @property
    def replaced_keys(self) -> set[str]:
        return self._names.keys() - self.players.keys()

    def is_final(self, round_number: int) -> bool:
        return round_number > self.charter.rounds

    def name_of(self, key: str) -> str:
        """Also of a key that has been replaced."""
        return self._names[key]

    def results(self) -> list[Result]:
        return [result for _, table in sorted(self.tables.items()) if (result := table.result)]

    def standings(self) -> list[Standing]:
        """A final orders those who reach it, and earns no points."""
        rounds, places = [], dict.fromkeys(self._final_bye, 1)
        for _, table in sorted(self.tables.items()):
            if (result := table.result) and self.is_final(table.round):
                places |= zip(result.keys, result.places, strict=True)
            elif result:
                rounds.append(result)
        ranked = rank_players(replace(self.charter, roster=tuple(self.players.values())), rounds, self.byes)
        return after_final(ranked, self.finalists, places)

    def table(self, round_number: int, number: int, attempt: int | None = None) -> Table:
        """By default, the latest attempt."""
        latest = self._attempts(round_number, number)
        table = self.tables.get((round_number, number, latest if attempt is None else attempt))
        if table is None:
            which = f", attempt {attempt}" if latest else ""
            raise TournamentError(f"nobody was seated at round {round_number}, table {number}{which}")
        return table

    def open_table_of(self, key: str) -> Table | None:
        return next((t for t in self.open_tables if t.round == self.round and key in t.keys), None)

    def next_seating(self) -> Seating:
        """New tables for those whose own were called off, or else the next round."""
        self._check_is_not_over()
        if not self.unseated and (waiting := self.open_tables):
            more = f" and {len(waiting) - 1} more" if len(waiting) > 1 else ""
            raise TournamentError(f"there is no result yet for {waiting[0]}{more}")
        if self.closing and self.shares is None:
            raise TournamentError("the players' shares of the draw are awaited. Open the desk to take them")
        if not self.unseated and len(self.active) < MIN_PLAYERS:
            raise TournamentError(f"a round needs {MIN_PLAYERS} players")
        round_number = self.round if self.unseated else self.round + 1
        draw = f"{self.id if self.shares is None else lots_from(self.id, self.shares)} {round_number}"
        keys = self.unseated or self.active
        ranks = {each.player.key: each.rank for each in self.standings() if each.player.key in keys}
        if self.is_final(round_number):
            ranks = {key: ranks[key] for key in line_up(ranks, draw)[: self.final_places]}
        groups = seat_players(ranks, History(self.results()), draw)
        tables = tuple(
            SeatedTable(
                number, self._attempts(round_number, number) + 1, tuple(map(self.players.__getitem__, group))
            )
            for group, number in zip(groups, self._free_numbers(round_number), strict=False)
        )
        charter, bye = self.charter, None if tables else self.players[min(keys)]
        return Seating(
            self.id,
            charter.title,
            charter.rules,
            charter.content,
            charter.allows_assistance,
            round_number,
            tables,
            bye,
            self.clock,
        )

    def submission_of(self, verdict: Verdict, sha256: str) -> Submission:
        """What a match file with this verdict and hash shows, if it belongs to this tournament."""
        if verdict.genesis is None:
            raise TournamentError(f"it fails verification. {verdict.reason.removesuffix('.')}")
        fixture = verdict.genesis.terms.fixture
        if fixture is None:
            raise TournamentError("it is a friendly match, which was not hosted with --seating")
        if fixture.tournament.hex() != self.id:
            raise TournamentError(
                f"it is from another tournament, {fixture.tournament.hex()[:8]}, and this is {self.id[:8]}"
            )
        table = self.table(fixture.round, fixture.table, fixture.attempt)
        if not honours(verdict.genesis, table.reservation):
            raise TournamentError(f"its players, their order or its terms are not those of {table}")
        return Submission(*table.place, sha256, outcome_of(verdict))

    def apply(self, document: Document) -> None:
        if document.organiser != self.organiser:
            raise TournamentError("it is not signed by the organiser")
        if document.previous != self.head:
            raise TournamentError("it does not follow from the record before it")
        if self.next_number > MAX_RECORDS:
            raise TournamentError(f"a tournament holds at most {MAX_RECORDS} records")
        act = document.record
        if self.is_drawing and not isinstance(act, Draw | Seating):
            raise TournamentError("the first round is being drawn, and must be seated first")
        match act:
            case Seating():
                self._seat(act)
            case Submission():
                self.table(act.round, act.table, act.attempt).submit(self.next_number, act)
            case Ruling():
                self._rule(act)
            case NoShow():
                self._miss(act)
            case Withdrawal():
                self._withdraw(act)
            case Return():
                self._take_back(act)
            case Entry():
                self._enter(act)
            case NewKey():
                self._replace_key(act)
            case TimeControl(base_ms, turn_ms):
                self._check_is_not_over()
                self.clock = (base_ms, turn_ms)
            case Final(places):
                self._check_has_rounds_left()
                self.final_places = places
            case Closing():
                self._close(act)
            case Draw():
                if not self.closing or self.shares is not None:
                    raise TournamentError("no draw is awaited")
                self.shares = shares_in(self.closing, act)
            case _:
                raise TournamentError("a charter or an index cannot be one of the records")
        self.acts[self.next_number], self.head = act, document.hash

    def _seat(self, seating: Seating) -> None:
        if seating != self.next_seating():
            raise TournamentError("it is not the seating that the results before it give")
        self.round, self.unseated = seating.round, set()
        self.tables |= {
            (self.round, each.table, each.attempt): Table(seating, each) for each in seating.tables
        }
        is_final = self.is_final(self.round)
        if is_final:
            self.finalists |= {player.key for each in seating.tables for player in each.players}
        if seating.bye:
            (self._final_bye if is_final else self.byes).append(seating.bye.key)

    def _rule(self, ruling: Ruling) -> None:
        table = self.table(ruling.round, ruling.table, ruling.attempt)
        if ruling.decision == "replay" and table.round < self.round:
            raise TournamentError(f"{table} cannot be replayed, since a later round is seated")
        table.rule(ruling)
        if ruling.decision == "replay":
            self.unseated |= set(table.keys) - self.withdrawn

    def _miss(self, no_show: NoShow) -> None:
        name, table = self._name_of(no_show.key), self.open_table_of(no_show.key)
        if no_show.round != self.round or not (table or no_show.key in self.unseated):
            raise TournamentError(f"no table is waiting for {name}")
        if table and table.submissions:
            raise TournamentError(f"{name} has played at {table}, which needs a ruling")
        if table:
            table.status = "dissolved"
            self.unseated |= set(table.keys) - self.withdrawn
        self.unseated.discard(no_show.key)

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        name = self._name_of(withdrawal.key)
        if withdrawal.key in self.withdrawn:
            raise TournamentError(f"{name} has already withdrawn")
        self._check_is_not_over()
        self.withdrawn.add(withdrawal.key)
        self.unseated.discard(withdrawal.key)

    def _take_back(self, act: Return) -> None:
        name = self._name_of(act.key)
        if act.key not in self.withdrawn:
            raise TournamentError(f"{name} has not withdrawn")
        self._check_is_not_over()
        self.withdrawn.remove(act.key)

    def _enter(self, entry: Entry) -> None:
        self._check_has_rounds_left()
        if len(self.players) + len(entry.players) > MAX_ENTRANTS:
            raise TournamentError(f"a tournament takes at most {MAX_ENTRANTS} players")
        check_players(entry.players)
        taken = set(map(stored_name_key, self._names.values()))
        for player in entry.players:
            self._check_is_new(player.key)
            if stored_name_key(player.name) in taken:
                raise TournamentError(f"there is a player called {player.name} already")
        self.players |= {player.key: player for player in entry.players}
        self._names |= {player.key: player.name for player in entry.players}

    def _replace_key(self, change: NewKey) -> None:
        name = self._name_of(change.old)
        self._check_is_not_over()
        self._check_is_new(change.new)
        check_key(bytes.fromhex(change.new))

        def now(key: str) -> str:
            return change.new if key == change.old else key

        self._names[change.new] = name
        self.players = {now(key): Entrant(each.name, now(key)) for key, each in self.players.items()}
        for table in self.tables.values():
            table.keys = tuple(map(now, table.keys))
        self.byes, self._final_bye = list(map(now, self.byes)), list(map(now, self._final_bye))
        self.withdrawn, self.unseated, self.finalists = (
            set(map(now, keys)) for keys in (self.withdrawn, self.unseated, self.finalists)
        )

    def _close(self, closing: Closing) -> None:
        if self.round or len(self.active) < MIN_PLAYERS:
            raise TournamentError(f"only a first round is drawn, and it needs {MIN_PLAYERS} players")
        keys = {pledge.key for pledge in closing.pledges}
        if len(keys) < len(closing.pledges) or not keys <= self.active:
            raise TournamentError("it has a pledge twice, or one from somebody who does not play")
        for pledge in closing.pledges:
            check_pledge(pledge, self.id)
        self.closing = closing

    def _check_is_not_over(self) -> None:
        if self.is_finished:
            raise TournamentError("the tournament is over")

    def _check_has_rounds_left(self) -> None:
        self._check_is_not_over()
        if self.round >= self.charter.rounds:
            raise TournamentError("the last round is seated already")

    def _check_is_new(self, key: str) -> None:
        if key in self._names:
            raise TournamentError(f"the key {key[:16]} is or was that of {self._names[key]}")

    def _name_of(self, key: str) -> str:
        if key not in self.players:
            raise TournamentError(f"the key {key[:16]} is not on the roster")
        return self.players[key].name

    def _attempts(self, round_number: int, number: int) -> int:
        return next(made for made in count() if (round_number, number, made + 1) not in self.tables)

    def _free_numbers(self, round_number: int) -> Iterator[int]:
        """The numbers at which no table of this round stands, the lowest first."""
        tables = self.tables.values()
        taken = {t.number for t in tables if t.round == round_number and t.status != "dissolved"}
        return (number for number in count(1) if number not in taken)
