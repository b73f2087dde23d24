"""What a release offered and the game no longer uses. `engine/compat/table.py` leads the old names here."""

import re
from pathlib import Path

from client.storage.data_folder import DataFolder
from client.tables.resume import latest_seat
from client.text.nouns import effects_text
from client.tournament.report import roster_section
from client.tournament.terminal import show
from engine.content.schema import Effects
from protocol.tournament.event import Tournament

NEWS_ROWS = 2


def effects_tag(effects: Effects) -> str:
    """For where room is short: 4d+Treasure."""
    return re.sub(" Ducati?", "d", effects_text(effects)).replace(" + 1 ", "+").replace(" + ", "+")


def latest_unfinished(home: DataFolder) -> Path:
    return latest_seat(home).path


def show_roster(tournament: Tournament) -> None:
    show(roster_section(tournament.charter.roster))
