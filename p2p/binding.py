"""Opening the socket on which a peer, or a relay, listens."""

import errno
import socket
from contextlib import suppress

from msgspec.structs import replace

from p2p.addresses import EVERYWHERE
from p2p.errors import NetworkTrouble, cause_of
from protocol.address import Address


def bind(wanted: Address, *, may_move: bool) -> tuple[socket.socket, Address]:
    """The socket, and where it turned out to be. Raises `NetworkTrouble`."""
    try:
        listener = _bind_somewhere(wanted) if may_move else _bind(wanted)
    except (OSError, UnicodeError) as error:
        raise NetworkTrouble(f"Cannot listen on {wanted}: {_bind_advice(error)}") from error
    return listener, Address(*listener.getsockname()[:2])


def _bind(address: Address) -> socket.socket:
    if address.host == EVERYWHERE:
        if socket.has_dualstack_ipv6():
            return socket.create_server(("::", address.port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("0.0.0.0", address.port))
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    return socket.create_server((address.host, address.port), family=family)


def _bind_somewhere(address: Address) -> socket.socket:
    for candidate in (address, replace(address, port=0)):
        with suppress(OSError):
            return _bind(candidate)
    return _bind(Address(EVERYWHERE, 0))


def _bind_advice(error: OSError | UnicodeError) -> str:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return "that port is in use. Choose another with --listen, or port 0 for any free one."
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EMFILE):
        return f"{cause_of(error)}. Choose another port with --listen."
    return "that is not an address of this computer. Leave out --listen to use all of them."
