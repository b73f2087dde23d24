"""What a move would bring, shown before it is made."""

from math import comb

from msgspec import Struct

from client.console.verbs.cards import cargo_gain
from client.console.verbs.crew import spaces_aboard, triggered_by
from client.console.verbs.sea import after_sailing, in_aim, orders_to_steer
from client.situation import Situation
from client.text import nouns, storm
from client.text.markup import bold, mark
from engine import actions as a
from engine.content.schema import on_scale
from engine.events import Refitted
from engine.game import apply
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at, line_of_fire
from engine.shipboard.crew import member_at, member_named, strained_at_sea
from engine.shipboard.layout import NODES
from engine.state import State
from engine.tempest.storm import numbers
from engine.tempest.threats import is_full_load, would_relieve
from engine.trading.buying import card_price
from engine.trading.icons import IconYield, icon_yield
from engine.trading.postings import Posting
from engine.trading.scoring import cargo_value, runs
from engine.voyage.corsairs import raiders_at
from engine.voyage.effects import DIE
from engine.voyage.firing import dice_for, plunder_left
from engine.voyage.port import haggled, sale_price, tuition
from engine.voyage.upkeep import lookout_clues


class Marks(Struct, frozen=True):
    """What a preview lights up on the table."""

    path: tuple[str, ...] = ()
    arcs: tuple[str, ...] = ()
    labels: tuple[int, ...] = ()


class Preview(Struct, frozen=True):
    lines: tuple[str, ...] = ()
    marks: Marks = Marks()
    is_complaint: bool = False
    is_unfinished: bool = False


def preview(situation: Situation, actions: tuple[a.Action, ...]) -> Preview:
    """For legal moves only."""
    action = actions[0]
    match action:
        case a.Offer() if len(actions) > 1:
            asked = [situation.name(each.to, 16) for each in situation.unasked if each.to is not None]
            return _trade(situation, action, f"the first of {nouns.listed(asked)} to accept")
        case a.Discard():
            handles = [each.handle for each in actions if isinstance(each, a.Discard)]
            cost = len(handles) * situation.content.trading.pirate_card_cost
            text = f"Discard {_cards(situation, handles)}. That costs {nouns.ducati(cost)} at the end."
            return Preview((text,), Marks(labels=tuple(map(situation.label, handles))))
        case a.Buy(source):
            return Preview((_purchases(situation, source, len(actions)),))
        case a.Offer() | a.Counter() | a.Accept():
            return _trade(situation, action)
        case a.Decline():
            return Preview(("Turn it down.",))
        case a.Play(handles):
            return Preview(_play(situation, handles), Marks(labels=tuple(map(situation.label, handles))))
        case a.Sail(path):
            return _sail(situation, path)
        case a.Jump(harbor):
            return Preview((f"Jump to {bold(harbor)}.", *_landfall(situation, harbor)), Marks((harbor,)))
        case a.Stow(cards):
            labels = tuple(situation.labels[number] for number in cards[-1:])
            return Preview((*_stow(situation, cards), *nightfall(situation.state)), Marks(labels=labels))
        case a.MoveSailor():
            return _move(situation, action)
        case a.Appoint(captain):
            return Preview(
                (f"The {bold(captain)} gains {nouns.power_text(situation.content.captains[captain])}.",)
            )
        case a.Fire(node, target):
            return Preview((_shot(situation, node, target),), Marks(arcs=_arc(situation.state, node)))
        case _:
            bound_for = (
                (situation.content.passengers[action.passenger].harbor,)
                if isinstance(action, a.Ferry)
                else ()
            )
            return Preview((f"{action.sailor} {_errand(situation, action)}",), Marks(bound_for))


def _cards(situation: Situation, handles: list[int]) -> str:
    return nouns.listed([nouns.card_text(situation.view.card(handle)) for handle in handles])


def _purchases(situation: Situation, source: str, number: int) -> str:
    state, total = situation.state.copy(), 0
    for _ in range(number):
        price = card_price(state)
        total += price
        state.player.ducati -= price
        state.purchases += 1
    text = f"Buy {nouns.count(number, 'card')} for {nouns.ducati(total)}, leaving {state.player.ducati}."
    if source == "deck":
        return text
    top = situation.me.pirates[-1]
    face = f" On top is {_cards(situation, [top])}." if top in situation.view.known else ""
    net = total - number * state.content.trading.pirate_card_cost
    return f"{text} Net {net}, as each Pirate card would cost you at the end.{face}"


