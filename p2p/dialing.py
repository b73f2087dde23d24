"""Trying all of a peer's addresses together, and saying why none answered."""

import errno
import random
import socket
from collections.abc import Mapping, Sequence

import trio

from p2p.addresses import scope_of
from p2p.errors import NetworkTrouble, cause_of
from p2p.link import BROKEN
from p2p.relay import Unpaired, meet_at_relay
from p2p.tls import Secured, secure_as_dialer
from protocol.address import Address
from protocol.invite import pin_of

DIAL_SECONDS = 8.0
RELAY_PAUSE_SECONDS = (0.3, 0.6)
"""A head start for the direct addresses. It varies, since of those who ask together the relay takes one."""

_SILENT = "no answer"
_REFUSED = "nobody is listening"
_NO_ROUTE = "not reachable from here"
_NO_NAME = "no such name"
_OTHER_TABLE = "someone else's table is there"
_OTHER_PROGRAM = "what answers is not Saltledger"
_ABSENT = "the host is not waiting there"


class Unreachable(NetworkTrouble):
    def __init__(self, failures: Mapping[Address, str]) -> None:
        tried = [f"{address}: {why}." for address, why in failures.items()] or ["no address."]
        listing = f" {tried[0]} " if len(tried) == 1 else "".join(f"\n  {line}" for line in tried) + "\n"
        super().__init__(f"Could not reach the table. Tried{listing}{_advice(failures)}")


def _advice(failures: Mapping[Address, str]) -> str:
    closed = "The table seems to have closed. Ask the host for a new invite."
    scopes = {scope_of(address.host) for address in failures}
    far = {why for address, why in failures.items() if scope_of(address.host) in ("anywhere", "ipv6")}
    if _ABSENT in failures.values():
        return closed
    if any(address.is_relay for address in failures):
        return "Check that you are online, and ask the host whether the relay is running."
    if scopes <= {"computer"}:
        return "This invite works only on the host's computer, while the table is open. Ask for a new one."
    if far & {_REFUSED, _OTHER_TABLE}:
        return f"{closed} If it is still open, their router or firewall is turning you away."
    remedy = "ask the host to use --open-port or --relay and send the new invite, or host the table yourself."
    if "anywhere" in scopes:
        return (
            f"Check that you are online and that the table is open. If so, a firewall is in the way: {remedy}"
        )
    network = "network or VPN" if "vpn" in scopes else "network"
    ipv6 = ", or by IPv6" if "ipv6" in scopes else ""
    return (
        f"It can be reached only from the host's own {network}{ipv6}. If you are there, check that it "
        f"is open and that their firewall allows Saltledger. If not, {remedy}"
    )


async def dial(addresses: Sequence[Address], pin: bytes, relay_token: bytes) -> tuple[Secured, bytes]:
    """The first stream on which the pinned key answers, and that key."""
    failures = dict.fromkeys(addresses, _SILENT)
    found: list[tuple[Secured, bytes]] = []

    async def knock(address: Address) -> None:
        stream = await trio.open_tcp_stream(address.host, address.port)
        try:
            if address.is_relay:
                failures[address] = _ABSENT
                await meet_at_relay(stream, relay_token, "dialer")
                failures[address] = _SILENT
            secured, key = await secure_as_dialer(stream)
            if pin_of(key) != pin:
                failures[address] = _OTHER_TABLE
            elif not found:
                found.append((secured, key))
                nursery.cancel_scope.cancel()
        finally:
            if not found or found[0][0].transport_stream is not stream:
                await trio.aclose_forcefully(stream)

    async def attempt(address: Address) -> None:
        while True:
            if address.is_relay:
                await trio.sleep(random.uniform(*RELAY_PAUSE_SECONDS))
            try:
                await knock(address)
            except (OSError, UnicodeError) as error:
                failures[address] = _why(error)
            except (Unpaired, *BROKEN):
                if address.is_relay:
                    continue  # Another dialer came first, or we were joined to a socket that had just closed.
                failures[address] = _OTHER_PROGRAM
            return

    with trio.move_on_after(DIAL_SECONDS):
        async with trio.open_nursery() as nursery:
            for address in failures:
                nursery.start_soon(attempt, address)
    if not found:
        raise Unreachable(failures)
    return found[0]


def _why(error: BaseException) -> str:
    while isinstance(group := error.__cause__, BaseExceptionGroup):
        error = group.exceptions[0]
    if isinstance(error, socket.gaierror) or not isinstance(error, OSError):
        return _NO_NAME
    if error.errno == errno.ECONNREFUSED:
        return _REFUSED
    if error.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
        return _NO_ROUTE
    return cause_of(error)
