"""The match that a command means, when it is given no file."""

from pathlib import Path

from client.errors import BadInput


def latest_match() -> Path:
    from client.storage.data_folder import DataFolder

    if saved := DataFolder().saved_matches():
        return Path(saved[0][1].file)
    raise BadInput("You have no saved matches. Name a match file, or start one with `saltledger play`.")
