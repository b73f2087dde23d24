"""The dealer that nobody has to trust.

A card is under the joint key until it is dealt, and from then on under its holder's key alone. An operation
moves cards only after its last stage, so one that is abandoned leaves every card where it was.
"""

from collections.abc import Generator, Mapping
from typing import Any

from engine.content.catalogue import Content
from engine.requests import Answer, Deal, DealerRequest, Give, Leave, Rebuild, Reveal, Roll, Shuffle, Transfer
from engine.state import State
from engine.view import Known
from protocol.dealers.interface import Operation, Stage
from protocol.dealers.sealed.dice import DiceStage, read_dice
from protocol.dealers.sealed.elgamal import SealedCard, SealedCards, face_point, locks
from protocol.dealers.sealed.group import BASE, Point, multiply, total
from protocol.dealers.sealed.keys import Keys, KeyStage, colluders, secret_key
from protocol.dealers.sealed.rebuild import STRIKING_STAGES, strike_hands
from protocol.dealers.sealed.shares import ShareStage
from protocol.dealers.sealed.shuffling import Shuffled, ShuffleStage
from protocol.dealers.sealed.trades import GiveStage, ReceiptStage


class SealedEyes:
    def __init__(
        self, seat: int, secret: int, held: Mapping[int, SealedCard], numbers: Mapping[Point, int]
    ) -> None:
        self._seat = seat
        self._secret = secret
        self._held = held
        self._numbers = numbers
        self._seen: dict[int, int | None] = {}

    def known(self, state: State) -> Known:
        """A false seed sees nothing."""
        player = state.players[self._seat]
        handles = [handle for handle in player.hand + player.pirates if handle in self._held]
        for handle in handles:
            if handle not in self._seen:
                self._seen[handle] = self._numbers.get(self._held[handle].opened(self._secret))
        return {handle: number for handle in handles if (number := self._seen[handle]) is not None}


class SealedDealer:
    """Deals cards that only their holder can read, by stages that every seat contributes to and checks.

    It keeps the encrypted deck and hands, which are public. What a seat can read is in its `SealedEyes`.
    """

    def __init__(self, match_id: bytes, content: Content, players: int) -> None:
        self._match_id = match_id
        self._content = content
        self._keys: Keys = {}
        self._numbers: dict[Point, int] = {}
        """The card number of each face."""
        self._undealt: dict[int, SealedCard] = {}
        """By handle, under the joint key."""
        self._held: list[dict[int, SealedCard]] = [{} for _ in range(players)]
        """By seat and handle, under that seat's key. Nothing is taken out, so eyes can read a state that
        lags behind the dealer. The engine knows who holds a card now, and asks for no other."""
        self._shuffles: list[Shuffled] = []
        self._progress: tuple[int, int] | None = None

    def serve(self, request: DealerRequest, staying: tuple[int, ...]) -> Operation:
        self._progress = None
        if not self._keys:
            announced = yield KeyStage(tuple(sorted(staying)))
            if cheats := colluders(announced):
                return Leave(cheats)
            self._keys = dict(announced)
        keys = {seat: self._keys[seat] for seat in sorted(staying)}
        match request:
            case Roll(sides):
                shares = yield DiceStage(keys)
                return Answer(read_dice(shares.values(), sides))
            case Deal(seat, handles):
                return (yield from self._deal(keys, seat, handles))
            case Reveal(seat, handles):
                return (yield from self._reveal(keys, seat, handles))
            case Give(transfers):
                return (yield from self._give(keys, transfers))
            case Shuffle(numbers):
                return (yield from self._counted(self._shuffle(keys, numbers), len(keys)))
            case Rebuild():
                return (yield from self._counted(self._rebuild(keys, request), len(keys) + STRIKING_STAGES))

    def progress(self) -> tuple[int, int] | None:
        return self._progress

    def eyes(self, seat: int, seed: bytes) -> SealedEyes:
        return SealedEyes(seat, secret_key(seed, self._match_id, seat), self._held[seat], self._numbers)

    def was_used(self, seat: int, seed: bytes) -> bool:
        """Whether the seed gives the seat's key and each of its permutations: all that decides a game."""
        key = multiply(secret_key(seed, self._match_id, seat), BASE)
        shuffles = (shuffle for shuffle in self._shuffles if shuffle.origin.seat == seat)
        return self._keys.get(seat, key) == key and all(shuffle.came_from(seed) for shuffle in shuffles)

    def _deal(self, keys: Keys, seat: int, handles: tuple[int, ...]) -> Operation:
        held = self._held[seat]
        if cards := {handle: self._undealt[handle] for handle in handles if handle not in held}:
            others = dict.fromkeys((other for other in keys if other != seat), locks(cards.values()))
            shares = (
                (yield ShareStage(keys, others)) if others else {}
            )  # One player can be left, in a tempest.
            for index, (handle, card) in enumerate(cards.items()):
                held[handle] = card.without(part[index] for part in shares.values())
                del self._undealt[handle]
        return Answer()

    def _reveal(self, keys: Keys, seat: int, handles: tuple[int, ...]) -> Operation:
        cards = [self._held[seat][handle] for handle in handles]
        shares = yield ShareStage(keys, {seat: locks(cards)})
        faces = (card.without([share]).body for card, share in zip(cards, shares[seat], strict=True))
        return Answer(tuple(self._numbers[face] for face in faces))

    def _give(self, keys: Keys, transfers: tuple[Transfer, ...]) -> Operation:
        given = yield GiveStage(keys, {each: self._held[each.giver][each.handle] for each in transfers})
        parcels = {transfer: given[transfer.giver][transfer] for transfer in transfers}
        goods = {face: self._content.cards[number].good for face, number in self._numbers.items()}
        verdicts = yield ReceiptStage(keys, parcels, goods)
        if liars := {verdict.seat for verdict in verdicts.values() if verdict}:
            return Leave(tuple(sorted(liars)))
        for transfer, card in parcels.items():
            self._held[transfer.receiver][transfer.handle] = card
        return Answer()

    def _shuffle(self, keys: Keys, numbers: tuple[int, ...]) -> Operation:
        deck = yield from self._shuffle_in_turn(keys, numbers)
        self._numbers.update((face_point(number), number) for number in numbers)
        self._undealt = dict(enumerate(deck))
        return Answer()

    def _rebuild(self, keys: Keys, request: Rebuild) -> Operation:
        pool = yield from self._shuffle_in_turn(keys, request.pool)
        hands = {seat: tuple(self._held[seat][handle] for handle in request.hands[seat]) for seat in keys}
        rest = yield from strike_hands(keys, pool, hands)
        if isinstance(rest, Leave):
            return rest
        self._undealt = dict(enumerate(rest, request.first_handle))
        return Answer()

    def _shuffle_in_turn(
        self, keys: Keys, numbers: tuple[int, ...]
    ) -> Generator[Stage, dict[int, Any], SealedCards]:
        joint_key, cards = total(keys.values()), tuple(map(SealedCard.face_up, numbers))
        for seat in keys:
            shuffled = (yield ShuffleStage(seat, joint_key, cards))[seat]
            self._shuffles.append(shuffled)
            cards = shuffled.cards
        return cards

    def _counted(self, operation: Operation, stages: int) -> Operation:
        """The same operation, with `progress` following it."""
        try:
            stage, done = next(operation), 0
            while True:
                self._progress = (done, stages)
                stage, done = operation.send((yield stage)), done + 1
        except StopIteration as finish:
            answer: Answer | Leave = finish.value
            return answer
        finally:
            self._progress = None
