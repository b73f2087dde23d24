"""Finding tables and matches on the LAN, by multicast DNS. No table's secret is ever announced."""

import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
import trio
from msgspec import Struct

from p2p.local.addresses import is_loopback, is_nearby, is_wildcard
from protocol.address import MAX_ADDRESSES, Address
from protocol.encoding import digest
from protocol.exchange.invite import PIN_BYTES, SECRET_BYTES
from protocol.text import inert

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, Zeroconf

SERVICE = "_saltledger._tcp.local."
MAX_SIGHTINGS = 64
_LOOKUP_MILLISECONDS = 1000


class Beacon(Struct, frozen=True):
    """What is announced: an open table's host and rules, the tag of a match under way, or a desk."""

    pin: str
    host: str = ""
    rules: str = ""
    match: str = ""
    desk: str = ""
    """A tournament's title."""
    secret: str = ""
    """A desk's. It lets one ask to enter, and opens no table."""


class Sighting(Struct, frozen=True):
    beacon: Beacon
    addresses: tuple[Address, ...]

    @property
    def pin(self) -> bytes:
        return bytes.fromhex(self.beacon.pin)


def match_tag(match_id: bytes) -> str:
    return digest("lan match", match_id)[:16].hex()


class Lan:
    """Announces one beacon at a time and collects the others'. Zeroconf blocks, so it runs in threads."""

    def __init__(self, listen_host: str) -> None:
        self._listen_host = listen_host
        self._zeroconf: Zeroconf | None = None
        self._announced: ServiceInfo | None = None
        self._sightings: dict[str, Sighting] = {}
        self._lock = trio.Lock()

    @property
    def sightings(self) -> list[Sighting]:
        return list(self._sightings.copy().values())

    async def start(self) -> bool:
        """Whether there is a LAN to use. A peer that listens on loopback never touches one."""
        if self._zeroconf is None and not is_loopback(self._listen_host):
            with suppress(OSError, RuntimeError, ValueError):
                await trio.to_thread.run_sync(self._start)
        return self._zeroconf is not None

    async def announce(self, beacon: Beacon, addresses: Sequence[Address]) -> None:
        async with self._lock:
            if await self.start():
                await trio.to_thread.run_sync(self._announce, beacon, addresses)

    async def aclose(self) -> None:
        """It can be started again, and then uses the interfaces that there are by that time."""
        with trio.CancelScope(shield=True):
            async with self._lock:
                if self._zeroconf:
                    await trio.to_thread.run_sync(self._zeroconf.close)
                self._zeroconf, self._announced, self._sightings = None, None, {}

    def _start(self) -> None:
        from zeroconf import InterfaceChoice, IPVersion, ServiceBrowser, Zeroconf

        chosen = InterfaceChoice.All if is_wildcard(self._listen_host) else [self._listen_host]
        # On a Mac one socket cannot serve both versions, and zeroconf goes on without IPv4 and says nothing.
        versions = IPVersion.V4Only if sys.platform == "darwin" else IPVersion.All
        try:
            self._zeroconf = Zeroconf(interfaces=chosen, ip_version=versions)
        except OSError:
            self._zeroconf = Zeroconf(interfaces=chosen, ip_version=IPVersion.V4Only)
        ServiceBrowser(self._zeroconf, SERVICE, handlers=[self._noticed])

    def _announce(self, beacon: Beacon, addresses: Sequence[Address]) -> None:
        from zeroconf import Error, ServiceInfo

        assert self._zeroconf
        label = secrets.token_hex(8)
        with suppress(Error, OSError):
            if self._announced:
                self._zeroconf.unregister_service(self._announced)
            self._announced = ServiceInfo(
                SERVICE,
                f"{label}.{SERVICE}",
                port=addresses[0].port,
                properties=msgspec.structs.asdict(beacon),
                server=f"{label}.local.",
                parsed_addresses=[address.host for address in addresses],
            )
            # The name is random, so there is no need to wait and see whether it is taken.
            self._zeroconf.register_service(self._announced, cooperating_responders=True)

    def _noticed(self, zeroconf: "Zeroconf", service_type: str, name: str, state_change: object) -> None:
        from zeroconf import Error, ServiceStateChange

        if state_change is ServiceStateChange.Removed:
            self._sightings.pop(name, None)
        elif name in self._sightings or len(self._sightings) < MAX_SIGHTINGS:
            with suppress(Error, ValueError, msgspec.ValidationError):
                if info := zeroconf.get_service_info(service_type, name, _LOOKUP_MILLISECONDS):
                    self._sightings[name] = _read_sighting(info)


def _read_sighting(info: "ServiceInfo") -> Sighting:
    beacon = msgspec.convert(
        {key: inert(value or "") for key, value in info.decoded_properties.items()}, Beacon
    )
    secret_bytes = SECRET_BYTES if beacon.desk else 0
    if len(bytes.fromhex(beacon.pin)) != PIN_BYTES or len(bytes.fromhex(beacon.secret)) != secret_bytes:
        raise ValueError("the pin or the secret has the wrong length")
    # Anyone can announce anything, and must not be able to send us to a machine elsewhere.
    hosts = [host for host in info.parsed_addresses()[:MAX_ADDRESSES] if is_nearby(host)]
    if not hosts:
        raise ValueError("it has no address on this network")
    return Sighting(beacon, tuple(msgspec.convert((host, info.port), Address) for host in hosts))
