"""TLS 1.3 in which the listener's certificate is only a wrapper for its identity key."""

import secrets
import ssl
import tempfile
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import trio
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p.disk.durable import cannot_write, patiently
from protocol.errors import Malformed
from protocol.identity import Identity

Secured = trio.SSLStream[trio.abc.Stream]


def listener_context(identity: Identity) -> ssl.SSLContext:
    # Slow to load, and an offline game has no use for them.
    from cryptography import x509
    from cryptography.hazmat.primitives import serialization

    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "saltledger")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(identity.private_key.public_key())
        .serial_number(1)
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 1, 1, tzinfo=UTC))
        .sign(identity.private_key, None)
    )
    # `ssl` loads keys only from files, so the key goes there under a password that never does.
    password = secrets.token_hex(32).encode()
    pem = serialization.Encoding.PEM
    key = identity.private_key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(password)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "listener.pem")
            path.write_bytes(certificate.public_bytes(pem) + key)
            patiently(lambda: context.load_cert_chain(path, password=password))
    except OSError as error:
        raise cannot_write(Path("a temporary file"), error) from error
    return context


@cache
def _dialer_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    # No authority vouches for a peer. The handshake proves that it holds its key, and the caller pins that.
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def secure_as_listener(stream: trio.abc.Stream, context: ssl.SSLContext) -> Secured:
    return trio.SSLStream(stream, context, server_side=True, https_compatible=True)


async def secure_as_dialer(stream: trio.abc.Stream) -> tuple[Secured, bytes]:
    """The stream, and the key that the listener has proved."""
    from cryptography import x509

    secured = trio.SSLStream(stream, _dialer_context(), https_compatible=True)
    await secured.do_handshake()
    try:
        key = x509.load_der_x509_certificate(secured.getpeercert(binary_form=True) or b"").public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion) as error:
        raise Malformed("its certificate is unreadable") from error
    if not isinstance(key, Ed25519PublicKey):
        raise Malformed("its certificate holds no Ed25519 key")
    return secured, key.public_bytes_raw()
