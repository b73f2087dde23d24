"""What can go wrong outside the game. Each message is a sentence for the user."""

import os


class P2PError(Exception):
    """The match cannot start or go on."""


class StorageError(P2PError):
    pass


class NetworkError(P2PError):
    pass


class Rejected(NetworkError):
    """The peer answered, and said no."""


class LobbyClosed(NetworkError):
    def __init__(self) -> None:
        super().__init__("The host has left the lobby, or the link to it broke. Join again.")


class AtADesk(Rejected):
    def __init__(self) -> None:
        super().__init__("That is a tournament's desk, not a table. Use the code with `saltledger enter`.")


def cause_of(error: OSError) -> str:
    text = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or str(error)
    return text[:1].lower() + text[1:]
