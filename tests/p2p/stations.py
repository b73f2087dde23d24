"""Stations on loopback, in the test's own process."""

from contextlib import asynccontextmanager

import trio

from p2p.inbox import Inbox, Received
from p2p.reach import Reach
from p2p.station import open_station
from protocol.address import Address
from protocol.encoding import digest
from protocol.identity import Identity

SECRET = bytes(range(16))


def identity(name):
    return Identity(digest("test key", name))


@asynccontextmanager
async def station(who, role="player", secret=SECRET):
    """A station that admits anyone with its secret, and keeps all its mail in `mail`."""
    inbox = Inbox()
    who = identity(who) if isinstance(who, str) else who
    async with open_station(inbox, who, role, secret, Reach(Address("127.0.0.1", 0))) as opened:
        opened.switchboard.objection = lambda key, role: None
        opened.mail = []

        async def collect():
            while True:
                opened.mail.append(await inbox.take())

        opened.switchboard.nursery.start_soon(collect)
        yield opened


async def connect(dialer, invite):
    link, _ = await dialer.switchboard.connect(invite.addresses, invite.pin)
    return link


async def until(condition):
    with trio.fail_after(30):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


def frames_of(opened):
    return [mail.frame for mail in opened.mail if isinstance(mail, Received)]
