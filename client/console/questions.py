"""What the player is being asked, or whom the table is waiting for."""

import math
import time

from client.console.grammar import is_open, verbs
from client.console.verbs.offers import cannot_accept, open_offer
from client.frontend import BallotInfo, LobbyScene
from client.situation import Situation
from client.text import nouns, storm
from client.text.markup import even, typed
from engine.outcome import scores, winners
from engine.state import State
from engine.trading.main_phase import cards_to_play
from engine.trading.maritime_power import excess_cards
from engine.voyage.port import visitors

CARDS_DRAWN_A_TURN = 3.5
SLOW_SECONDS = 20
CLOCK_SECONDS = 5
MOST_LOBBY_CHOICES = 5
_LOBBY_CHOICES = ("start", "admit", "internet", "add", "kick", "say")
"""The most useful first."""


def deck_text(state: State) -> str:
    if not state.deck:
        return "deck empty: last " + ("turn" if state.rules.is_over(state, False) else "round")
    a_round = CARDS_DRAWN_A_TURN * max(1, len(state.staying_from(0)))
    # One round in several draws twice the usual.
    if len(state.deck) <= 2 * a_round:
        return f"deck {len(state.deck)}: may end this round"
    if state.storm:  # It mostly ends the game before the deck does.
        return f"round {state.storm.round}, deck {len(state.deck)}"
    return f"deck {len(state.deck)}: about {nouns.count(math.ceil(len(state.deck) / a_round), 'round')} left"


def is_clock_shown(situation: Situation) -> bool:
    """Whether the screen can change with nothing but time."""
    is_anyone_offline = any(person.link == "offline" for person in situation.scene.people)
    is_waiting = situation.match is not None and situation.match.waiting_for and not situation.question
    return bool(is_anyone_offline or is_waiting)


def clock(since: float) -> str:
    """In coarse steps, so that a waiting screen is seldom redrawn."""
    elapsed = max(0, int(time.monotonic() - since))
    return nouns.minutes_and_seconds(elapsed - elapsed % CLOCK_SECONDS)


def headline(situation: Situation) -> str:
    if situation.lobby:
        return _lobby_headline(situation, situation.lobby)
    if situation.match and situation.match.ending:
        is_result = situation.match.ending.kind == "finished" and situation.has_begun
        return (
            (situation.match.ending.verdict or verdict(situation))
            if is_result
            else situation.match.ending.explanation
        )
    if situation.match and (seat := situation.match.curtain) is not None:
        return f"Pass the keyboard to {situation.name(seat, 24)}. Everyone else, look away."
    return _question(situation) if situation.question else waiting_line(situation)


def verdict(situation: Situation) -> str:
    best = winners(situation.state)
    if situation.state.storm and situation.state.staying_from(0):
        return storm.verdict(situation.state)
    if not best:
        return "Nobody is left to win."
    names = nouns.listed([situation.who(seat, "You" if seat == best[0] else "you") for seat in best])
    verb = "share the win" if len(best) > 1 else "win" if best == [situation.scene.seat] else "wins"
    return f"{names} {verb} with {nouns.ducati(scores(situation.state)[best[0]])} in all."


def _question(situation: Situation) -> str:
    state, me = situation.state, situation.me
    match situation.question:
        case "discard":
            power = state.top_card(situation.view.seat).power
            return f"Your Power is {power}, so discard {nouns.count(excess_cards(state), 'card')}."
        case "trade":
            due = cards_to_play(state)
            if len(me.hand) < due:
                return f"Your Load is {due} and you hold {len(me.hand)}, so buy or trade for more."
            return f"Play {nouns.count(due, 'card')} (your Load). You may buy and trade first."
        case "answer":
            offer = open_offer(situation)
            given = nouns.bundle([good for _, good in offer.gives], offer.ducati)
            remark = (
                "" if situation.view.seat == state.active or me.has_traded else " You would gain 1 Prestige."
            )
            wanted = nouns.bundle(offer.wants, -offer.ducati)
            if state.storm and (
                harbors := [name for name, good in state.storm.floods if good in offer.wants]
            ):
                remark = f" It could relieve {nouns.listed(harbors, 'or')}."
            if cannot_accept(situation):
                wanted, remark = f"{wanted}, which you cannot give", ""
            deed = f"offers you {given} for" if offer.gives or offer.ducati > 0 else "asks you for"
            return f"{situation.name(offer.sender, 16)} {deed} {wanted}.{remark}"
        case "sail":
            steps = nouns.count(state.steps_to_sail, "step")
            return f"Sail from {me.place}: your Ship icons give {steps}.{_orders(situation)}"
        case "captain":
            return "Pick your captain, whose power is yours for the whole game."
        case "compass":
            return "You found a Compass. Jump to another harbor and take its marker?"
    if state.in_port and state.rules.has_ship_board:
        free = len(visitors(state))
        return (
            f"In Port at {me.place}, with {nouns.count(free, 'sailor')} free for errands.{_orders(situation)}"
        )
    if state.rules.has_ship_board:
        return f"{'At sea at' if state.place.at_sea else 'Lying at'} {me.place}.{_orders(situation)}"
    return "Which card goes on top of your Cargo? It sets next turn's Power and Load."


def _orders(situation: Situation) -> str:
    if not situation.state.rules.has_ship_board:
        return ""
    return f" {nouns.count(situation.me.board.fresh_orders, 'Order')} to give."


