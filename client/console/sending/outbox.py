"""The command that waits for the game's answer, and the moves that follow it without asking."""

from collections.abc import Sequence

from client.console.understanding import is_legal
from client.console.verbs.verb import Moves
from client.frontend import Act, Command, Happened, Hinted, News, Notice, Refused
from client.situation import Situation
from engine.actions import Action, Decline
from engine.events import Traded, Undone


class Outbox:
    def __init__(self) -> None:
        self.sent: Command | None = None
        self._queued: list[Action] = []
        self._declining_turn: int | None = None
        self._has_undone = False

    def begin(self, situation: Situation, moves: Moves) -> Act:
        first, *self._queued = moves.actions
        if moves.declines_rest:
            self._declining_turn = situation.state.turn
        return self.act(situation, first)

    def act(self, situation: Situation, action: Action) -> Act:
        assert situation.match
        self.sent = Act(action, situation.match.position)
        return self.sent

    def hear(self, before: Situation, now: Situation, news: Sequence[News]) -> None:
        events = [item.event for item in news if isinstance(item, Happened)]
        self._has_undone = isinstance(events[-1], Undone) if events else self._has_undone
        is_refused = any(isinstance(item, Refused) for item in news)
        if is_refused or any(isinstance(event, Traded) for event in events):
            self._queued.clear()
        if is_refused or now.has_ended or self._is_answered(before, now, news):
            self.sent = None

    def _is_answered(self, before: Situation, now: Situation, news: Sequence[News]) -> bool:
        if self.sent == "resign":
            return not now.is_playing
        if (now.match and now.match.position) != (before.match and before.match.position):
            return True
        if isinstance(self.sent, Act) or self.sent == "undo":
            return any(isinstance(item, Notice) and item.is_warning for item in news)
        return any(isinstance(item, Hinted | Notice) for item in news)

    def unasked_move(self, situation: Situation) -> Action | None:
        """The rest of a line, a standing refusal, or a step that public facts force."""
        if situation.question is None:
            return None
        if self._queued and is_legal(situation, self._queued[0]):
            return self._queued.pop(0)
        self._queued.clear()
        if situation.question == "answer" and self._declining_turn == situation.state.turn:
            return Decline()
        # A step that the hand forces is never taken unasked: the speed would give the hand away.
        if situation.question in ("sail", "stow") and len(situation.menu) == 1 and not self._has_undone:
            return situation.menu[0]
        return None
