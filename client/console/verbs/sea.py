"""Sailing, lying still and the Compass."""

from collections.abc import Iterator
from functools import partial

from client.console.verbs.crew import line_to_man
from client.console.verbs.verb import Moves, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import dim, typed
from client.text.words import Misread, Words, by_keyword, either, keyword
from engine.actions import Decline, Jump, Sail
from engine.content.chart import CLOCKWISE, Direction, Path
from engine.refusals import Reason, Refusal
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at
from engine.shipboard.crew import member_at
from engine.state import State
from engine.voyage.firing import ships_in_line
from engine.voyage.steering import steering_cost

LISTED_COSTS = 2


def destinations(situation: Situation) -> dict[str, Sail]:
    """The cheapest way to each place in reach."""
    found: dict[str, Sail] = {}
    for action in situation.legal(Sail):
        if action.path:
            found.setdefault(action.path[-1], action)
    return found


def orders_to_steer(situation: Situation, path: Path) -> int:
    return steering_cost(situation.state, len(path)) if situation.state.rules.has_ship_board else 0


def after_sailing(state: State, path: Path) -> State:
    """Only the ship is moved: what the stop sets off may need cards that are not drawn yet."""
    after = state.copy()
    after.player.heading = after.chart.heading_after(after.player.place, path) or after.player.heading
    after.player.place, after.steps_sailed = path[-1], len(path)
    return after


def in_aim(state: State) -> list[tuple[str, int | str]]:
    """Each Node of the active ship whose gun bears, manned or not, with the seat or corsair in its line."""
    return [
        (node, target)
        for node in ARTILLERY_NODES
        if (gun := gun_at(state.content, state.player.board, node))
        for target in ships_in_line(state, node, gun)
    ]


def _merit(situation: Situation, path: Path) -> tuple[int, int, int, int]:
    """Of the ways to one place: the cheapest, and then the one that brings most guns to bear."""
    if not situation.state.rules.has_ship_board:
        return 0, 0, 0, 0
    after, board = after_sailing(situation.state, path), situation.me.board
    shots = [(isinstance(target, str), member_at(board, node) is not None) for node, target in in_aim(after)]
    corsairs, ready = sum(is_corsair for is_corsair, _ in shots), shots.count((True, True))
    return -orders_to_steer(situation, path), ready, corsairs, len(shots)


def _heading(situation: Situation, path: Path) -> Direction | None:
    return situation.state.chart.heading_after(situation.me.place, path)


def _follow_bearings(situation: Situation, words: Words) -> Path:
    path = [situation.me.place]
    while words:
        bearing = words.take({way: way for way in CLOCKWISE}, "direction")
        exits = situation.state.chart.places[path[-1]].exits
        if bearing not in exits:
            raise Misread(f"No route leads {bearing} from {path[-1]}.")
        path.append(exits[bearing])
    return tuple(path[1:])


def _read_sail(situation: Situation, words: Words) -> Moves:
    state, start = situation.state, situation.me.place
    if words and words.left[0] in CLOCKWISE:
        return move(Sail(_follow_bearings(situation, words)))
    places, reach = by_keyword(state.chart.places), destinations(situation)
    if not words and not reach:
        return move(Sail(()))
    goal = words.take(places, "place", reach)
    steps = words.number()
    words.skip("steps", "heading")
    heading = words.maybe({way: way for way in CLOCKWISE})
    if words:
        stops = [goal]
        while words:
            stops.append(words.take(places, "place"))
        return move(Sail(tuple(stops)))
    lengths = state.rules.sail_lengths(state)
    if goal == start and goal not in reach and 0 in lengths:
        return move(Sail(()))
    ways = [path for size in lengths if size for path in state.chart.paths(start, size) if path[-1] == goal]
    if not ways:
        raise Misread(_out_of_reach(situation, goal))
    fitting = [
        way for way in ways if steps in (None, len(way)) and heading in (None, _heading(situation, way))
    ]
    if fitting:
        return move(Sail(max(fitting, key=partial(_merit, situation))))
    known = dict.fromkeys(f"sail {keyword(goal)} {len(path)} {_heading(situation, path)}" for path in ways)
    raise Misread(f"You cannot reach {goal} that way. Try {either(known)}.")


