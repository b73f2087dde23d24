"""Stepping out from a finished game to its review."""

from collections.abc import Awaitable, Callable, Sequence

import trio
from msgspec.structs import replace

from client.errors import BadInput, Failure
from client.frontend import Command, FrontEnd, MatchScene, News, Notice, Review, Scene


class Reviewable:
    """A front end from which the player can step out to a review, until the next match begins."""

    def __init__(self, inner: FrontEnd, review: Callable[[MatchScene, int], Awaitable[None]]) -> None:
        self._inner, self._review = inner, review
        self._scene: Scene | None = None
        self._reviewing = trio.CancelScope()

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        if isinstance(scene, MatchScene) and scene.ending and scene.ending.kind == "finished" and scene.view:
            scene = replace(scene, ending=replace(scene.ending, can_review=True))
        if isinstance(scene, MatchScene) and not scene.ending:
            self._reviewing.cancel()
        self._scene = scene
        self._inner.show(scene, news)

    async def run(self, send: Callable[[Command], None]) -> None:
        wishes: list[tuple[MatchScene, int]] = []

        def sift(command: Command) -> None:
            if not isinstance(command, Review):
                send(command)
            elif isinstance(self._scene, MatchScene) and self._scene.ending:
                wishes.append((self._scene, command.seat))

        await self._inner.run(sift)
        while wishes and self._scene:
            news: list[News] = []
            try:
                with trio.CancelScope() as self._reviewing:
                    await self._review(*wishes.pop())
            except (BadInput, Failure) as trouble:
                news.append(Notice(trouble.message, is_warning=True))
            self._inner.show(self._scene, news)
            await self._inner.run(sift)
