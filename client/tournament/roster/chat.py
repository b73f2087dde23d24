"""Names and keys in running text: a typed list, a saved chat, or what `whoami` printed for each player."""

import re
from contextlib import suppress

import msgspec

from client.tournament.roster.entries import NO_KEYS, Entry, Reading, RosterError, shortened

MAX_LINE_CHARACTERS = 1000
QUOTED_CHARACTERS = 50

_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2068\u2069\x1a"))
_MEANT_AS_KEY = re.compile(r"\b(?:0x)?[0-9a-f]{24}\w*", re.I)
_DATE = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}"
_TIME = (
    rf"\[?(?:(?:{_DATE}|today|yesterday),? (?:at )?)?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?(?:, {_DATE})?\]?"
)
_LEAD_IN = re.compile(rf"(?:{_TIME} (?:- )?|[-*•>] |\d{{1,4}}[.)] )?", re.I)
"""A message's time, or a list's bullet."""
_BYLINE = re.compile(rf"(?:([^:]+?)(?:,| [—–-])? )??{_TIME}", re.I)
"""A line that only says who wrote the lines below it, and when."""
_LABEL = r"(?:Name|Key|Data)\b|(?i:mine|here|my key):|[^:]*\bkey(?: is)?:"
_SENDER = re.compile(rf"(?:<([^>]+)>|(?!{_LABEL})(?:~ )?([^:]+):)(?: |$)")
_STATED_NAME = re.compile(r"Name:? (.+?)(?:,? Key:?)?")
_WORDS_FOR_MINE = re.compile(r"(?:\b(?:hi|hello|hey|here|my|mine|public|key|it|is|s)\b|[\W_])*", re.I)
_BESIDE_A_NAME = ' -–—:=,;|(`"'
_KEY_LABEL = re.compile(r"(?:['’]s )?\bkey(?: is)?$")
_PHONE_NUMBER = re.compile(r"\+[\d ()‑-]{7,}")


class _Whoami(msgspec.Struct):
    name: str
    key: str


def entries_in_chat(text: str) -> Reading:
    """A key goes with the name that stands right before it, or else with whoever sent it."""
    entries: list[Entry] = []
    passed_over: dict[int, str] = {}
    sender, stated, is_message = "", None, False
    lines = dict(_lines(text))
    for number, line in lines.items():
        if whoami := _from_json(line):
            entries.append(Entry(number, whoami.name, whoami.key))
            continue
        if byline := _BYLINE.fullmatch(line):
            sender, is_message = byline[1] or passed_over.pop(number - 1, sender), True
            continue
        line = _LEAD_IN.sub("", line, count=1)
        if sent := _SENDER.match(line):
            sender, line = sent[1] or sent[2], line[sent.end() :]
        before, key, after = _around_key(line)
        if named := _STATED_NAME.fullmatch(before):
            entries += [stated] if stated else []
            stated, before = Entry(number, named[1], ""), ""
        if key:
            name = stated.name if stated else _owner(before, after, sender, is_message or bool(sent))
            entries.append(Entry(number, name, key, _doubt_about(name)))
            sender, stated = "", None
        elif not named and not line.startswith("Data "):
            passed_over[number] = line
    if not entries:
        raise RosterError(NO_KEYS)
    listed = ", ".join(
        shortened([f"{number} ({lines[number][:QUOTED_CHARACTERS]})" for number in passed_over])
    )
    notes = [f"These lines hold no key, and were passed over: {listed}."] if passed_over else []
    return Reading([*entries, stated] if stated else entries, notes)


def _lines(text: str) -> list[tuple[int, str]]:
    """Those that say anything, by number, with single spaces and without a code block's marks."""
    lines = (" ".join(line.split()) for line in text.translate(_UNSEEN).replace("```", "").splitlines())
    return [(number, _cut(number, line)) for number, line in enumerate(lines, 1) if line]


def _cut(number: int, line: str) -> str:
    if len(line) > MAX_LINE_CHARACTERS and _MEANT_AS_KEY.search(line):
        raise RosterError(f"line {number} is longer than the limit of {MAX_LINE_CHARACTERS} characters")
    return line[:MAX_LINE_CHARACTERS]


def _from_json(line: str) -> _Whoami | None:
    """What `whoami --json` prints."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(line[line.find("{") :], type=_Whoami)
    return None


def _around_key(line: str) -> tuple[str, str, str]:
    """With several keys, the middle part holds them all, and will be refused as no key."""
    if not (keys := list(_MEANT_AS_KEY.finditer(line))):
        return line, "", ""
    start, end = keys[0].start(), keys[-1].end()
    return line[:start].strip(), line[start:end], line[end:].strip()


def _owner(before: str, after: str, sender: str, is_message: bool) -> str:
    """Empty if in doubt. A sender who says more than "my key is" may be passing on another's."""
    if _WORDS_FOR_MINE.fullmatch(before):
        return sender or ("" if before else after.lstrip(_BESIDE_A_NAME))
    return "" if is_message else _KEY_LABEL.sub("", before.rstrip(_BESIDE_A_NAME)).rstrip(_BESIDE_A_NAME)


def _doubt_about(name: str) -> str:
    if _PHONE_NUMBER.fullmatch(name):
        return "that is a telephone number, and names are published"
    return "" if name else "it does not show whose key this is. Write it as NAME: KEY"
