"""A person at a running match: their commands go to the node, and its changes go to their front end."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import trio

from client.bot_seats import BotSeats
from client.frontend import Act, Command, Ending, Hinted, MatchScene, News, Notice, Refused, Said, Say, Vote
from client.scenes import ending_of, match_scene, news_of
from client.session import Session
from engine.actions import Action
from engine.bots.hint import hint
from engine.refusals import Reason, Refusal
from engine.view import View
from p2p.inbox import Errand
from p2p.node import Node
from protocol.desync import Desync, find_desync
from protocol.messages import Chat
from protocol.replica import Objection, Update
from protocol.text import MAX_CHAT_CHARACTERS, inert

STAND_IN = "steady"


class MatchRoom:
    def __init__(
        self,
        session: Session,
        node: Node,
        bots: Mapping[int, str],
        *,
        autoplay: str | None,
        bot_seed: int,
        pace: float,
        on_change: Callable[[], None],
        news: Sequence[News] = (),
    ) -> None:
        self._session = session
        self._node = node
        self._replica = node.replica
        self._seat = node.replica.voter
        stand_in = {} if self._seat is None else {self._seat: autoplay or STAND_IN}
        self._bots = BotSeats({**bots, **stand_in}, bot_seed, pace)
        self._is_away = autoplay is not None
        self._on_change = on_change
        self._news = list(news)
        self._scene: MatchScene | None = None
        self._ending: Ending | None = None
        self._desync: Desync | None = None
        self._is_hinting = False

    async def run(self) -> None:
        self._session.obey = self._obey
        if self._node.mesh:
            self._node.mesh.on_chat = self._hear_chat
        async with trio.open_nursery() as self._nursery:
            self._nursery.start_soon(self._bots.run, self._session.inbox, self._act_for_bot)
            await self._node.run(self)

    def changed(self, updates: Sequence[Update]) -> None:
        replica, match = self._replica, self._replica.match
        news, self._news = self._news, []
        for update in updates:
            news += news_of(update, match, self._seat)
        desync = find_desync(match)
        if desync and desync != self._desync:
            advice = "Moves from different states do not count. Check that all run one unmodified release."
            news.append(Notice(f"{desync.describe(match.genesis.names)} {advice}", is_warning=True))
        self._desync = desync
        conclusion = self._node.conclusion
        if conclusion and (self._ending is None or self._ending.kind != conclusion):
            self._ending = ending_of(self._node, conclusion)
        self._on_change()

        deciding = replica.deciding_seat()
        if deciding is not None and self._is_played_by_bot(deciding):
            self._bots.ask(match.page.position, replica.view(deciding))
        scene = match_scene(self._node, is_away=self._is_away, ending=self._ending)
        if news or scene != self._scene:
            self._scene = scene
            self._session.show(scene, news)

    def _is_played_by_bot(self, seat: int) -> bool:
        return seat != self._seat or self._is_away

    def _act_for_bot(self, position: int, seat: int, action: Action) -> None:
        replica = self._replica
        if position == replica.match.page.position:
            if replica.deciding_seat() == seat and self._is_played_by_bot(seat):
                replica.act(seat, action)
            else:
                self._bots.forget()

    def _hear_chat(self, chat: Chat) -> None:
        self._news.append(
            Said(self._replica.match.genesis.names[chat.seat], inert(chat.text), chat.is_suggestion)
        )

    def _obey(self, command: Command) -> None:
        try:
            if self._seat is None:
                raise Objection("A spectator can only watch.")
            self._obey_player(self._seat, command)
        except Refusal as refusal:
            self._news.append(Refused(refusal, command.action if isinstance(command, Act) else None))
        except Objection as objection:
            self._news.append(Notice(str(objection), is_warning=True))

    def _obey_player(self, seat: int, command: Command) -> None:
        replica, match = self._replica, self._replica.match
        match command:
            case Act(action, position):
                if position != match.page.position:
                    raise Refusal(Reason.NOT_NOW)
                replica.act(seat, action)
            case "undo":
                replica.undo(seat)
            case Say(text, is_suggestion):
                self._say(seat, text, is_suggestion=is_suggestion)
            case Vote(seats, drop):
                (replica.vote_to_drop if drop else replica.vote_to_keep)(set(seats))
            case "resign":
                replica.seats[seat].is_resigning = True
                if not self._node.mesh:
                    self._bots.pace = 0
                self._news.append(
                    Notice("You resign at your next move, or when this turn ends. Stay until then.")
                )
            case "claim":
                replica.claim()
                self._ending = ending_of(self._node, "claimed")
            case "hint" | "away" if not match.genesis.terms.allows_assistance:
                raise Objection("This tournament allows no hints and no bots.")
            case "hint":
                if replica.deciding_seat() != seat:
                    raise Refusal(Reason.NOT_YOUR_MOVE)
                if not self._is_hinting:
                    self._is_hinting = True
                    self._nursery.start_soon(self._find_hint, replica.view(seat))
            case "away" | "back":
                self._is_away = command == "away"
            case _:
                raise Objection("The lobby is over: the match has begun.")

    def _say(self, seat: int, text: str, *, is_suggestion: bool) -> None:
        if len(text) > MAX_CHAT_CHARACTERS:
            raise Objection(f"Say at most {MAX_CHAT_CHARACTERS} characters at a time.")
        mesh, text = self._node.mesh, inert(text)
        if mesh and not mesh.say(text, is_suggestion=is_suggestion):
            raise Objection("That was not sent: wait a second between messages.")
        self._news.append(Said(self._replica.match.genesis.names[seat], text, is_suggestion))

    async def _find_hint(self, view: View) -> None:
        action, reason = await trio.to_thread.run_sync(hint, view, abandon_on_cancel=True)
        self._is_hinting = False
        await self._session.inbox.post(Errand(partial(self._tell, Hinted(action, reason, view))))

    def _tell(self, news: News) -> None:
        self._news.append(news)
