"""What a release offered and the game no longer uses. `engine/compat/table.py` leads the old names here."""

import re

from client.text.nouns import effects_text
from engine.content.schema import Effects

NEWS_ROWS = 2


def effects_tag(effects: Effects) -> str:
    """For where room is short: 4d+Treasure."""
    return re.sub(" Ducati?", "d", effects_text(effects)).replace(" + 1 ", "+").replace(" + ", "+")
