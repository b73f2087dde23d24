"""A roster's bytes as text."""

from charset_normalizer import from_bytes

from client.tournament.roster.entries import RosterError

WESTERN = "cp1252"
RECOGNISED = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", WESTERN]
"""Among more code pages than one, a few names are too little to go by."""


def recognise(data: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    # The library judges by how like prose a reading is, which names and keys never are. Samples of two
    # bytes are enough to tell UTF-16, and too short for an odd name to count against UTF-8.
    found = from_bytes(data, steps=64, chunk_size=2, threshold=4.0, cp_isolation=RECOGNISED).best()
    if found is None:
        raise RosterError(
            "it is in an encoding that it does not state. Save it as CSV UTF-8, or give --encoding, "
            "such as cp1250, cp1251, mac-roman or gbk"
        )
    return str(found), found.encoding


def decode(data: bytes, encoding: str) -> str:
    """In the encoding that the organiser named."""
    try:
        return data.decode(encoding)
    except LookupError:
        raise RosterError(f"there is no encoding called {encoding!r}") from None
    except UnicodeError:
        raise RosterError(f"it is not all in {encoding}. Save it again as CSV UTF-8") from None