def _trade(situation: Situation, action: a.Offer | a.Counter | a.Accept, partner: str = "") -> Preview:
    offer = situation.state.offer
    if isinstance(action, a.Accept):
        assert offer
        handles, gets, paid = list(action.handles), [good for _, good in offer.gives], -offer.ducati
    else:
        handles, gets, paid = [handle for handle, _ in action.gives], list(action.wants), action.ducati
    to = action.to if isinstance(action, a.Offer) else offer.sender if offer else None
    given = ([_cards(situation, handles)] if handles else []) + ([nouns.ducati(paid)] if paid > 0 else [])
    partner = partner or ("whoever accepts first" if to is None else situation.name(to, 16))
    text = f"Give {nouns.listed(given) or 'nothing'} to {partner}, for {nouns.bundle(gets, -paid)}."
    return Preview((text,), Marks(labels=tuple(map(situation.label, handles))))


def _play(situation: Situation, handles: tuple[int, ...]) -> tuple[str, ...]:
    content, me = situation.content, situation.me
    cards = [situation.view.known[handle] for handle in handles]
    earned = icon_yield(content, cards, me.active_marker)
    pirates = mark("danger" if earned.pirates else "", nouns.count(earned.pirates, "Pirate card"))
    goods = nouns.bundle([content.cards[number].good for number in cards], 0)
    return (
        f"Gain {mark('gold', nouns.ducati(earned.ducati))}, take {pirates}, "
        f"draw {earned.draws}, sail {nouns.count(earned.steps, 'step')}.",
        f"As Cargo that scores {cargo_gain(situation, cards)} more: {goods}.",
        *_against_the_storm(situation.state, cards),
        *_aftermath(situation, cards, earned),
    )


def _against_the_storm(state: State, cards: list[int]) -> list[str]:
    if not state.storm:
        return []
    harbors = [harbor for harbor, _ in state.storm.floods if would_relieve(state, harbor, cards)]
    reward = nouns.effects_text(numbers(state).load_reward)
    parts = [f"A full load: {reward}."] if is_full_load(state, cards) else []
    parts += [f"Stop at {nouns.listed(harbors, 'or')} this turn to relieve it."] if harbors else []
    return [mark("gold", " ".join(parts))] if parts else []


def _aftermath(situation: Situation, cards: list[int], earned: IconYield) -> list[str]:
    """A warning, if the draws would end the game or overfill the hand."""
    deck = len(situation.state.deck)
    if deck and earned.pirates + earned.draws >= deck:
        return [mark("danger", "! That empties the deck, so this is your last turn.")]
    held = len(situation.me.hand) - len(cards) + earned.draws
    power = max((situation.content.cards[number].power for number in cards), default=held)
    if deck and held > power:
        excess = f"discard at least {held - power} next turn"
        return [mark("danger", f"! You would hold {held} with Power {power} at best, and {excess}.")]
    return []


def _landfall(situation: Situation, place: str) -> list[str]:
    state, content = situation.state, situation.content
    lines = []
    if would_relieve(state, place, situation.me.played):
        lines.append(mark("gold", f"Relieve the flood, for {nouns.effects_text(numbers(state).relief)}."))
    elif state.storm and (good := dict(state.storm.floods).get(place)):
        lines.append(f"It stays flooded, since you played no {nouns.good(good)}.")
    if marker := state.marker_at(place):
        lines.append(f"Take {nouns.marker_name(content, marker)}: {nouns.marker_text(content, marker)}.")
    elif situation.me.active_marker and not state.chart.places[place].at_sea:
        lines.append(f"No marker lies there, so {content.markers[situation.me.active_marker].name} lapses.")
    for name, _ in situation.me.board.passengers:
        if content.passengers[name].harbor == place:
            lines.append(f"The {name} pays {nouns.effects_text(content.passengers[name].fare)}.")
    if state.chart.places[place].kind == "isle" and place not in situation.me.board.explored:
        sighting = (
            f", and sight the Storm: {nouns.effects_text(numbers(state).sighting)} more"
            if state.storm
            else ""
        )
        lines.append(f"You could explore this isle, for 1 Order{sighting}.")
    return lines


def _arc(state: State, node: str) -> tuple[str, ...]:
    gun = gun_at(state.content, state.player.board, node)
    if gun is None:
        return ()
    return tuple(line_of_fire(state.chart, state.player.place, state.player.heading, node, gun.range))


