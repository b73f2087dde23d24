"""Canonical msgpack: arrays of integers, booleans, text, bytes and nil, each with one spelling."""

from functools import cache
from hashlib import sha256
from typing import Annotated, Any

import msgpack
import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from protocol.errors import Malformed

MAX_ARRAY_ITEMS = 512

Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]
Natural = Annotated[int, Meta(ge=0, le=2**32)]


class Record(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """Travels as an array of its fields, after its tag if it has one.

    A field that was added after a release comes last, and is `UNSET` by default. It is then left out, so that
    what does not use it keeps the bytes that it had.
    """


def encode(value: object) -> bytes:
    raw = msgspec.to_builtins(value, builtin_types=(bytes, UnsetType))
    try:
        packed: bytes = msgpack.packb(raw)
    except TypeError:  # Few records have such a field, so the rest are spared the search for it.
        packed = msgpack.packb(_without_unset(raw))
    return packed


def _without_unset(raw: object) -> object:
    if not isinstance(raw, list | tuple):
        return raw
    return [_without_unset(item) for item in raw if item is not UNSET]


def decode(data: bytes, shape: Any) -> Any:
    """Read a value of the given type. No type here admits a map or a float, so neither gets through."""
    try:
        raw = msgpack.unpackb(
            data,
            max_array_len=MAX_ARRAY_ITEMS,
            max_str_len=len(data),
            max_bin_len=len(data),
            max_map_len=0,
            max_ext_len=0,
        )
        # The raw values are compared, not the typed record, which may have gained a field since.
        if msgpack.packb(raw) != data:
            raise Malformed("the encoding is not canonical")
        return _convert(raw, shape)
    except (ValueError, RecursionError, msgpack.UnpackException, msgspec.ValidationError) as error:
        raise Malformed(f"unreadable data ({ascii(str(error))[1:-1][:120] or 'not msgpack'})") from error


def _convert(raw: object, shape: Any) -> Any:
    try:
        return msgspec.convert((raw,), _holder_of(shape), builtin_types=(bytes,)).value
    except msgspec.ValidationError:
        return msgspec.convert(raw, shape, builtin_types=(bytes,))  # The same error, with no holder in it.


@cache
def _holder_of(shape: Any) -> Any:
    """msgspec studies a union afresh at every call, but the fields of a struct only once."""
    return msgspec.defstruct("Holder", [("value", shape)], array_like=True)


def digest(purpose: str, *values: object) -> bytes:
    """SHA-256 of the array `["saltledger/<purpose>", *values]`."""
    return sha256(encode((f"saltledger/{purpose}", *values))).digest()
