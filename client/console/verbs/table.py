"""Commands that are no moves: looking, talking, leaving, and running the lobby."""

from collections.abc import Callable, Iterable
from typing import Literal, get_args

from client.console.verbs.verb import Help, Meaning, Options, Panel, Share, Show, Verb
from client.frontend import Admit, CastVote, Dismiss, Say, Word
from client.situation import Situation
from client.text.markup import typed
from client.text.words import Misread, Unfinished, Words, keyword
from protocol.text import MAX_CHAT_CHARACTERS

_Test = Callable[[Situation], object]
_ASKING_WORDS = ("is", "are", "does", "do", "i", "a", "an", "mean", "me", "with", "about")


def word_verb(word: Word | Literal["quit"], summary: str, is_open: _Test | None, *aliases: str) -> Verb:
    name, _, rest = word.partition(" ")

    def read(situation: Situation, words: Words) -> Meaning:
        words.skip("a")
        words.maybe({rest: rest} if rest else {})
        return word

    options = {rest: summary} if rest else {}
    return Verb(
        name,
        rest,
        summary,
        read,
        aliases,
        is_open=is_open,
        options=lambda _, said: {} if said else options,
        is_harmless=word in ("hint", "add bot", "back", "ready", "start"),
    )


def _chat(words: Words, *, is_suggestion: bool) -> Say:
    if not words.text:
        example = "suggest my 2 silk for your salt" if is_suggestion else "say good luck"
        raise Unfinished(f"Add your words, as in {typed(example)}.")
    if len(words.text) > MAX_CHAT_CHARACTERS:
        raise Misread(f"A message can have at most {MAX_CHAT_CHARACTERS} characters.")
    words.left.clear()
    return Say(words.text, is_suggestion)


def _read_help(situation: Situation, words: Words) -> Help:
    topic = [word for word in words.left if word not in _ASKING_WORDS]
    words.left.clear()
    return Help(" ".join(topic).rstrip("?") or words.text)


def panels(situation: Situation) -> list[Panel]:
    has_ship = situation.state.rules.has_ship_board
    return [panel for panel in get_args(Panel) if has_ship or panel not in ("ship", "port")]


def _show_options(situation: Situation) -> dict[str, Show]:
    found = {word: Show("rivals", seat) for word, seat in situation.others().items()}
    return found | {"hand": Show("cards")} | {panel: Show(panel) for panel in panels(situation)}


def _read_show(situation: Situation, words: Words) -> Show:
    by_number = {word: Show("rivals", seat) for word, seat in situation.seats_by_number().items()}
    return words.maybe(by_number) or words.take(_show_options(situation), "part of the table")


def _first(options: Callable[[Situation], Iterable[str]]) -> Callable[[Situation, list[str]], Options]:
    """Completion for a verb that takes one of a mapping's keys."""
    return lambda situation, said: {} if said else dict.fromkeys(options(situation), "")


def read_player(situation: Situation, words: Words) -> int:
    """The seat of another player, by name or as in `@2`."""
    seat = words.maybe(situation.seats_by_number())
    return words.take(situation.others(), "player") if seat is None else seat


def _vote(situation: Situation, words: Words, *, drop: bool) -> CastVote:
    seats: list[int] = []
    while words or not seats:
        seats.append(read_player(situation, words))
    return CastVote(tuple(sorted(set(seats))), drop)


def arrivals(situation: Situation) -> dict[str, str]:
    """By name or, if that could be mistaken, by check phrase."""
    waiting = situation.lobby.arrivals if situation.lobby else ()
    words = [keyword(arrival.name) for arrival in waiting]
    taken = ["", *words, *situation.seat_words]
    return {
        word if taken.count(word) == 1 else keyword(arrival.phrase): arrival.name
        for word, arrival in zip(words, waiting, strict=True)
    }


def _guests(situation: Situation) -> dict[str, str]:
    people = situation.scene.people
    return arrivals(situation) | {word: people[seat].name for word, seat in situation.others().items()}


def _read_guest(situation: Situation, words: Words) -> str:
    people = situation.scene.people
    by_number = {word: people[seat].name for word, seat in situation.seats_by_number().items()}
    return words.maybe(by_number) or words.take(_guests(situation), "guest")


def _is_host(situation: Situation) -> bool:
    return situation.lobby is not None and situation.lobby.is_host


def _may_start(situation: Situation) -> bool:
    return situation.lobby is not None and situation.lobby.is_host and not situation.lobby.missing


def _read_copy(situation: Situation, words: Words) -> Share:
    return Share("Send this to your friends", situation.lobby.line_to_send if situation.lobby else "")


def _read_invite(situation: Situation, words: Words) -> Share:
    lobby = situation.lobby
    return Share("The long invite", f"saltledger join {lobby.invite}{lobby.join_options}" if lobby else "")


