"""The pages of the home screen, as data. Every entry leads to another page, or to a command line."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from msgspec import Struct, field
from msgspec.structs import replace

from client.console.book.rulebook import HelpPage, topic_page, topics
from client.storage.data_folder import DataFolder
from client.storage.saved_match import SavedMatch
from client.study.logbook import Logbook
from client.study.logbook_page import logbook_page
from client.study.scenarios import scenarios
from client.tables.daily import today
from client.text.markup import even, wrap_all
from client.text.nouns import count
from client.tutorial.chapters import CHAPTERS
from engine.content.loading import bundled_content
from engine.rule_sets import RULE_SETS
from engine.variants import SEAS
from protocol.text import inert

MOST_MATCHES, MOST_TO_CONTINUE = 200, 3
_MATCH = "match:"
_LEVELS = {
    "novice": "still learning",
    "steady": "a sound opponent",
    "mixed": "three styles",
    "expert": "hard to beat",
}


class Entry(Struct, frozen=True):
    label: str
    note: str = ""
    page: str = ""
    command: tuple[str, ...] = ()
    """With neither a page nor a command, it leaves."""


class Setting(Struct, frozen=True):
    key: str
    label: str
    options: dict[str, str]
    """Each with a note, which is shown while it is chosen."""
    why_moot: str = ""
    """A setting that does not apply keeps its row, so that the others stay under the mouse."""


class Page(Struct, frozen=True):
    title: str
    entries: tuple[Entry, ...] = ()
    settings: tuple[Setting, ...] = ()
    text: HelpPage | None = None
    asks: str = ""
    """What the line is for, if the page has one to type on."""
    verb: str = ""
    """The command that takes a code that is typed there."""
    back: str = "home"


class Visit(Struct):
    """What the home screen knows, and keeps from one game to the next."""

    name: str = ""
    matches: list[tuple[datetime, SavedMatch]] = field(default_factory=list)
    unfinished: list[SavedMatch] = field(default_factory=list)
    tournament: str = ""
    """The title of one that is entered, and not over."""
    medals: Mapping[str, str] = {}
    chapters: tuple[str, ...] = ()
    """Those of `learn` that are done."""
    logbook: Logbook | None = None
    """Read when it is first asked for."""
    trouble: str = ""
    """Why the last command stopped."""
    chosen: dict[str, str] = field(
        default_factory=lambda: {
            "rules": "voyage",
            "seats": "3",
            "level": "novice",
            "friends": "near",
            "people": "1",
            "clock": "none",
            "sea": "usual",
            "captains": "no",
            "difficulty": "rough",
        }
    )


_RULES = Setting("rules", "Rules", {rules.name: rules.summary for rules in RULE_SETS.values()})
_SEATS = Setting("seats", "Players", dict.fromkeys("2345", "counting you"))
_PEOPLE = Setting(
    "people", "People", {"1": "just you"} | dict.fromkeys("2345", "taking turns at this keyboard")
)
_CLOCK = Setting(
    "clock",
    "Clock",
    {
        "none": "take your time",
        "15+30": "15 minutes each, +30 s a turn",
        "5+15": "5 minutes each, +15 s a turn",
    },
)
_LEVEL = Setting("level", "Bots", _LEVELS)
_SEA = Setting("sea", "Sea", dict.fromkeys(["usual", *SEAS], ""))
_CAPTAINS = Setting("captains", "Captains", {"no": "all ships alike", "yes": "each picks a power"})
_DIFFICULTY = Setting(
    "difficulty", "Storm", {"calm": "mostly won", "rough": "an even fight", "dire": "seldom won"}
)
_FRIENDS = Setting(
    "friends",
    "Friends",
    {
        "near": "on this Wi-Fi or wired network",
        "far": "by a short code, through other people's public servers",
    },
)


def _describe(saved: SavedMatch) -> str:
    return even(inert(saved.title))


def _continuations(visit: Visit) -> Iterator[Entry]:
    """A tournament comes first, and then a match with friends. The rest are among the player's matches."""
    if visit.tournament:
        yield Entry("Continue", even(inert(visit.tournament)), command=("enter",))
    for saved in visit.unfinished[: MOST_TO_CONTINUE - bool(visit.tournament)]:
        yield Entry("Continue", _describe(saved), command=("resume", *filter(None, [saved.file])))


def _home(visit: Visit) -> Page:
    return Page(
        f"Welcome aboard, {even(visit.name)}.",
        (
            *_continuations(visit),
            Entry("Learn", "six short chapters, then a voyage with tips", "learn"),
            Entry("Play", "against bots, or friends at this keyboard", "play"),
            Entry("Challenges", "the day's voyage, and ten short scenarios", "challenges"),
            Entry("Host", "open a table for friends, near or far", "host"),
            Entry("Join", "sit down at a friend's table", "join"),
            Entry("Tournament", "enter one, by its code", "tournament"),
            Entry("Your matches", "your logbook; go on with one, review it or watch it", "matches"),
            Entry("The rules", "and every card", "rules"),
            Entry("Quit"),
        ),
        back="",
    )


def _learn(visit: Visit) -> Page:
    chapters = (
        Entry(
            f"{number}. {chapter.title}",
            "done" if chapter.name in visit.chapters else "",
            command=("learn", chapter.name),
        )
        for number, chapter in enumerate(CHAPTERS, 1)
    )
    return Page(
        "Learn",
        (*chapters, Entry("A whole voyage", "against one bot, with tips", command=("learn", "voyage"))),
    )


