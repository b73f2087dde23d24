"""Crew, their Traits and their Strain (S2, V7, V18)."""

from msgspec.structs import replace

from engine.content.catalogue import Content
from engine.content.schema import Trait
from engine.events import Log, Strained
from engine.refusals import Reason, Refusal
from engine.shipboard.layout import BELOW, FIXED_POSTS, NODES, spaces
from engine.state import CrewMember, ShipBoard, State


def member_named(board: ShipBoard, name: str) -> CrewMember:
    for member in board.crew:
        if member.name == name:
            return member
    raise Refusal(Reason.NO_SUCH_SAILOR)


def member_at(board: ShipBoard, post: str) -> CrewMember | None:
    for member in board.crew:
        if member.post == post:
            return member
    return None


def update_member(board: ShipBoard, changed: CrewMember) -> None:
    crew = []
    for member in board.crew:
        crew.append(changed if member.name == changed.name else member)
    board.crew = tuple(crew)


def send_below(board: ShipBoard, post: str) -> None:
    if member := member_at(board, post):
        update_member(board, replace(member, post=BELOW))


def has_trait(content: Content, board: ShipBoard, member: CrewMember, trait: Trait) -> bool:
    """By its own card, or by the watch space that it stands on."""
    if trait in content.sailors[member.name].traits:
        return True
    if member.post in FIXED_POSTS:
        return False
    space = spaces(content, board.slots).get(member.post)
    return space is not None and space.watch == trait


def anyone_has_trait(content: Content, board: ShipBoard, trait: Trait) -> bool:
    return any(has_trait(content, board, member, trait) for member in board.crew)


def is_exhausted(content: Content, member: CrewMember) -> bool:
    return member.strain >= content.ship.max_strain


def add_strain(state: State, member: CrewMember, amount: int, log: Log) -> None:
    """Strain one of the active player's crew or, with a negative amount, let it recover."""
    limit = state.content.ship.max_strain
    strain = max(0, min(limit, member.strain + amount))
    if strain != member.strain:
        post = BELOW if strain == limit and member.post in NODES else member.post
        update_member(state.player.board, replace(member, strain=strain, post=post))
        log.append(Strained(state.active, member.name, strain - member.strain, exhausted=strain == limit))


def strained_at_sea(content: Content, board: ShipBoard) -> list[CrewMember]:
    """Who takes Strain if the turn ends at sea (S4)."""
    return [m for m in board.crew if m.post in NODES and not has_trait(content, board, m, "hardy")]
