"""A review in words: the ledger, the gap to the winner, luck, and each mistake."""

from client.console.grammar import wording
from client.panels.theme import rule
from client.study.review.inquest import Inquest
from client.text import nouns, storm
from client.text.markup import annotated, bold, dim, mark, table, typed, wrap, wrap_all
from engine.actions import Action, Discard, Play
from engine.outcome import places, scores
from engine.review.findings import Finding

NOTABLE_LUCK = 3.0
SOURCES = {
    "start": ("At the start", "the purse that you began with"),
    "cargo": ("Cargo", "runs of one good"),
    "icons": ("Icons", "Ducati on the cards played"),
    "discovery": ("Discovery", "Clues spent on study"),
    "treasures": ("Treasures", "sold, or still in the Hold"),
    "fares": ("Fares", "Passengers landed"),
    "stories": ("Stories", "chapters completed"),
    "bounties": ("Bounties", "corsairs sunk"),
    "prestige": ("Prestige", "at the Venice card and the end"),
    "markers": ("Markers", "for having most"),
    "captain": ("Captain", "the power that was picked"),
    "relief": ("Relief", "flooded harbors"),
    "shipmates": ("Shipmates", "the others' purses"),
    "victory": ("Victory", "for beating the Storm"),
    "expeditions": ("Expeditions", "prizes and mishaps on isles"),
    "improvements": ("Work aboard", "Improvements that earn"),
    "dues": ("Dues", "Local Authority"),
    "trades": ("Trades", "Ducati got, less those paid"),
    "plunder": ("Plunder", "hits on rivals, and theirs"),
    "purchases": ("Purchases", "cards bought"),
    "refits": ("Refits", "at the Shipyard"),
    "crew": ("Crew", "hired at the Tavern"),
    "pirates": ("Pirates", "cards on the Pirate stack"),
    "raids": ("Raids", "by corsairs"),
    "strain": ("Strain", "left at the end"),
    "leaving": ("Leaving", "one who leaves scores nothing"),
}


def _name_of(source: str) -> str:
    return SOURCES.get(source, (source.capitalize(), ""))[0]


def ledger_table(inquest: Inquest, cells: int) -> list[str]:
    situation, books, ranks = inquest.situation(), inquest.ledgers, places(inquest.game.end)
    order = sorted(range(len(books)), key=ranks.__getitem__)
    room = max(4, min(14, (cells - 14) // len(order) - 2))
    used = [
        source
        for source in {**SOURCES, **{s: () for book in books for s in book}}
        if any(source in b for b in books)
    ]
    rows: list[list[object]] = [["", *(situation.name(seat, room) for seat in order)]]
    rows += [[_name_of(source), *(books[seat].get(source) or dim("-") for seat in order)] for source in used]
    rows.append([bold("Score"), *(bold(sum(books[seat].values())) for seat in order)])
    sheet = table(rows, cells, right=range(1, len(order) + 1))
    notes = ["", *(SOURCES.get(source, ("", ""))[1] for source in used), ""]
    return annotated(sheet, notes, cells)


def gap_in_words(inquest: Inquest) -> str:
    """To the winner or, for the winner, to the runner-up."""
    situation, books, end, me = inquest.situation(), inquest.ledgers, inquest.game.end, inquest.seat
    if end.storm:
        return storm.verdict(end) if end.over else storm.aim(end)
    totals, ranks = scores(end), places(end)
    other = min((seat for seat in range(len(books)) if seat != me), key=ranks.__getitem__)
    name, lead = situation.name(other, 16), totals[me] - totals[other]
    gaps = {s: books[me].get(s, 0) - books[other].get(s, 0) for s in {**books[me], **books[other]}}

    def most(sign: int) -> str:
        largest = sorted((s for s in gaps if sign * gaps[s] > 0), key=lambda s: -sign * gaps[s])[:3]
        return nouns.listed([f"{_name_of(source)} ({abs(gaps[source])})" for source in largest])

    standing = "level with" if not lead else f"{abs(lead)} {'ahead of' if lead > 0 else 'behind'}"
    parts = [f"You {'ended' if end.over else 'stand'} {standing} {name}."]
    parts += [f"You lost most ground in {most(-1)}."] if most(-1) else []
    parts += [f"You gained most in {most(1)}."] if most(1) else []
    return " ".join(parts if lead <= 0 else [parts[0], *parts[:0:-1]])


def line_of(inquest: Inquest, index: int, action: Action) -> str:
    return wording(inquest.situation(index), action)


def quoted_line(inquest: Inquest, index: int, action: Action) -> str:
    """Not to be clicked, since it belongs to another position."""
    line, view = mark("verb bold", f'"{line_of(inquest, index, action)}"'), inquest.moments[index].before
    goods = [view.card(handle).good for handle in _handles_in(action)]
    return f"{line} ({nouns.bundle(goods, 0)})" if goods else line


def _handles_in(action: Action) -> tuple[int, ...]:
    """The cards that a typed line names only by number."""
    match action:
        case Play(handles):
            return handles
        case Discard(handle):
            return (handle,)
    return ()


def mistake_in_words(inquest: Inquest, finding: Finding) -> str:
    """What was played, without the answer."""
    played = quoted_line(inquest, finding.index, finding.moment.action)
    return f"Turn {finding.moment.before.state.turn}: {played} cost about {finding.mistake.loss:.0f} points."


def answer(inquest: Inquest, finding: Finding) -> str:
    better = finding.mistake.better
    then = f", to sail to {better.course.path[-1]}" if better.course and better.course.path else ""
    return f"Better was {quoted_line(inquest, finding.index, better.action)}{then}. {finding.mistake.reason}"


def play_and_luck(inquest: Inquest) -> list[str]:
    """Once every decision is judged."""
    mistakes, lucks = inquest.mistakes(), {index: each.luck for index, each in inquest.judged.items()}
    if not inquest.moments:
        return ["This file shows no decision of that seat, so there is nothing to judge."]
    lost, luck = sum(each.mistake.loss for each in mistakes), sum(lucks.values())
    found = (
        f"{nouns.count(len(mistakes), 'clear mistake')} cost about {lost:.0f}"
        if mistakes
        else "none was a clear mistake"
    )
    lines = [f"{bold('Play.')} Of your {nouns.count(len(inquest.moments), 'decision')}, {found}."]
    fell = f"{'gave' if luck > 0 else 'cost'} you about {abs(luck):.0f}"
    fell = fell if abs(luck) >= NOTABLE_LUCK else "fell about evenly"
    lines.append(f"{bold('Luck.')} Your own cards and dice {fell}.")
    sound = [index for index in lucks if not inquest.judged[index].mistake and lucks[index] <= -NOTABLE_LUCK]
    if (worst := min(sound, key=lucks.__getitem__, default=None)) is not None:
        moment = inquest.moments[worst]
        played = quoted_line(inquest, worst, moment.action)
        lines[-1] += (
            f" On turn {moment.before.state.turn}, {played} was sound, and bad luck cost {-lucks[worst]:.0f}."
        )
    return lines


def overview(inquest: Inquest, cells: int) -> list[str]:
    """It gives no answer away."""
    lines = wrap(gap_in_words(inquest), cells)
    lines += wrap_all(play_and_luck(inquest) if inquest.is_complete else [], cells, 2)
    listed = (
        f"{typed(f'look {n}')}  {mistake_in_words(inquest, each)}"
        for n, each in enumerate(inquest.costliest(), 1)
    )
    return [*lines, *wrap_all(listed, cells, 8), rule("The ledger", cells), *ledger_table(inquest, cells)]
