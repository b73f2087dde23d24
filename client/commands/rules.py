import click

from client.commands.shared import options
from client.errors import BadInput


@click.command("rules")
@click.argument("topic", nargs=-1)
@options.ascii_only
def command(topic: tuple[str, ...], ascii_only: bool) -> None:
    """Read the rules and every card, or look up one TOPIC, card or command."""
    from client.console.book.rulebook import look_up, whole_book
    from client.console.grammar import GRAMMAR
    from client.frontends.bridge import Printer
    from client.text.markup import bare, quoted
    from client.text.words import Misread
    from engine.content.loading import bundled_content
    from protocol.text import inert

    content = bundled_content()
    try:
        page = look_up(content, GRAMMAR, inert(" ".join(topic))) if topic else whole_book(content)
    except Misread as error:
        raise BadInput(bare(quoted(str(error)))) from None
    printer = Printer(ascii_only)
    printer.print(page(printer.cells))
