"""Nothing that a peer or a file can send is without a limit."""

import tracemalloc
from typing import get_args

import msgspec.inspect as shapes
import pytest

from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.exchange.frames import Frame, Roster, read_frame
from protocol.files.match_file import MAX_FILE_BYTES, Note, pack_records
from protocol.files.verification import verify
from protocol.history.genesis import Genesis, Terms
from protocol.history.messages import Body, Signed
from tests.protocol.tables import Table

# Each of these is held by the size of its frame or message, or to 64 bits or 512 items by the encoding.
# None sizes a loop or a list.
HELD_BY_THE_ENCODING = {
    "Chat.serial",
    "Presence.serial",
    "Terms.seed",
    "Genesis.format",
    "Genesis.content",
    "SeatEntry.name",
    "Move.payload",
    "Gossip.messages",
    "Proposal.genesis",
    "SignedGenesis.body",
}


def unbounded(shape, where=""):
    match shape:
        case shapes.StructType(cls=cls, fields=fields):
            return {
                found for field in fields for found in unbounded(field.type, f"{cls.__name__}.{field.name}")
            }
        case shapes.UnionType(types=types) | shapes.TupleType(item_types=types):
            return {found for each in types for found in unbounded(each, where)}
        case shapes.VarTupleType(item_type=item, max_length=limit):
            return unbounded(item, where) | ({where} if limit is None else set())
        case (
            shapes.IntType(le=None)
            | shapes.BytesType(max_length=None)
            | shapes.StrType(max_length=None, pattern=None)
        ):
            return {where}
    return set()


def test_every_field_has_a_limit_of_its_own_or_is_known_to_need_none():
    kinds = [*get_args(Frame), *get_args(Body), Genesis]
    assert {found for kind in kinds for found in unbounded(shapes.type_info(kind))} == HELD_BY_THE_ENCODING


def test_a_lobby_of_too_many_seats_is_refused():
    with pytest.raises(Malformed):
        read_frame(encode(Roster(Terms("voyage", "sealed"), 2**32, ())))


@pytest.mark.parametrize("size", [2**21, pytest.param(MAX_FILE_BYTES, marks=pytest.mark.long)])
@pytest.mark.parametrize("padding", ["tiny", "a true message again"])
def test_a_padded_file_is_refused_in_little_memory_beyond_its_own(padding, size):
    table = Table(2, deck="sealed")
    record = Signed(b"", bytes(64)) if padding == "tiny" else table.forge(0, "resign")
    unit, opening = pack_records([Note(record)]), bytes(table.peers[0].disk)
    data = opening + unit * ((size - len(opening)) // len(unit))
    tracemalloc.start()
    verdict = verify(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (verdict.status, peak < 8 * 2**20) == ("invalid", True)


def test_a_file_that_breaks_the_checker_is_a_verdict_and_no_crash(monkeypatch):
    data = bytes(Table(2).peers[0].disk)
    monkeypatch.setattr("protocol.files.verification.Match", lambda genesis: [][0])
    assert "cannot be checked" in verify(data).reason
