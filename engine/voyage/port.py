"""The Port actions (V11): University, Shipyard, Tavern, Bazaar and Quay."""

from itertools import combinations

from msgspec.structs import replace

from engine.actions import Ferry, Hire, Listen, Refit, Sell, Study
from engine.content.schema import Trait
from engine.events import Boarded, Hired, Log, Refitted, Sold, StoryBegan, Studied
from engine.refusals import Reason, Refusal
from engine.shipboard.crew import has_trait, member_named, send_below, update_member
from engine.shipboard.layout import BELOW
from engine.shipboard.passengers import free_berths
from engine.shipboard.upgrades import install, install_obstacle, slots_for
from engine.state import CrewMember, PileId, State
from engine.steps import FreeAction, Steps
from engine.tuples import without
from engine.voyage.piles import TopUpDisplays, discard, take_from_display
from engine.voyage.stories import Deed

KNACK = 1
"""The Ducati or Clues that a Port Trait is worth."""


def visitors(state: State) -> list[CrewMember]:
    """The active player's crew who could take a Port action now."""
    fresh = []
    for member in state.players[state.active].board.crew if state.in_port else ():
        if not member.fatigued:
            fresh.append(member)
    return fresh


def _send_ashore(state: State, name: str) -> CrewMember:
    if not state.in_port:
        raise Refusal(Reason.NOT_IN_PORT)
    member = member_named(state.player.board, name)
    if member.fatigued:
        raise Refusal(Reason.FATIGUED, sailor=member.name)
    update_member(state.player.board, replace(member, fatigued=True))
    return member


def _knack(state: State, member: CrewMember, trait: Trait) -> int:
    return KNACK if has_trait(state.content, state.players[state.active].board, member, trait) else 0


def haggled(state: State, member: CrewMember, price: int) -> int:
    return max(0, price - _knack(state, member, "haggler"))


def _budgets(state: State) -> list[tuple[str, int]]:
    """Each visitor, with the highest listed price that it could meet."""
    ducati, budgets = state.players[state.active].ducati, []
    for member in visitors(state):
        budgets.append((member.name, (ducati if ducati > 0 else 0) + _knack(state, member, "haggler")))
    return budgets


def _pay(state: State, price: int) -> None:
    if price > max(0, state.player.ducati):
        raise Refusal(Reason.NO_CREDIT, price=price)
    state.player.ducati -= price


def tuition(state: State, member: CrewMember) -> int | None:
    """The Clues that the next step of the Discovery Track takes, unless it is at its end."""
    track, step = state.content.discoveries, state.player.board.discovery
    return max(0, track[step].clues - _knack(state, member, "scholar")) if step < len(track) else None


def _studies(state: State) -> list[Study]:
    board, track = state.player.board, state.content.discoveries
    if board.discovery == len(track) or track[board.discovery].clues - KNACK > board.clues:
        return []
    return [
        Study(member.name)
        for member in visitors(state)
        if (clues := tuition(state, member)) is not None and clues <= board.clues
    ]


def _study(state: State, action: Study, log: Log) -> Steps:
    board = state.player.board
    clues = tuition(state, _send_ashore(state, action.sailor))
    if clues is None:
        raise Refusal(Reason.TRACK_FINISHED)
    if clues > board.clues:
        raise Refusal(Reason.TOO_FEW_CLUES, price=clues)
    board.clues -= clues
    board.discovery += 1
    log.append(Studied(state.active, board.discovery, clues))
    return Deed("study"), TopUpDisplays()


def _refits(state: State) -> list[Refit]:
    content, board, budgets, menu = state.content, state.player.board, _budgets(state), []
    for upgrade in dict.fromkeys(state.piles[PileId.UPGRADES].display):
        price, slots = content.upgrades[upgrade].price, None
        for name, budget in budgets:
            if price <= budget:
                slots = slots or slots_for(content, board, upgrade)
                for slot in slots:
                    menu.append(Refit(name, upgrade, slot))
    return menu


def _refit(state: State, action: Refit, log: Log) -> Steps:
    content, board = state.content, state.player.board
    member = _send_ashore(state, action.sailor)
    take_from_display(state, PileId.UPGRADES, action.upgrade)
    if obstacle := install_obstacle(content, board, action.upgrade, action.slot):
        raise Refusal(obstacle)
    price = haggled(state, member, content.upgrades[action.upgrade].price)
    _pay(state, price)
    old = install(content, board, action.upgrade, action.slot)
    log.append(Refitted(state.active, action.upgrade, action.slot, price, old))
    return Deed("refit"), TopUpDisplays()


def _has_room_for_crew(state: State) -> bool:
    return len(state.player.board.crew) < state.content.ship.max_crew


