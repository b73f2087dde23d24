"""All that a host hands out: the long invites, the short codes, and a line to send."""

import json
from collections.abc import Callable
from importlib import metadata
from typing import TYPE_CHECKING

import trio

from client.frontend import Invited, News, Notice
from client.tables.lobbies.disclosure import disclosure
from p2p.links.endpoint import Endpoint
from p2p.local.addresses import describe_reach, scope_of
from p2p.local.permissions import permission_advice
from p2p.local.public_servers import public_mailboxes, public_relays
from protocol.exchange.invite import Invite, Role

if TYPE_CHECKING:
    from p2p.rendezvous.offering import Offering

_WAY_ON = 'Type "new code" for another, or send the long invite.'
_FATES = {
    "unreachable": 'No mailbox answers for the code, so it does not work yet. The long "invite" needs none.',
    "guessed": f"The code was tried with wrong words too often, and is withdrawn. {_WAY_ON}",
    "clashed": f"Another table has taken the code's number. {_WAY_ON}",
    "spoilt": f"Someone has blocked the code's number. {_WAY_ON}",
}
_ON_THE_LAN = 'Friends on this network need no invite: they pick Join, or type "saltledger join{}".'


def invitation(endpoint: Endpoint) -> Invited:
    invite = endpoint.invite()
    return Invited(invite.code(), invite.for_spectators().code())


class Invitations:
    """Its nursery spans every lobby and match, since the spectators' code lasts for them all."""

    def __init__(self, endpoint: Endpoint, nursery: trio.Nursery, tell: Callable[[News], None]) -> None:
        self.is_on_internet = bool(endpoint.config.mailboxes)
        self._endpoint = endpoint
        self._nursery = nursery
        self._tell = tell
        self._offerings: dict[Role, Offering] = {}
        self._scopes: dict[Role, trio.CancelScope] = {}
        self._opening = trio.Lock()

    @property
    def invited(self) -> Invited:
        long = invitation(self._endpoint)
        return Invited(long.code, long.watch, self._code("player"), self._code("spectator"))

    @property
    def code_works(self) -> bool:
        return "player" in self._offerings and self._offerings["player"].fate == "open"

    def notes(self, options: str = "") -> list[str]:
        """Who can come, and with which further `options`."""
        if self.code_works and any(scope_of(r.hostname) == "anywhere" for r in self._endpoint.config.relays):
            return [
                'The code works from anywhere. "copy" gives a line to send, and "invite" the long invite.'
            ]
        notes = [describe_reach(self._endpoint.addresses, is_on_internet=self.is_on_internet)]
        return (
            [*notes, _ON_THE_LAN.format(options) + permission_advice()]
            if self._endpoint.is_on_a_network
            else notes
        )

    def command(self, verb: str) -> str:
        """What a friend types to come."""
        invited, mailboxes = self.invited, self._endpoint.config.mailboxes
        short, long = (
            (invited.short_watch, invited.watch) if verb == "watch" else (invited.short, invited.code)
        )
        words = ["saltledger", verb, short or long]
        if short and mailboxes != public_mailboxes():
            words += [f'--mailbox "{url}"' for url in mailboxes]
        return " ".join(words)

    def line_to_send(self, verb: str = "join") -> str:
        return f"Come and play Saltledger! {_how_to_install()} open a terminal and type: {self.command(verb)}"

    async def open(self) -> None:
        """Reach out as the options ask. Returns once there is something to hand out."""
        config = self._endpoint.config
        if told := disclosure(config.mailboxes, config.relays):
            self._tell(Notice(told))
        async with trio.open_nursery() as nursery:
            if config.mailboxes:
                nursery.start_soon(self.new_codes)
            for trouble in await self._endpoint.reach_out():
                self._tell(Notice(trouble, is_warning=True))

    async def go_on_internet(self) -> None:
        await self._endpoint.use_servers(public_mailboxes(), public_relays())
        await self.open()

    async def new_codes(self) -> None:
        """In place of any that there are."""
        async with self._opening, trio.open_nursery() as nursery:
            nursery.start_soon(self._nursery.start, self._offer, "player")
            nursery.start_soon(self._nursery.start, self._offer, "spectator")

    def close_seats(self) -> None:
        self._offerings.pop("player", None)
        if scope := self._scopes.get("player"):
            scope.cancel()

    def _code(self, role: Role) -> str | None:
        offering = self._offerings.get(role)
        return str(offering.code) if offering and not offering.is_retired else None

    async def _offer(self, role: Role, *, task_status: trio.TaskStatus[None]) -> None:
        from p2p.rendezvous.offering import Offering  # Slow to import, and few tables need it.

        def invite() -> Invite:
            return self._endpoint.invite() if role == "player" else self._endpoint.invite().for_spectators()

        offering = Offering(self._endpoint.config.mailboxes, invite)
        async with trio.open_nursery() as nursery:
            await nursery.start(offering.run)
            if old := self._scopes.get(role):
                old.cancel()
            self._offerings[role], self._scopes[role] = offering, nursery.cancel_scope
            task_status.started()
            await self._report(offering, is_for_players=role == "player")

    async def _report(self, offering: "Offering", *, is_for_players: bool) -> None:
        fate, guesses = "open", 0
        while True:
            if offering.fate != fate and is_for_players:
                text = _FATES.get(offering.fate, "A mailbox answers again, so the code works.")
                self._tell(Notice(text, is_warning=offering.fate != "open"))
            elif offering.fate != fate and offering.is_retired:
                way_on = f"They can use: saltledger watch {self.invited.watch}"
                self._tell(Notice(f"The spectators' code no longer works. {way_on}", is_warning=True))
            elif offering.guesses > guesses == 0:
                self._tell(Notice("Someone tried the code with wrong words. Read it out again."))
            fate, guesses = offering.fate, offering.guesses
            await self._endpoint.inbox.wake()
            if (fate, guesses) == (offering.fate, offering.guesses):
                await offering.changed()


def _how_to_install() -> str:
    """A copy that was installed from a public repository knows where a friend can get it (PEP 610)."""
    try:
        origin = json.loads(metadata.distribution("saltledger").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url = origin.get("url", "")
    if url.startswith("https://") and "@" not in url:
        return f"Install it with: uv tool install {'git+' if 'vcs_info' in origin else ''}{url} and then"
    return "Install it as its README says, then"
