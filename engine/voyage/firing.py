"""The Fire Order (V8)."""

from msgspec.structs import replace

from engine.actions import Fire
from engine.content.schema import Gun
from engine.events import Fired, Log, Plundered, Sank
from engine.refusals import Reason, Refusal
from engine.requests import Roll
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at, line_of_fire
from engine.shipboard.crew import has_trait, member_at
from engine.shipboard.orders import issue_orders
from engine.state import PileId, State
from engine.steps import FreeAction, Request, Steps
from engine.voyage.effects import DIE, resolve
from engine.voyage.piles import discard
from engine.voyage.stories import Deed


def ships_in_line(state: State, node: str, gun: Gun) -> list[int | str]:
    """The corsairs' names and rivals' seats that this gun of the active ship bears on."""
    player = state.players[state.active]
    line = line_of_fire(state.chart, player.place, player.heading, node, gun.range)
    if not line:
        return []
    corsairs = [ship.name for ship in state.corsairs if ship.place in line]
    return [*corsairs, *[seat for seat, p in enumerate(state.players) if p.place in line and not p.left]]


def plunder_left(state: State, victim: int) -> int:
    player = state.players[victim]
    if player.left or state.rules.is_cooperative:
        return 0
    return max(0, min(player.ducati, state.content.ship.max_plunder - state.plunder))


def dice_for(state: State, node: str, gun: Gun) -> int:
    board = state.player.board
    member = member_at(board, node)
    return gun.dice + (member is not None and has_trait(state.content, board, member, "gunner"))


def _choices(state: State) -> list[Fire]:
    player = state.players[state.active]
    board, menu = player.board, []
    if not board.fresh_orders or not state.chart.places[player.place].at_sea:
        return []
    for member in board.crew:
        if member.post in ARTILLERY_NODES and (gun := gun_at(state.content, board, member.post)):
            for target in ships_in_line(state, member.post, gun):
                if isinstance(target, str) or plunder_left(state, target):
                    menu.append(Fire(member.post, target))
    return menu


def _fire(state: State, action: Fire, log: Log) -> Steps:
    board = state.player.board
    gun = gun_at(state.content, board, action.node)
    if gun is None:
        raise Refusal(Reason.NO_GUN)
    if not member_at(board, action.node):
        raise Refusal(Reason.NOT_MANNED, node=action.node.capitalize())
    if action.target not in ships_in_line(state, action.node, gun):
        raise Refusal(Reason.NOT_IN_LINE)
    if isinstance(action.target, int) and not plunder_left(state, action.target):
        raise Refusal(Reason.NOTHING_TO_PLUNDER)
    issue_orders(board)
    return (_Shot(gun.name, dice_for(state, action.node, gun), action.target),)


class _Shot(Request, frozen=True):
    gun: str
    dice: int
    target: int | str

    def request(self, state: State) -> Roll:
        return Roll((DIE,) * self.dice)

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        dice = tuple([value + 1 for value in values])
        hits = sum(die >= state.content.ship.hit_on for die in dice)
        log.append(Fired(state.active, self.gun, self.target, dice, hits))
        if isinstance(self.target, str):
            return _hit_corsair(state, self.target, hits, log)
        if taken := min(hits, plunder_left(state, self.target)):
            state.players[self.target].ducati -= taken
            state.player.ducati += taken
            state.plunder += taken
            log.append(Plundered(state.active, self.target, taken))
        return ()


def _hit_corsair(state: State, name: str, hits: int, log: Log) -> Steps:
    card = state.content.corsairs[name]
    most = state.rules.hits_allowed(state, name, hits)
    struck = [replace(ship, hits=ship.hits + most) if ship.name == name else ship for ship in state.corsairs]
    state.corsairs = tuple(ship for ship in struck if ship.name != name or ship.hits < card.hull)
    if len(state.corsairs) == len(struck):
        return ()
    if name in state.content.corsair_pile:
        discard(state, PileId.CORSAIRS, name)
    log.append(Sank(state.active, name))
    return (*resolve(card.bounty, name), Deed("sink"))


FIRE = FreeAction(Fire, _choices, _fire)
