"""The grammar: one table of verbs, and the parsing, wording and completion that it drives."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from client.console.verbs.captains import CAPTAIN
from client.console.verbs.cards import CARD_VERBS
from client.console.verbs.crew import CREW_VERBS
from client.console.verbs.evening import EVENING_VERBS
from client.console.verbs.market import MARKET_VERBS
from client.console.verbs.offers import OFFER_VERBS
from client.console.verbs.port import PORT_VERBS, errand_to_buy
from client.console.verbs.sea import SEA_VERBS
from client.console.verbs.table import HELP, LOBBY_VERBS, LOOKING_VERBS, QUIT, TABLE_VERBS
from client.console.verbs.verb import Meaning, Moves, Options, Verb
from client.situation import Situation
from client.text.markup import typed
from client.text.words import (
    FILLERS,
    Misread,
    NoCommand,
    Words,
    by_keyword,
    either,
    guess,
    matches,
    shown,
    split,
)
from engine.actions import Action, Play
from engine.refusals import Reason, Refusal

Grammar = Mapping[str, Sequence[Verb]]
"""Verbs under their headings, in the order in which they are listed."""

GRAMMAR: Grammar = {
    "Cards": CARD_VERBS,
    "Trading": OFFER_VERBS,
    "The market": MARKET_VERBS,
    "Sailing": SEA_VERBS,
    "In Port": PORT_VERBS,
    "Orders": (*CREW_VERBS, CAPTAIN),
    "Among friends": EVENING_VERBS,
    "At any time": (HELP, *LOOKING_VERBS, *TABLE_VERBS, QUIT),
    "In the lobby": LOBBY_VERBS,
}
MOVES: Grammar = {heading: group for heading, group in GRAMMAR.items() if all(v.questions for v in group)}
"""For a console that has a game to move in, and no table around it."""

# A line that is only card numbers, or only a place, answers the question with these.
_IMPLIED_VERBS = {"discard": "discard", "trade": "play", "sail": "sail", "compass": "jump", "stow": "stow"}
# Each begins a verb, and is far more likely meant for the table.
_GREETINGS = ("hi", "ho")


def verbs(grammar: Grammar = GRAMMAR) -> list[Verb]:
    return [verb for group in grammar.values() for verb in group]


def is_open(situation: Situation, verb: Verb) -> bool:
    if verb.questions and situation.question not in verb.questions:
        return False
    if verb.needs_ship and not situation.state.rules.has_ship_board:
        return False
    if verb.is_open:
        return bool(verb.is_open(situation))
    return verb.kind is None or bool(situation.legal(verb.kind))


def find_verb(situation: Situation, line: str, grammar: Grammar = GRAMMAR) -> tuple[Verb, str]:
    """The line's verb, and the rest of the line. A prefix goes to a verb that is of use now."""
    first, _, rest = line.strip().partition(" ")
    word = "".join(split(first))
    known = {name: verb for verb in verbs(grammar) for name in (verb.name, *verb.aliases)}
    if word == "buy" and situation.question == "stow":
        word = errand_to_buy(situation, rest) or word
    if word in known:
        return known[word], rest
    found = [name for name in known if word and name.startswith(word) and word not in _GREETINGS]
    usable = [name for name in found if is_open(situation, known[name])]
    moves = [name for name in usable if known[name].questions]
    found = (moves if len({known[name] for name in moves}) == 1 else usable) or found
    if len({known[name] for name in found}) == 1:
        return known[found[0]], rest
    if usable:
        raise Misread(f"{shown(first)} could be {either(found)}.")
    if situation.has_begun and word:
        is_answer = word[0].isdigit() or word in situation.content.goods
        if situation.question in ("sail", "compass"):
            is_answer = bool(matches(word, by_keyword(situation.state.chart.places)))
        if is_answer and situation.question in _IMPLIED_VERBS:
            return known[_IMPLIED_VERBS[situation.question]], line
        if word in ("map", "hand", "cards", "ship", "port", "rivals", "log"):
            return known["show"], line
    usable = [name for name, verb in known.items() if is_open(situation, verb)]
    if advice := guess(word, usable) or (not found and guess(word, known)):
        raise Misread(f"{shown(first)} is no command.{advice}")
    raise NoCommand(f"{shown(first)} is no command.")


def read(situation: Situation, verb: Verb, rest: str) -> Meaning:
    """Raises `Misread` or `Refusal`. Whether a move is legal is for the engine to say afterwards."""
    if verb.needs_ship and not situation.state.rules.has_ship_board:
        raise Misread(f"{typed(verb.name)} belongs to the voyage rules. This game is trading alone.")
    if verb.questions and situation.question not in verb.questions:
        if situation.state.over:
            raise Refusal(Reason.GAME_OVER)
        raise Refusal(Reason.NOT_NOW if situation.question else Reason.NOT_YOUR_MOVE, step=verb.questions[0])
    words = Words(rest)
    meaning = verb.read(situation, words)
    if words:
        raise Misread(f"{shown(words.left[0])} does not belong there. The form is {typed(verb.form)}.")
    return meaning


def _means(situation: Situation, verb: Verb, rest: str, action: Action) -> bool:
    try:
        meaning = read(situation, verb, rest)
    except (Misread, Refusal):
        return False
    meant = meaning.actions[0] if isinstance(meaning, Moves) else None
    if isinstance(meant, Play) and isinstance(action, Play):
        return set(meant.handles) == set(action.handles)
    return meant == action


def _wordings(situation: Situation, verb: Verb, action: Action) -> Iterator[str]:
    if verb.say and type(action) is verb.kind:
        yield from (rest for rest in verb.say(situation, action) if _means(situation, verb, rest, action))


def wording(situation: Situation, action: Action) -> str:
    """The briefest line that makes this move, or that makes its equal."""
    exact = ""
    for verb in verbs():
        for rest in _wordings(situation, verb, action):
            return f"{verb.name} {rest}".strip()
        if verb.say and type(action) is verb.kind:
            for rest in verb.say(situation, action):
                exact = f"{verb.name} {rest}".strip()
    return exact


@lru_cache(maxsize=32)
def _phrases(situation: Situation, verb: Verb) -> list[list[str]]:
    """The words after the verb, for each way to say each legal move."""
    return [rest.split() for action in situation.menu for rest in _wordings(situation, verb, action)]


def next_words(situation: Situation, said: str, grammar: Grammar = GRAMMAR) -> Options:
    """What could follow these whole words and lead to a legal move."""
    if not said.strip():
        return {
            name: verb.summary
            for verb in verbs(grammar)
            if is_open(situation, verb)
            for name in ((verb.name, "done") if "done" in verb.aliases else (verb.name,))
        }
    try:
        verb, rest = find_verb(situation, said, grammar)
    except Misread:
        return {}
    if not is_open(situation, verb):
        return {}
    words = [word for word in split(rest) if word not in FILLERS]
    if verb.options:
        return verb.options(situation, words)
    phrases = _phrases(situation, verb)
    for position, word in enumerate(words):
        phrases = [phrase for phrase in phrases if len(phrase) > position]
        fitting = matches(word, {phrase[position] for phrase in phrases})
        phrases = [phrase for phrase in phrases if phrase[position] in fitting]
    return {phrase[len(words)]: "" for phrase in phrases if len(phrase) > len(words)}
