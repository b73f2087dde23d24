import struct
from functools import cache
from hashlib import sha256
from zlib import crc32

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from protocol.errors import Malformed, TooNew
from protocol.files import match_file
from protocol.files.match_file import (
    MAGIC,
    EntryRecord,
    Header,
    pack_opening,
    pack_records,
    pack_tidily,
    read_match_file,
)
from protocol.files.replay import replay
from protocol.files.verification import verify
from protocol.versions import MATCH_FORMAT, RELEASE
from tests.protocol.tables import Table, short_content


@cache
def finished(deck="seeded"):
    table = Table(3, deck=deck, content=short_content(8)).play()
    return pack_tidily(table.match, table.match.page.position), bytes(table.peers[0].disk)


def with_records(records, deck="seeded"):
    """A file whose checksums are good, as a forger would make it."""
    return pack_opening(read_match_file(finished(deck)[0]).genesis) + pack_records(records)


offsets = st.floats(0, 1, exclude_max=True).map(lambda part: int(part * len(finished()[0])))


def test_the_manual_is_enough_to_check_the_records_the_signatures_and_the_chain():
    def hashed(purpose, *values):
        return sha256(msgpack.packb([f"saltledger/{purpose}", *values])).digest()

    def check_signature(seat, purpose, data, signature):
        key = Ed25519PublicKey.from_public_bytes(seats[seat][1])
        key.verify(signature, f"saltledger/{purpose}\0".encode() + data)

    data, records = finished()[0], []
    rest = data.removeprefix(b"saltledger match\n")
    while rest:
        length, payload_sum, frame_sum = struct.unpack(">III", rest[:12])
        payload = rest[12 : 12 + length]
        assert (crc32(payload), crc32(rest[:8])) == (payload_sum, frame_sum)
        records.append(msgpack.unpackb(payload))
        rest = rest[12 + length :]

    header, (_, genesis, endorsements), *entries = records
    assert header == ["header", 1, RELEASE]
    _, _, _, seats, _ = msgpack.unpackb(genesis)
    previous = match_id = hashed("match", genesis)
    for seat, signature in enumerate(endorsements):
        check_signature(seat, "genesis", match_id, signature)
    for position, (_, messages) in enumerate(entries):
        for body, signature in messages:
            tag, its_match, seat, *place, state_hash, kind, _ = msgpack.unpackb(body)
            assert (tag, its_match, place) == ("move", match_id, [position, previous])
            check_signature(seat, "message", body, signature)
        previous = hashed("round", previous, [body for body, _ in messages])
    verdict = verify(data)
    assert (kind, state_hash, previous) == ("checkpoint", verdict.state_hash, verdict.head)


def test_a_tidy_file_says_the_same_as_the_journal_that_it_replaces():
    tidy, journal = finished()
    assert len(tidy) < len(journal)
    assert verify(tidy) == verify(journal)
    assert verify(tidy).status == "finished"


@given(offsets, st.integers(1, 255))
def test_a_changed_byte_never_verifies_as_finished(at, flip):
    data = bytearray(finished()[0])
    data[at] ^= flip
    assert verify(bytes(data)).status in ("invalid", "unfinished")


@given(offsets)
def test_a_cut_file_never_verifies_as_finished(at):
    assert verify(finished()[0][:at]).status in ("invalid", "unfinished")


@given(st.binary(min_size=1, max_size=40))
def test_a_file_with_more_at_its_end_never_verifies_as_finished(more):
    assert verify(finished()[0] + more).status != "finished"


@given(st.binary(max_size=200))
def test_any_bytes_are_refused_as_malformed(data):
    with pytest.raises(Malformed):
        read_match_file(MAGIC + data)


@given(st.data())
def test_records_that_are_dropped_moved_or_edited_are_caught_under_good_checksums(data):
    records = read_match_file(finished()[0]).records
    at = data.draw(st.integers(0, len(records) - 2))
    first, *rest = records[at].messages
    part = data.draw(st.sampled_from(["body", "signature"]))
    edited = bytearray(getattr(first, part))
    edited[data.draw(st.integers(0, len(edited) - 1))] ^= 1
    replacement = data.draw(
        st.sampled_from(
            [
                [records[at + 1]],
                [records[at + 1], records[at]],
                [records[at], records[at], records[at + 1]],
                [EntryRecord((replace(first, **{part: bytes(edited)}), *rest)), records[at + 1]],
            ]
        )
    )
    verdict = verify(with_records([*records[:at], *replacement, *records[at + 2 :]]))
    assert verdict.status == "invalid"
    assert "at position" in verdict.reason


def test_the_final_checkpoint_needs_every_seat_that_stayed():
    *records, last = read_match_file(finished()[0]).records
    assert verify(with_records([*records, EntryRecord(last.messages[:2])])).status == "invalid"
    assert verify(with_records(records)).status == "unfinished"


def test_a_torn_last_record_is_told_from_damage_before_the_end():
    tidy = finished()[0]
    records = read_match_file(tidy).records
    sound = with_records(records[:-1])
    for end in range(len(sound) + 1, len(tidy), 7):
        for padding in (0, len(tidy) - end):
            file = read_match_file(tidy[:end] + bytes(padding))
            assert (file.is_torn, file.sound_bytes, file.records) == (True, len(sound), records[:-1])
    start = len(with_records(records[:3]))
    for at in range(start, start + 20):
        with pytest.raises(Malformed, match=f"damaged at byte {start}"):
            read_match_file(tidy[:at] + bytes([tidy[at] ^ 0x40]) + tidy[at + 1 :])


def test_files_and_records_past_their_limits_are_refused():
    with pytest.raises(Malformed, match="64 MiB"):
        read_match_file(bytes(match_file.MAX_FILE_BYTES + 1))
    sums = struct.pack(">II", match_file.MAX_RECORD_BYTES + 1, 0)
    with pytest.raises(Malformed, match="1 MiB"):
        read_match_file(MAGIC + sums + struct.pack(">I", crc32(sums)))


def test_a_file_from_a_later_release_names_both_versions():
    with pytest.raises(TooNew, match=rf"format 99.*7\.1.*{RELEASE}.*format {MATCH_FORMAT}"):
        verify(MAGIC + pack_records([Header(99, "7.1")]) + b"laid out in some new way")


def test_a_sealed_file_without_a_seed_stands_but_is_unaudited():
    records = read_match_file(finished("sealed")[0]).records
    whole, withheld = (
        verify(finished("sealed")[0]),
        verify(with_records(records[:-2] + records[-1:], "sealed")),
    )
    assert (whole.status, whole.is_audited) == ("finished", True)
    assert (withheld.status, withheld.is_audited, withheld.scores) == ("finished", False, whole.scores)
    assert "unaudited" in withheld.reason


def test_a_replay_shows_sealed_hands_only_once_the_match_is_finished():
    records = read_match_file(finished("sealed")[0]).records
    for frame in replay(read_match_file(finished("sealed")[0])).frames:
        assert all(
            set(p.hand) <= set(known) for p, known in zip(frame.state.players, frame.known, strict=True)
        )
    frames = replay(read_match_file(with_records(records[:-1], "sealed"))).frames
    assert frames
    assert not any(known for frame in frames for known in frame.known)
