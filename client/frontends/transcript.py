"""A game as scrolling text."""

import asyncio
from collections import deque
from collections.abc import Sequence

from client.console import company
from client.console.console import Console
from client.console.news.narration import LogEntry, append_merged, message
from client.console.previews import Marks
from client.console.questions import deck_text
from client.console.reply import Reply
from client.console.verbs.verb import Show
from client.frontend import MatchScene, News, Scene
from client.frontends.bridge import Printer, Send, rings_for
from client.panels.bars import links
from client.panels.chart.sea_map import corsair_list, marker_key, sea_map
from client.panels.hand import hand_panel
from client.panels.lobby import seating
from client.panels.log import styled
from client.panels.port import port_panel
from client.panels.rivals import players_table, rivals_panel
from client.panels.score_sheet import score_panel
from client.panels.ship import ship_panel
from client.situation import Situation
from client.text.markup import bare, bold, dim, mark
from protocol.text import inert

RECALLED_MESSAGES = 40


def farewell(console: Console, cells: int) -> list[str]:
    """The score sheet, if there is a result, and where the match went."""
    situation = console.situation
    ending = situation.match.ending if situation.match else None
    if ending is None or console.is_stepping_out:
        return []
    has_result = ending.kind == "finished" and situation.has_begun and not ending.verdict
    lines = score_panel(situation, cells, console.chronicle.history) if has_result else []
    if ending.kind not in ("dropped", "halted"):  # Those are told as the command's error.
        lines.append(bold(console.headline()))
    lines += company.remarks(situation)
    if ending.can_review and ending.file:
        lines.append("`saltledger review` shows where the points came from, and what cost most.")
    return lines + ([f"The match is saved in {inert(ending.file)}"] if ending.file else [])


def panel_lines(console: Console, shown: Show, cells: int) -> list[str]:
    situation = console.situation
    match shown.panel:
        case "map":
            return [
                *sea_map(situation, cells, Marks(), as_text=True),
                *corsair_list(situation, cells),
                *marker_key(situation, cells),
            ]
        case "cards":
            return hand_panel(situation, cells, Marks(), as_text=True)
        case "ship":
            return ship_panel(situation, cells, as_text=True)
        case "port":
            return port_panel(situation, cells, as_text=True)
        case "rivals":
            return rivals_panel(situation, cells, shown.seat) + [bare(link) for link in links(situation)]
        case "log":
            return [styled(told) for told in console.chronicle.log[-RECALLED_MESSAGES:]]
        case "score":
            return score_panel(situation, cells, console.chronicle.history)


def _setting(console: Console, asked_before: tuple[int, str | None] | None, cells: int) -> list[str]:
    """What the question turns on. The large drawings come once for each step of a turn."""
    situation = console.situation
    state, question = situation.state, situation.question
    is_new_turn = asked_before is None or asked_before[0] != state.turn
    is_new_step = asked_before != (state.turn, question)
    has_ship = state.rules.has_ship_board

    def panel(shown: Show, is_wanted: bool) -> list[str]:
        return panel_lines(console, shown, cells) if is_wanted and shown.panel in console.panels else []

    opens_turn = is_new_turn and question != "answer"
    has_rivals = (
        opens_turn and "rivals" in console.panels and not (situation.match and situation.match.is_scenario)
    )
    return [
        *([dim(deck_text(state).capitalize()), *players_table(situation, cells)] if has_rivals else []),
        *panel(Show("map"), opens_turn or (is_new_step and question in ("sail", "compass"))),
        *panel(Show("ship"), has_ship and (opens_turn or (is_new_step and question == "stow"))),
        *panel(Show("port"), has_ship and is_new_step and question == "stow" and state.in_port),
        *panel(
            Show("cards"), question in ("discard", "trade", "answer") or (is_new_step and question == "stow")
        ),
    ]


def _sentences(told: LogEntry) -> list[str]:
    if told.tone == "turn":
        return ["", bold(told.marked)]
    return [styled(told)] if told.subject else [styled(message(told.tone, part)) for part in told.parts]


