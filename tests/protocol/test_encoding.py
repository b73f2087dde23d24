import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.actions import Action, Offer
from protocol.encoding import decode, digest, encode
from protocol.errors import Malformed
from protocol.exchange.frames import Frame
from protocol.history.messages import Body

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.text() | st.binary() | st.floats(),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(st.text(), inner, max_size=2),
)
tags = st.sampled_from(["move", "vote", "gossip", "standing", "join", "offer", "play", "fire"])


def test_a_record_is_an_array_that_starts_with_its_tag():
    offer = Offer(None, ((7, "silk"),), ("salt",), -2)
    assert msgpack.unpackb(encode(offer)) == ["offer", None, [[7, "silk"]], ["salt"], -2]
    assert decode(encode(offer), Action) == offer


@pytest.mark.parametrize(
    "data",
    [
        b"\x91\xcc\x05",  # 5 in two bytes
        b"\xdc\x00\x01\x05",  # a short array with a long header
        b"\x91\x05\x00",  # a byte too many
        b"\x92\x05",  # an item too few
        b"\x91\xcb\x40\x14" + bytes(6),  # 5.0
        b"\x91\xc3",  # true
        b"\x91\x80",  # a map
        b"\x91\xd6\xff" + bytes(4),  # a timestamp
        b"",
    ],
)
def test_only_the_one_spelling_of_a_value_is_read(data):
    assert decode(b"\x91\x05", tuple[int, ...]) == (5,)
    with pytest.raises(Malformed):
        decode(data, tuple[int, ...])


def test_a_message_from_before_a_field_was_added_is_still_read():
    assert decode(msgpack.packb(["offer", 1]), Action) == Offer(1)


@pytest.mark.parametrize("unit", [b"\xdd\x7f\xff\xff\xff", b"\xdc\x02\x00", b"\x91", b"\xc6\x7f\xff\xff\xff"])
def test_a_small_frame_cannot_claim_much_memory(unit):
    tracemalloc.start()
    with pytest.raises(Malformed):
        decode(unit * 10_000, Frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2**20


@given(
    st.binary(max_size=200) | st.builds(lambda tag, rest: msgpack.packb([tag, *rest]), tags, st.lists(values))
)
def test_any_bytes_are_read_or_refused_as_malformed(data):
    for shape in (Frame, Body, Action):
        try:
            record = decode(data, shape)
        except Malformed as error:
            assert str(error).isprintable()
        else:
            assert decode(encode(record), shape) == record


def test_digests_keep_purposes_and_fields_apart():
    assert len({digest("a", b"bc"), digest("ab", b"c"), digest("a", b"b", b"c"), digest("a", "bc")}) == 4


def test_a_complaint_names_the_place_in_the_value_itself():
    with pytest.raises(Malformed, match=r"Expected `int`, got `str` - at `\$\[1\]\[0\]`"):
        decode(encode(["play", ["seven"]]), Action)
