"""What the host's and the guest's lobbies have in common, as a front end sees them."""

from collections.abc import Collection

from client.frontend import LobbyScene, News, Notice, Person, Said
from client.play.session import Session
from client.storage.friends import Friends
from client.text import nouns
from protocol.exchange.frames import Roster
from protocol.history.genesis import Terms
from protocol.lobby import Reservation
from protocol.text import MAX_CHAT_CHARACTERS, inert

MOST_LOOKED_OVER = 4096
SEEDED_WARNING = (
    "This deck is seeded: anyone with the match file or a modified client can see every hand and die."
)


class LobbyController:
    """Gathers a lobby's news, and shows it with the scene whenever something has changed."""

    def __init__(self, session: Session, friends: Friends | None) -> None:
        """A spectator is told nothing of `friends`."""
        self._session = session
        self._friends = friends
        self._seen: set[bytes] = set()
        self._news: list[News] = []
        self._shown: LobbyScene | None = None

    def scene(self) -> LobbyScene:
        raise NotImplementedError

    def changed(self) -> None:
        scene = self.scene()
        news, self._news = self._news, []
        if self._shown and self._shown.people:
            news += _comings_and_goings(self._shown.people, scene.people)
        if news or scene != self._shown:
            self._shown = scene
            self._session.show(scene, news)

    def said(self, name: str, text: str) -> None:
        self.tell(Said(name, text))

    def tell(self, news: News) -> None:
        self._news.append(news)

    def warn(self, text: str) -> None:
        self.tell(Notice(text, is_warning=True))

    def people_seen_in(self, roster: Roster, here: set[bytes]) -> tuple[Person, ...]:
        for seated in roster.seated:
            if not seated.is_bot and seated.key not in here:
                self.look_over(seated.name, seated.key)
        return people_in(roster, here, self._friends.keys if self._friends else ())

    def look_over(self, name: str, key: bytes) -> None:
        """Warns, once, of a stranger who goes by a friend's name."""
        if self._friends and key not in self._seen and len(self._seen) < MOST_LOOKED_OVER:
            self._seen.add(key)
            if friend := self._friends.namesake_of(name, key):
                self.warn(
                    f"{inert(name)} has another key than the {inert(friend.name)} you have played with. That "
                    "is a new computer, or someone else: ask them."
                )

    def fits_in_chat(self, text: str) -> bool:
        if len(text) > MAX_CHAT_CHARACTERS:
            self.warn(f"Say at most {MAX_CHAT_CHARACTERS} characters at a time.")
        return len(text) <= MAX_CHAT_CHARACTERS


def _comings_and_goings(before: tuple[Person, ...], after: tuple[Person, ...]) -> list[Notice]:
    were, are = [person.name for person in before], [person.name for person in after]
    return [
        *(Notice(f"{name} left the table.") for name in were if name not in are),
        *(Notice(f"{name} sat down.") for name in are if name not in were),
    ]


def clock_text(terms: Terms) -> str:
    return nouns.clock_text(terms.clock.base_ms, terms.clock.turn_ms) if terms.clock else ""


def people_in(roster: Roster, here: set[bytes], friends: Collection[bytes] = ()) -> tuple[Person, ...]:
    return tuple(
        Person(inert(s.name), s.is_bot, "here" if s.key in here else "online", is_friend=s.key in friends)
        for s in roster.seated
    )


def seat_in(roster: Roster, key: bytes) -> int | None:
    return next((seat for seat, seated in enumerate(roster.seated) if seated.key == key), None)


def notes_on(terms: Terms) -> list[str]:
    notes = [SEEDED_WARNING] if terms.deck == "seeded" else []
    if terms.clock:
        minutes, _, seconds = clock_text(terms).partition("+")
        notes.append(
            f"Each player has {minutes} min, and {seconds} s more with each of their turns. When that runs "
            "out, plain moves are made for them."
        )
    if fixture := terms.fixture:
        notes.append(
            f"Tournament {fixture.tournament.hex()[:8]}: round {fixture.round}, table {fixture.table}."
        )
    return notes


def missing_from(roster: Roster, reservation: Reservation | None) -> tuple[str, ...] | None:
    here = {seated.key for seated in roster.seated}
    return tuple(name for name, key in reservation.players if key not in here) if reservation else None
