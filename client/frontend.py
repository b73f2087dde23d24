"""The seam between a running game and whatever shows it: the full screen, `--plain` or `--json`.

A front end is shown a `Scene` (how things stand) with `News` (what just happened), and sends back
`Command`s. Every name and text in them is already inert.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from msgspec import Struct

from engine.actions import Action
from engine.events import Event
from engine.refusals import Refusal
from engine.state import State
from engine.trading.postings import Posting
from engine.view import View

if TYPE_CHECKING:
    from engine.review.judging import Judgement

LOW_SECONDS = 15.0
"""With no more than this on a clock, it turns red and rings."""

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
    has_quit: bool = False
    """Of one who is offline: by their own choice."""
    is_friend: bool = False
    """In a lobby: we have played with this key before."""


class Night(Struct, frozen=True):
    """Where a lobby or a match stands in a row of them."""

    number: int = 1
    to_follow: int = 0
    """How many more matches of a series."""
    wins: tuple[tuple[str, int], ...] = ()
    """By name, the most first."""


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
    night: Night = Night()
    clock: str = ""
    """As minutes+seconds."""
    awaited: tuple[str, ...] = ()
    """Those of the last match for whom a rematch waits, and then starts by itself."""
    missing: tuple[str, ...] | None = None
    """At a tournament's table: those of its seating who have yet to sit down."""
    join_options: str = ""
    """What a guest must type after the code."""


class BallotInfo(Struct, frozen=True):
    accused: tuple[int, ...]
    yes: tuple[int, ...]
    waiting_for: tuple[int, ...]


class ClockFace(Struct, frozen=True):
    seconds_left: float
    running_since: float | None

    def left_at(self, now: float) -> float:
        return max(0.0, self.seconds_left - (0 if self.running_since is None else now - self.running_since))

    def is_low_at(self, now: float) -> bool:
        return self.left_at(now) <= LOW_SECONDS


class Encore(Struct, frozen=True):
    """After a match that can be played again."""

    willing: tuple[int, ...] = ()
    host: int | None = None
    """Who would open the next table, if not the player here."""
    is_open: bool = False
    has_asked: bool = False
    is_retry: bool = False
    """Whether it would be the same position again, so that there is nothing to choose."""


class Ending(Struct, frozen=True):
    """Why nothing more will happen here. Only `finished` has a result."""

    kind: Literal["finished", "dropped", "left", "halted", "claimed", "adjourned"]
    explanation: str
    file: str
    state_hash: str
    state: State | None = None
    """The last state, also of a match that ended during set-up and so has no view."""
    goes_on: bool = False
    """Whether the next match of a series follows unasked."""
    verdict: str = ""
    """If the scores are beside the point: what counts in their place."""
    remarks: tuple[str, ...] = ()
    """What else came of it, such as a medal or a par."""
    fields: Mapping[str, object] = {}
    """The same, for JSON."""
    can_review: bool = False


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
    clocks: tuple[ClockFace, ...] = ()
    countdown: tuple[tuple[int, ...], float] | None = None
    """The seats on which a vote will begin unless they move, and when."""
    postings: tuple[tuple[int, Posting], ...] | None = None
    """Each with its seat. None in a lesson or a replay, which has no market."""
    adjourning: tuple[int, ...] = ()
    is_paused: bool = False
    """Whether it was adjourned, and not all are back."""
    night: Night = Night()
    encore: Encore | None = None
    is_shared: bool = False
    """Whether several people take turns at this screen, so that `seat` changes."""
    curtain: int | None = None
    """The seat to which the keyboard is being passed. Meanwhile the scene is a spectator's."""
    is_scenario: bool = False
    """Then it ends by a count of turns, and allows no hint or bot."""
    caption: str = ""
    """What stays in sight of a game that is no ordinary match."""
    brief: str = ""
    """What a scenario asks for. It gives way when there is no room."""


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
    rings: bool = False


class Posted(Struct, frozen=True):
    seat: int
    posting: Posting | None
    """None if it has lapsed, or been taken or withdrawn."""
    answers: int | None = None
    """The seat to whose posting this is a bot's price."""


class Flagged(Struct, frozen=True):
    seat: int


class Refused(Struct, frozen=True):
    refusal: Refusal
    action: Action | None = None


class Hinted(Struct, frozen=True):
    action: Action
    reason: str
    view: View


class Judged(Struct, frozen=True):
    """In a review: the judgement of the seat's decision with that index."""

    index: int
    judgement: "Judgement"


class Invited(Struct, frozen=True):
    code: str
    watch: str
    short: str | None = None
    short_watch: str | None = None


News = Happened | Agreed | Said | Notice | Refused | Hinted | Invited | Posted | Flagged | Judged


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


class Post(Struct, frozen=True):
    posting: Posting | None
    """None withdraws."""


class Nudge(Struct, frozen=True):
    seats: tuple[int, ...]


class Again(Struct, frozen=True):
    """Only the player who opens the next table chooses its options."""

    rules: str | None = None
    waits: bool = False
    """Keep the lobby open until `start`, so that the company can change."""


class Review(Struct, frozen=True):
    """After a match: step away from the table, to look over that seat's play."""

    seat: int


Word = Literal[
    "undo", "hint", "away", "back", "resign", "claim", "adjourn", "ready", "stop",
    "start", "add bot", "open port", "internet", "new code",
]  # fmt: skip
Command = Act | Say | CastVote | Dismiss | Admit | Post | Nudge | Again | Review | Word


class FrontEnd(Protocol):
    def show(self, scene: Scene, news: Sequence[News]) -> None:
        """Called on the Trio thread, perhaps before `run`. It must not block."""

    async def run(self, send: Callable[[Command], None]) -> None:
        """Return when the player is done, which leaves an unfinished match resumable.

        `send` must be called on the Trio thread. A front end that has nothing more to show returns by
        itself after an `Ending`. If it is cancelled, it restores the terminal first.
        """
