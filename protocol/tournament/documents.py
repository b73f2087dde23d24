"""A record as a file: JSON that people can read, signed in a form that survives being reformatted."""

import json
from hashlib import sha256
from typing import Annotated, Any, NoReturn

import msgspec
from msgspec import Meta, Struct

from protocol.errors import FormatTooNew, Malformed
from protocol.history.genesis import ShortText
from protocol.identity import Identity, check_signature
from protocol.tournament.records import Fields, Hex, HexSignature, TournamentRecord, format_for
from protocol.versions import RELEASE, TOURNAMENT_FORMAT

MAX_DOCUMENT_BYTES = 8 * 1024 * 1024


class _Version(Struct):
    """The part of a file that every release can read."""

    format: Annotated[int, Meta(ge=1, le=2**32)]
    release: ShortText


class _Envelope(Fields, frozen=True):
    format: int
    release: str
    organiser: Hex
    previous: Hex
    record: TournamentRecord
    signature: HexSignature


class Document(Struct, frozen=True):
    """A record whose signature is good."""

    record: TournamentRecord
    organiser: str
    previous: str
    """The hash of the record before. A charter has a random number here, which makes its event unique."""
    hash: str


def write_document(organiser: Identity, previous: str, record: TournamentRecord) -> bytes:
    fields = {
        "format": format_for(record),
        "release": RELEASE,
        "organiser": organiser.key.hex(),
        "previous": previous,
        "record": msgspec.to_builtins(record),
    }
    fields["signature"] = organiser.sign("tournament", _signed_bytes(fields)).hex()
    return json.dumps(fields, indent=1, ensure_ascii=False).encode() + b"\n"


def read_document(data: bytes) -> Document:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise Malformed(f"it is larger than the limit of {MAX_DOCUMENT_BYTES // 2**20} MiB")
    try:
        fields = json.loads(data, object_pairs_hook=_unique, parse_float=_refuse, parse_constant=_refuse)
        version = msgspec.convert(fields, _Version)
        if version.format > TOURNAMENT_FORMAT:
            raise FormatTooNew("This tournament file", version.format, version.release, TOURNAMENT_FORMAT)
        envelope = msgspec.convert(fields, _Envelope)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Malformed(f"it is not a tournament file ({ascii(str(error))[1:-1][:120]})") from error
    if envelope.format < format_for(envelope.record):
        raise Malformed(f"it is not a tournament file (format {envelope.format} cannot hold it)")
    signed = _signed_bytes(fields)
    check_signature(
        bytes.fromhex(envelope.organiser), "tournament", signed, bytes.fromhex(envelope.signature)
    )
    return Document(envelope.record, envelope.organiser, envelope.previous, sha256(signed).hexdigest())


def _signed_bytes(fields: dict[str, Any]) -> bytes:
    # The raw values are signed, not the typed record, which may have gained a field since.
    unsigned = {name: value for name, value in fields.items() if name != "signature"}
    return json.dumps(unsigned, sort_keys=True, separators=(",", ":")).encode()


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a field given twice, a person could read one value while the other was the one signed."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def _refuse(number: str) -> NoReturn:
    raise ValueError(f"{number} is not a whole number")
