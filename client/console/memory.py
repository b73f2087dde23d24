"""All that a console remembers of one match, for one person."""

from msgspec import Struct, field

from client.console.news.chronicle import Chronicle
from client.console.news.follow_ups import Unasked
from client.console.sending.outbox import Outbox
from client.console.sending.type_ahead import TypeAhead
from client.frontend import MatchScene, Scene
from client.situation import Labels, Situation

NO_SCENE = MatchScene((), None, None, activity="nothing")


class Memory(Struct, eq=False):
    situation: Situation = field(default_factory=lambda: Situation(NO_SCENE, {}))
    chronicle: Chronicle = field(default_factory=Chronicle)
    labels: Labels = {}
    ahead: TypeAhead = field(default_factory=TypeAhead)
    unasked: Unasked = field(default_factory=Unasked)
    outbox: Outbox = field(default_factory=Outbox)


class Memories:
    """People who share a keyboard have one each, so none is shown another's log. A rematch starts afresh."""

    def __init__(self) -> None:
        self.current = Memory()
        self._match_number = 1
        self._by_seat: dict[int | None, Memory] = {}

    def turn_to(self, scene: Scene) -> None:
        before = self.current
        if scene.night.number != self._match_number:
            self.current, self._match_number, self._by_seat = Memory(), scene.night.number, {}
        if isinstance(scene, MatchScene) and scene.is_shared:
            self.current = self._by_seat.setdefault(scene.seat, Memory())
        if self.current is not before:
            before.chronicle.record(before.ahead.give_back("It is another's move"))