def _target_name(situation: Situation, target: int | str) -> str:
    return mark("danger", target) if isinstance(target, str) else situation.name(target, 16)


def _bearings(situation: Situation, state: State, nodes: tuple[str, ...]) -> list[str]:
    found = [
        f"{node.capitalize()} on {_target_name(situation, target)}"
        for node, target in in_aim(state)
        if node in nodes
    ]
    return [f"Guns would bear: {', '.join(found)}."] if found else []


def _sail(situation: Situation, path: tuple[str, ...]) -> Preview:
    cost = orders_to_steer(situation, path)
    price = f", for {nouns.count(cost, 'Order')}" if cost else ""
    if not path:
        return Preview((f"Lie still at {situation.me.place}{price}.", *nightfall(situation.state)))
    after = after_sailing(situation.state, path)
    way = f" by {nouns.listed(path[:-1])}" if path[:-1] else ""
    if not after.rules.has_ship_board:
        return Preview((f"Sail to {bold(path[-1])}{way}.", *_landfall(situation, path[-1])), Marks(path))
    kind = {"sea": "open sea", "isle": "an isle", "harbor": f"a Port in {after.place.region}"}[
        after.place.kind
    ]
    lines = (
        f"Sail to {bold(path[-1])} ({kind}){way}, heading {after.player.heading}{price}.",
        *_landfall(situation, path[-1]),
        *_bearings(situation, after, tuple(ARTILLERY_NODES)),
        *nightfall(after),
    )
    return Preview(
        lines, Marks(path, tuple(place for node in ARTILLERY_NODES for place in _arc(after, node)))
    )


def nightfall(state: State) -> list[str]:
    """What ending the turn here would bring."""
    if not state.rules.has_ship_board or not state.place.at_sea:
        return []
    content, perils = state.content, []
    if worn := strained_at_sea(content, state.player.board):
        names = [
            nouns.short_name(member.name)
            + (" (exhausting)" if member.strain + 1 >= content.ship.max_strain else "")
            for member in worn
        ]
        perils.append(f"Strain for {nouns.listed(names)}")
    if state.player.active_marker != "fight":
        perils += [
            f"a raid by {name} ({nouns.effects_text(content.corsairs[name].raid)})"
            for name in raiders_at(state, state.player.place)
        ]
    clues = lookout_clues(state) if state.steps_sailed else 0
    gain = f" The Lookout earns {nouns.count(clues, 'Clue')}." if clues else ""
    warning = mark("danger", f"! Ending here means {nouns.listed(perils)}.") if perils else ""
    return [(warning + gain).strip()] if warning or gain else []


def _stow(situation: Situation, cards: tuple[int, ...]) -> list[str]:
    content, cargo = situation.content, situation.me.cargo + cards
    top, (good, length) = content.cards[cargo[-1]], runs(content, cargo)[-1]
    order = ", ".join(nouns.good(content.cards[number].good) for number in cards)
    gain = cargo_value(content, cargo) - cargo_value(content, situation.me.cargo)
    more = on_scale(content.goods[good].runs, length + 1) - on_scale(content.goods[good].runs, length)
    held = len(situation.me.hand)
    fit = f": you hold {held}"
    if held > top.power:
        fit += mark("danger", f", so would discard {held - top.power}")
    elif held < top.load:
        fit += mark("danger", f", so would need {top.load - held} more")
    return [
        f"Stow {order or 'nothing'}: Cargo {gain:+}, and one more {nouns.good(good)} would add {more}.",
        f"Next turn Power {top.power} and Load {top.load}{fit}.",
    ]


def _move(situation: Situation, action: a.MoveSailor) -> Preview:
    content, board = situation.content, situation.me.board
    place = nouns.post_name(content, board, action.post)
    if action.post in NODES:
        use = nouns.node_text(content, action.post)
        if action.post in ARTILLERY_NODES and not gun_at(content, board, action.post):
            use = "has no gun"
        bearings = _bearings(situation, situation.state, (action.post,))
        if action.post in ARTILLERY_NODES and not bearings and situation.question == "stow":
            bearings = [mark("danger", "! No ship is in its line, so it could not fire this turn.")]
        lines = (f"1 Order: {action.sailor} mans the {place}, which {use}.", *bearings)
        return Preview(lines, Marks(arcs=_arc(situation.state, action.post)))
    space = spaces_aboard(situation).get(action.post)
    if space is None:
        return Preview((f"1 Order: {action.sailor} goes below, safe from Strain.",))
    if triggered_by(situation, action):
        use = f"{nouns.effects_text(space.effect)}. The work leaves them Fatigued"
    else:
        use = nouns.upgrade_text(space) if space.watch else "it triggers nothing now"
    return Preview((f"1 Order: {action.sailor} to the {place}: {use}.",))


