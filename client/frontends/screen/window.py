"""The prompt_toolkit application: a picture that can be pointed at, with one line to type on."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from msgspec import Struct
from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.layout import BufferControl, ConditionalContainer, Float, FloatContainer, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from client.frontends.keyboard import SiftedInput, job_control
from client.frontends.screen.keys import BINDINGS, Action, When
from client.frontends.screen.lines import Lines
from client.frontends.screen.pointer import Frame, Pointer
from client.panels.theme import STYLE, colour_depth, fragments
from client.text.markup import bare, mark, overlay, stretch
from client.text.things import Thing

# Polling needs no SIGWINCH, which Windows lacks and which a worker thread cannot receive.
RESIZE_POLL_SECONDS = 0.5
ESCAPE_SECONDS = 0.05
SCROLL_ROWS, WHEEL_ROWS = 8, 3
_WHEEL = {MouseEventType.SCROLL_UP: -WHEEL_ROWS, MouseEventType.SCROLL_DOWN: WHEEL_ROWS}


class Look(Struct, frozen=True):
    """How the player likes the screen."""

    ascii_only: bool = False
    has_mouse: bool = True
    has_motion: bool = True


class PointingWindow(ABC):
    """Turns the mouse and the keys of `BINDINGS` into a few calls, which a screen gives meaning to.

    The line to type on is the last but one.
    """

    def __init__(self, buffer: Buffer, look: Look) -> None:
        self.buffer = buffer
        self.pointer = Pointer()
        self._line_columns = 0
        self._wants_pointer = False
        line = Window(
            BufferControl(buffer, [BeforeInput(fragments(mark("title", "› "), look.ascii_only))]),
            get_horizontal_scroll=lambda _: 0,
        )
        typing = ConditionalContainer(line, Condition(lambda: self._line_columns > 0))
        picture = Lines(self._picture, self._on_mouse, look.ascii_only)
        place = Float(typing, left=0, bottom=1, height=1, width=lambda: self._line_columns)
        self.application: Application[None] = Application(
            Layout(FloatContainer(picture, [place])),
            STYLE,
            key_bindings=merge_key_bindings([self._key_bindings(), job_control()]),
            input=SiftedInput(self.on_key),
            full_screen=True,
            mouse_support=Condition(lambda: look.has_mouse and not self.is_text_selectable),
            color_depth=colour_depth(),
            max_render_postpone_time=None,
            terminal_size_polling_interval=RESIZE_POLL_SECONDS,
        )
        self.application.ttimeoutlen = ESCAPE_SECONDS

    @abstractmethod
    def draw(self, columns: int, rows: int) -> tuple[list[str], int]:
        """Every row, and how many columns of the last but one are for typing."""

    @abstractmethod
    def pick(self, thing: Thing | None) -> None:
        """A click, or Space."""

    @abstractmethod
    def rank(self, thing: Thing) -> int:
        """The arrows begin at the thing that ranks highest."""

    @abstractmethod
    def scroll(self, rows: int) -> None: ...

    @abstractmethod
    def actions(self) -> dict[Action, Callable[[KeyPressEvent], None]]:
        """What this screen adds to those that all have."""

    def on_key(self) -> None:  # noqa: B027
        """Called before any key is acted on."""

    @property
    def is_text_selectable(self) -> bool:
        return False

    def is_now(self, when: When) -> bool:
        return {"always": True, "keyed": self.pointer.is_keyed, "typist": False}.get(
            when, not self.buffer.text
        )

    def exit(self) -> None:
        if not self.application.is_done:
            self.application.exit()

    def point_afresh(self) -> None:
        """The question has changed, so the pointer goes to where its answer is likeliest to be."""
        self._wants_pointer = self._wants_pointer or self.pointer.is_keyed
        self.pointer.hide()

    def wake_pointer(self) -> None:
        self._wants_pointer = True

    def _picture(self, columns: int, rows: int) -> list[str]:
        pointer = self.pointer
        lines, self._line_columns = self.draw(columns, rows)
        drawn_for = pointer.thing
        pointer.follow(Frame(lines))
        if self._wants_pointer or (pointer.is_keyed and not pointer.spot):
            self._wants_pointer = False
            pointer.wake(self.rank)
        if pointer.thing not in (drawn_for, None):
            lines, _ = self.draw(columns, rows)
            pointer.follow(Frame(lines))
        if (spot := pointer.spot) and spot.thing.kind != "news":
            lit = mark("pointer", bare(stretch(lines[spot.top], spot.left, spot.right)))
            lines = [overlay(line, lit, spot.left) if y == spot.top else line for y, line in enumerate(lines)]
        return lines

    def _on_mouse(self, event: MouseEvent) -> object:
        before = self.pointer.spot
        self.pointer.hover(event.position.x, event.position.y)
        if event.event_type in _WHEEL:
            self.scroll(_WHEEL[event.event_type])
        elif event.event_type == MouseEventType.MOUSE_DOWN and event.button == MouseButton.LEFT:
            self.pick(self.pointer.thing)
        elif self.pointer.spot == before:
            return NotImplemented  # Nothing to redraw.
        return None

    def _key_bindings(self) -> KeyBindings:
        actions: dict[Action, Callable[[KeyPressEvent], None]] = {
            "left": lambda event: self.pointer.step("left", self.rank),
            "right": lambda event: self.pointer.step("right", self.rank),
            "up": lambda event: self.pointer.step("up", self.rank),
            "down": lambda event: self.pointer.step("down", self.rank),
            "pick": lambda event: self.pick(self.pointer.thing),
            "page up": lambda event: self.scroll(-SCROLL_ROWS),
            "page down": lambda event: self.scroll(SCROLL_ROWS),
            "leave": lambda event: self.exit(),
            **self.actions(),
        }
        keys = KeyBindings()
        for binding in BINDINGS:
            for key, action in binding.keys.items():
                if action in actions:
                    is_on = Condition(partial(self.is_now, binding.when))
                    keys.add(key, filter=is_on, eager=key == "escape")(actions[action])
        self.add_keys(keys)
        return keys

    def add_keys(self, keys: KeyBindings) -> None:  # noqa: B027
        """Keys that win over those of `BINDINGS`."""
