"""A visitor's own copy of the records, which holds the desk to one story."""

from protocol.errors import Malformed, ProtocolError
from protocol.exchange.invite import pin_of
from protocol.tournament.documents import read_document
from protocol.tournament.event import Tournament


class TwoStories(ProtocolError):
    """The organiser has signed two records with one number."""

    def __init__(self, number: int, document: bytes) -> None:
        super().__init__(f"the organiser has signed two different records with the number {number}")
        self.number, self.document = number, document


class RecordCopy:
    """It makes every check that a stranger would, but for replaying the matches."""

    def __init__(self, pin: bytes) -> None:
        """`pin` is the invite's. A desk answers under the key that signs its records."""
        self.tournament: Tournament | None = None
        self.hashes: list[str] = []
        self._pin = pin

    def hear(self, number: int, data: bytes) -> bool:
        """Whether it is new. Raises a `ProtocolError`, having changed nothing, if it does not fit."""
        document = read_document(data)
        if pin_of(bytes.fromhex(document.organiser)) != self._pin:
            raise Malformed("it is not signed by the desk's own key")
        if number <= len(self.hashes):
            if document.hash != self.hashes[number - 1]:
                raise TwoStories(number, data)
            return False
        if self.tournament:
            self.tournament.apply(document)
        else:
            self.tournament = Tournament(document)
        self.hashes.append(document.hash)
        return True
