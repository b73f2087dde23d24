"""Visitors that speak to a real desk from inside a test, and say whatever they are told to."""

from contextlib import asynccontextmanager
from hashlib import sha256

import trio

from p2p.desk.visit import Visit
from p2p.errors import NetworkError
from p2p.links.endpoint import open_endpoint
from p2p.links.inbox import Inbox
from p2p.local.config import NetworkConfig
from protocol.exchange.desk_frames import Holding
from protocol.exchange.invite import read_invite
from tests.protocol.tournament.events import identity_of


class Caller(Visit):
    """It keeps the records as they come, and checks none."""

    def __init__(self, endpoint, invite):
        super().__init__(endpoint, invite, self.keep)
        self.records, self.refusal = {}, ""

    def keep(self, number, document):
        self.records[number] = document

    def hold(self, place, data):
        self.file = data
        self.say(holding=Holding(place, sha256(data).digest(), 0))


@asynccontextmanager
async def callers(code):
    """Gives a function that starts one, by the name of its identity."""
    invite = read_invite(code)

    async def run(who, task_status):
        async with open_endpoint(
            Inbox(), identity_of(who), invite.role, invite.secret, NetworkConfig(None)
        ) as end:
            task_status.started(caller := Caller(end, invite))
            try:
                await caller.run(60, lambda trouble: None)
            except NetworkError as refusal:
                caller.refusal = str(refusal)

    async def call(who, **slip):
        caller = await nursery.start(run, who)
        caller.say(**{"name": who} | slip)
        return caller

    async with trio.open_nursery() as nursery:
        yield call
        nursery.cancel_scope.cancel()
