"""The dealer whose every shuffle and die follows from one seed."""

from engine.content.catalogue import Content
from engine.requests import Answer, Deal, DealerRequest, Give, Leave, Rebuild, Reveal, Roll, Shuffle, Transfer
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

    def copy(self) -> "SeededDealer":
        """A dealer that will deal and roll as this one would."""
        twin = SeededDealer(self._content, 0, self._stream.copy())
        twin.faces, twin.known = self.faces.copy(), self.known.copy()
        return twin

    def view(self, state: State, seat: int) -> View:
        return View(state, seat, self.known[seat])

    def answer(self, request: DealerRequest) -> Answer | Leave:
        """Do as asked. Whoever has named a good falsely must leave instead."""
        # The commonest come first, and not in a `match`, whose class patterns take several times as long.
        if type(request) is Roll:
            return Answer(tuple(map(self._stream.below, request.sides)))
        if type(request) is Deal:
            self._show(request.seat, request.handles)
        elif type(request) is Reveal:
            self._forget(request.seat, request.handles)
            return Answer(tuple([self.faces[handle] for handle in request.handles]))
        elif type(request) is Give:
            return self._give(request.transfers)
        elif type(request) is Shuffle:
            self.faces = dict(enumerate(self._stream.shuffled(request.cards)))
        elif type(request) is Rebuild:
            self._rebuild(request)
        return Answer()

    def _give(self, transfers: tuple[Transfer, ...]) -> Answer | Leave:
        cards = self._content.cards
        if liars := {t.giver for t in transfers if cards[self.faces[t.handle]].good != t.good}:
            return Leave(tuple(sorted(liars)))
        for transfer in transfers:
            self._forget(transfer.giver, (transfer.handle,))
            self._show(transfer.receiver, (transfer.handle,))
        return Answer()

    def _rebuild(self, request: Rebuild) -> None:
        self.known = [{handle: self.faces[handle] for handle in hand} for hand in request.hands]
        kept = {handle: self.faces[handle] for hand in request.hands for handle in hand}
        rest = sorted(set(request.pool) - set(kept.values()))
        self.faces = kept | dict(enumerate(self._stream.shuffled(rest), request.first_handle))

    def _show(self, seat: int, handles: tuple[int, ...]) -> None:
        known = self.known[seat] = {**self.known[seat]}
        for handle in handles:
            known[handle] = self.faces[handle]

    def _forget(self, seat: int, handles: tuple[int, ...]) -> None:
        known = self.known[seat] = {**self.known[seat]}
        for handle in handles:
            known.pop(handle, None)
