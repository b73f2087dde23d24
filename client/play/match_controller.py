"""A person at a running match: their commands go to the node, and its changes go to their front end."""

from collections.abc import Callable, Sequence
from functools import partial

import trio

from client.frontend import (
    Act,
    CastVote,
    Command,
    Ending,
    Hinted,
    MatchScene,
    News,
    Notice,
    Refused,
    Said,
    Say,
)
from client.play.bot_seats import BotSeats
from client.play.options import PlayOptions
from client.play.scenes import ending_of, match_scene, news_of, untold_advice
from client.play.session import Session
from engine.actions import Action
from engine.bots.hint import hint
from engine.refusals import Reason, Refusal
from engine.view import View
from p2p.links.inbox import QueuedCall
from p2p.match.node import Node
from protocol.history.desync import Desync, find_desync
from protocol.history.messages import Chat
from protocol.peer.replica import BallotError, Update
from protocol.text import MAX_CHAT_CHARACTERS, inert

# The table is told these by chat, which every release shows.
_ANNOUNCEMENTS = _IS_AWAY, _IS_BACK, _RESIGNS = (
    "(is away, and a bot plays that seat)",
    "(is back)",
    "(resigns)",
)


def _news_of_chat(name: str, chat: Chat) -> News:
    if chat.text in _ANNOUNCEMENTS:
        return Notice(f"{name} {chat.text.strip('()')}.")
    return Said(name, inert(chat.text), chat.is_suggestion)


class MatchController:
    """Stands between a node and a session: obeys commands, asks the bots, and shows each change."""

    def __init__(
        self,
        session: Session,
        node: Node,
        bots: BotSeats,
        *,
        viewer: int | None,
        options: PlayOptions,
        on_change: Callable[[], None],
        news: Sequence[News] = (),
    ) -> None:
        """`viewer` is the seat of the person at the screen, whose cards are shown. A spectator has none."""
        self._session = session
        self._node = node
        self._replica = node.replica
        self._viewer = viewer
        self._bots = bots
        self._is_away = options.autoplay is not None
        self._stays_after_end = options.stays_after_end
        self._on_change = on_change
        self._news = list(news)
        self._scene: MatchScene | None = None
        self._ending: Ending | None = None
        self._desync: Desync | None = None
        self._is_hinting = False

    @property
    def is_done(self) -> bool:
        return self._ending is not None and not self._stays_after_end

    async def run(self) -> Ending:
        async with self._session.obeying(self._obey) as self._nursery:
            self._nursery.start_soon(self._bots.run, self._session.inbox, self._act_for_bot)
            await self._node.run(self)
        assert self._ending
        return self._ending

    def changed(self, updates: Sequence[Update], chats: Sequence[Chat]) -> None:
        replica, match = self._replica, self._replica.match
        news, self._news = self._news, []
        news += [_news_of_chat(match.genesis.names[chat.seat], chat) for chat in chats]
        for update in updates:
            news += news_of(update, match, self._viewer)
        desync = find_desync(match)
        if desync and desync != self._desync:
            advice = "Moves from different states do not count. Check that all run one unmodified release."
            news.append(Notice(f"{desync.describe(match.genesis.names)} {advice}", is_warning=True))
        self._desync = desync
        conclusion = self._node.sync.conclusion
        if conclusion and (self._ending is None or self._ending.kind != conclusion):
            self._ending = ending_of(self._node, conclusion)
            if conclusion == "finished" and (advice := untold_advice(self._node)):
                news.append(Notice(advice))
        self._on_change()

        deciding = replica.deciding_seat()
        if deciding is not None and self._is_played_by_bot(deciding):
            self._bots.ask(match.page.position, replica.view(deciding))
        scene = match_scene(self._node, self._viewer, is_away=self._is_away, ending=self._ending)
        is_new_advice = scene.advice and scene.advice != (self._scene and self._scene.advice)
        if is_new_advice and (replica.is_behind_itself or not replica.is_listening_first):
            news.append(Notice(scene.advice))
        if news or scene != self._scene:
            self._scene = scene
            self._session.show(scene, news)

    def _is_played_by_bot(self, seat: int) -> bool:
        return seat != self._viewer or self._is_away

    def _act_for_bot(self, position: int, seat: int, action: Action) -> None:
        replica = self._replica
        if position == replica.match.page.position:
            if replica.deciding_seat() == seat and self._is_played_by_bot(seat):
                replica.act(seat, action)
            else:
                self._bots.forget()

    def _obey(self, command: Command) -> None:
        try:
            if self._viewer is None:
                raise BallotError("A spectator can only watch.")
            self._obey_player(self._viewer, command)
        except Refusal as refusal:
            self._news.append(Refused(refusal, command.action if isinstance(command, Act) else None))
        except BallotError as objection:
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
            case CastVote(seats, drop):
                (replica.vote_to_drop if drop else replica.vote_to_keep)(set(seats))
            case "resign":
                replica.resign(seat)
                if not self._node.network:
                    self._bots.pace = 0
                self._announce(seat, _RESIGNS)
                self._news.append(Notice("You resign at your next move, or when this turn ends."))
            case "claim":
                replica.claim()
                self._ending = ending_of(self._node, "claimed")
            case "hint" | "away" if not match.genesis.terms.allows_assistance:
                raise BallotError("This tournament allows no hints and no bots.")
            case "hint":
                if replica.deciding_seat() != seat:
                    raise Refusal(Reason.NOT_YOUR_MOVE)
                if not self._is_hinting:
                    self._is_hinting = True
                    self._nursery.start_soon(self._find_hint, replica.view(seat))
            case "away" | "back":
                if self._is_away != (command == "away"):
                    self._announce(seat, _IS_BACK if self._is_away else _IS_AWAY)
                self._is_away = command == "away"
            case _:
                raise BallotError("The lobby is over: the match has begun.")

    def _announce(self, seat: int, text: str) -> None:
        if neighbours := self._node.sync.neighbours:
            neighbours.talk.say(seat, text, trio.current_time(), is_suggestion=False)

    def _say(self, seat: int, text: str, *, is_suggestion: bool) -> None:
        if len(text) > MAX_CHAT_CHARACTERS:
            raise BallotError(f"Say at most {MAX_CHAT_CHARACTERS} characters at a time.")
        neighbours, text = self._node.sync.neighbours, inert(text)
        if not neighbours:
            self._news.append(Said(self._replica.match.genesis.names[seat], text, is_suggestion))
        elif not neighbours.talk.say(seat, text, trio.current_time(), is_suggestion=is_suggestion):
            raise BallotError("That was not sent: wait a second between messages.")

    async def _find_hint(self, view: View) -> None:
        action, reason = await trio.to_thread.run_sync(hint, view, abandon_on_cancel=True)
        self._is_hinting = False
        await self._session.inbox.post(QueuedCall(partial(self._tell, Hinted(action, reason, view))))

    def _tell(self, news: News) -> None:
        self._news.append(news)
