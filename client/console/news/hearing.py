"""Putting into words the news that is no event of the game."""

from msgspec.structs import replace

from client.console.advice import explain
from client.console.grammar import wording
from client.console.news.narration import LogEntry, Weight, message
from client.frontend import Flagged, Hinted, Invited, News, Notice, Posted, Refused, Said, Scene
from client.situation import Situation
from client.text import nouns
from client.text.markup import bold, even, typed


def invite_entry(invited: Invited, *, is_routine: bool) -> LogEntry:
    code, watch = invited.short or invited.code, invited.short_watch or invited.watch
    parts = [f"Invite: {code}"] if invited.code != invited.watch else []
    parts += [f"To watch: {watch}"] if watch else []
    return LogEntry("notice", tuple(parts), routine=tuple(parts) if is_routine else ())


def hear(item: News, before: Situation, scene: Scene) -> LogEntry | None:
    """`before` is how things stood when the player last looked, and `scene` how they stand now."""
    now = Situation(scene, {})
    match item:
        case Said(name, text, is_suggestion):
            said = message("chat", f"{bold(even(name))}{' suggests' if is_suggestion else ''}: {even(text)}")
            is_banter = any(person.is_bot and person.name == name for person in scene.people)
            return replace(said, weight=Weight.SLIGHT) if is_banter else said
        case Notice(text, is_warning):
            return message("warning" if is_warning else "notice", even(text))
        case Refused(refusal, action):
            return message("refusal", explain(before, refusal, action))
        case Hinted(action, reason, view) if before.question and view.state == before.state:
            return message("hint", f"Hint: {typed(wording(before, action))}. {reason}")
        case Invited():
            # A lobby keeps them in sight, and a match seldom needs one.
            return invite_entry(item, is_routine=True)
        # Only a posting that the scene lists has been checked, and names nothing but goods.
        case Posted(seat, posting, answers) if posting and now.postings.get(seat) == posting:
            verb = "post" if seat == scene.seat else "posts" if answers is None else "answers with"
            return message("event", f"{now.who(seat, 'You')} {verb} {nouns.posting(posting)}.")
        case Posted(seat, None) if seat == scene.seat:
            return message("event", "Your posting is down.")
        case Flagged(seat):
            text = f"{now.whose(seat)} time has run out. Plain moves are made until a new turn brings more."
            return message("notice", text)
    return None
