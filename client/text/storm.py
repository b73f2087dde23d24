"""A tempest in words."""

from client.text import nouns
from client.text.markup import bold, dim, mark
from engine.outcome import scores
from engine.state import State
from engine.tempest.storm import act_of, discovery, is_lost, is_won, next_advance, numbers, peril, storm_of
from engine.tempest.threats import GUNNERS_NEEDED, flagship


def standing(state: State) -> list[str]:
    """The race, in a few phrases."""
    storm, goal, ahead = storm_of(state), peril(state).goal, next_advance(state)
    is_fatal = storm.token + ahead >= storm.limit and not is_won(state)
    advance = (
        mark("danger bold", f"+{ahead} would end it!") if is_fatal else mark("danger", f"+{ahead} this round")
    )
    tick = " ✓" if discovery(state) >= goal else ""
    return [
        f"{dim('Storm')} {bold(storm.token)}/{storm.limit}" + ("" if state.over else f" {advance}"),
        f"{dim('Discovery')} {bold(discovery(state))}/{goal}{tick}",
        f"{dim('Flagship')} {_flagship(state)}",
    ]


def threats(state: State, seat: int) -> list[str]:
    """The sum that drives the Storm. Each flood has its good, and its distance from that seat's ship."""
    away = state.chart.distances([state.players[seat].place])
    needs = [_flood(harbor, good, away.get(harbor, 0)) for harbor, good in storm_of(state).floods]
    parts = [dim(f"+{act_of(state).pace} pace")]
    if state.corsairs:
        parts.append(dim(f"+{nouns.count(len(state.corsairs), 'corsair')}"))
    if needs:
        parts += [f"{dim(f'+{len(needs)} flooded:')} {needs[0]}", *needs[1:]]
    return parts


def _flood(harbor: str, good: str, distance: int) -> str:
    where = f", {distance} away" if distance else ", on arriving"
    return f"{harbor} ({nouns.good(good)}{dim(where)})"


def step_text(state: State, step: int) -> str:
    goal = peril(state).goal
    return f"step {step} of {goal}" if step <= goal else f"step {step}, past the goal"


def _flagship(state: State) -> str:
    storm, ship = storm_of(state), flagship(state)
    if storm.is_flagship_sunk:
        return "sunk ✓"
    if not ship:
        return f"in {nouns.count(max(1, numbers(state).acts[-1].round - storm.round), 'round')}"
    ships = min(GUNNERS_NEEDED, len(state.staying_from(0))) - len(storm.gunners)
    hits = nouns.count(peril(state).flagship.hull - ship.hits, "hit")
    if ships > 1:
        return f"{hits}, by two ships"
    return f"{hits}, one by a new ship" if ships == 1 and storm.gunners else f"{hits} to go"


def aim(state: State) -> str:
    return (
        f"Together, study to step {peril(state).goal} and sink the flagship before the Storm reaches "
        f"{storm_of(state).limit}. Each flood and corsair that you leave drives it faster."
    )


def verdict(state: State) -> str:
    score = max(scores(state))
    if is_won(state):
        return f"You have beaten the Storm together, with {score} points."
    short = max(0, peril(state).goal - discovery(state))
    lacks = [f"{nouns.count(short, 'step')} of Discovery to go"] if short else []
    if not storm_of(state).is_flagship_sunk:
        lacks.append("the flagship afloat")
    cause = "The Storm broke" if is_lost(state) else "The deck ran out"
    return f"{cause} with {nouns.listed(lacks)}. You scored {score}."
