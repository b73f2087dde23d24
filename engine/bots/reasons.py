"""Why a move is good, in one line of plain words. Every reason states only what the view shows."""

from typing import assert_never

from engine import actions
from engine.actions import Action
from engine.bots.steady.assets import distances_to
from engine.bots.steady.card_play import hand_of
from engine.bots.steady.cargo import top_run
from engine.content.chart import Place
from engine.content.schema import Effect
from engine.shipboard.artillery import ARTILLERY_NODES
from engine.shipboard.crew import member_named
from engine.shipboard.layout import BELOW, spaces
from engine.state import OpenOffer
from engine.tempest.storm import discovery, peril
from engine.tempest.threats import flagship, is_flagship, is_full_load, would_relieve
from engine.trading.buying import card_price
from engine.trading.icons import icon_yield
from engine.trading.main_phase import cards_to_play
from engine.trading.offers import trade_obstacle, ways_to_supply
from engine.trading.scoring import cargo_value
from engine.view import View
from engine.voyage.moving import can_trigger
from engine.voyage.port import sale_price

_SPACE_GIVES: dict[Effect, str] = {
    "explore": "explores this isle, for Clues and perhaps a Treasure",
    "strain": "takes away Strain, which would cost Ducati at the end",
    "treasures": "brings up a Treasure",
    "clues": "gives a Clue for the University",
    "ducati": "earns Ducati",
    "prestige": "gives Prestige",
    "orders": "refreshes your Orders",
    "cards": "draws a card",
    "pirates": "is worth the pirates that it draws",
}
_POST_GIVES = {
    "sails": "With the Sails manned you can sail one step more or fewer, free.",
    "helm": "With the Helm manned you can spend Orders to sail more or fewer steps.",
    "lookout": "The Lookout gains a Clue whenever you sail and end your turn at sea.",
    BELOW: "Crew below take no Strain at sea, and leave their post free for another.",
}


