"""Colours and characters.

Text keeps the terminal's own background, so its colours are mid-tones that read on dark and light alike.
Whatever is painted sets both colours. What must survive `NO_COLOR` is also bold or reversed.
"""

import os
from functools import lru_cache

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from client.text.markup import bold, clip, dim, mark, spans, width
from client.text.things import Kind, looks_of, spot

_GOLD, _RED, _BLUE, _GREEN, _PURPLE, _TEAL = "#af8700", "#d75f5f", "#0087d7", "#5f875f", "#af5faf", "#008787"
_INK, _PAPER = "#121212", "#eeeeee"
_SEATS = (_BLUE, "#d75f00", "#00875f", _PURPLE, "#d75f87")
_FLAGS = ("#005fd7", "#af5f00", "#00875f", "#8700af", "#d7005f")
_WAKES = ("#5fafff", "#ffaf5f", "#5fd787", "#d787ff", "#ff87af")
# Land is earth and stone, so that the two lights on it are like nothing else on the chart.
_LANDS = ("#af875f", "#87875f", "#878700", "#8a8a8a", "#af5f00")
_QUAYS = ("#d7af87", "#afaf87", "#d7d787", "#bcbcbc", "#d7875f")
_GROUNDS = {"deep": "#00005f", "shallow": "#000087", "isle": "#005f00"}
_GROUNDS |= {"night": "#1c1c1c", "swell": "#005faf", "canvas": "#ffffd7", "flag": "#d70000"}
_GROUNDS |= {f"land{region}": colour for region, colour in enumerate(_LANDS)}

STYLE = Style.from_dict(
    {
        "bold": "bold",
        "dim": "#808080",
        "title": f"bold {_GOLD}",
        "command": f"bold {_TEAL}",
        "verb": _TEAL,
        "gold": _GOLD,
        "danger": _RED,
        "marker": _PURPLE,
        "chosen": "bold reverse",
        "good-pearls": _PURPLE,
        "good-spice": "#d75f00",
        "good-silk": "#8787d7",
        "good-wine": "#d75f87",
        "good-salt": _BLUE,
        "good-timber": "#af875f",
        "good-grain": "#878700",
        "icon-ducati": _GOLD,
        "icon-pirate": _RED,
        "icon-market": _GREEN,
        "icon-ship": _BLUE,
        "bar": "#d0d0d0 bg:#303030",
        "brand": "bold #ffd75f",
        "tab": f"bold reverse #ffd75f bg:{_INK}",
        "alarm": "bold #ff8787",
        **{f"on-{name}": f"bg:{colour}" for name, colour in _GROUNDS.items()},
        **{f"ink-{name}": colour for name, colour in _GROUNDS.items()},
        **{f"quay-land{region}": f"bg:{colour}" for region, colour in enumerate(_QUAYS)},
        **{f"wake{seat}": f"bold {colour}" for seat, colour in enumerate(_WAKES)},
        "wave": "#005faf",
        "route": "#8787d7",
        "plotted": "bold #ffffff",
        "name-sea": "#87afd7",
        "name-isle": "bold #d7ffaf",
        "name-harbor": f"bold {_INK}",
        "isle": "#87d787",
        "region": "#444444",
        "tag": "#5f0000",
        "lit": f"bold reverse #00ffff bg:{_INK}",
        "further": "bold underline #ffffff bg:#5f5fd7",
        "course": f"bold reverse underline #ffffff bg:{_INK}",
        "peril": "#ff5f5f",
        "isle-peril": "#ffaf87",
        "corsair": f"bold {_PAPER} bg:#af0000",
        "pennant": f"bold #ffff5f bg:{_INK}",
        "button": f"bold reverse #005f5f bg:{_PAPER}",
        "chip": f"{_PAPER} bg:#4e4e4e",
        "pressed": f"bold reverse underline #ffd75f bg:{_INK}",
        "confirm": "bold reverse #008700 bg:#ffffff",
        "pointer": f"bold reverse underline #ffff5f bg:{_INK}",
        "gain": "#00af5f",
        "banner": "#ffffd7 bg:#5f0000",
        "banner-title": "bold #ffd75f",
        "tray": "#ffffd7 bg:#303030",
        "die": f"{_INK} bg:#ffffff",
        "die-hit": f"{_INK} bg:#afff87",
        "cloth": "#d7d7af",
        "prow": "#875f00",
        "lesson": f"{_INK} bg:#ffffd7",
        "sail": f"{_INK} bg:#d7d7af",
        "hull": "#ffffd7 bg:#875f00",
        "timbers": "#ffd787 bg:#875f00",
        "rigging": "#af875f",
        "water": _BLUE,
        "token": f"bold reverse #ffd75f bg:{_INK}",
        "guest": f"bold reverse #87d7ff bg:{_INK}",
        "bottom-toolbar": "noreverse",
        **{f"seat{seat}": f"bold {colour}" for seat, colour in enumerate(_SEATS)},
        **{f"flag{seat}": f"bold reverse {colour} bg:#ffffff" for seat, colour in enumerate(_FLAGS)},
    }
)
LANDS = len(_LANDS)

# Each stand-in is one cell wide, like the character that it replaces.
_ASCII = str.maketrans(
    "─━│┃╭╮╰╯┏┓┗┛┬┴├┤┼┯┷╱╲▲►▼◄☠⚑●○✓×≈·…→█░›»◢◣▄◥◤▆◗◖▀■",
    '-=||++++####+++++==/\\^>v<XP*o+x~-~>#.>>/\\_\\/#)("#',
)


def colour_depth() -> ColorDepth | None:
    """None leaves it to the terminal."""
    return ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None


def in_ascii(text: str) -> str:
    return text.translate(_ASCII)


@lru_cache(maxsize=2048)
def fragments(line: str, ascii_only: bool) -> StyleAndTextTuples:
    return [(classes(style), text) for style, text in spans(in_ascii(line) if ascii_only else line)]


@lru_cache(maxsize=4096)
def classes(style: str) -> str:
    """A span's style, as prompt_toolkit takes it."""
    return f"class:{','.join(names)}" if (names := looks_of(style)) else ""


def button(kind: Kind, name: str, label: str, style: str = "button") -> str:
    return spot(kind, name, mark(style, f" {label} "))


def term(name: str, text: str = "") -> str:
    """A word of the rules, which explains itself when it is pointed at."""
    return spot("term", name, text or name)


def rule(title: str, cells: int, note: str = "") -> str:
    """The line that opens a panel."""
    start = f"{dim('─')} {mark('title', title)} "
    end = f" {note} {dim('─')}" if note else ""
    return clip(start + dim("─" * (cells - width(start) - width(end))) + end, cells)


def change(now: int, before: int) -> str:
    return mark("gain" if now > before else "danger", f"{now - before:+}") if now != before else ""


def pips(filled: int, total: int, style: str = "") -> str:
    return mark(style, "●" * filled) + dim("○" * (total - filled))


def progress_bar(done: int, total: int, cells: int = 30) -> str:
    filled = cells * done // max(1, total)
    return f"{mark('gold', '█' * filled)}{dim('░' * (cells - filled))} {bold(f'{done}/{total}')}"
