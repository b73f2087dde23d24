"""Tournaments in memory, whose results are given rather than played."""

from itertools import count

from msgspec.structs import replace

from protocol.encoding import digest
from protocol.identity import Identity
from protocol.tournament.charter import new_charter
from protocol.tournament.documents import read_document, write_document
from protocol.tournament.event import Tournament
from protocol.tournament.records import Entrant, NoShow, Outcome, Ruling, Submission, Withdrawal

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu", "Max", "Nell")


def identity_of(name):
    return Identity(digest("test key", name))


def entrants(players):
    names = [*NAMES, *(f"Player {number}" for number in range(len(NAMES), players))][:players]
    return [Entrant(name, identity_of(name).key.hex()) for name in names]


def made_up_hash(*values):
    return digest("test hash", *values).hex()


def finished(*scores, **changes):
    places = tuple(1 + sum(other > score for other in scores) for score in scores)
    outcome = Outcome("finished", made_up_hash("match"), made_up_hash(scores), scores, places, (), (), (), ())
    return replace(outcome, **changes)


def stopped(status, **changes):
    return finished(status=status, **changes)


class Event:
    def __init__(self, players=14, rounds=3, salt=0):
        self.organiser = identity_of("the organiser")
        charter = new_charter("Spring Cup", entrants(players), rounds, "merchant", allows_assistance=False)
        # Or every draw would change with the cards.
        charter = replace(charter, content=made_up_hash("content"))
        self.documents = [write_document(self.organiser, made_up_hash(salt), charter)]
        self.tournament = Tournament(read_document(self.documents[0]))
        self._files = count()

    def record(self, act):
        data = write_document(self.organiser, self.tournament.head, act)
        self.tournament.apply(read_document(data))
        self.documents.append(data)
        return self.tournament.next_number - 1

    def seat(self):
        self.record(seating := self.tournament.next_seating())
        return seating

    def table(self, number=1):
        return self.tournament.table(self.tournament.round, number)

    def submit(self, table, outcome):
        sha256 = made_up_hash(next(self._files))
        return self.record(Submission(table.round, table.number, table.attempt, sha256, outcome))

    def rule(self, table, decision, file=None, against=(), reason="As the organiser sees fit."):
        self.record(Ruling(table.round, table.number, table.attempt, decision, file, against, reason))

    def no_show(self, key):
        self.record(NoShow(self.tournament.round, key, ""))

    def withdraw(self, key):
        self.record(Withdrawal(key, ""))

    def finish_tables(self):
        """With scores that depend on nothing but the player and the round."""
        for table in self.tournament.open_tables:
            self.submit(
                table, finished(*(40 + digest("score", key, table.round)[0] % 40 for key in table.keys))
            )

    def play_round(self):
        seating = self.seat()
        self.finish_tables()
        return seating

    def standing_of(self, key):
        return next(each for each in self.tournament.standings() if each.player.key == key)
