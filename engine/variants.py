"""A rule set with options. They are part of its name, as in `tempest+dire+strait+captains`.

So whatever carries, hashes or checks a rule set's name does the same for its options, and a release that
lacks one of them asks for an upgrade.
"""

from typing import get_args

from msgspec import Struct

from engine.content.schema import Difficulty
from engine.steps import RuleSet

RANDOM_SEA = "random"
SEAS = {
    "archipelago": "isles everywhere and few harbors together: explore, and mind your crew's Strain",
    "strait": "two seas and one way between them, where ships and corsairs must meet",
    "coast": "harbor after harbor along the shore, with the isles far out",
    RANDOM_SEA: "drawn by the dealer once all have sat down",
}
USUAL_DIFFICULTY: Difficulty = "rough"
_CAPTAINS = "captains"


class Variant(Struct, frozen=True):
    base: str
    sea: str = ""
    has_captains: bool = False
    difficulty: Difficulty | None = None
    """None for the usual one."""

    @property
    def name(self) -> str:
        captains = _CAPTAINS if self.has_captains else None
        return "+".join(filter(None, (self.base, self.difficulty, self.sea, captains)))

    @classmethod
    def named(cls, name: str) -> "Variant | None":
        """Each has just one name."""
        base, *options = name.split("+")
        sea = next((each for each in SEAS if each in options), "")
        levels = (each for each in get_args(Difficulty) if each in options and each != USUAL_DIFFICULTY)
        variant = cls(base, sea, _CAPTAINS in options, next(levels, None))
        return variant if variant.name == name else None

    def obstacle(self, base: RuleSet) -> str:
        """Why these options do not go with that rule set, if they do not."""
        if (self.sea or self.has_captains) and not base.has_ship_board:
            return f"{base.name} has a map of its own, and no captains"
        return (
            f"{base.name} has no levels of difficulty" if self.difficulty and not base.is_cooperative else ""
        )
