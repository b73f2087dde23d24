import click

from client import options
from client.errors import BadInput


@click.command("rules")
@click.argument("topic", nargs=-1)
@options.ascii_only
def command(topic: tuple[str, ...], ascii_only: bool) -> None:
    """Read the rules and every card, or look up one TOPIC, card or command."""
    from client.language.grammar import GRAMMAR
    from client.language.markup import bare, quoted
    from client.language.rulebook import look_up, whole_book
    from client.language.words import Misread
    from client.output.terminal import Printer
    from engine.content.loading import bundled_content
    from protocol.text import inert

    content = bundled_content()
    try:
        page = look_up(content, GRAMMAR, inert(" ".join(topic))) if topic else whole_book(content)
    except Misread as error:
        raise BadInput(bare(quoted(str(error)))) from None
    printer = Printer(ascii_only)
    printer.print(page(printer.cells))
