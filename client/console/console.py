"""The conversation with one player, whatever it is shown on.

Scenes and news go in by `update`, and typed lines by `enter`. Both return a `Reply`: what to tell the
player, and what to send to the game. A console draws nothing and waits for nothing.
"""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from client.console import company, questions
from client.console.book.rulebook import HelpPage, commands_page, look_up
from client.console.buttons import Button, buttons, guidance
from client.console.grammar import GRAMMAR, Grammar, is_open, verbs
from client.console.memory import NO_SCENE, Memories, Memory
from client.console.news.chronicle import Chronicle
from client.console.news.follow_ups import vote_news
from client.console.news.hearing import hear
from client.console.news.narration import LogEntry, history_first, message, opening
from client.console.previews import Marks, Preview, nightfall, preview, preview_of_posting
from client.console.reply import Reply
from client.console.sending.type_ahead import TypeAhead
from client.console.sharing import shared_page
from client.console.understanding import (
    cards_named,
    completions,
    content_of,
    understand,
    verb_of,
)
from client.console.verbs.evening import can_review, has_asked_again
from client.console.verbs.offers import cannot_accept
from client.console.verbs.table import panels
from client.console.verbs.verb import (
    Cue,
    Direction,
    Help,
    Meaning,
    Moves,
    Options,
    Panel,
    Seek,
    Share,
    Show,
    Verb,
)
from client.frontend import (
    Happened,
    LobbyScene,
    MatchScene,
    News,
    Post,
    Refused,
    Review,
    Scene,
)
from client.situation import Situation, relabelled
from client.text.markup import dim, even, mark, typed
from client.text.words import Misread, Unfinished, plain_line, split
from engine.actions import Action
from engine.events import Event, TurnBegan, TurnEnded
from engine.game import awaited_seat
from engine.view import View

_NEED_A_MATCH = ("show", "score", "away", "resign", "post", "withdraw", "nudge", "adjourn")


def _refusal(text: str) -> Reply:
    return Reply(messages=[message("refusal", text)])


def _glimpse(scene: Scene, view: View) -> MatchScene:
    return MatchScene(scene.people, view, scene.seat)


def _is_anothers_move(situation: Situation) -> bool:
    return situation.has_begun and awaited_seat(situation.state) not in (None, situation.scene.seat)


def _stand_in_takes_over(situation: Situation, news: Sequence[News]) -> bool:
    """Whether a bot begins a turn for this person, who so makes no move that would age the news."""
    began = (item.event for item in news if isinstance(item, Happened) and isinstance(item.event, TurnBegan))
    return bool(situation.match and situation.match.away) and any(
        e.seat == situation.scene.seat for e in began
    )


def _has_new_code(before: Situation, lobby: LobbyScene) -> bool:
    return lobby.short_code not in ("", before.lobby.short_code if before.lobby else "")


