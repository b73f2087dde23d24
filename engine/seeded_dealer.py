"""The dealer whose every shuffle and die follows from one seed."""

from engine.content.catalogue import Content
from engine.requests import Answer, Deal, DealerRequest, Give, Leave, Rebuild, Reveal, Roll, Shuffle
from engine.seed_stream import SeedStream
from engine.state import State
from engine.view import Known, View


class SeededDealer:
    """Knows every card. Screens and bots get its views, never the dealer itself."""

    def __init__(self, content: Content, players: int, stream: SeedStream) -> None:
        self._content = content
        self._stream = stream
        self.faces: dict[int, int] = {}
        """The card number behind every handle."""
        self.known: list[Known] = [{} for _ in range(players)]
        """By seat. An entry is replaced and never changed, because views share it."""

    def view(self, state: State, seat: int) -> View:
        return View(state, seat, self.known[seat])

    def answer(self, request: DealerRequest) -> Answer | Leave:
        """Do as asked. Whoever has named a good falsely must leave instead."""
        match request:
            case Roll(sides):
                return Answer(tuple([self._stream.below(die) for die in sides]))
            case Deal(seat, handles):
                self._show(seat, handles)
            case Reveal(seat, handles):
                self._forget(seat, handles)
                return Answer(tuple([self.faces[handle] for handle in handles]))
            case Give(transfers):
                cards = self._content.cards
                liars = {t.giver for t in transfers if cards[self.faces[t.handle]].good != t.good}
                if liars:
                    return Leave(tuple(sorted(liars)))
                for transfer in transfers:
                    self._forget(transfer.giver, (transfer.handle,))
                    self._show(transfer.receiver, (transfer.handle,))
            case Shuffle(numbers):
                self.faces = dict(enumerate(self._stream.shuffled(numbers)))
            case Rebuild(pool, hands, first_handle):
                self.known = [{handle: self.faces[handle] for handle in hand} for hand in hands]
                kept = {handle: self.faces[handle] for hand in hands for handle in hand}
                rest = sorted(set(pool) - set(kept.values()))
                self.faces = kept | dict(enumerate(self._stream.shuffled(rest), first_handle))
        return Answer()

    def _show(self, seat: int, handles: tuple[int, ...]) -> None:
        self.known[seat] = {**self.known[seat], **{handle: self.faces[handle] for handle in handles}}

    def _forget(self, seat: int, handles: tuple[int, ...]) -> None:
        self.known[seat] = {
            handle: card for handle, card in self.known[seat].items() if handle not in handles
        }