def waiting_line(situation: Situation) -> str:
    match = situation.match
    if match is None or match.ending:
        return ""
    is_anyone_offline = any(match.people[seat].link == "offline" for seat in match.waiting_for)
    if match.advice and (match.is_paused or not is_anyone_offline):
        return even(match.advice)
    # A yes holds its voter back, so an open ballot is the reason for the wait even if the accused is back.
    voting = " ".join(_ballot_text(situation, ballot) for ballot in match.ballots)
    for seat in match.waiting_for:
        if match.people[seat].link == "offline":
            how = "has quit" if match.people[seat].has_quit else "is offline"
            absence = f"{situation.name(seat, 16)} {how}, {clock(match.people[seat].link_since)}."
            return f"{absence} {voting or _way_on(situation, seat)}".strip()
    if voting:
        return voting
    if match.away and situation.is_playing:
        return "A bot is playing your seat. Enter any line to take it back."
    is_slow = time.monotonic() - match.waiting_since > SLOW_SECONDS and match.waiting_since
    timer = f", {clock(match.waiting_since)}" if is_slow else ""
    names = nouns.listed([situation.name(seat, 16) for seat in match.waiting_for])
    if match.activity == "deciding" and names:
        if situation.has_begun and (offer := situation.state.offer):
            terms = nouns.terms(offer.gives, offer.wants, offer.ducati)
            whose = "your" if offer.sender == situation.scene.seat else situation.whose(offer.sender)
            return f"{names} is weighing {whose} offer of {terms}{timer}."
        return f"{names} is thinking{timer}."
    doing = {"shuffling": "Shuffling the deck", "dealing": "Dealing", "agreeing": "Agreeing on the turn"}
    return doing.get(match.activity, "Waiting") + (
        f", waiting for {names}{timer}." if is_slow and names else "."
    )


def _way_on(situation: Situation, absent: int) -> str:
    if not situation.is_playing:
        return ""
    people = [situation.scene.people[seat] for seat in situation.state.staying_from(0)]
    links = [person.link for person in people if not person.is_bot]
    if 2 * links.count("offline") < len(links):
        return f"Wait, or {typed(f'drop {situation.seat_words[absent]}')} to go on without them."
    return f"Too few remain to drop them: wait, {typed('quit')} for now, or {typed('claim')}."


def _ballot_text(situation: Situation, ballot: BallotInfo) -> str:
    def names(seats: tuple[int, ...]) -> str:
        return nouns.listed([situation.who(seat) for seat in seats])

    votes = f"Votes to drop {names(ballot.accused)}: {names(ballot.yes)}."
    return f"{votes} Waiting for {names(ballot.waiting_for)} to vote." if ballot.waiting_for else votes


def _lobby_headline(situation: Situation, lobby: LobbyScene) -> str:
    free = lobby.size - len(lobby.people)
    ticket = "code" if lobby.short_code else "invite"
    if lobby.missing and not lobby.arrivals:
        return f"Waiting for {nouns.listed([even(name) for name in lobby.missing])} to sit down."
    if lobby.is_host:
        if lobby.arrivals:
            name = even(lobby.arrivals[0].name)
            return f"If {name} sees the same four words, {typed(f'admit {name}')}."
        if lobby.awaited:
            names = nouns.listed([even(name) for name in lobby.awaited])
            return f"Waiting for {names} to play again. Or {typed('start')} without them."
        if not free and lobby.starts_when_full:
            return "The table is full."
        if not free:
            return f"The table is full. When all are ready, {typed('start')}."
        return f"Waiting for {nouns.count(free, 'more player')}. Send them the {ticket}."
    if lobby.night.number > 1 and len(lobby.people) < lobby.size:
        return "You are in. Waiting for the others, or for the host to start."
    return (
        "Waiting for the host to start the match." if lobby.people else "Waiting for the host to admit you."
    )


def ballot_lines(situation: Situation) -> list[str]:
    lines = []
    for ballot in situation.match.ballots if situation.match else ():
        if situation.question:
            lines.append(_ballot_text(situation, ballot))
        words = " ".join(situation.seat_words[seat] for seat in ballot.accused)
        if situation.scene.seat in ballot.waiting_for:
            lines.append(
                f"{typed(f'drop {words}')} to go on without them, or {typed(f'keep {words}')} to wait"
            )
    return lines


def _after_leaving(situation: Situation) -> str:
    people = situation.scene.people
    is_needed = any(people[seat].link == "here" for seat in situation.state.staying_from(0))
    if is_needed and situation.match and situation.match.is_networked:
        return (
            "You are out of the game, but your bots play on from this machine. The others need you to stay."
        )
    return f"You are out of the game. Watch it, or {typed('quit')}."


def invitations(situation: Situation) -> list[str]:
    """The choices, one line for each verb that would do something."""
    usable = [verb for verb in verbs() if is_open(situation, verb)]
    if situation.lobby:
        listed = [verb for name in _LOBBY_CHOICES for verb in usable if verb.name == name]
        return [f"{typed(verb.form)}  {verb.summary}" for verb in listed[:MOST_LOBBY_CHOICES]]
    if situation.has_ended:
        uses = {"review": "to learn what cost most", "again": "to play another"}
        again = [f"{typed(verb.name)} {uses[verb.name]}" for verb in usable if verb.name in uses]
        return [*again, f"{typed('quit')} to leave, or {typed('show')} any part of the table"]
    if situation.match and situation.match.curtain is not None:
        return [f"{typed('ready')} to see your cards"]
    if situation.has_begun and situation.scene.seat is not None and situation.me.left:
        return [_after_leaving(situation)]
    # What ends the turn comes last.
    usable.sort(key=lambda verb: (verb.name == "stow", verb.name == "buy"))
    lines = [line for verb in usable if verb.invitation and (line := verb.invitation(situation))]
    return ballot_lines(situation) + lines
