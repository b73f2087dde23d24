"""The measurable signs of what a seat has still to earn. `weights` says what each is worth."""

from functools import lru_cache

from engine.bots.steady import assets
from engine.bots.steady.card_play import hand_of
from engine.bots.steady.cargo import goods_of, hand_worth, loadings, top_run
from engine.bots.steady.navigation import Navigator
from engine.bots.steady.outlook import Outlook, clamped
from engine.content.chart import Chart, Place
from engine.content.schema import HIGHEST_LOAD, LOWEST_POWER
from engine.shipboard.layout import spaces
from engine.shipboard.passengers import free_berths
from engine.view import View
from engine.voyage.upkeep import PlayerPhase

Signs = dict[str, float]

NEAR = 3
"""So many routes are within an ordinary turn's sailing."""
USUAL_STEPS = 2
USUAL_PURSE = 6


def card_signs(view: View, outlook: Outlook) -> Signs:
    """Most come in two: for a seat with several turns left, and `last` for one with a single turn."""
    content, me, again = outlook.content, view.me, outlook.again
    several = min(again, clamped(outlook.turns - 1))
    last = again - several
    top, held = view.state.top_card(view.seat), len(me.hand)
    hand, run = hand_of(view), top_run(content, me.cargo)
    next_play = content, hand, min(held, top.load), run, me.active_marker
    signs = {
        "several": several,
        "last": last,
        "turns": outlook.turns,
        "play": several and several * max(loadings(*next_play, 1.0)).worth,
        "last_play": last and last * max(loadings(*next_play, 0.0)).worth,
        "held": several * held,
        "last_held": last * held,
        "load": several * top.load,
        "last_load": last * top.load,
        "full_load": several * (top.load == HIGHEST_LOAD),
        "promise": several * hand_worth(content, goods_of(content, hand), run),
        "overflow": again * max(0, held - top.power),
        "shortfall": several * max(0, top.load - held),
        "no_choice": again * (held <= top.load),
        "ransoms": again * min(len(me.pirates), 3),
    }
    if me.active_marker:
        signs[me.active_marker] = again
    if me.active_marker == "authority":
        signs["dues"] = again * (top.power - LOWEST_POWER)
    if me.active_marker == "terms":
        signs["cheap_cards"] = again * max(0, min(2, top.load + 1 - held))
    return signs


def ship_signs(outlook: Outlook) -> Signs:
    content, board, again, turns = outlook.content, outlook.board, outlook.again, outlook.turns
    several, leisure = clamped(turns - 1), clamped(turns / 4)
    strain = sum([member.strain for member in board.crew])
    clues, step = board.clues, board.discovery
    while step < len(content.discoveries) and clues >= content.discoveries[step].clues:
        clues, step = clues - content.discoveries[step].clues, step + 1
    track = [0, *[entry.score for entry in content.discoveries]]
    signs = {
        "ship_again": again,
        "ship_several": several,
        "ship_turns": turns,
        "studies": again * (track[step] - track[board.discovery]),
        "odd_clues": several * clues * (step < len(content.discoveries)),
        "learning": assets.learning_worth(outlook, board.discovery) - track[board.discovery],
        "later_studies": leisure * (step - board.discovery),
        "crew": turns * len(board.crew),
        "guns": turns * assets.gun_earnings(content, board.guns),
        "improvements": turns * assets.improvement_earnings(content, board.slots),
        "orders": again * min(board.fresh_orders, content.ship.order_tokens - content.ship.order_refresh),
        "strain": again * strain,
        "later_strain": leisure * strain,
        "worn_out": several * sum([member.strain + 1 >= content.ship.max_strain for member in board.crew]),
        "free_berth": several * bool(free_berths(content, board)),
        "passengers": several * len(board.passengers),
        "stories": sum([assets.story_worth(outlook, *story) for story in board.stories]),
        "treasures": again * len(board.hold),
        "sails": again * any(member.post == "sails" for member in board.crew),
    }
    for member in board.crew:
        signs |= dict.fromkeys(content.sailors[member.name].traits, turns)
    for space in spaces(content, board.slots).values():
        signs |= {f"{kind}_space": turns for kind in space.effect if kind in assets.YIELDS}
    return signs


@lru_cache(maxsize=1024)
def _near(chart: Chart, place: str) -> list[Place]:
    away = assets.distances_to(chart, place)
    return [other for other in chart.places.values() if away.get(other.name, NEAR + 1) <= NEAR]


def chart_signs(outlook: Outlook) -> Signs:
    """Where the ship lies. These cost the most to read, since they plan its next voyage."""
    state, board, again = outlook.state, outlook.board, outlook.again
    place = state.chart.places[outlook.me.place]
    near = _near(state.chart, place.name)
    regions = [outlook.content.treasures[name].region for name in board.hold]

    next_turn = state.copy()
    next_turn.active, next_turn.steps_to_sail, next_turn.plunder = outlook.seat, USUAL_STEPS, 0
    next_turn.player.ducati = USUAL_PURSE
    PlayerPhase().run(next_turn, [])
    return {
        "voyage": again
        * Navigator(
            Outlook(next_turn, outlook.seat, max(0.0, outlook.turns - 1), outlook.storm_step)
        ).best_worth(),
        "at_sea": again * place.at_sea,
        "markers": again * min(3, sum([state.harbor_markers[other.index] is not None for other in near])),
        "isles": again * min(2, sum([p.kind == "isle" and p.name not in board.explored for p in near])),
        "fares": sum([fare * assets.arrival(outlook, place, harbor) for harbor, fare in outlook.fares]),
        "bazaars": sum([assets.arrival(outlook, place, region) for region in regions]),
    }
