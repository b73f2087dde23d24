import json
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from protocol.errors import Forged, Malformed, ProtocolError, TooNew
from protocol.tournament.documents import MAX_DOCUMENT_BYTES, read_document, write_document
from protocol.tournament.event import Tournament
from protocol.tournament.records import Entrant
from tests.protocol.tournament.events import Event

EVENT = Event(3)
CHARTER = EVENT.documents[0]


def test_the_manual_is_enough_to_check_a_signature_and_a_hash():
    fields = json.loads(CHARTER)
    signature = bytes.fromhex(fields.pop("signature"))
    signed = json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(fields["organiser"]))
    key.verify(signature, b"saltledger/tournament\0" + signed)
    assert sha256(signed).hexdigest() == EVENT.tournament.id


def test_a_file_survives_what_editors_and_mail_do_to_it():
    text = CHARTER.decode()
    for data in (
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        json.dumps(json.loads(text), sort_keys=True).encode(),
    ):
        assert read_document(data) == read_document(CHARTER)


def test_an_edit_breaks_the_signature():
    with pytest.raises(Forged):
        read_document(CHARTER.replace(b'"rounds": 3', b'"rounds": 4'))


@pytest.mark.parametrize(
    "rounds", [b'"rounds": 9, "rounds": 3', b'"rounds": 3.0', b'"rounds": NaN', b'"rounds": 3, "more": 1']
)
def test_only_one_reading_is_possible(rounds):
    with pytest.raises(Malformed):
        read_document(CHARTER.replace(b'"rounds": 3', rounds))


def test_hostile_files_are_malformed():
    surrogate = CHARTER.replace(b"Spring Cup", rb"\ud800")
    for data in (
        b"",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b"9" * 10_000,
        b" " * (MAX_DOCUMENT_BYTES + 1),
        surrogate,
    ):
        with pytest.raises(ProtocolError):
            read_document(data)


@given(st.integers(0, len(CHARTER) - 1), st.binary(max_size=3))
def test_damage_is_refused_or_changes_nothing(offset, patch):
    try:
        document = read_document(CHARTER[:offset] + patch + CHARTER[offset + 1 :])
    except ProtocolError:
        return
    assert document == read_document(CHARTER)


def test_a_later_format_names_both_versions():
    with pytest.raises(TooNew, match=r"format 3, from Saltledger '3\.0\.0'.*up to format 2"):
        read_document(b'{"format": 3, "release": "3.0.0", "anything": []}')


ADA, BO, _ = EVENT.tournament.charter.roster


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"roster": (ADA, Entrant("Bo", ADA.key))}, "one key"),
        ({"roster": (ADA, Entrant("ADA", BO.key))}, "one name"),
        ({"roster": (ADA, Entrant("Bo", "00" * 32))}, "not a usable"),
        ({"roster": (ADA, Entrant("\x1b[2J", BO.key))}, "control characters"),
        ({"points": ((1, 0),)}, "every size"),
        ({"deck": "seeded"}, "seeded"),
    ],
)
def test_a_signature_does_not_make_a_charter_sound(changes, fault):
    data = write_document(EVENT.organiser, EVENT.tournament.id, replace(EVENT.tournament.charter, **changes))
    with pytest.raises(ProtocolError, match=fault):
        Tournament(read_document(data))
