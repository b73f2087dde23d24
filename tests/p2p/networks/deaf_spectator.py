"""A spectator who keeps its link alive and keeps asking for the match, but never reads a byte of it."""

import secrets
import sys
from contextlib import suppress

import trio

from p2p.dialing import dial
from p2p.framing import framed
from p2p.handshake import introduce
from protocol.identity import Identity
from protocol.invite import read_invite
from protocol.wire import Watch


async def main(code):
    invite = read_invite(code)
    stream, key = await dial(invite.addresses, invite.pin, b"")
    await introduce(stream, key, Identity(secrets.token_bytes(32)), "spectator", invite.secret)
    print("ready", flush=True)
    with suppress(trio.BrokenResourceError):
        while True:
            await stream.send_all(framed(Watch()))
            await trio.sleep(0.25)


if __name__ == "__main__":
    trio.run(main, sys.argv[1])
