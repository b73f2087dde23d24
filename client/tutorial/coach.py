"""A first whole voyage, with tips. It is a real match, so they come as the game allows."""

from functools import lru_cache

from client.console.advice import next_step
from client.console.buttons import or_try
from client.console.console import Console
from client.console.reply import Reply
from client.frontend import Act
from client.situation import Situation
from client.text.markup import bold, typed
from client.tutorial.lessons import FIRST_SHIP_ROUND, course_to_learn, lessons
from engine.content.loading import bundled_content

RULES, RIVAL, SEED = "voyage", "novice", 20
# Chance decides whether these come up, so they are taught when they do and never asked for.
_BY_CHANCE = ("discard", "answer", "compass")


class Coach(Console):
    """A console that also teaches: it brings up each lesson when the game first calls for it."""

    def __init__(self) -> None:
        super().__init__()
        self._unlearnt = {lesson.name: lesson for lesson in lessons(bundled_content())}
        self._advice_in = lru_cache(maxsize=1)(self._advise)

    @property
    def still_to_learn(self) -> list[str]:
        return [name for name in self._unlearnt if name not in _BY_CHANCE]

    @property
    def example(self) -> str:
        return self._advice_in(self.situation)[1]

    def _answer(self, line: str) -> Reply:
        situation = self.situation
        reply = super()._answer(line)
        for command in reply.commands:
            if isinstance(command, Act):
                done = [
                    each.name
                    for each in self._unlearnt.values()
                    if each.is_done_by(situation, command.action)
                ]
                for name in done:
                    del self._unlearnt[name]
        return reply

    def guidance(self) -> list[str]:
        """A tip has its own example, and a second would confuse."""
        return [
            line
            for line in super().guidance()
            if not self.example or not line.endswith(or_try(self.situation))
        ]

    def lesson(self) -> str:
        text, example = self._advice_in(self.situation)
        return f"{text} Try: {typed(example)}" if example else text

    def _advise(self, situation: Situation) -> tuple[str, str]:
        if situation.has_ended:
            return "That was a whole game. The sheet shows where the points came from.", ""
        if situation.question is None:
            return "", ""
        round_number = (situation.state.turn - 1) // len(situation.state.players) + 1
        for lesson in self._unlearnt.values():
            if lesson.first_round <= round_number and (example := lesson.example(situation)):
                return f"{bold('Tip.')} {lesson.text}", example
        if round_number < FIRST_SHIP_ROUND:
            return "As before, and the choice is yours.", next_step(situation)
        if course := course_to_learn(situation, self._unlearnt):
            return course
        # The last in the list are the easiest to bring about.
        if ways := [lesson.way_there for lesson in self._unlearnt.values() if lesson.way_there]:
            return f"Your choice, captain, or ask for a {typed('hint')}. For another tip, {ways[-1]}.", ""
        return f"You have learnt it all. Play on to win: {typed('score')} shows how you stand.", ""
