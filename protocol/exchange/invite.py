"""Invites: all that a guest needs to find a table, trust it and be let in."""

import base64
import binascii
import ipaddress
import re
from typing import Literal

import msgspec
from msgspec import Struct

from protocol.address import MAX_ADDRESSES, Address
from protocol.encoding import digest
from protocol.errors import Malformed
from protocol.exchange.short_code import EXAMPLE
from protocol.versions import FIRST_FORMAT, INVITE_FORMAT, RELEASE

PREFIX = "salt"
PIN_BYTES = 16
SECRET_BYTES = 16
MAX_INVITE_CHARACTERS = 8192
_CHECKSUM_BYTES = 4
_RELAY_FLAG = 0x80
_NAMED, _IPV4, _IPV6 = 0, 4, 16

Role = Literal["player", "spectator"]
_ROLES: tuple[Role, ...] = ("player", "spectator")


def pin_of(key: bytes) -> bytes:
    return digest("pin", key)[:PIN_BYTES]


def spectator_secret(player_secret: bytes) -> bytes:
    """Every player can work it out, and no spectator can work back."""
    return digest("spectator secret", player_secret)[:SECRET_BYTES]


class Invite(Struct, frozen=True):
    """`pin` says whom to trust, `secret` gets the guest in, and `addresses` say where to knock."""

    role: Role
    pin: bytes
    secret: bytes
    addresses: tuple[Address, ...]

    def for_spectators(self) -> "Invite":
        if self.role == "spectator":
            return self
        return Invite("spectator", self.pin, spectator_secret(self.secret), self.addresses)

    def code(self) -> str:
        data = bytes([FIRST_FORMAT, _ROLES.index(self.role)]) + self.pin + self.secret
        data += b"".join(map(_pack_address, self.addresses))
        return PREFIX + _base32(data + _checksum(data))


def read_invite(text: str) -> Invite:
    """Letter case, spaces, line breaks, quotes and other punctuation make no difference."""
    code = re.sub("[^a-z0-9]", "", text[:MAX_INVITE_CHARACTERS].lower())
    # People paste the whole command, or the whole message, that they were sent.
    code = re.sub("^(.*?saltledger)?(join|watch|enter)(?=salt)", "", code)
    if not code.startswith(PREFIX):
        raise Malformed(
            f"That is not an invite, one long word that begins with {PREFIX!r}, nor a code like {EXAMPLE}."
        )
    letters = code.removeprefix(PREFIX)
    try:
        data = base64.b32decode(letters + "=" * (-len(letters) % 8), casefold=True)
    except binascii.Error:
        data = b""
    body, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
    if not body or checksum != _checksum(body) or _base32(data) != letters:
        raise Malformed("That invite is cut short or mistyped. Copy all of it again.")
    if not 1 <= body[0] <= INVITE_FORMAT:
        raise Malformed(
            f"That invite is in format {body[0]}, and Saltledger {RELEASE} reads up to format "
            f"{INVITE_FORMAT}. Upgrade to use it."
        )
    try:
        return _unpack(body)
    except (IndexError, ValueError, msgspec.ValidationError):
        raise Malformed("That invite is malformed. Ask the host for a new one.") from None


def _base32(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()


def _checksum(data: bytes) -> bytes:
    return digest("invite", data)[:_CHECKSUM_BYTES]


def _pack_address(address: Address) -> bytes:
    try:
        host = ipaddress.ip_address(address.host).packed
        kind = len(host)
    except ValueError:
        host, kind = bytes([len(address.host)]) + address.host.encode(), _NAMED
    return bytes([kind | (_RELAY_FLAG if address.is_relay else 0)]) + host + address.port.to_bytes(2, "big")


def _unpack(body: bytes) -> Invite:
    rest = bytearray(body[1:])

    def take(count: int) -> bytes:
        taken = bytes(rest[:count])
        if len(taken) < count:
            raise ValueError("the invite ends early")
        del rest[:count]
        return taken

    role, pin, secret = _ROLES[take(1)[0]], take(PIN_BYTES), take(SECRET_BYTES)
    addresses: list[Address] = []
    while rest:
        flags = take(1)[0]
        kind = flags & ~_RELAY_FLAG
        if kind not in (_NAMED, _IPV4, _IPV6) or len(addresses) == MAX_ADDRESSES:
            raise ValueError("the invite has an unknown or surplus address")
        host = take(take(1)[0]).decode("ascii") if kind == _NAMED else str(ipaddress.ip_address(take(kind)))
        fields = (host, int.from_bytes(take(2), "big"), bool(flags & _RELAY_FLAG))
        addresses.append(msgspec.convert(fields, Address))
    return Invite(role, pin, secret, tuple(addresses))
