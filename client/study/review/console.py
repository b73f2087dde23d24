"""A console that shows each mistake on the board, and lets the player try again before the answer."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from client.console.buttons import Button
from client.console.console import Console
from client.console.grammar import MOVES, Grammar
from client.console.news.chronicle import Chronicle
from client.console.news.narration import message
from client.console.reply import Reply
from client.console.verbs.table import HELP, LOOKING_VERBS
from client.console.verbs.verb import Cue, Direction, Verb
from client.frontend import Judged, News, Notice, Scene
from client.situation import Situation
from client.study.review import pages
from client.study.review.inquest import Inquest
from client.text import nouns
from client.text.markup import typed
from client.text.words import Words
from engine.actions import Action
from engine.review.findings import Finding
from engine.view import View


def _cue(word: str, summary: str, usage: str = "") -> Verb:
    def read(situation: Situation, words: Words) -> Cue:
        return Cue(word, words.number() if usage else None)

    return Verb(word, usage, summary, read, is_harmless=True)


_VERBS = (
    _cue("next", "Look at the costliest mistake that you have not seen."),
    _cue("look", "Look at the mistake with that number.", "NUMBER"),
    _cue("answer", "Show the better move, and why it is."),
    _cue("ledger", "Show the ledger and the list of mistakes."),
    _cue("practice", "Play from here against bots."),
    _cue("stop", "Stop judging, and keep what has been found."),
    Verb("quit", "", "Leave the review.", lambda _, __: "quit", ("exit",), is_harmless=True),
)


class ReviewConsole(Console):
    grammar: ClassVar[Grammar] = {
        "Review": (*_VERBS, HELP, *LOOKING_VERBS),
        **MOVES,
    }

    def __init__(self, inquest: Inquest) -> None:
        super().__init__()
        self.inquest = inquest
        self.fork: View | None = None
        """Where the player has asked to practise from."""
        self.shown: Finding | None = None
        self.is_stopped = False
        self._is_answered = self._has_opened = False
        self._seen: set[int] = set()
        self._show(None)

    @property
    def is_asking(self) -> bool:
        return True

    @property
    def is_judging(self) -> bool:
        return not self.inquest.is_complete and not self.is_stopped

    @property
    def example(self) -> str:
        if not self.shown or not self._is_answered:
            return ""
        return pages.line_of(self.inquest, self.shown.index, self.shown.mistake.better.action)

    @property
    def default_line(self) -> str:
        return "answer" if self.shown and not self._is_answered else "next" if self._unseen() else "ledger"

    @property
    def way_out(self) -> str:
        return "ledger" if self.shown else "quit"

    def can_take(self, line: str) -> bool:
        return self.is_settled and (not self.is_judging or line.strip() == "stop")

    def update(self, scene: Scene, news: Sequence[News]) -> Reply:
        """The scene is its own to choose."""
        was_judging = self.is_judging
        self.inquest.judged |= {item.index: item.judgement for item in news if isinstance(item, Judged)}
        if any(isinstance(item, Notice) for item in news):
            self.memory.outbox.sent = None
        reply = super().update(self.inquest.scene(self.shown.index if self.shown else None), news)
        if not self.shown and (not self._has_opened or was_judging != self.is_judging):
            reply.extend(self._overview())
        self._has_opened = True
        return reply

    def lesson(self) -> str:
        if not self.shown:
            return ""
        ending = (
            pages.answer(self.inquest, self.shown) if self._is_answered else "Can you find a better move?"
        )
        return f"{pages.mistake_in_words(self.inquest, self.shown)} {ending}"

    def headline(self) -> str:
        if self.shown:
            return super().headline()
        inquest = self.inquest
        sentences = [f"Review for {self.situation.name(inquest.seat, 16)}."]
        if not inquest.is_complete:
            progress = f"{len(inquest.judged)} of {len(inquest.moments)} decisions"
            sentences.append(f"Judging: {progress}." if self.is_judging else f"Stopped after {progress}.")
        if listed := len(inquest.costliest()):
            is_all = listed == len(inquest.mistakes())
            which = nouns.count(listed, "mistake") if is_all else f"The {listed} costliest mistakes"
            sentences.append(f"{which} to look at.")
        return " ".join(sentences)

    def choices(self) -> list[str]:
        own = [f"{typed(button.line)}  {button.label}" for button in self._own_buttons()]
        return [*super().choices(), *own] if self.shown else own

    def guidance(self) -> list[str]:
        return []

    def buttons(self) -> list[Button]:
        is_trying = self.shown and not self._is_answered
        moves = [each for each in super().buttons() if (verb := self.verb_of(each.line)) and verb.questions]
        return [*(moves if is_trying else []), *self._own_buttons()]

    def _own_buttons(self) -> list[Button]:
        offered = {
            Button("Show the answer", "answer"): self.shown and not self._is_answered,
            Button("Next mistake" if self._seen else "See the costliest", "next"): self._unseen(),
            Button("Play from here", "practice"): self.shown,
            Button("Ledger", "ledger"): self.shown,
            Button("Stop judging", "stop"): self.is_judging and not self.shown,
            Button("Leave the review", "quit"): not self.shown,
        }
        return [button for button, is_offered in offered.items() if is_offered]

    def _unseen(self) -> list[Finding]:
        return [finding for finding in self.inquest.costliest() if finding.index not in self._seen]

    def _unasked_move(self) -> Action | None:
        return None

    def _obey(self, meaning: Direction) -> Reply:
        costliest = self.inquest.costliest()
        match meaning:
            case Cue("next") if self._unseen():
                return self._show(self._unseen()[0])
            case Cue("look", int(number)) if 1 <= number <= len(costliest):
                return self._show(costliest[number - 1])
            case Cue("look"):
                return Reply(
                    messages=[message("refusal", f"The list has {nouns.count(len(costliest), 'mistake')}.")]
                )
            case Cue("answer") if self.shown:
                self._is_answered = True
                return Reply()
            case Cue("practice") if self.shown:
                self.fork = self.shown.moment.before
                return Reply(quit=True)
            case Cue("answer" | "practice"):
                return Reply(messages=[message("refusal", f"First pick a mistake, with {typed('next')}.")])
            case Cue("stop"):
                self.is_stopped = True
                return Reply(["stop"], page=self._overview().page, page_title="Review")
            case Cue():
                self._show(None)
                return self._overview()
        return super()._obey(meaning)

    def _overview(self) -> Reply:
        return Reply(page=partial(pages.overview, self.inquest), page_title="Review")

    def _show(self, finding: Finding | None) -> Reply:
        self.shown, self._is_answered = finding, False
        self._seen |= {finding.index} if finding else set()
        self.memory.chronicle, self.memory.labels, self.memory.outbox.sent = Chronicle(), {}, None
        super().update(self.inquest.scene(finding.index if finding else None), ())
        self.chronicle.log.clear()
        return Reply()

    def come_back(self) -> None:
        """From a practice game, to the list."""
        self._show(None)
        self.fork, self._has_opened = None, False