def _hires(state: State) -> list[Hire]:
    if not _has_room_for_crew(state):
        return []
    recruits, display, menu = state.content.recruits, state.piles[PileId.RECRUITS].display, []
    for name, budget in _budgets(state):
        for recruit in display:
            if recruits[recruit].price <= budget:
                menu.append(Hire(name, recruit))
    return menu


def _hire(state: State, action: Hire, log: Log) -> Steps:
    member = _send_ashore(state, action.sailor)
    if not _has_room_for_crew(state):
        raise Refusal(Reason.CREW_FULL, limit=state.content.ship.max_crew)
    take_from_display(state, PileId.RECRUITS, action.recruit)
    price = haggled(state, member, state.content.recruits[action.recruit].price)
    _pay(state, price)
    state.player.board.crew += (CrewMember(action.recruit, BELOW, fatigued=True),)
    log.append(Hired(state.active, action.recruit, price))
    return (TopUpDisplays(),)


def sale_price(state: State, member: CrewMember, name: str) -> int:
    treasure = state.content.treasures[name]
    price = treasure.high if treasure.region == state.place.region else treasure.price
    return price + _knack(state, member, "haggler")


def _sales(state: State) -> list[Sell]:
    if not state.player.board.hold or not (crew := visitors(state)):
        return []
    hold = sorted(state.player.board.hold)
    lots = dict.fromkeys(lot for size in range(len(hold), 0, -1) for lot in combinations(hold, size))
    return [Sell(member.name, lot) for member in crew for lot in lots]


def _sell(state: State, action: Sell, log: Log) -> Steps:
    board = state.player.board
    member = _send_ashore(state, action.sailor)
    lot = action.treasures
    if not 0 < len(lot) <= len(board.hold) or any(lot.count(name) > board.hold.count(name) for name in lot):
        raise Refusal(Reason.NOT_IN_HOLD)
    board.hold = without(board.hold, lot)
    takings = sum(sale_price(state, member, name) for name in lot)
    state.player.ducati += takings
    discard(state, PileId.TREASURES, *lot)
    log.append(Sold(state.active, lot, takings))
    return Deed("sell"), TopUpDisplays()


def is_bound_elsewhere(state: State, passenger: str) -> bool:
    places, here = state.chart.places, state.players[state.active].place
    return places[state.content.passengers[passenger].harbor].region != places[here].region


def _ferries(state: State) -> list[Ferry]:
    names = []
    for name in state.piles[PileId.DENIZENS].display:
        if name in state.content.passengers and is_bound_elsewhere(state, name):
            names.append(name)
    if not names or not (crew := visitors(state)):
        return []
    berths = free_berths(state.content, state.player.board)
    return [Ferry(member.name, name, berth) for berth in berths for name in names for member in crew]


def _ferry(state: State, action: Ferry, log: Log) -> Steps:
    board = state.player.board
    _send_ashore(state, action.sailor)
    if action.passenger not in state.content.passengers:
        raise Refusal(Reason.NOT_ON_DISPLAY)
    take_from_display(state, PileId.DENIZENS, action.passenger)
    if not is_bound_elsewhere(state, action.passenger):
        raise Refusal(Reason.TOO_NEAR)
    if action.berth not in free_berths(state.content, board):
        raise Refusal(Reason.NO_BERTH)
    send_below(board, action.berth)
    board.passengers += ((action.passenger, action.berth),)
    log.append(Boarded(state.active, action.passenger, action.berth))
    return (TopUpDisplays(),)


def _has_room_for_story(state: State) -> bool:
    return len(state.player.board.stories) < state.content.ship.max_stories


def _listenings(state: State) -> list[Listen]:
    display, stories = state.piles[PileId.DENIZENS].display, state.content.stories
    if stories.keys().isdisjoint(display) or not _has_room_for_story(state):
        return []
    return [Listen(member.name, name) for member in visitors(state) for name in display if name in stories]


def _listen(state: State, action: Listen, log: Log) -> Steps:
    _send_ashore(state, action.sailor)
    if action.story not in state.content.stories:
        raise Refusal(Reason.NOT_ON_DISPLAY)
    take_from_display(state, PileId.DENIZENS, action.story)
    if not _has_room_for_story(state):
        raise Refusal(Reason.TOO_MANY_STORIES, limit=state.content.ship.max_stories)
    state.player.board.stories += ((action.story, 0),)
    log.append(StoryBegan(state.active, action.story))
    return (TopUpDisplays(),)


PORT_ACTIONS = (
    FreeAction(Study, _studies, _study, needs_port=True),
    FreeAction(Refit, _refits, _refit, needs_port=True),
    FreeAction(Hire, _hires, _hire, needs_port=True),
    FreeAction(Sell, _sales, _sell, needs_port=True),
    FreeAction(Ferry, _ferries, _ferry, needs_port=True),
    FreeAction(Listen, _listenings, _listen, needs_port=True),
)
