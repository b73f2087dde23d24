"""Trying all of a peer's addresses together, and saying why none answered."""

import errno
import socket
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

import trio
from msgspec import Struct

from p2p.errors import NetworkError, cause_of
from p2p.local.addresses import scope_of
from p2p.local.permissions import permission_advice
from p2p.transport.framing import BROKEN
from p2p.transport.interface import Transport, TryAgain
from p2p.transport.registry import TRANSPORTS
from p2p.transport.tls import Secured, secure_as_dialer
from protocol.address import MAX_ADDRESSES, Address, relays_in
from protocol.exchange.invite import pin_of

DIAL_SECONDS = 8.0
MAX_DIALED = 2 * MAX_ADDRESSES
MAX_TRIES_AGAIN = 8
"""In one dial, at all its addresses together. A peer names them, and must not make us hammer any."""

_SILENT = "no answer"
_REFUSED = "nobody is listening"
_NO_ROUTE = "not reachable from here"
_NO_NAME = "no such name"
_OTHER_TABLE = "someone else's table is there"
_OTHER_PROGRAM = "what answers is not Saltledger"
_ABSENT = "the host is not waiting there"


class Unreachable(NetworkError):
    def __init__(self, failures: Mapping[Address, str]) -> None:
        tried = [f"{address}: {why}." for address, why in failures.items()] or ["no address."]
        listing = f" {tried[0]} " if len(tried) == 1 else "".join(f"\n  {line}" for line in tried) + "\n"
        super().__init__(f"Could not reach the table. Tried{listing}{_advice(failures)}")


def _advice(failures: Mapping[Address, str]) -> str:
    closed = "The table seems to have closed. Ask the host for a new invite."
    scopes = {scope_of(address.hostname) for address in failures}
    far = {why for address, why in failures.items() if scope_of(address.hostname) in ("anywhere", "ipv6")}
    if _ABSENT in failures.values():
        return f"{closed} If it is still open, the relay is failing: `saltledger doctor --internet` can tell."
    if any(address.is_relay for address in failures):
        return "Check that you are online, and ask the host whether the relay is running."
    if scopes <= {"computer"}:
        return "This invite works only on the host's computer, while the table is open. Ask for a new one."
    if far & {_REFUSED, _OTHER_TABLE}:
        return f"{closed} If it is still open, their router or firewall is turning you away."
    remedy = 'ask the host to type "internet" in the lobby and read you the code.'
    if "anywhere" in scopes:
        return (
            f"Check that you are online and that the table is open. If so, a firewall is in the way: {remedy}"
        )
    network = "network or VPN" if "vpn" in scopes else "network"
    ipv6 = ", or by IPv6" if "ipv6" in scopes else ""
    return (
        f"It can be reached only from the host's own {network}{ipv6}. If you are there, check that it "
        f"is open and that their firewall allows Saltledger. If not, {remedy}{permission_advice()}"
    )


class Dialed(Struct, frozen=True):
    """A stream on which the pinned key has answered."""

    stream: Secured
    key: bytes
    address: Address


async def dial(addresses: Sequence[Address], pin: bytes, token: bytes) -> Dialed:
    """The first to answer. Raises `Unreachable`."""
    known = [address for address in dict.fromkeys(addresses) if address.kind in TRANSPORTS]
    failures = dict.fromkeys(
        [*[each for each in known if not each.is_relay][:MAX_DIALED], *relays_in(known)], _SILENT
    )
    tries_again = iter(range(MAX_TRIES_AGAIN))
    found: list[Dialed] = []

    async def knock(address: Address, transport: Transport) -> None:
        stream = await transport.dial(address, token, lambda: failures.update({address: _ABSENT}))
        failures[address] = _SILENT
        try:
            secured, key = await secure_as_dialer(stream)
            if pin_of(key) != pin:
                failures[address] = _OTHER_TABLE
            elif not found:
                found.append(Dialed(secured, key, address))
                nursery.cancel_scope.cancel()
        finally:
            if not found or found[0].address != address:
                await trio.aclose_forcefully(stream)

    async def attempt(address: Address, transport: Transport, rank: int) -> None:
        await trio.sleep(transport.pause_before(rank))
        while True:
            try:
                await knock(address, transport)
            except (OSError, UnicodeError) as error:
                failures[address] = why_unreachable(error)
            except (TryAgain, *BROKEN):
                # Where it pauses, dialers race: another came first, or the listener had just gone.
                if (pause := transport.pause_before(0)) and next(tries_again, None) is not None:
                    await trio.sleep(pause)
                    continue
                failures[address] = _OTHER_PROGRAM
            return

    with trio.move_on_after(DIAL_SECONDS):
        async with trio.open_nursery() as nursery:
            ranks: Counter[Transport] = Counter()
            for address in failures:
                transport = TRANSPORTS[address.kind]
                nursery.start_soon(attempt, address, transport, ranks[transport])
                ranks[transport] += 1
    if not found:
        raise Unreachable(failures)
    return found[0]


async def secure_with(stream: trio.abc.Stream, address: Address, key: bytes) -> Dialed | None:
    """None, with the stream closed, unless that very key answers on it."""
    dialed = None
    try:
        with trio.move_on_after(DIAL_SECONDS), suppress(*BROKEN):
            secured, proved = await secure_as_dialer(stream)
            dialed = Dialed(secured, key, address) if proved == key else None
    finally:
        if dialed is None:
            await trio.aclose_forcefully(stream)
    return dialed


def why_unreachable(error: BaseException) -> str:
    """In a few words."""
    while isinstance(group := error.__cause__, BaseExceptionGroup):
        error = group.exceptions[0]
    if isinstance(error, socket.gaierror) or not isinstance(error, OSError):
        return _NO_NAME
    if error.errno == errno.ECONNREFUSED:
        return _REFUSED
    if error.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
        return _NO_ROUTE
    return cause_of(error)
