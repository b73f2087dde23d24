"""The Move Order, and the triggering of Crew Effect Spaces (S7, V5, V17)."""

from functools import lru_cache

from engine.actions import MoveSailor
from engine.content.schema import Improvement
from engine.events import Log, Moved
from engine.refusals import Reason, Refusal
from engine.shipboard.crew import is_exhausted, member_at, member_named, update_member
from engine.shipboard.layout import BELOW, FIXED_POSTS, JOINED_SPACES, NODES, SLOTS, spaces
from engine.shipboard.orders import issue_orders
from engine.shipboard.passengers import passenger_at
from engine.state import CrewMember, State
from engine.steps import FreeAction, Steps
from engine.voyage.effects import resolve
from engine.voyage.stories import Deed

_OPEN_NODES = dict.fromkeys(NODES)


def can_trigger(state: State, member: CrewMember, improvement: Improvement) -> bool:
    effect = improvement.effect
    if member.fatigued or not effect or (improvement.where and state.place.kind not in improvement.where):
        return False
    if "explore" in effect and state.player.place in state.player.board.explored:
        return False
    if effect.get("strain", 0) < 0:
        return member.strain > 0
    return not is_exhausted(state.content, member)


def _choices(state: State) -> list[MoveSailor]:
    content, board = state.content, state.players[state.active].board
    if not board.fresh_orders:
        return []
    found = spaces(content, board.slots)
    free = _OPEN_NODES | found
    for member in board.crew:
        free.pop(member.post, None)
    for _, berth in board.passengers:
        free.pop(berth, None)
    menu: list[MoveSailor] = []
    for member in board.crew:
        to = _moves(member.name)
        posts = [post for post in free if post in found] if is_exhausted(content, member) else free
        menu += map(to.__getitem__, posts)
        if member.post in found and can_trigger(state, member, found[member.post]):
            menu.append(to[member.post])
        if member.post != BELOW:
            menu.append(to[BELOW])
    return menu


@lru_cache(maxsize=256)
def _moves(sailor: str) -> dict[str, MoveSailor]:
    """Menus are mostly Moves, so each is made once."""
    return {post: MoveSailor(sailor, post) for post in (*FIXED_POSTS, *SLOTS, *JOINED_SPACES)}


def _move(state: State, action: MoveSailor, log: Log) -> Steps:
    board, post = state.player.board, action.post
    member = member_named(board, action.sailor)
    space = spaces(state.content, board.slots).get(post)
    triggered = space if space and can_trigger(state, member, space) else None
    if not space and post not in FIXED_POSTS:
        raise Refusal(Reason.NO_SUCH_POST)
    if post == member.post:
        if not triggered:
            raise Refusal(Reason.ALREADY_THERE, sailor=member.name)
    elif post != BELOW:
        occupant = member_at(board, post)
        if holder := occupant.name if occupant else passenger_at(board, post):
            raise Refusal(Reason.POST_TAKEN, holder=holder)
        if post in NODES and is_exhausted(state.content, member):
            raise Refusal(Reason.EXHAUSTED, sailor=member.name)
    issue_orders(board)
    update_member(board, CrewMember(member.name, post, member.strain, member.fatigued or bool(triggered)))
    log.append(Moved(state.active, member.name, post))
    if not triggered:
        return ()
    effects = resolve(triggered.effect, triggered.name, member.name)
    return (*effects, Deed("explore")) if "explore" in triggered.effect else effects


MOVE = FreeAction(MoveSailor, _choices, _move)
