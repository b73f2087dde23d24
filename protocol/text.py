"""What counts as a name, and how text from others is kept from acting on a terminal."""

import unicodedata

from protocol.errors import Malformed

MAX_NAME_CHARACTERS = 24
MAX_CHAT_CHARACTERS = 300

# Persian, the Indic scripts and emoji need the joiners; every other invisible control can deceive.
_JOINERS = "\u200c\u200d"
_ACTIVE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def _is_active(character: str) -> bool:
    return unicodedata.category(character) in _ACTIVE_CATEGORIES and character not in _JOINERS


def inert(text: str) -> str:
    """The text with escape codes, line breaks and direction overrides made visible and harmless."""
    return "".join((" " if c.isspace() else "\ufffd") if _is_active(c) else c for c in text)


def clean_name(text: str) -> str:
    """A player's name, in any script, in the one form that peers compare."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not any(unicodedata.category(character)[0] in "LNSP" for character in name):
        raise Malformed("a name needs at least one visible character")
    if len(name) > MAX_NAME_CHARACTERS:
        raise Malformed(f"a name can have at most {MAX_NAME_CHARACTERS} characters")
    if inert(name) != name:
        raise Malformed("a name cannot hold control characters")
    return name


def name_key(name: str) -> str:
    """Equal for two names that differ only in letter case, width or joiners."""
    return "".join(c for c in unicodedata.normalize("NFKC", name).casefold() if c not in _JOINERS)
