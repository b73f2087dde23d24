"""Picking a captain."""

from client.console.verbs.verb import Moves, Options, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Words, by_keyword, keyword
from engine.actions import Appoint


def _read(situation: Situation, words: Words) -> Moves:
    return move(Appoint(words.take(by_keyword(situation.content.captains), "captain")))


def powers(situation: Situation) -> Options:
    """Of those who are free, by the word for each."""
    captains = situation.content.captains
    return {
        keyword(each.captain): nouns.power_text(captains[each.captain]) for each in situation.legal(Appoint)
    }


CAPTAIN = Verb(
    "captain",
    "NAME",
    "Pick your captain, if the table plays with them.",
    _read,
    questions=("captain",),
    kind=Appoint,
    say=lambda situation, action: [keyword(action.captain)],
    options=lambda situation, said: {} if said else powers(situation),
    invitation=lambda s: "; ".join(
        f"{typed(f'captain {word}')} ({power})" for word, power in powers(s).items()
    ),
    needs_ship=True,
)
