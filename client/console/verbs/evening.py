"""Commands for the evening around a match: hurrying, stopping, passing the keyboard, and playing again."""

from client.console.verbs.table import is_seated_online, read_player, word_verb
from client.console.verbs.verb import Options, Verb
from client.frontend import Again, Encore, Nudge, Review
from client.situation import Situation
from client.text.markup import typed
from client.text.words import Misread, Words
from engine.rule_sets import RULE_SET_NAMES


def encore_of(situation: Situation) -> Encore | None:
    return situation.match.encore if situation.match else None


def has_asked_again(situation: Situation) -> bool:
    encore = encore_of(situation)
    return encore is not None and encore.has_asked


def _again_options(situation: Situation, said: list[str]) -> Options:
    encore = encore_of(situation)
    if not encore or encore.host is not None or encore.is_retry or "wait" in said:
        return {}
    rules = (
        {} if said else {name: "other rules" for name in RULE_SET_NAMES if name != situation.state.rules.name}
    )
    is_networked = situation.match and situation.match.is_networked
    return rules | ({"wait": "keep the lobby open, for others to join"} if is_networked else {})


def _read_again(situation: Situation, words: Words) -> Again:
    encore = encore_of(situation)
    if encore and encore.is_retry:
        return Again()
    if words and encore and encore.host is not None:
        raise Misread(
            f"{situation.name(encore.host)} opens the next table, and chooses. Just say {typed('again')}."
        )
    rules = words.maybe({name: name for name in RULE_SET_NAMES})
    return Again(rules, bool(words.maybe({"wait": True})))


def can_review(situation: Situation) -> bool:
    return bool(situation.match and situation.match.ending and situation.match.ending.can_review)


def _read_review(situation: Situation, words: Words) -> Review:
    if not words:
        return Review(situation.scene.seat or 0)
    return Review(read_player(situation, words))


def awaited_people(situation: Situation) -> tuple[int, ...]:
    """Those who are online, and whose decision or vote is due."""
    match = situation.match
    if not match:
        return ()
    deciding = match.waiting_for if match.activity == "deciding" else ()
    due = {*deciding, *(seat for ballot in match.ballots for seat in ballot.waiting_for)}
    return tuple(s for s in sorted(due) if match.people[s].link == "online" and not match.people[s].is_bot)


def _read_nudge(situation: Situation, words: Words) -> Nudge:
    if words:
        return Nudge((read_player(situation, words),))
    if not awaited_people(situation):
        raise Misread("The table is waiting for nobody else who is online. Name whom to nudge.")
    return Nudge(awaited_people(situation))


def _may_adjourn(situation: Situation) -> bool:
    match = situation.match
    return match is not None and is_seated_online(situation) and match.seat not in match.adjourning


EVENING_VERBS = (
    Verb(
        "nudge",
        "[PLAYER]",
        "Ring a bell for whoever the table is waiting for.",
        _read_nudge,
        is_open=is_seated_online,
        options=lambda situation, said: {} if said else dict.fromkeys(situation.others(), ""),
        is_harmless=True,
    ),
    word_verb(
        "adjourn", "Stop together, to finish another time. All who are online must agree.", _may_adjourn
    ),
    word_verb(
        "ready",
        "Show your cards, once the keyboard is yours.",
        lambda s: s.match and s.match.curtain is not None,
    ),
    Verb(
        "review",
        "[PLAYER]",
        "See where the points came from, and which decisions cost most.",
        _read_review,
        is_open=can_review,
        options=lambda situation, said: {} if said else dict.fromkeys(situation.others(), ""),
        is_harmless=True,
    ),
    Verb(
        "again",
        "[RULES] [wait]",
        "Play another match with these players. With wait, others can join first.",
        _read_again,
        ("rematch",),
        is_open=lambda situation: (encore := encore_of(situation)) and not encore.has_asked,
        options=_again_options,
        is_harmless=True,
    ),
)
