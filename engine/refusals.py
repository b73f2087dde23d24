"""Why an action is refused."""

from enum import Enum, unique


@unique
class Reason(Enum):
    """A member's name, in lower case, is its stable code. Its value states the rule."""

    GAME_OVER = "The game is over."
    NOT_YOUR_MOVE = "It is not your move."
    NOT_NOW = "That cannot be done at this point of the turn."
    NOT_IN_HAND = "That card is not in your hand, or is named twice."
    FALSE_GOOD = "That card is not {good}, and goods must be named truthfully."
    UNKNOWN_GOOD = "There is no such good."
    PURCHASES_SPENT = "You may buy only {limit} cards a turn."
    NOTHING_TO_BUY = "There is no card there to buy."
    WRONG_LOAD = "Your Load is {load}, so you must play exactly that many cards."
    MUST_BUY = "Your Load is {load} and you hold only {held}, so you must buy or trade first."
    PLAY_ALL = "You cannot reach your Load, so you must play all that you hold."
    OFFERS_SPENT = "A turn holds at most {limit} offers and counters."
    NO_SUCH_PARTNER = "You can trade only with another player who is still in the game."
    EMPTY_TRADE = "A trade must move at least one card or Ducat."
    CANNOT_PAY = "A trade cannot pay more Ducati than the payer has."
    TOO_FEW_CARDS = "They do not hold that many cards."
    WRONG_CARD_COUNT = "Give one card for each good wanted: {count} in all."
    PAYMENT_LIMIT = "At most {limit} Ducati, net, may pass between two players in a turn."
    NO_LATE_PAYMENT = "Once the deck is empty, no Ducati may be traded."
    WRONG_DISTANCE = "This turn's sailing must be {lengths} steps long."
    NO_SUCH_CAPTAIN = "That captain is not free to pick."
    NO_ROUTE = "No route joins those places."
    ROUTE_REPEATED = "A ship cannot use one route twice in a turn."
    BAD_JUMP = "A Compass leads only to another harbor that holds no Compass."
    WRONG_CARGO = "Stow exactly the cards that you played."
    NO_ORDERS = "You have no Fresh Orders left."
    NO_SUCH_SAILOR = "Nobody of that name is in your crew."
    NO_SUCH_POST = "Your ship has no such place."
    POST_TAKEN = "That place is taken by {holder}."
    ALREADY_THERE = "{sailor} is there already, and has nothing to do there now."
    EXHAUSTED = "{sailor} is exhausted, and cannot go On Deck before resting."
    NO_GUN = "No gun fires from there."
    NOT_MANNED = "The {node} is not manned."
    NOT_IN_LINE = "That target is not in this gun's line of fire."
    NOTHING_TO_PLUNDER = "Nothing more can be taken from that ship this turn."
    NOT_IN_PORT = "Port actions need a ship that has sailed into a harbor this turn."
    FATIGUED = "{sailor} is Fatigued until your next turn."
    NOT_ON_DISPLAY = "That is not on display."
    NO_CREDIT = "That costs {price} Ducati, and Ports give no credit."
    TOO_FEW_CLUES = "The next step takes {price} Clues."
    TRACK_FINISHED = "You have reached the end of the Discovery Track."
    WRONG_SLOT = "That Upgrade does not fit that slot."
    SLOT_TAKEN = "An Improvement can be discarded only when all six slots are full."
    PASSENGER_IN_THE_WAY = "That Improvement cannot be discarded while a Passenger is on it."
    HOLD_OVERFULL = "Without that Improvement the Hold would be overfull."
    CREW_FULL = "A ship has places for only {limit} crew."
    NOT_IN_HOLD = "Sell one or more Treasures from your own Hold."
    TOO_NEAR = "That Passenger is bound for this region, and needs no ship."
    NO_BERTH = "A Passenger needs a space of Cabins that holds no other Passenger."
    TOO_MANY_STORIES = "You can follow only {limit} unfinished Stories."
    NOTHING_TO_UNDO = "Only your own last move can be undone, and only if it showed no card, die or offer."
    UNDOS_SPENT = "A turn holds at most {limit} undos."


class Refusal(Exception):
    """An action that the rules do not allow. Nothing has changed."""

    def __init__(self, reason: Reason, **details: int | str) -> None:
        super().__init__(reason.value.format(**details))
        self.reason = reason
        self.details = details

    @property
    def code(self) -> str:
        return self.reason.name.lower()
