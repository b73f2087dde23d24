"""What a console answers with: things to tell and to show, and commands to send."""

from msgspec import Struct, field

from client.console.book.rulebook import HelpPage
from client.console.news.narration import LogEntry, append_merged
from client.console.news.sights import Sight
from client.console.verbs.verb import Show
from client.frontend import Command


class Reply(Struct):
    commands: list[Command] = field(default_factory=list)
    messages: list[LogEntry] = field(default_factory=list)
    page: HelpPage | None = None
    page_title: str = "Help"
    show: Show | None = None
    quit: bool = False
    clipboard: str = ""
    sights: list[Sight] = field(default_factory=list)

    def extend(self, later: "Reply") -> None:
        self.commands += later.commands
        self.sights += later.sights
        for told in later.messages:
            append_merged(self.messages, told)
        if later.page:
            self.page, self.page_title = later.page, later.page_title
        self.show, self.quit = later.show or self.show, later.quit or self.quit
        self.clipboard = later.clipboard or self.clipboard

    @property
    def is_refusal(self) -> bool:
        return any(told.tone == "refusal" for told in self.messages)
