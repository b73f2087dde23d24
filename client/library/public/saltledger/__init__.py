"""Saltledger for bot authors: play games, write bots and read match files.

    game = saltledger.Game(rules="voyage", players=3, seed=1)
    bots = [saltledger.bot("steady", seed=1, seat=seat) for seat in range(3)]
    while not game.over:
        game.play(bots[game.seat].choose(game.view()))

Every name in `__all__` keeps its meaning in later releases. `saltledger.pettingzoo` has an environment for
reinforcement learning.
"""

# ruff: noqa: E402


def _check_own_packages() -> None:
    """Python looks beside a script first, so an `engine.py` there would be imported in place of ours."""
    from importlib.util import find_spec
    from pathlib import Path

    for name, own_file in (
        ("client", "bot_names.py"),
        ("engine", "rule_sets.py"),
        ("p2p", "links/handshake.py"),
        ("protocol", "versions.py"),
    ):
        spec = find_spec(name)
        folders = spec.submodule_search_locations or () if spec else ()
        if spec and not any(Path(folder, own_file).exists() for folder in folders):
            raise ImportError(
                f"{next(iter(folders), spec.origin)} hides Saltledger's own package `{name}`. "
                "Rename it: Saltledger needs the names client, engine, p2p and protocol."
            )


_check_own_packages()

from client.library.bots import Bot, bot
from client.library.game import Game
from client.library.matches import Match, MatchFileError, Verdict, read_match, verify
from client.library.view import Place, Player, Trade, View
from engine.actions import (
    Accept,
    Action,
    Appoint,
    Buy,
    Counter,
    Decline,
    Discard,
    Ferry,
    Fire,
    Hire,
    Jump,
    Listen,
    MoveSailor,
    Offer,
    Play,
    Refit,
    Sail,
    Sell,
    Stow,
    Study,
)
from engine.content.schema import Card
from engine.refusals import Refusal
from protocol.versions import RELEASE as _RELEASE

__version__: str = _RELEASE
__all__ = [
    "Accept", "Action", "Appoint", "Bot", "Buy", "Card", "Counter", "Decline", "Discard", "Ferry", "Fire",
    "Game", "Hire", "Jump", "Listen", "Match", "MatchFileError", "MoveSailor", "Offer", "Place", "Play",
    "Player", "Refit", "Refusal", "Sail", "Sell", "Stow", "Study", "Trade", "Verdict", "View",
    "bot", "read_match", "verify",
]  # fmt: skip