def _has_free_seat(situation: Situation) -> bool:
    lobby = situation.lobby
    return lobby is not None and lobby.is_host and lobby.missing is None and len(lobby.people) < lobby.size


def _is_playing(situation: Situation) -> bool:
    return situation.is_playing


def _may_have_help(situation: Situation) -> bool:
    return not (situation.match and situation.match.is_scenario)


def _is_playing_alone(situation: Situation) -> bool:
    return (
        situation.is_playing
        and _may_have_help(situation)
        and not (situation.match and situation.match.is_shared)
    )


def is_seated_online(situation: Situation) -> bool:
    match = situation.match
    return match is not None and match.is_networked and match.seat is not None and not match.ending


HELP = Verb(
    "help",
    "[TOPIC]",
    "Explain a command, a rule or a card.",
    _read_help,
    ("?", "rules", "what", "whats", "how"),
    is_harmless=True,
)
QUIT = word_verb(
    "quit",
    "Leave the table. An unfinished match can be resumed, but not practice or a scenario.",
    None,
    "exit",
)
LOOKING_VERBS = (
    Verb(
        "show",
        "PANEL or PLAYER",
        "Look at the map, cards, ship, port, rivals or log, or at one rival.",
        _read_show,
        ("look",),
        is_open=lambda situation: situation.has_begun,
        options=_first(_show_options),
        is_harmless=True,
    ),
    Verb(
        "score",
        "",
        "Show the score by source, as if the game ended now.",
        lambda situation, words: Show("score"),
        is_open=lambda situation: situation.has_begun,
        is_harmless=True,
    ),
)
TABLE_VERBS = (
    word_verb("hint", "Ask what a bot would do, and why.", lambda s: s.question and _may_have_help(s)),
    word_verb(
        "undo",
        "Take back your last move, if it showed no card, die or offer.",
        lambda s: s.match and s.match.can_undo,
    ),
    Verb(
        "say",
        "TEXT",
        "Talk to the table.",
        lambda situation, words: _chat(words, is_suggestion=False),
        ("chat",),
        is_open=lambda situation: situation.scene.seat is not None,
    ),
    Verb(
        "suggest",
        "TEXT",
        "Suggest a trade to the player whose turn it is.",
        lambda situation, words: _chat(words, is_suggestion=True),
        is_open=_is_playing,
    ),
    word_verb("away", "Let a bot play your seat until you type again.", _is_playing_alone),
    word_verb("back", "Take your seat back from the bot.", lambda s: s.match and s.match.away),
    Verb(
        "drop",
        "PLAYER...",
        "Vote to go on without a player who has fallen silent.",
        lambda situation, words: _vote(situation, words, drop=True),
        is_open=is_seated_online,
        options=lambda s, said: {word: "" for word in s.others() if word not in said},
    ),
    Verb(
        "keep",
        "PLAYER...",
        "Vote against dropping a player.",
        lambda situation, words: _vote(situation, words, drop=False),
        is_open=lambda situation: situation.match and situation.match.ballots,
        options=lambda s, said: {word: "" for word in s.others() if word not in said},
    ),
    word_verb("claim", "Record that the others left, when too few remain to drop them.", is_seated_online),
    word_verb("resign", "Leave the game for good, ranking below all who stay.", _is_playing),
)
LOBBY_VERBS = (
    word_verb("start", "Begin the match with those who are seated.", _may_start),
    word_verb("add bot", "Seat a bot.", _has_free_seat),
    Verb(
        "admit",
        "NAME",
        "Seat someone on your network who asks to join.",
        lambda situation, words: Admit(words.take(arrivals(situation), "arrival")),
        is_open=lambda situation: _is_host(situation) and arrivals(situation),
        options=_first(arrivals),
        is_harmless=True,
    ),
    Verb(
        "kick",
        "NAME",
        "Send away someone who is seated or waiting.",
        lambda situation, words: Dismiss(_read_guest(situation, words)),
        is_open=lambda situation: _is_host(situation) and _guests(situation),
        options=_first(_guests),
    ),
    word_verb(
        "open port",
        "Ask your router to let in friends from outside.",
        lambda s: s.lobby and s.lobby.can_open_port,
    ),
    word_verb(
        "internet",
        "Get a short code for far friends, by way of public servers.",
        lambda s: _is_host(s) and s.lobby and not s.lobby.is_on_internet,
    ),
    word_verb(
        "new code", "Replace the short code with a fresh one.", lambda s: s.lobby and s.lobby.is_on_internet
    ),
    Verb("copy", "", "Copy a line to send to your friends.", _read_copy, is_open=_is_host, is_harmless=True),
    Verb(
        "invite", "", "Show and copy the long invite, which needs no mailbox.", _read_invite, is_open=_is_host
    ),
)
