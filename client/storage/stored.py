"""The JSON files of the data folder."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from client.errors import BadInput
from client.storage.reading import read_file
from protocol.errors import FormatTooNew
from protocol.text import inert
from protocol.versions import FIRST_FORMAT, RELEASE

MAX_STORED_BYTES = 1024 * 1024
_DAMAGED = "is damaged. Restore it from a backup, or move it away to start afresh."

Format = Annotated[int, Meta(ge=FIRST_FORMAT)]


class Stored(Struct, kw_only=True):
    """What every such file begins with. A reader ignores fields that it does not know."""

    format: Format
    release: str = RELEASE


_File = TypeVar("_File", bound=Stored)


def read_stored(
    path: Path, shape: type[_File], known_format: int, limit: int = MAX_STORED_BYTES, advice: str = _DAMAGED
) -> _File:
    try:
        data = read_file(path, limit)
        stored = msgspec.json.decode(data, type=Stored)
        if stored.format > known_format:
            raise BadInput(str(FormatTooNew(str(path), stored.format, stored.release, known_format)))
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"{inert(str(path))} {advice}") from error
