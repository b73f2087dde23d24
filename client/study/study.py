"""Going from a game to its review, from there to practice, and back. Each has the screen in its turn."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import trio

from client.console.console import Console
from client.frontend import Act, Command, FrontEnd, Judged, MatchScene, Notice
from client.frontends.reviewable import Reviewable
from client.study.practice import Practice
from client.study.review.console import ReviewConsole
from client.study.review.inquest import Inquest, open_inquest
from client.study.review.pages import line_of
from engine.review.findings import Finding
from engine.review.judging import LEAST_MISTAKE, cost
from engine.view import View


class Study:
    def __init__(self, front_end_for: Callable[[Console | None], FrontEnd], pace: float) -> None:
        self._front_end_for, self._pace = front_end_for, pace

    async def review(self, inquest: Inquest) -> None:
        console = ReviewConsole(inquest)
        while True:
            await _run_review(console, self._front_end_for(console))
            if not (view := console.fork):
                return
            await self.practise([person.name for person in inquest.people], view)
            console.come_back()

    async def practise(self, names: Sequence[str], view: View) -> None:
        game = Practice(names, view, self._pace)

        async def look_back(scene: MatchScene, seat: int) -> None:
            await self.review(Inquest(scene.people, game.history, seat))

        await game.run(Reviewable(self._front_end_for(None), look_back))

    async def review_match(self, scene: MatchScene, seat: int) -> None:
        assert scene.ending
        opening = partial(open_inquest, Path(scene.ending.file), seat)
        await self.review(await trio.to_thread.run_sync(opening, abandon_on_cancel=True))


async def _run_review(console: ReviewConsole, front_end: FrontEnd) -> None:
    inquest, judging = console.inquest, trio.CancelScope()
    scene = inquest.scene()

    async def judge() -> None:
        with judging:
            await inquest.judge_the_rest(lambda index, found: front_end.show(scene, [Judged(index, found)]))

    async def judge_try(finding: Finding, act: Act) -> None:
        loss, _ = await trio.to_thread.run_sync(
            cost, finding.moment.before, act.action, finding.mistake.better, abandon_on_cancel=True
        )
        line = line_of(inquest, finding.index, act.action)
        front_end.show(scene, [Notice(f'"{line}" {_comment(loss, finding.mistake.loss)}')])

    def obey(command: Command) -> None:
        if command == "stop":
            judging.cancel()
        elif isinstance(command, Act) and console.shown and command.position == console.shown.index:
            nursery.start_soon(judge_try, console.shown, command)

    front_end.show(scene, ())
    async with trio.open_nursery() as nursery:
        if console.is_judging:
            nursery.start_soon(judge)
        await front_end.run(obey)
        nursery.cancel_scope.cancel()


def _comment(loss: float, loss_as_played: float) -> str:
    if loss < LEAST_MISTAKE / 2:
        return "is right: no move was found that is clearly better."
    if loss < loss_as_played - 1:
        return f"is better than what was played, and still gives up about {loss:.0f}."
    return f"is no better: it gives up about {loss:.0f}."
