"""From what a guest has typed, a short code or a long invite, to an invite."""

from collections.abc import Sequence
from functools import partial

import click
from msgspec import Struct

from client.errors import BadInput
from client.play.session import run_trio
from client.tables.asking import STILL_WAITING, say_aside
from client.tables.lobbies.disclosure import disclosure
from p2p.local.public_servers import public_mailboxes
from protocol.address import relays_in
from protocol.errors import Malformed
from protocol.exchange.invite import Invite, read_invite
from protocol.exchange.short_code import Mistyped, ShortCode, read_short_code

UNATTENDED_SECONDS = 20.0
ATTENDED_SECONDS = 600.0


class Patience(Struct, frozen=True):
    """How long to wait for a host who is not up yet."""

    is_attended: bool
    """Whether a person is there, to be asked and to give up."""
    given: float | None = None

    def seconds(self, unattended: float = UNATTENDED_SECONDS) -> float:
        usual = ATTENDED_SECONDS if self.is_attended else unattended
        return usual if self.given is None else self.given


def typed_invite(words: Sequence[str]) -> Invite:
    try:
        return read_invite(" ".join(words))
    except Malformed as error:
        raise BadInput(str(error)) from None


def find_invite(
    words: Sequence[str], mailboxes: Sequence[str], patience: Patience
) -> tuple[Invite, Sequence[str]]:
    """The invite, and the mailboxes that may be used from here on: the public ones, for a bare short code."""
    code = _typed_code(words, may_ask=patience.is_attended)
    if code is None:
        invite = typed_invite(words)
        if told := disclosure(mailboxes, relays_in(invite.addresses)):
            click.echo(told, err=True)
        return invite, mailboxes
    from p2p.rendezvous.redeeming import redeem  # Slow to import, and few tables need it.

    mailboxes = mailboxes or public_mailboxes()
    click.echo(disclosure(mailboxes, ()), err=True)
    say_aside(f"Looking for table {code.number}...")
    search = partial(
        redeem, code, mailboxes, patience.seconds(), lambda why: say_aside(f"{why}\n{STILL_WAITING}")
    )
    return run_trio(search), mailboxes


def _typed_code(words: Sequence[str], *, may_ask: bool) -> ShortCode | None:
    try:
        return read_short_code(" ".join(words))
    except Mistyped as slip:
        if may_ask and click.confirm(str(slip), default=True, prompt_suffix=" ", err=True):
            return slip.likely
        raise BadInput("Ask the host to spell the code." if may_ask else str(slip)) from None
    except Malformed as error:
        raise BadInput(str(error)) from None
