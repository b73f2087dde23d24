"""The options that `play`, `host`, `join`, `watch` and `resume` share, as what they stand for."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from client.commands.shared.address_options import AddressOptions
from client.frontend import FrontEnd, MatchScene
from client.frontends.choose import choose_front_end, is_terminal
from client.frontends.reviewable import Reviewable
from client.play.options import PlayOptions
from client.storage.data_folder import DataFolder
from client.tables.asking import ask_name_once
from client.tables.tickets import Patience

if TYPE_CHECKING:
    from client.console.console import Console
    from client.study.study import Study

WATCHABLE_PACE_SECONDS = 0.35


class TableOptions(Struct, frozen=True):
    plain: bool = False
    ascii_only: bool = False
    no_mouse: bool = False
    no_motion: bool = False
    as_json: bool = False
    name: str | None = None
    save: Path | None = None
    autoplay: str | None = None
    pace: float | None = None
    drop_after: float | None = None
    listen: str | None = None
    advertise: Sequence[str] = ()
    open_port: bool = False
    relays: Sequence[str] = ()
    internet: bool = False
    mailboxes: Sequence[str] = ()
    wait: float | None = None

    def front_end(self, console: "Console | None" = None) -> FrontEnd:
        """For a match, at the end of which a person is offered its review."""

        async def review(scene: MatchScene, seat: int) -> None:
            await self.study().review_match(scene, seat)

        front_end = self.bare_front_end(console)
        return Reviewable(front_end, review) if self.is_attended else front_end

    def study(self) -> "Study":
        from client.study.study import Study

        return Study(self.bare_front_end, self.play_options.pace)

    def bare_front_end(self, console: "Console | None" = None) -> FrontEnd:
        return choose_front_end(
            self.plain,
            self.ascii_only,
            self.as_json,
            console,
            has_mouse=not self.no_mouse,
            has_motion=not self.no_motion,
        )

    @property
    def is_attended(self) -> bool:
        return is_terminal() and not self.as_json

    @property
    def patience(self) -> Patience:
        return Patience(self.is_attended, self.wait)

    def ask_for_a_name(self) -> None:
        """So that no newcomer sits among friends under a login name."""
        if self.is_attended and self.name is None and self.autoplay is None:
            ask_name_once(DataFolder())

    @property
    def play_options(self) -> PlayOptions:
        usual_pace = WATCHABLE_PACE_SECONDS if self.is_attended else 0.0
        pace = usual_pace if self.pace is None else self.pace
        return PlayOptions(
            self.autoplay,
            pace,
            self.drop_after,
            stays_after_end=not self.as_json,
            has_curtain=self.is_attended,
        )

    @property
    def addresses(self) -> AddressOptions:
        return AddressOptions(
            self.listen, self.advertise, self.open_port, self.relays, self.internet, self.mailboxes
        )
