"""What stands for the home screen under `--plain`: a few numbered questions."""

from collections.abc import Iterator

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from client.frontends.bridge import Printer
from client.frontends.keyboard import SiftedInput, job_control
from client.home_screen.pages import Entry, Page, Visit, code_command, page_named
from client.text.markup import bold, table
from client.text.words import keyword, matches
from protocol.exchange.short_code import code_completions


class CodeCompleter(Completer):
    """Completes each word of a short code."""

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        start, words = code_completions(document.text_before_cursor)
        return (Completion(word, -len(start)) for word in words)


def ask_for_command(visit: Visit, printer: Printer) -> tuple[str, ...]:
    """Nothing, if the player leaves."""
    name = "home"
    while True:
        page = page_named(name, visit)
        printer.print(["", bold(page.title), *(page.text(printer.cells) if page.text else [])])
        for index in range(len(page.settings)):
            # An earlier answer can decide whether it applies.
            if (setting := page_named(name, visit).settings[index]).why_moot:
                continue
            printer.say(
                f"{option}: {note}"
                for option, note in setting.options.items()
                if note and not option.isdigit()
            )
            options = click.Choice(list(setting.options), case_sensitive=False)
            visit.chosen[setting.key] = click.prompt(setting.label, visit.chosen[setting.key], type=options)
        if page.asks:
            return _ask_for_code(page, printer)
        entry = _choose(page_named(name, visit), printer)
        if not entry.page:
            return entry.command
        name = entry.page


def _choose(page: Page, printer: Printer) -> Entry:
    if page.settings:
        return page.entries[0]
    entries = [*page.entries, *([Entry("Back", page=page.back)] if page.back else [])]
    if len(entries) == 1:
        return entries[0]
    printer.print(
        table([(f"  {n}", entry.label, entry.note) for n, entry in enumerate(entries, 1)], printer.cells)
    )
    answers = {keyword(entry.label): entry for entry in reversed(entries)}
    answers |= {str(number): entry for number, entry in enumerate(entries, 1)}
    while len(found := matches(keyword(click.prompt("Choose", "1")), answers)) != 1:
        click.echo(f"Type a number from 1 to {len(entries)}.")
    return answers[found[0]]


def _ask_for_code(page: Page, printer: Printer) -> tuple[str, ...]:
    printer.say([f"{page.asks} With no code, Enter looks on this network."])
    session: PromptSession[str] = PromptSession(
        completer=CodeCompleter(),
        complete_while_typing=False,
        input=SiftedInput(),
        key_bindings=job_control(),
    )
    return code_command(page.verb, session.prompt("Code: "))