class Transcript:
    """Turns a console's replies into lines. It lives on the interface's thread."""

    def __init__(self, console: Console, send: Send, printer: Printer, *, is_attended: bool = False) -> None:
        """Someone who `is_attended` can be asked, after a match among friends, whether to play again."""
        self._is_attended = is_attended
        self._must_wipe = console.is_stepping_out = False
        self.console = console
        self.is_over = self.has_told_result = False
        self.changed = asyncio.Event()
        self._send = send
        self._printer = printer
        self._told: list[LogEntry] = []
        self._looks: deque[Reply] = deque()
        self._asked: tuple[int, str | None] | None = None
        self._last_prompt: object = None
        self._notes: tuple[str, ...] = ()
        self._rings = False

    def update(self, scene: Scene, news: Sequence[News]) -> None:
        before, memory = self.console.situation, self.console.memory
        reply = self.console.update(scene, news)
        if not before.has_begun:
            # A resumed match brings its whole history.
            del reply.messages[:-RECALLED_MESSAGES]
        if self.console.memory is not memory:
            self._asked = None
            if isinstance(scene, MatchScene) and scene.curtain is not None:
                self._must_wipe, self._told, self._looks = True, [], deque()
        if self._stays() and not before.has_ended:
            result = farewell(self.console, self._printer.cells)
            reply.page, self.has_told_result = lambda cells: result, True
        self.has_told_result &= self.console.situation.has_ended
        self._rings |= rings_for(before, self.console.situation, reply, news)
        self._take(reply)

    def enter(self, line: str, *, is_in_burst: bool = False) -> None:
        self._take(self.console.enter(line, is_in_burst=is_in_burst))

    def _take(self, reply: Reply) -> None:
        for command in reply.commands:
            self._send(command)
        for told in reply.messages:
            append_merged(self._told, told)
        self._looks.append(reply)
        self.is_over |= reply.quit or (self.console.situation.has_ended and not self._stays())
        self.changed.set()

    def _stays(self) -> bool:
        """Whether the match has ended, and another may follow."""
        match = self.console.situation.match
        if not match or not match.ending:
            return False
        return match.ending.goes_on or bool(
            self._is_attended and match.encore and match.is_networked and not match.away
        )

    def flush(self) -> None:
        """Print all that is new: what happened, what was asked for, and the question."""
        self.changed.clear()
        console, printer, cells = self.console, self._printer, self._printer.cells
        if self._must_wipe:
            self._must_wipe = False
            printer.wipe()
        told, self._told = self._told, []
        printer.say(line for each in told for line in _sentences(each))
        while self._looks:
            reply = self._looks.popleft()
            if reply.clipboard:
                printer.copy(reply.clipboard)
            printer.print(reply.page(cells) if reply.page else [])
            printer.print(panel_lines(console, reply.show, cells) if reply.show else [])
        if console.is_settled and not self.is_over:
            self._ask(console.situation, cells)

    def _ask(self, situation: Situation, cells: int) -> None:
        console, printer, match = self.console, self._printer, situation.match
        lines = ([mark("gold", console.lesson())] if console.lesson() else []) + [bold(console.headline())]
        lines += [f"  {choice}" for choice in console.choices()]
        if situation.lobby:
            prompt: object = (situation.lobby.people, situation.lobby.arrivals, situation.lobby.notes)
        elif match and match.ending:
            lines = (
                [company.encore_line(situation), *lines[1:]]
                if match.encore and not match.ending.goes_on
                else []
            )
            prompt = (match.ending.kind, match.encore and match.encore.has_asked)
        elif match and (console.is_asking or match.curtain is not None):
            prompt = (match.position, *lines)
        elif match:
            # Of waits, only the unusual are worth a line.
            absent = [seat for seat in match.waiting_for if match.people[seat].link == "offline"]
            prompt = (
                absent,
                match.ballots,
                match.away,
                match.adjourning,
                match.advice,
                match.activity == "shuffling",
                console.is_confirming,
            )
            if not any(prompt):
                self._last_prompt = prompt
        if prompt == self._last_prompt:
            return
        if situation.lobby:
            printer.print(seating(situation, situation.lobby, cells))
            printer.say(note for note in situation.lobby.notes if note not in self._notes)
            self._notes = situation.lobby.notes
        elif situation.question and not console.is_confirming:
            printer.print(_setting(console, self._asked, cells))
            self._asked = (situation.state.turn, situation.question)
        self._last_prompt = prompt
        boards = ["  ".join(parts) for parts in company.boards(situation)]
        printer.say(filter(None, [*boards, *company.notices(situation), *lines]))

    def take_bell(self) -> bool:
        rings, self._rings = self._rings, False
        return rings
