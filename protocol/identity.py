"""Ed25519 keys, and signatures that are good for one purpose only."""

from functools import lru_cache
from typing import Annotated, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta
from nacl.bindings import crypto_core_ed25519_is_valid_point

from protocol.encoding import digest
from protocol.errors import Forged, Malformed

KEY_BYTES = 32
Key = Annotated[bytes, Meta(min_length=KEY_BYTES, max_length=KEY_BYTES)]
Signature = Annotated[bytes, Meta(min_length=64, max_length=64)]
Purpose = Literal["genesis", "message", "link", "tournament", "placard", "pledge", "secret"]


def _tagged(purpose: Purpose, body: bytes) -> bytes:
    return b"saltledger/" + purpose.encode() + b"\0" + body


class Identity:
    """A private key, and in `key` the public one by which peers know its holder."""

    def __init__(self, secret: bytes) -> None:
        self.private_key = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = self.private_key.public_key().public_bytes_raw()

    def sign(self, purpose: Purpose, body: bytes) -> bytes:
        return self.private_key.sign(_tagged(purpose, body))

    def secret_for(self, use: str, subject: bytes) -> bytes:
        """The same each time, so it needs no storing. Nobody else can work it out."""
        return digest(use, self.sign("secret", digest(use, subject)))


def check_key(key: bytes) -> None:
    """`cryptography` accepts keys of small order, for which one signature fits many messages."""
    if len(key) != KEY_BYTES or not crypto_core_ed25519_is_valid_point(key):
        raise Malformed("that is not a usable Ed25519 key")


@lru_cache(maxsize=256)
def _verifier(key: bytes) -> Ed25519PublicKey:
    check_key(key)
    return Ed25519PublicKey.from_public_bytes(key)


def check_signature(key: bytes, purpose: Purpose, body: bytes, signature: bytes) -> None:
    try:
        _verifier(key).verify(signature, _tagged(purpose, body))
    except InvalidSignature:
        raise Forged("a signature does not fit its message") from None