def _out_of_reach(situation: Situation, goal: str) -> str:
    state = situation.state
    gaps = state.chart.distances([goal])
    lengths = nouns.series(sorted(state.rules.sail_lengths(state)), "or")
    gap = nouns.count(gaps.get(situation.me.place, 0), "step")
    nearest = sorted(destinations(situation), key=lambda name: gaps.get(name, 0))[:1]
    advice = typed(f"sail {keyword(nearest[0])}" if nearest else "stay")
    rule = f"{goal} is {gap} away, and you must sail exactly {lengths}."
    if state.rules.has_ship_board and not member_at(situation.me.board, "helm"):
        rule += " To steer further or less far, man the Helm."
        advice = typed(manning) if (manning := line_to_man(situation, "helm")) else advice
    return f"{rule} Try: {advice}"


def _say_sail(situation: Situation, action: Sail) -> Iterator[str]:
    if action.path:
        goal = keyword(action.path[-1])
        yield goal
        yield f"{goal} {_heading(situation, action.path)}"


def _invite_sail(situation: Situation) -> str:
    by_cost: dict[int, list[str]] = {}
    for name, action in destinations(situation).items():
        by_cost.setdefault(orders_to_steer(situation, action.path), []).append(keyword(name))
    costs = sorted(by_cost)
    groups = [
        dim(f"for {nouns.count(cost, 'Order')}: " if cost else "") + ", ".join(by_cost[cost])
        for cost in costs[:LISTED_COSTS]
    ]
    if further := sum(len(by_cost[cost]) for cost in costs[LISTED_COSTS:]):
        groups.append(dim(f"{further} more for up to {costs[-1]} Orders"))
    return f"{typed('sail')} {'; '.join(groups)}"


def sample_sailing(situation: Situation) -> Sail:
    """Of the cheapest ways, one to a marker."""

    def merit(way: Sail) -> tuple[int, bool]:
        return -orders_to_steer(situation, way.path), any(map(situation.state.marker_at, way.path[-1:]))

    return max(situation.legal(Sail), key=merit)


def _read_stay(situation: Situation, words: Words) -> Moves:
    return move(Decline() if situation.question == "compass" else Sail(()))


def _invite_stay(situation: Situation) -> str:
    cost = orders_to_steer(situation, ())
    return f"{typed('stay')} at {situation.me.place}" + dim(
        f" for {nouns.count(cost, 'Order')}" if cost else ""
    )


def _read_jump(situation: Situation, words: Words) -> Moves:
    harbors = [action.harbor for action in situation.legal(Jump)]
    place = words.take(by_keyword(situation.state.chart.places), "harbor", harbors)
    if place not in harbors:
        raise Refusal(Reason.BAD_JUMP)
    return move(Jump(place))


def sample_jump(situation: Situation) -> str:
    harbors = [action.harbor for action in situation.legal(Jump)]
    return f"jump {keyword(max(harbors, key=lambda name: situation.state.marker_at(name) is not None))}"


SEA_VERBS = (
    Verb(
        "sail",
        "PLACE [STEPS] [HEADING]",
        "Sail there by the cheapest way, or name each place or direction on the way.",
        _read_sail,
        aliases=("go",),
        questions=("sail",),
        kind=Sail,
        say=_say_sail,
        is_open=destinations,
        invitation=_invite_sail,
        panel="map",
    ),
    Verb(
        "stay",
        "",
        "Lie still, if you may sail no steps.",
        _read_stay,
        questions=("sail", "compass"),
        kind=Sail,
        say=lambda situation, action: [] if action.path else [""],
        is_open=lambda situation: Sail(()) in situation.menu,
        invitation=_invite_stay,
        panel="map",
    ),
    Verb(
        "jump",
        "HARBOR",
        "Use a Compass to go to any harbor that holds no Compass.",
        _read_jump,
        questions=("compass",),
        kind=Jump,
        say=lambda situation, action: [keyword(action.harbor)],
        invitation=lambda situation: f"{typed(sample_jump(situation))} or any harbor lit on the map",
        panel="map",
    ),
)
