"""Links through a stock magic-wormhole transit relay, which sees only TLS.

The relay joins two sockets that give one token and different sides. A listener keeps one socket
waiting under each of its tokens. All dialers give the same side, so they are never joined to each other.
Players and spectators have different tokens, so no spectator can stand in a player's way.
"""

from contextlib import suppress
from typing import Literal

import trio

from protocol.address import Address
from protocol.encoding import digest

ANSWER_SECONDS = 3.0
_SIDES = {"listener": "0" * 16, "dialer": "f" * 16}
_READY = b"ok\n"


class Unpaired(Exception):
    """The relay hung up, as it does on the spare sockets when it joins two."""


def relay_token(secret: bytes, pin: bytes) -> bytes:
    """Where those who hold an invite's secret meet the listener with this pin."""
    return digest("relay token", secret, pin)


async def is_answering(relay: Address) -> bool:
    with trio.move_on_after(ANSWER_SECONDS), suppress(OSError, UnicodeError):
        await (await trio.open_tcp_stream(relay.host, relay.port)).aclose()
        return True
    return False


async def meet_at_relay(stream: trio.SocketStream, token: bytes, side: Literal["listener", "dialer"]) -> None:
    """Wait, with no limit, until the other side comes. On any failure the stream is closed."""
    try:
        await stream.send_all(f"please relay {token.hex()} for side {_SIDES[side]}\n".encode())
        reply = b""
        # Never past the reply: TLS follows at once.
        while len(reply) < len(_READY) and (data := await stream.receive_some(len(_READY) - len(reply))):
            reply += data
        if not _READY.startswith(reply):
            raise ConnectionError("what answers is not a relay")
        if reply != _READY:
            raise Unpaired
    except BaseException as error:
        await trio.aclose_forcefully(stream)
        if isinstance(error, trio.BrokenResourceError):
            raise Unpaired from error
        raise