def chance_of_hits(dice: int, hit_on: int, needed: int) -> int:
    """In percent."""
    hit = max(0, DIE - hit_on + 1) / DIE
    return round(100 * sum(comb(dice, n) * hit**n * (1 - hit) ** (dice - n) for n in range(needed, dice + 1)))


def _shot(situation: Situation, node: str, target: int | str) -> str:
    state, hit_on = situation.state, situation.content.ship.hit_on
    gun = gun_at(state.content, state.player.board, node)
    assert gun
    dice = dice_for(state, node, gun)
    aim = f"{nouns.count(dice, 'die')} at {_target_name(situation, target)}"
    text = f"1 Order: {aim}, {chance_of_hits(dice, hit_on, 1)}% to hit"
    if isinstance(target, int):
        return f"{text}. Each hit takes 1 Ducat, up to {plunder_left(state, target)}."
    card = state.content.corsairs[target]
    hull = card.hull - next(ship.hits for ship in state.corsairs if ship.name == target)
    if (allowed := state.rules.hits_allowed(state, target, hull)) < hull:
        held = f"you can make {nouns.count(allowed, 'more hit')}" if allowed else "your hits do nothing now"
        return f"{text}. {mark('danger', f'! Only a second ship can sink it: {held}.')}"
    odds = f"{chance_of_hits(dice, hit_on, hull)}% to sink it ({nouns.count(hull, 'hit')} needed)"
    return f"{text}, {odds}. Bounty: {nouns.effects_text(card.bounty)}."


def _errand(situation: Situation, action: a.PortAction) -> str:
    state, content, board = situation.state, situation.content, situation.me.board
    member = member_named(board, action.sailor)
    match action:
        case a.Study():
            step = content.discoveries[board.discovery]
            gain = step.score - (content.discoveries[board.discovery - 1].score if board.discovery else 0)
            clues = nouns.count(tuition(state, member) or 0, "Clue")
            use = storm.step_text(state, board.discovery + 1) if state.storm else f"{gain:+} at the end"
            return f"pays {clues} to discover {step.name}: {use}."
        case a.Refit(_, name, slot):
            fitted = apply(state, action)[1][0]
            old = (
                f", in place of the {fitted.replaced}"
                if isinstance(fitted, Refitted) and fitted.replaced
                else ""
            )
            price = nouns.ducati(haggled(state, member, content.upgrades[name].price))
            where = (
                f"the {nouns.GUN_SLOT_NAMES[slot]} side" if slot in nouns.GUN_SLOT_NAMES else f"slot {slot}"
            )
            return f"pays {price} for {name} at {where}{old}: {nouns.upgrade_text(content.upgrades[name])}."
        case a.Hire(_, name):
            price = nouns.ducati(haggled(state, member, content.recruits[name].price))
            return f"pays {price} to hire {name} ({nouns.traits_text(content.recruits[name].traits)})."
        case a.Sell(_, treasures):
            prices = [sale_price(state, member, name) for name in treasures]
            lots = [f"{name} for {price}" for name, price in zip(treasures, prices, strict=True)]
            kept = sum(content.treasures[name].price for name in treasures)
            return f"sells {nouns.listed(lots)}. Kept to the end, that would score {kept}."
        case a.Ferry(_, name, berth):
            card = content.passengers[name]
            gap = nouns.count(state.chart.distances([card.harbor]).get(state.player.place, 0), "step")
            ousted = f" {sleeper.name} goes below." if (sleeper := member_at(board, berth)) else ""
            fare = nouns.effects_text(card.fare)
            trip = f"takes the {name} to {card.harbor}, {gap} away, for {fare}."
            return f"{trip} Until then nobody can rest in that berth.{ousted}"
        case a.Listen(_, name):
            return f"takes up {name}: {nouns.chapters_text(content.stories[name].chapters)}."


def preview_of_posting(situation: Situation, posting: Posting) -> Preview:
    promise = f"You will give {nouns.posting(posting)} to the first who takes it, with no more asking."
    if situation.question != "trade" and posting.mirrored() in situation.postings.values():
        return Preview(("A posting is taken on one's own turn, so this posts its other side.", promise))
    return Preview((promise,))
