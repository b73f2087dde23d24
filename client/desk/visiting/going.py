"""Finding a desk, and visiting it from the first screen to the last line."""

from contextlib import ExitStack, suppress

import click
import trio

from client.desk.visiting.entrant import Entrant
from client.desk.visiting.visitor import Errand, Visitor, VisitPlan
from client.errors import BadInput, Failure
from client.play.session import run_alone
from client.storage.entries import OwnEntry, own_entries
from client.tables.asking import say_aside
from client.tables.guest import passing_identity
from client.tables.lan_tables import look_around
from client.tables.tickets import Patience, typed_invite
from p2p.errors import Rejected
from p2p.local.permissions import permission_advice
from protocol.exchange.invite import Invite
from protocol.tournament.event import Tournament

_NONE_YET = "None yet. A desk elsewhere needs its code: saltledger enter CODE."


def latest_entry() -> tuple[Invite, tuple[str, ...]] | None:
    """The invite and the mailboxes of a tournament that the player has entered, and is not done with."""
    return next(((typed_invite([e.invite]), e.mailboxes) for _, e in own_entries() if not e.is_over), None)


def desk_nearby(listen_host: str, patience: Patience) -> Invite:
    say_aside("Looking for a tournament on this network...")
    desks = trio.run(look_around, listen_host, lambda each: each.beacon.desk, patience.seconds(), _NONE_YET)
    if not desks:
        raise Failure(
            f"No tournament is open on this network. Ask its organiser for the code.{permission_advice()}"
        )
    if len(desks) > 1 and not patience.is_attended:
        raise BadInput("Several tournaments are open on this network. Give the code of one.")
    for number, desk in enumerate(desks if len(desks) > 1 else (), 1):
        click.echo(f"  {number}  {desk.beacon.desk}")
    number = click.prompt("Which one", 1, type=click.IntRange(1, len(desks))) if len(desks) > 1 else 1
    chosen = desks[number - 1]
    return Invite("player", chosen.pin, bytes.fromhex(chosen.beacon.secret), chosen.addresses)


def enter_tournament(plan: VisitPlan, name: str, *, has_lost_key: bool) -> Entrant:
    """Returns once the tournament is over, or the player has withdrawn or quit."""
    with ExitStack() as scope:
        entrant = Entrant(plan, name, scope, has_lost_key=has_lost_key)
        if known := _entry_for(plan.invite):
            entrant.open_entry(known)
        say_aside("Reaching the desk...")
        try:
            run_alone(entrant.run)
        except Rejected:
            entrant.remember(is_over=True)
            raise
        return entrant


def _entry_for(invite: Invite) -> OwnEntry | None:
    known = ((entry, typed_invite([stored.invite])) for entry, stored in own_entries())
    return next((entry for entry, old in known if (old.pin, old.secret) == (invite.pin, invite.secret)), None)


def look_on(plan: VisitPlan, table: int | None) -> Tournament | None:
    """With a `table`, only its match is watched, and nothing is returned."""
    onlooker = _AtOneTable(plan, table) if table else Visitor(plan, passing_identity())
    run_alone(onlooker.run)
    return None if table else onlooker.tournament


class _AtOneTable(Visitor):
    """It waits for a match at that table, and goes when it has watched it."""

    def __init__(self, plan: VisitPlan, number: int) -> None:
        super().__init__(plan, passing_identity())
        self._number = number

    def next_errand(self) -> Errand | None:
        with suppress(BadInput):
            if not self.visit.slip.watches and self.has_caught_up:
                self.ask_to_watch(self._number)
        return super().next_errand()

    async def watch(self, invite: Invite) -> bool:
        self.is_done = await super().watch(invite)
        return self.is_done
