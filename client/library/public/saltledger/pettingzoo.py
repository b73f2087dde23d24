"""Saltledger as a PettingZoo environment. It needs the `rl` extra.

`ACTIONS` and `OBSERVATION` give, by name, the slice that each part of the two vectors takes up.
"""

try:
    import pettingzoo as _pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"saltledger.pettingzoo needs {error.name}. Install Saltledger with its `rl` extra: "
        "pip install '.[rl]' in a checkout.",
        name=error.name,
    ) from None

from client.library.learning.decision import ACTIONS
from client.library.learning.environment import as_bot, env
from client.library.learning.observation import OBSERVATION

__all__ = ["ACTIONS", "OBSERVATION", "as_bot", "env"]
