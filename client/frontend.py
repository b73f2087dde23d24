"""The seam between a running game and whatever shows it: the full screen, `--plain` or `--json`.

A front end is shown a `Scene` (how things stand) with `News` (what just happened), and sends back
`Command`s. Every name and text in them is already inert.
"""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from engine.actions import Action
from engine.events import Event
from engine.refusals import Refusal
from engine.state import State
from engine.view import View

Connection = Literal["here", "online", "offline"]
"""`here` is a seat that this process runs."""
Route = Literal["direct", "relay", "forwarded"]
"""`forwarded` is by way of other players."""


class Person(Struct, frozen=True):
    name: str
    is_bot: bool = False
    link: Connection = "here"
    link_since: float = 0.0
    """When `link` last changed, on the `time.monotonic` clock."""
    path: Route | None = None
    """How the messages of a peer who is online reach us."""
    delay: int | None = None
    """Milliseconds there and back, if there is a link to measure."""


class Arrival(Struct, frozen=True):
    """Someone on the LAN who waits for the host to admit them."""

    name: str
    phrase: str


class LobbyScene(Struct, frozen=True):
    rules: str
    deck: str
    size: int
    people: tuple[Person, ...]
    seat: int | None
    is_host: bool
    invite: str = ""
    watch_invite: str = ""
    notes: tuple[str, ...] = ()
    """Sentences to keep in sight: who can reach the invite, what the deck does not protect."""
    arrivals: tuple[Arrival, ...] = ()
    can_open_port: bool = False
    starts_when_full: bool = False
    short_code: str = ""
    short_watch_code: str = ""
    line_to_send: str = ""
    """All that a friend needs, as one message."""
    is_on_internet: bool = False


class BallotInfo(Struct, frozen=True):
    accused: tuple[int, ...]
    yes: tuple[int, ...]
    waiting_for: tuple[int, ...]


class Ending(Struct, frozen=True):
    """Why nothing more will happen here. Only `finished` has a result."""

    kind: Literal["finished", "dropped", "left", "halted", "claimed"]
    explanation: str
    file: str
    state_hash: str
    state: State | None = None
    """The last state, also of a match that ended during set-up and so has no view."""


class MatchScene(Struct, frozen=True):
    people: tuple[Person, ...]
    view: View | None
    """None until set-up is over. A spectator's knows no card, and its seat is the active player's."""
    seat: int | None
    """None for a spectator."""
    position: int = 0
    activity: Literal["deciding", "shuffling", "dealing", "agreeing", "nothing"] = "deciding"
    waiting_for: tuple[int, ...] = ()
    waiting_since: float = 0.0
    your_move: bool = False
    """The person at this terminal, and not a bot in their place, is to decide now."""
    can_undo: bool = False
    away: bool = False
    progress: tuple[int, int] | None = None
    """Of a shuffle: stages done, stages in all."""
    agreed: tuple[int, str] | None = None
    """The last checkpoint's turn and hash."""
    ballots: tuple[BallotInfo, ...] = ()
    is_networked: bool = False
    ending: Ending | None = None
    advice: str = ""
    """Why the match does not go on and what to do, if it is more than a wait for someone's move."""
    is_resigning: bool = False


Scene = LobbyScene | MatchScene


class Happened(Struct, frozen=True):
    event: Event
    view: View
    """This terminal's view just after the input that caused the event."""


class Agreed(Struct, frozen=True):
    turn: int
    state_hash: str
    state: State


class Said(Struct, frozen=True):
    name: str
    text: str
    is_suggestion: bool = False


class Notice(Struct, frozen=True):
    text: str
    is_warning: bool = False


class Refused(Struct, frozen=True):
    refusal: Refusal
    action: Action | None = None


class Hinted(Struct, frozen=True):
    action: Action
    reason: str
    view: View


class Invited(Struct, frozen=True):
    code: str
    watch: str
    short: str | None = None
    short_watch: str | None = None


News = Happened | Agreed | Said | Notice | Refused | Hinted | Invited


class Act(Struct, frozen=True):
    """Always answered, by a scene at a later position or by `Refused`."""

    action: Action
    position: int
    """Of the scene that the player was answering, so that a late command cannot land on a new question."""


class Say(Struct, frozen=True):
    text: str
    is_suggestion: bool = False


class CastVote(Struct, frozen=True):
    """`drop NAME`, or `keep NAME` to say no."""

    seats: tuple[int, ...]
    drop: bool


class Dismiss(Struct, frozen=True):
    """The host sends away someone who is seated or waiting in the lobby."""

    name: str


class Admit(Struct, frozen=True):
    name: str


Word = Literal[
    "undo", "hint", "away", "back", "resign", "claim", "start", "add bot", "open port", "internet", "new code"
]
Command = Act | Say | CastVote | Dismiss | Admit | Word


class FrontEnd(Protocol):
    def show(self, scene: Scene, news: Sequence[News]) -> None:
        """Called on the Trio thread, perhaps before `run`. It must not block."""

    async def run(self, send: Callable[[Command], None]) -> None:
        """Return when the player is done, which leaves an unfinished match resumable.

        `send` must be called on the Trio thread. A front end that has nothing more to show returns by
        itself after an `Ending`. If it is cancelled, it restores the terminal first.
        """
