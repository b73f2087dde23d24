"""Asking a home router, by UPnP, to let guests through. These calls block."""

import ipaddress
from contextlib import suppress

from p2p.errors import NetworkTrouble
from protocol.address import Address

DISCOVERY_MILLISECONDS = 2000
PORTS_TO_TRY = 5
_ADVICE = "Forward a port by hand and give --advertise, or use --relay."


class PortMapping:
    def __init__(self, port: int) -> None:
        import miniupnpc

        self._router = miniupnpc.UPnP()
        self._router.discoverdelay = DISCOVERY_MILLISECONDS
        # miniupnpc raises bare Exceptions.
        try:
            self._router.discover()
            self._router.selectigd()
            public = str(ipaddress.ip_address(self._router.externalipaddress()))
        except Exception as error:
            raise NetworkTrouble(
                f"No router here offers to open a port: UPnP may be off. {_ADVICE}"
            ) from error
        for outside in range(port, min(port + PORTS_TO_TRY, 65536)):
            with suppress(Exception):
                self._router.addportmapping(outside, "TCP", self._router.lanaddr, port, "Saltledger", "")
                self.address = Address(public, outside)
                return
        raise NetworkTrouble(f"The router refused to open a port. {_ADVICE}")

    def remove(self) -> None:
        with suppress(Exception):
            self._router.deleteportmapping(self.address.port, "TCP")
