"""From a typed line to what it means, or to advice on why it means nothing."""

from itertools import pairwise

from client.console.advice import explain
from client.console.book.rulebook import is_rule_word, topics
from client.console.grammar import Grammar, find_verb, next_words, read
from client.console.verbs.verb import Meaning, Moves, Options, Verb
from client.situation import Situation
from client.text.markup import clip, typed
from client.text.words import Misread, NoCommand, keyword, matches, plain_line, split
from engine.actions import Action
from engine.content.catalogue import Content
from engine.content.loading import bundled_content
from engine.game import check
from engine.refusals import Refusal

MAX_LINE_CHARACTERS = 1000


def content_of(situation: Situation) -> Content:
    return situation.content if situation.has_begun else bundled_content()


def is_legal(situation: Situation, action: Action) -> bool:
    try:
        check(situation.view, action)
    except Refusal:
        return False
    return True


def understand(situation: Situation, line: str, grammar: Grammar) -> tuple[Verb, Meaning]:
    """Raises `Misread`, with the remedy, unless the line is a command or a legal move."""
    if len(line) > MAX_LINE_CHARACTERS:
        raise Misread(f"A line can have at most {MAX_LINE_CHARACTERS} characters.")
    action = None
    try:
        verb, rest = find_verb(situation, line, grammar)
        meaning = read(situation, verb, rest)
        if isinstance(meaning, Moves):
            action = meaning.actions[0]
            check(situation.view, action)
    except Refusal as refusal:
        raise Misread(explain(situation, refusal, action)) from refusal
    except NoCommand as error:
        raise Misread(f"{error} {_other_use(situation, line)}") from error
    return verb, meaning


def _other_use(situation: Situation, line: str) -> str:
    """What a line that is no command was most likely meant as."""
    if is_rule_word(content_of(situation), line):
        return f"{typed(f'help {keyword(line)}')} explains it."
    match = situation.match
    if situation.scene.seat is not None and (match is None or match.is_networked):
        return (
            f"To tell the table, type {typed(f'say {clip(line, 40)}')}. {typed('help')} lists the commands."
        )
    return f"{typed('help')} lists the commands."


def verb_of(situation: Situation, line: str, grammar: Grammar) -> Verb | None:
    line = plain_line(line[:MAX_LINE_CHARACTERS]).strip()
    try:
        return find_verb(situation, line, grammar)[0] if line else None
    except Misread:
        return None


def cards_named(situation: Situation, line: str, grammar: Grammar) -> tuple[int, ...]:
    """The labels that an unfinished line has so far."""
    verb = verb_of(situation, line, grammar)
    if not verb or verb.name not in ("play", "discard", "offer", "counter", "post"):
        return ()
    is_trade = verb.name in ("offer", "counter", "post")
    named = [word for before, word in pairwise(["", *split(line)]) if before == "card" or not is_trade]
    return tuple(label for label in situation.labels.values() if str(label) in named)


def completions(situation: Situation, line: str, grammar: Grammar) -> tuple[str, Options]:
    """The unfinished word at the end of the line, and the words that it could become."""
    said, _, start = plain_line(line[:MAX_LINE_CHARACTERS]).rpartition(" ")
    options = next_words(situation, said, grammar)
    if (verb := verb_of(situation, said, grammar)) and verb.name == "help" and len(said.split()) == 1:
        options = dict.fromkeys(topics(content_of(situation)), "")
    fitting = matches("".join(split(start)), options) if start else options
    return start, {word: options[word] for word in fitting}