def _table(visit: Visit, people: str = "1") -> tuple[str, ...]:
    chosen, offered = visit.chosen, _variations(visit)
    words = ["--rules", chosen["rules"], "--players", max(people, chosen["seats"])]
    words += ["--map", chosen["sea"]] if _SEA in offered and chosen["sea"] != "usual" else []
    words += ["--captains"] if _CAPTAINS in offered and chosen["captains"] == "yes" else []
    words += ["--difficulty", chosen["difficulty"]] if _DIFFICULTY in offered else []
    return tuple(words)


def _variations(visit: Visit) -> tuple[Setting, ...]:
    rules = RULE_SETS[visit.chosen["rules"]]
    applies = (
        (_SEA, rules.has_ship_board),
        (_CAPTAINS, rules.has_ship_board),
        (_DIFFICULTY, rules.is_cooperative),
    )
    return tuple(
        each if does else replace(each, why_moot=f"no choice in {rules.name}") for each, does in applies
    )


def _play(visit: Visit) -> Page:
    people, level = visit.chosen["people"], visit.chosen["level"]
    start = Entry("Set sail", command=("play", *_table(visit, people), "--humans", people, "--bots", level))
    return Page("Play on this computer", (start,), (_RULES, _SEATS, _PEOPLE, _LEVEL, *_variations(visit)))


def _host(visit: Visit) -> Page:
    reach: tuple[str, ...] = ("--internet",) if visit.chosen["friends"] == "far" else ()
    reach += () if visit.chosen["clock"] == "none" else ("--clock", visit.chosen["clock"])
    start = Entry(
        "Open the table", "bots can fill free seats there", command=("host", *_table(visit), *reach)
    )
    return Page("Host a table", (start,), (_RULES, _SEATS, _FRIENDS, _CLOCK, *_variations(visit)))


def _join(visit: Visit) -> Page:
    look = Entry("Look on this network", "if the host is on your Wi-Fi, no code is needed", command=("join",))
    return Page(
        "Join a table",
        (look,),
        asks="Type or paste the host's code, and press Enter. Tab completes a word.",
        verb="join",
    )


def _tournament(visit: Visit) -> Page:
    look = Entry("Look on this network", "if the desk is on your Wi-Fi", command=code_command("enter", ""))
    asks = "Type or paste the tournament's code, and press Enter. Tab completes a word."
    return Page("Enter a tournament", (look,), asks=asks, verb="enter")


def _matches(visit: Visit) -> Page:
    entries = []
    for played, saved in visit.matches[:MOST_MATCHES]:
        verb = "resume" if saved.progress == "unfinished" else "replay"
        what = f"{saved.company} ({saved.kind})" if saved.names else saved.title
        note = even(inert(f"{played:%d %b %H:%M}, {saved.outcome}: {what}"))
        if saved.progress == "finished":
            entries.append(Entry("Look back", note, page=f"{_MATCH}{saved.file}"))
        else:
            entries.append(Entry(verb.capitalize(), note, command=(verb, saved.file)))
    logbook = Entry("Logbook", "results, bests and streaks", "logbook")
    return Page("Your matches", (logbook, *entries)) if entries else Page("You have no saved matches yet.")


def _match(file: str) -> Page:
    review = Entry("Review", "the ledger, and the decisions that cost most", command=("review", file))
    replay = Entry("Replay", "move by move, with hints and practice", command=("replay", file))
    return Page("A finished match", (review, replay), back="matches")


def _logbook(visit: Visit) -> Page:
    logbook = visit.logbook = visit.logbook or Logbook(DataFolder())
    troubles = [even(f"{trouble} It is passed over.") for trouble in logbook.troubles]
    return Page(
        "Logbook", text=lambda cells: logbook_page(logbook, cells) + wrap_all(troubles, cells), back="matches"
    )


def _challenges(visit: Visit) -> Page:
    daily = Entry("The day's voyage", "the same deal for everyone, with a par", command=("daily",))
    if begun := next((saved for saved in visit.unfinished if saved.daily == today().isoformat()), None):
        daily = replace(daily, note="go on with the one that you began", command=("resume", begun.file))
    return Page(
        "Challenges",
        (
            daily,
            *(
                Entry(
                    each.title,
                    f"{visit.medals.get(name, 'no medal yet')}, {count(each.turns, 'turn')}",
                    command=("play", "--scenario", name),
                )
                for name, each in scenarios().items()
            ),
        ),
    )


def _rules(visit: Visit) -> Page:
    return Page(
        "The rules", tuple(Entry(topic.capitalize(), page=topic) for topic in topics(bundled_content()))
    )


def _name(visit: Visit) -> Page:
    return Page("Ahoy!", asks="What is your name, captain? Type it, and press Enter.", back="")


_PAGES: dict[str, Callable[[Visit], Page]] = {
    "name": _name,
    "home": _home,
    "learn": _learn,
    "play": _play,
    "host": _host,
    "join": _join,
    "tournament": _tournament,
    "matches": _matches,
    "logbook": _logbook,
    "challenges": _challenges,
    "rules": _rules,
}


def page_named(name: str, visit: Visit) -> Page:
    """Any other name is a match's, or a topic of the rules."""
    if name.startswith(_MATCH):
        return _match(name.removeprefix(_MATCH))
    if name in _PAGES:
        return _PAGES[name](visit)
    return Page("", text=topic_page(bundled_content(), name), back="rules")


def code_command(verb: str, typed: str) -> tuple[str, ...]:
    """A friend's whole message may be pasted, and then its first command is the one that is run."""
    if pasted := re.search(r"saltledger (join|enter) (.*?)(?: To watch:|$)", typed):
        verb, typed = pasted.groups()
    code, *mailboxes = (part.strip(' "') for part in typed.split("--mailbox"))
    if not code:
        return (verb, "--nearby") if verb == "enter" else (verb,)
    return (verb, *(f"--mailbox={url}" for url in mailboxes), "--", code)
