"""The places aboard (S3, S6, S9, V4, V14).

A *post* is where a crew member stands: a Node's name, a Crew Effect Space, or `BELOW`. A space is
named for its slot ("1") or, when two partial circles join, for both ("1-2").
"""

from functools import lru_cache
from itertools import pairwise

from engine.content.catalogue import Content
from engine.content.schema import Improvement

ZONES = {"Fore": ("bow", "lookout"), "Midships": ("port", "sails", "starboard"), "Aft": ("helm", "stern")}
NODES = tuple(node for nodes in ZONES.values() for node in nodes)
BELOW = "below"
FIXED_POSTS = frozenset((*NODES, BELOW))
"""Those that every ship has, whatever its Improvements."""
SLOTS = ("1", "2", "3", "4", "5", "6")
SLOTS_IN_ROW = 3
JOINED_SPACES = tuple(map("-".join, pairwise(SLOTS)))
"""By the index of the left slot."""


@lru_cache(maxsize=4096)
def spaces(content: Content, slots: tuple[str | None, ...]) -> dict[str, Improvement]:
    """Every Crew Effect Space, left to right, with the Improvement that it belongs to."""
    found = {}
    for index, name in enumerate(slots):
        if name is None:
            continue
        improvement = content.improvements[name]
        if improvement.effect or improvement.watch:
            found[SLOTS[index]] = improvement
            if improvement.joins and (index + 1) % SLOTS_IN_ROW and slots[index + 1] == name:
                found[JOINED_SPACES[index]] = improvement
    return found


def rests_on(post: str, slot: str) -> bool:
    """Whether the post is one of this slot's spaces, joined ones included."""
    return slot in post.split("-")
