"""How bots are named on the command line and at the table. Importing this loads no bot."""

from collections.abc import Collection

BOT_LEVELS = ("random", "novice", "steady", "expert")
BOT_STYLES = ("trader", "hunter", "explorer")
"""Each is about as strong as `steady`."""
MIXED = "mixed"
"""For all of a table's bots: each style in its turn."""
EXTERNAL_BOT = "exec:"
"""What comes before the command of a bot that is another program."""
CAPTAINS = {"novice": "Dunlin", "trader": "Puffin", "hunter": "Skua", "explorer": "Fulmar"}
"""The name that the first bot of such a kind takes."""


def level_of_next(level: str, seated: Collection[str]) -> str:
    """`seated` has the levels of the bots so far."""
    return BOT_STYLES[len(seated) % len(BOT_STYLES)] if level == MIXED else level