def reason_for(view: View, action: Action) -> str:
    match action:
        case actions.Discard(handle):
            return f"Your next runs will miss this {view.card(handle).good} least."
        case actions.Buy(source):
            return _buying(view, source)
        case actions.Offer(wants=wants) if view.state.storm:
            harbors = [harbor for harbor, good in view.state.storm.floods if good in wants]
            use = f"relieve {' or '.join(harbors)}" if harbors else "play a full load, for Clues"
            return f"With {' and '.join(wants)} you could {use}."
        case actions.Offer(wants=wants):
            return f"More {' and '.join(dict.fromkeys(wants))} would help your runs more than what you give."
        case actions.Counter():
            return "As it stands the trade favours them, and a better price would make it fair."
        case actions.Accept() if view.state.storm:
            return "Your shipmate can use it now, and the table wins or loses together."
        case actions.Accept():
            gains_prestige = view.seat != view.state.active and not view.me.has_traded
            return "The trade leaves you better off" + (", and earns Prestige." if gains_prestige else ".")
        case actions.Decline():
            if view.state.offer:
                return _declining(view, view.state.offer)
            return "No other harbor offers more than this one."
        case actions.Play(handles):
            return _playing(view, tuple([view.known[handle] for handle in handles]))
        case actions.Sail(path):
            if not path:
                return "No place within reach is better than this one."
            return _making_for(view, view.state.chart.places[path[-1]])
        case actions.Jump(harbor):
            return _making_for(view, view.state.chart.places[harbor])
        case actions.Stow(cards):
            return _stowing(view, cards)
        case actions.MoveSailor():
            return _moving(view, action)
        case actions.Fire(target=target):
            if isinstance(target, int):
                return "Each hit takes a Ducat from your rival and gives it to you."
            if is_flagship(view.state, target):
                return f"The table cannot win until the {target} is sunk, and every hit stays."
            if view.state.storm:
                return f"Sinking the {target} pays a bounty and slows the Storm."
            return f"Sinking the {target} pays a bounty and ends its raids."
        case actions.Appoint(captain):
            return f"The captains are about as strong as each other, and the {captain} is free."
        case _:
            return _ashore(view, action)


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _listed(parts: list[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def _declining(view: View, offer: OpenOffer) -> str:
    wanted = _listed(list(dict.fromkeys(offer.wants)))
    if not ways_to_supply(view, offer.wants):
        return f"You do not hold the {wanted} that they ask for."
    if obstacle := trade_obstacle(view.state, offer.sender, view.seat, len(offer.wants), offer.ducati):
        return f"This trade cannot be made. {obstacle}"
    if top_run(view.state.content, view.me.cargo).good in offer.wants:
        return f"You need the {view.state.top_card(view.seat).good} for the run on top of your Cargo."
    price = [_count(-offer.ducati, "Ducat", "Ducati")] if offer.ducati < 0 else []
    cost = _listed(([f"your {wanted}"] if wanted else []) + price)
    return (
        f"What you would get is worth too little for {cost}." if cost else "This gift would do you no good."
    )


def _buying(view: View, source: str) -> str:
    price = _count(card_price(view.state), "Ducat", "Ducati")
    is_short = len(view.me.hand) < cards_to_play(view.state)
    why = "You hold too few cards for your Load" if is_short else f"One more card is worth {price} to you"
    return why + (", and a card off your Pirate stack no longer costs you." if source == "pirates" else ".")


def _playing(view: View, cards: tuple[int, ...]) -> str:
    content, cargo = view.state.content, view.me.cargo
    if len(cards) == len(view.me.hand):
        return "These are all the cards that you hold, and no purchase is worth its price."
    earned = icon_yield(content, cards, view.me.active_marker)
    good = top_run(content, cargo).good
    grouped = sorted(cards, key=lambda card: (content.cards[card].good != good, content.cards[card].good))
    scored = cargo_value(content, (*cargo, *grouped)) - cargo_value(content, cargo)
    parts = ["make a full load, for Clues"] if is_full_load(view.state, cards) else []
    floods = view.state.storm.floods if view.state.storm else ()
    away = distances_to(view.state.chart, view.me.place)
    near = [harbor for harbor, _ in floods if 0 < away.get(harbor, 0) <= content.ship.max_steps]
    needed = [harbor for harbor in near if would_relieve(view.state, harbor, cards)]
    parts += [f"carry what {needed[0]} needs"] if needed else []
    parts += [f"add {scored} to your Cargo"] if scored else []
    parts += [f"earn {_count(earned.ducati, 'Ducat', 'Ducati')}"] if earned.ducati else []
    parts += [f"draw {_count(earned.draws, 'card', 'cards')}"] if earned.draws else []
    parts += [] if earned.pirates else ["bring no pirates"]
    return f"These cards {_listed(parts or ['leave you the best hand for next turn'])}."


def _making_for(view: View, place: Place) -> str:
    state, board, parts = view.state, view.me.board, []
    for name, _ in board.passengers:
        harbor = state.content.passengers[name].harbor
        distance = distances_to(state.chart, harbor)
        if harbor == place.name:
            parts.append(f"land the {name} for a fare")
        elif distance.get(place.name, 0) < distance.get(view.me.place, 0) and not parts:
            parts.append(f"be nearer to {harbor} for the {name}")
    if would_relieve(state, place.name, view.me.played):
        parts.append("relieve the flood")
    if ship := flagship(state):
        distance = distances_to(state.chart, ship.place)
        if distance.get(place.name, 0) < distance.get(view.me.place, 0):
            parts.append("close with the flagship")
    if marker := state.marker_at(place.name):
        parts.append(f"take {state.content.markers[marker].name}")
    if place.kind == "isle" and place.name not in board.explored:
        parts.append("explore")
    if place.at_sea and any(ship.place in place.exits.values() for ship in state.corsairs):
        parts.append("meet a corsair")
    if not place.at_sea and board.crew:
        parts.append("send your crew ashore")
    return (
        f"At {place.name} you can {_listed(parts[:3])}." if parts else f"{place.name} is the best in reach."
    )


def _stowing(view: View, cards: tuple[int, ...]) -> str:
    if not cards:
        return "Nothing more is worth doing this turn."
    content = view.state.content
    top = content.cards[cards[-1]]
    can_go_on = any(content.cards[number].good == top.good for number in hand_of(view))
    run = f", and you hold more {top.good}" if can_go_on else ""
    return f"This {top.good} on top gives Power {top.power} and Load {top.load} next turn{run}."


def _moving(view: View, move: actions.MoveSailor) -> str:
    if move.post in ARTILLERY_NODES:
        return f"With the {move.post.capitalize()} manned, its gun can fire."
    space = spaces(view.state.content, view.me.board.slots).get(move.post)
    if space is None:
        return _POST_GIVES[move.post]
    if space.watch:
        return f"Whoever stands in the {space.name} counts as a {space.watch}."
    if not can_trigger(view.state, member_named(view.me.board, move.sailor), space):
        return _POST_GIVES[BELOW]
    gives = next(words for effect, words in _SPACE_GIVES.items() if effect in space.effect)
    return f"Using the {space.name} {gives}."


def _ashore(view: View, action: actions.PortAction) -> str:
    content, board = view.state.content, view.me.board
    match action:
        case actions.Study() if view.state.storm and discovery(view.state) < peril(view.state).goal:
            short = peril(view.state).goal - discovery(view.state)
            return f"The table needs {_count(short, 'more step', 'more steps')} of Discovery to win."
        case actions.Refit(upgrade=upgrade) if view.state.storm and upgrade in content.guns:
            return f"The {upgrade} will tell against corsairs and the flagship."
        case actions.Study():
            step = content.discoveries[board.discovery]
            return f"Clues score nothing unspent, and reaching {step.name} is worth {step.score}."
        case actions.Refit(upgrade=upgrade):
            return f"There is time left for the {upgrade} to repay the price."
        case actions.Hire(recruit=recruit):
            traits = _listed(list(content.recruits[recruit].traits))
            return f"{recruit} ({traits}) is one more pair of hands, at sea and in every Port."
        case actions.Sell(sailor, treasures):
            takings = sum(sale_price(view.state, member_named(board, sailor), name) for name in treasures)
            return f"The Bazaar pays {takings} Ducati, and it makes room in the Hold."
        case actions.Ferry(passenger=passenger):
            return f"The {passenger} boards free, and pays a fare at {content.passengers[passenger].harbor}."
        case actions.Listen(story=story):
            return f"{story} is free to take, and each chapter pays."
        case _:
            assert_never(action)