class Console:
    """The dialogue with one person, with no terminal of its own. All three front ends use it.

    `update` takes each scene with its news, and `enter` each typed line. Both return a `Reply`: what to
    say, and which commands to send.
    """

    grammar: ClassVar[Grammar] = GRAMMAR
    keys: ClassVar[dict[str, str]] = {}
    """Lines that a single key enters while nothing is typed."""

    def __init__(self) -> None:
        self._memories = Memories()
        self._was_refused = False
        self.is_confirming = False
        self.is_stepping_out = False
        """Whether it has quit for a review, and will be back."""

    @property
    def memory(self) -> Memory:
        """That of whoever has the keyboard."""
        return self._memories.current

    @property
    def situation(self) -> Situation:
        return self.memory.situation

    @property
    def chronicle(self) -> Chronicle:
        return self.memory.chronicle

    @property
    def ahead(self) -> TypeAhead:
        return self.memory.ahead

    @property
    def is_asking(self) -> bool:
        """Whether things wait for the player to type."""
        return self.situation.question is not None

    @property
    def is_settled(self) -> bool:
        """Whether every command sent has had its answer."""
        return self.memory.outbox.sent is None

    @property
    def default_line(self) -> str:
        """What Enter alone stands for at a keyboard. On a pipe, a blank line is never a move."""
        if not self.is_settled or self.is_confirming:
            return ""
        if can_review(self.situation):
            return "" if has_asked_again(self.situation) else "review"
        if self.situation.question == "trade" and self.situation.unasked:
            return "ask"
        return "decline" if cannot_accept(self.situation) else ""

    @property
    def way_out(self) -> str:
        """What Esc stands for once there is nothing to close or clear. It never leaves a game."""
        return ""

    @property
    def panels(self) -> list[Panel]:
        """The parts of the table that there are to see."""
        return panels(self.situation) if self.situation.has_begun else []

    def update(self, scene: Scene, news: Sequence[News]) -> Reply:
        """The reply's commands are moves that need no asking."""
        self._memories.turn_to(scene)
        before, reply = self.situation, Reply()
        for item in news:
            if isinstance(item, Happened):
                reply.extend(self._witness(item.event, Situation(_glimpse(scene, item.view), {})))
            elif told := hear(item, before, scene):
                reply.messages.append(told)
        if isinstance(scene, MatchScene) and scene.view:
            if before.has_begun and before.view.seat != scene.view.seat:
                self.memory.labels = {}
            self.memory.labels = relabelled(self.memory.labels, scene.view)
            self.chronicle.take_stock(scene.view.state)
        now = self.memory.situation = Situation(scene, self.memory.labels, self.memory.unasked.offers)
        if now.has_begun and not before.has_begun:
            reply.sights.clear()  # A resumed match brings its whole history.
            if now.state.turn == 1 and not (now.match and now.match.caption):
                reply.messages = opening(now, reply.messages)
            else:
                reply.messages = history_first(reply.messages)
        if isinstance(scene, LobbyScene) and _has_new_code(before, scene):
            reply.clipboard = scene.line_to_send
        reply.messages += vote_news(before, now) + self._interruption(news)
        self.memory.outbox.hear(before, now, news)
        if _stand_in_takes_over(now, news):
            self.chronicle.catch_up(now.state)
        self.chronicle.record(reply.messages)
        if self.is_settled and (action := self._unasked_move()):
            reply.commands.append(self.memory.outbox.act(now, action))
        while self.ahead.waiting and self._is_ready_for_more():
            reply.extend(self._enter_now(self.ahead.waiting.popleft()))
        return reply

    def _witness(self, event: Event, glimpse: Situation) -> Reply:
        if isinstance(event, TurnEnded) and event.seat == glimpse.scene.seat:
            self.memory.labels = {}
        told, sights = self.chronicle.hear(event, glimpse)
        follow_up = self.memory.unasked.hear(event, glimpse)
        return Reply(messages=[*told, *filter(None, [follow_up])], sights=sights)

    def _interruption(self, news: Sequence[News]) -> list[LogEntry]:
        """Gives back the lines that wait, if they were typed without knowing of this."""
        if any(isinstance(item, Refused) for item in news):
            return self.ahead.give_back("A move was refused")
        if self.situation.has_ended or _is_anothers_move(self.situation):
            return self.ahead.give_back("It is another's move")
        return []

    def _is_ready_for_more(self) -> bool:
        """Between two steps of one's own turn, the dealer may still be at work."""
        return self.is_settled and (self.situation.question is not None or not self.situation.is_playing)

    def _unasked_move(self) -> Action | None:
        return self.memory.outbox.unasked_move(self.situation)

    def can_take(self, line: str) -> bool:
        """For lines from a pipe: whether this one's time has come."""
        situation = self.situation
        if not self.is_settled or situation.scene is NO_SCENE:
            return False
        if self.is_confirming:
            return True
        verb = self.verb_of(line)
        if verb and not verb.questions and verb.name not in ("hint", "undo"):
            if verb.name == "start" and situation.lobby:
                return len(situation.lobby.people) > 1
            return situation.has_begun or verb.name not in _NEED_A_MATCH
        is_waiting = situation.is_playing and not (situation.match and situation.match.away)
        return situation.question is not None or (situation.has_begun and not is_waiting)

    def enter(self, line: str, *, is_in_burst: bool = False) -> Reply:
        """`is_in_burst` says that the line came with the one before, so its answer has not been seen."""
        line, verb = plain_line(line).strip(), self.verb_of(line)
        must_wait = not self.is_settled and (is_in_burst or (verb is not None and verb.questions))
        is_overtaken = is_in_burst and self._was_refused
        if not line or not (self.ahead.waiting or must_wait or is_overtaken):
            return self._enter_now(line)
        reply = Reply(messages=self.ahead.hold(line))
        if is_overtaken:
            reply.messages += self._noted(self.ahead.give_back("A line was refused"))
        return reply

    def _enter_now(self, line: str) -> Reply:
        reply = self._answer(line)
        self._was_refused = reply.is_refusal
        if reply.is_refusal:
            reply.messages += self._noted(self.ahead.give_back("A line was refused"))
        return reply

    def _noted(self, messages: list[LogEntry]) -> list[LogEntry]:
        self.chronicle.record(messages)
        return messages

    def _answer(self, line: str) -> Reply:
        asked_to_resign, self.is_confirming = self.is_confirming, False
        if asked_to_resign and split(line) in (["yes"], ["y"], ["resign"]):
            self.memory.outbox.sent = "resign"
            return Reply(["resign"])
        if asked_to_resign:
            return Reply(messages=[message("notice", "You play on.")])
        reply = self._reply_to(line) if line else Reply()
        was_away = self.situation.match is not None and self.situation.match.away
        if (
            was_away
            and not self.situation.has_ended
            and not reply.quit
            and not {"away", "back"} & set(reply.commands)
        ):
            reply = Reply() if reply.is_refusal else reply
            reply.commands.insert(0, "back")
        return reply

    def _reply_to(self, line: str) -> Reply:
        try:
            verb, meaning = self._understand(line)
            if isinstance(meaning, Help):
                return Reply(page=self._help(meaning.topic))
        except Misread as error:
            return _refusal(str(error))
        if isinstance(meaning, Moves):
            if self.situation.state.active == self.situation.view.seat:
                self.chronicle.catch_up(self.situation.state)
            return Reply(
                [self.memory.outbox.begin(self.situation, meaning)],
                self._noted([message("event", meaning.note)] if meaning.note else []),
            )
        if meaning != "undo" and not is_open(self.situation, verb):
            return _refusal(f"{typed(verb.name)} is of no use now. {self.headline()}")
        return self._obey(meaning)

    def _obey(self, meaning: Direction) -> Reply:
        assert not isinstance(meaning, Seek | Cue)
        if isinstance(meaning, Review):
            self.is_stepping_out = True
            return Reply([meaning], quit=True)
        if isinstance(meaning, Show):
            return Reply(show=meaning)
        if isinstance(meaning, Share):
            return Reply(
                page=partial(shared_page, meaning.text), page_title=meaning.title, clipboard=meaning.text
            )
        if meaning == "quit":
            return Reply(quit=True)
        if meaning == "resign":
            self.is_confirming = True
            return Reply()
        if meaning == "undo" and not self.situation.is_playing:
            return _refusal("You have no move to take back.")
        if meaning in ("undo", "hint", "claim", "start"):
            self.memory.outbox.sent = meaning
        return Reply([meaning])

    def _understand(self, line: str) -> tuple[Verb, Meaning]:
        return understand(self.situation, line, self.grammar)

    def _help(self, topic: str) -> HelpPage:
        if topic:
            return look_up(content_of(self.situation), self.grammar, topic)
        has_ship = not self.situation.has_begun or self.situation.state.rules.has_ship_board
        return commands_page(content_of(self.situation), self.grammar, has_ship=has_ship)

    def headline(self) -> str:
        if self.is_confirming:
            return mark("danger", "Resign for good? You would rank below all who stay.")
        return questions.headline(self.situation)

    def choices(self) -> list[str]:
        if self.is_confirming:
            return [f"{typed('yes')} to resign, or {typed('no')} to play on"]
        lines = questions.invitations(self.situation)
        return lines + nightfall(self.situation.state) if self.situation.question == "stow" else lines

    def buttons(self) -> list[Button]:
        """The choices, for a screen that can be pointed at."""
        return (
            [Button("Resign", "yes"), Button("Play on", "no")]
            if self.is_confirming
            else buttons(self.situation)
        )

    def guidance(self) -> list[str]:
        """What `choices` says that neither the buttons nor the table show."""
        situation = self.situation
        if situation.has_ended:
            return [*company.remarks(situation), *filter(None, [company.encore_line(situation)])]
        if self.is_confirming or situation.lobby or (situation.match and situation.match.curtain is not None):
            return []
        if situation.question is None:
            return self.choices()
        perils = nightfall(situation.state) if situation.question == "stow" else []
        return [*questions.ballot_lines(situation), *filter(None, [guidance(situation)]), *perils]

    def reminders(self) -> list[str]:
        """The commands that help one out of a fix, and that would work now."""
        usable = {verb.name for verb in verbs(self.grammar) if is_open(self.situation, verb)}
        return [name for name in ("help", "hint", "undo", "quit") if name in usable]

    def lesson(self) -> str:
        """What a teacher would say now, or a scenario's brief."""
        match = self.situation.match
        return even(match.brief) if match and not match.ending else ""

    @property
    def example(self) -> str:
        """The line that the teacher proposes."""
        return ""

    def last_line(self) -> str:
        """What the end of a pipe stands for."""
        return ""

    def verb_of(self, line: str) -> Verb | None:
        return verb_of(self.situation, line, self.grammar)

    def preview(self, line: str) -> Preview:
        """What Enter would do."""
        line = plain_line(line).strip()
        if not line or self.is_confirming:
            return Preview()
        try:
            verb, meaning = self._understand(line)
        except Misread as error:
            is_unfinished = isinstance(error, Unfinished)
            text = mark("" if is_unfinished else "danger", error)
            marks = Marks(labels=cards_named(self.situation, line, self.grammar))
            return Preview((text,), marks, is_complaint=True, is_unfinished=is_unfinished)
        if isinstance(meaning, Moves):
            shown = preview(self.situation, meaning.actions)
            return replace(shown, lines=(meaning.note, *shown.lines)) if meaning.note else shown
        if isinstance(meaning, Post) and meaning.posting:
            return preview_of_posting(self.situation, meaning.posting)
        return Preview((dim(verb.summary),))

    def completions(self, line: str) -> tuple[str, Options]:
        return completions(self.situation, line, self.grammar)
