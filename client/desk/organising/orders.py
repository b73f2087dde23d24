"""What the organiser can type at the desk."""

import re
from collections.abc import Callable, Sequence
from typing import cast

from client.errors import BadInput
from client.tournament.folder import seating_name
from client.tournament.organiser import Organiser
from protocol.desk.clerk import Clerk
from protocol.desk.door import REFUSED, Applicant
from protocol.text import name_key
from protocol.tournament.records import MAX_REASON_CHARACTERS, Act, Decision, NoShow, Return, Withdrawal

HELP = (
    "admit NAME, admit all, refuse NAME, entries on|off, seat, auto on|off, no-show NAME, withdraw NAME, "
    "return NAME, accept 2.3 [file N] [against NAME, NAME], replay 2.3, void 2.3, invite 2.3, copy, "
    'new code. End a ruling with "because" and your reason.'
)
_RULING = re.compile(r"(\S*)(?: file (\d{1,5}))?(?: against (.+))?", re.I)
_SWITCH = {"on": True, "off": False}


def word_for(name: str, key: str) -> str:
    """What stands for a player in a button's line: the key, if the name could be read as anything else."""
    return key if re.search(r"(?i),|\b(because|against|all)\b", name) else name


class Orders:
    """Reads one typed line. What needs no record is done at once."""

    def __init__(
        self,
        clerk: Clerk,
        organiser: Organiser,
        tell: Callable[[str], None],
        turn_away: Callable[[str, str], None],
    ) -> None:
        self._clerk, self._organiser, self._tell, self._turn_away = clerk, organiser, tell, turn_away
        self._tournament = organiser.tournament

    def acts_for(self, line: str) -> Sequence[Act]:
        """Raises `BadInput` or `TournamentError`."""
        order, reason = (*re.split(r"(?i) because(?: |$)", " ".join(line.split()), maxsplit=1), "")[:2]
        if len(reason) > MAX_REASON_CHARACTERS:
            raise BadInput(f"A reason takes at most {MAX_REASON_CHARACTERS} characters.")
        verb, _, rest = order.partition(" ")
        clerk, keys_of = self._clerk, self._organiser.keys_of
        match verb.lower():
            case "seat" | "start":
                return clerk.seating()
            case "admit":
                return clerk.admission_of(self._applicants(rest))
            case "no-show":
                return [self._no_show(key, reason) for key in keys_of([rest])]
            case "withdraw":
                return [Withdrawal(key, reason) for key in keys_of([rest])]
            case "return":
                return [Return(key, reason) for key in keys_of([rest])]
            case "accept" | "replay" | "void" as decision:
                return [self._ruling(cast(Decision, decision), rest, reason)]
            case "refuse":
                for applicant in self._applicants(rest):
                    clerk.door.refuse(applicant.key)
                    self._turn_away(applicant.key, REFUSED)
            case "auto" if rest.lower() in _SWITCH:
                clerk.policy.is_automatic = _SWITCH[rest.lower()]
            case "entries" if rest.lower() in _SWITCH:
                clerk.door.takes_entries = _SWITCH[rest.lower()]
                self._tell(f"Entries are {'open' if clerk.door.takes_entries else 'closed'}.")
            case "invite":
                self._tell(self._invitation(rest))
            case "help":
                self._tell(HELP)
            case _:
                raise BadInput(f"{line[:40]!r} is no command here. These are: {HELP}")
        return []

    def _applicants(self, name: str) -> list[Applicant]:
        """`all` leaves out those who claim a player's name, each of whom the organiser must vouch for."""
        waiting = self._clerk.door.applicants
        named = [each for each in waiting if name_key(name) in (each.key, name_key(each.name))]
        if name.lower() == "all":
            named = [each for each in waiting if each.asks_for == "entry"]
        elif len(named) > 1:
            raise BadInput(f"Two who wait say that they are {name}. Pick the button, or give the key.")
        if not named:
            raise BadInput(f"Nobody called {name} is waiting." if waiting else "Nobody is waiting.")
        return named

    def _no_show(self, key: str, reason: str) -> Act:
        table = self._tournament.open_table_of(key)
        if table and self._clerk.floor.surveys[table.place].has_begun:
            where = table.label
            raise BadInput(
                f"The match at table {where} has begun. To call it off: replay {where} because ..."
            )
        return NoShow(max(1, self._tournament.round), key, reason)

    def _ruling(self, decision: Decision, words: str, reason: str) -> Act:
        if not (parts := _RULING.fullmatch(words)) or not reason:
            raise BadInput(
                f"Name the table and give a reason, as in: {decision} 2.3 because the link was down"
            )
        where, file, against = parts.groups()
        names = against.split(",") if against else ()
        return self._organiser.ruling_on(where, decision, reason, int(file) if file else None, names)

    def _invitation(self, where: str) -> str:
        table = self._organiser.table_at(where)
        survey = self._clerk.floor.surveys.get(table.place)
        if not (survey and survey.invite):
            return f"Nobody at the desk has opened {table}."
        file = self._organiser.folder.path / seating_name(self._tournament, table)
        return (
            f"Send them {file}, and this line: saltledger join {survey.invite.code()} --seating {file.name}"
        )
