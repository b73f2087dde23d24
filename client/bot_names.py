"""How bots are named on the command line and at the table. Importing this loads no bot."""

from collections.abc import Collection

BOT_LEVELS = ("random", "novice", "steady", "expert")
BOT_STYLES = ("trader", "hunter", "explorer")
"""Each is about as strong as `steady`."""
MIXED = "mixed"
"""For all of a table's bots: each style in its turn."""
EXTERNAL_BOT = "exec:"
"""What comes before the command of a bot that is another program."""
PYTHON_BOT = "py:"
"""What comes before the file and class of a bot that is written with the library."""
OWN_BOTS = (EXTERNAL_BOT, PYTHON_BOT)
CAPTAINS = {"novice": "Dunlin", "trader": "Puffin", "hunter": "Skua", "explorer": "Fulmar"}
"""The name that the first bot of such a kind takes."""


def level_of_next(level: str, seated: Collection[str]) -> str:
    """`seated` has the levels of the bots so far."""
    return BOT_STYLES[len(seated) % len(BOT_STYLES)] if level == MIXED else level


def kind_of(level: str) -> str:
    """The level, without the command or file of a user's own bot."""
    return level.partition(":")[0]


def file_and_class(level: str) -> tuple[str, str]:
    """Of `py:FILE:CLASS`, or two empty strings if it is not whole. A file may hold colons, as `C:` does."""
    file, _, name = (part.strip() for part in level.removeprefix(PYTHON_BOT).rpartition(":"))
    return (file, name) if file and name.isidentifier() else ("", "")
