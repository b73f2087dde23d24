"""Trying all of a peer's addresses together, and saying why none answered."""

import errno
import socket
from collections.abc import Sequence

import trio

from p2p.errors import NetworkTrouble, cause_of
from p2p.link import BROKEN
from p2p.relay import Unpaired, meet_at_relay
from p2p.tls import Secured, secure_as_dialer
from protocol.address import Address
from protocol.invite import pin_of

DIAL_SECONDS = 8.0
RELAY_DELAY_SECONDS = 0.3
"""A head start for the direct addresses, and the pause before asking the relay again."""


class Unreachable(NetworkTrouble):
    def __init__(self, failures: dict[Address, str]) -> None:
        tried = "; ".join(f"{address} ({why})" for address, why in failures.items()) or "no address"
        super().__init__(
            f"Could not reach the table. Tried {tried}. Check that the host is still there. If you are "
            "on different networks, the host can use --open-port or --relay, or you can host instead."
        )


async def dial(addresses: Sequence[Address], pin: bytes, relay_token: bytes) -> tuple[Secured, bytes]:
    """The first stream on which the pinned key answers, and that key."""
    failures = {a: "the host is not waiting there" if a.is_relay else "no answer" for a in addresses}
    found: list[tuple[Secured, bytes]] = []

    async def attempt(address: Address, scope: trio.CancelScope) -> None:
        try:
            stream = await _open(address, relay_token)
        except (OSError, UnicodeError) as error:
            failures[address] = _why(error)
            return
        try:
            secured, key = await secure_as_dialer(stream)
            if pin_of(key) != pin:
                failures[address] = "someone else's table is there"
            elif not found:
                found.append((secured, key))
                scope.cancel()
        except BROKEN:
            failures[address] = "what answers is not Saltledger"
        finally:
            if not found or found[0][0].transport_stream is not stream:
                await trio.aclose_forcefully(stream)

    with trio.move_on_after(DIAL_SECONDS):
        async with trio.open_nursery() as nursery:
            for address in failures:
                nursery.start_soon(attempt, address, nursery.cancel_scope)
    if not found:
        raise Unreachable(failures)
    return found[0]


async def _open(address: Address, relay_token: bytes) -> trio.SocketStream:
    if not address.is_relay:
        return await trio.open_tcp_stream(address.host, address.port)
    while True:
        await trio.sleep(RELAY_DELAY_SECONDS)
        try:
            return await meet_at_relay(address, relay_token, "dialer")
        except Unpaired:
            continue


def _why(error: BaseException) -> str:
    while isinstance(group := error.__cause__, BaseExceptionGroup):
        error = group.exceptions[0]
    if isinstance(error, socket.gaierror) or not isinstance(error, OSError):
        return "no such name"
    if error.errno == errno.ECONNREFUSED:
        return "nobody is listening"
    return (
        "not reachable from here"
        if error.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH)
        else cause_of(error)
    )
