"""What has happened at this table, and how much of it the player has seen."""

from client.console.news.narration import LogEntry, Weight, append_merged, message, narrate
from client.console.news.sights import Passage, Sight, Vessel, last_round, sight_of
from client.situation import Situation
from client.text.markup import mark
from engine import events as e
from engine.outcome import scores
from engine.state import State

MAX_LOG_MESSAGES = 2000
_REBUILT = (
    "The deck and all Pirate stacks are shuffled together and dealt again, so discards are now other cards."
)


class Chronicle:
    """The log, the scores turn by turn, and the course that each vessel last sailed."""

    def __init__(self) -> None:
        self.log: list[LogEntry] = []
        self.seen = 0
        """How much of the log came before the last move that the player made on a turn of their own."""
        self.scores_seen: tuple[int, ...] = ()
        """The scores at that moment."""
        self.history: list[list[int]] = []
        """Every seat's score after each turn."""
        self.wakes: dict[Vessel, Passage] = {}
        self._berths: dict[Vessel, str] = {}
        self._had_deck = False
        self._offer: e.Offered | None = None

    def hear(self, event: e.Event, situation: Situation) -> tuple[list[LogEntry], list[Sight]]:
        """What to tell and to show of an event. `situation` is as things stood just after it."""
        told = [entry] if (entry := narrate(event, situation, self._offer)) else []
        sights = [sight] if (sight := sight_of(event, situation, self._berths)) else []
        if isinstance(sight, Passage):
            self.wakes[sight.vessel], self._berths[sight.vessel] = sight, sight.places[-1]
        if isinstance(event, e.TurnBegan | e.Undone):
            self.wakes.pop(event.seat, None)
        if isinstance(event, e.Left) and not situation.state.over:
            told.append(message("event", _REBUILT))
        if isinstance(event, e.Offered):
            self._offer = event
        if isinstance(event, e.TurnEnded):
            self.history.append(scores(situation.state))
        if isinstance(event, e.Drew) and self._had_deck and not situation.state.deck:
            banner, self._had_deck = last_round(situation), False
            told.append(LogEntry("event", (mark("gold", banner.title), banner.text), weight=Weight.HEADLINE))
            sights.append(banner)
        return told, sights

    def take_stock(self, state: State) -> None:
        self._berths = {seat: player.place for seat, player in enumerate(state.players)}
        self._berths |= {ship.name: ship.place for ship in state.corsairs}
        self._had_deck = bool(state.deck)
        self.scores_seen = self.scores_seen or tuple(scores(state))

    def catch_up(self, state: State) -> None:
        """The player has moved, so all before now is old news."""
        self.seen, self.scores_seen = len(self.log), tuple(scores(state))

    def record(self, messages: list[LogEntry]) -> None:
        fresh = self.log[self.seen :]
        for told in messages:
            if told.tone not in ("refusal", "hint"):
                append_merged(fresh, told)
        self.log[self.seen :] = fresh
        excess = max(0, len(self.log) - MAX_LOG_MESSAGES)
        del self.log[:excess]
        self.seen = max(0, self.seen - excess)
