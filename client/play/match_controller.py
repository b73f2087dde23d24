"""A person at a running match: their commands go to the node, and its changes go to their front end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import trio
from msgspec.structs import replace

from client.errors import CommandError
from client.frontend import (
    Act,
    Again,
    CastVote,
    Command,
    Ending,
    Hinted,
    MatchScene,
    News,
    Notice,
    Nudge,
    Post,
    Refused,
    Say,
)
from client.play.bot_seats import BotSeats
from client.play.company.banter import Banter
from client.play.company.evening import Evening
from client.play.company.manners import IS_AWAY, IS_BACK, RESIGNS, TableManners, news_of_chat
from client.play.company.market import Market
from client.play.company.table_news import TableNews
from client.play.company.viewers import Viewers
from client.play.options import PlayOptions
from client.play.scenes import ending_of, match_scene, news_of, untold_advice
from client.play.session import Session
from client.storage.saved_match import Help
from engine.actions import Action
from engine.bots.hint import hint
from engine.refusals import Reason, Refusal
from engine.view import View
from p2p.links.inbox import QueuedCall
from p2p.match.node import Node
from protocol.history.desync import Desync, find_desync
from protocol.history.messages import Chat
from protocol.peer.noticeboard import Change
from protocol.peer.replica import BallotError, Update


class MatchController:
    """Stands between a node and a session: obeys commands, asks the bots, and shows each change."""

    def __init__(
        self,
        session: Session,
        node: Node,
        bots: BotSeats,
        *,
        options: PlayOptions,
        on_change: Callable[[], None],
        evening: Evening,
        on_help: Callable[[Help], None] = lambda kind: None,
        news: Sequence[News] = (),
    ) -> None:
        genesis = node.replica.match.genesis
        people = [seat for seat in node.replica.seats if genesis.seats[seat].runner == seat]
        self._session = session
        self._node = node
        self._replica = node.replica
        self._bots = bots
        self._evening = evening
        self._viewers = Viewers(people, has_curtain=options.has_curtain)
        self._market = Market(node.sync, bots.built_in() - set(people))
        self._manners = TableManners(node.sync)
        self._table_news = TableNews(genesis.names)
        self._is_away = options.autoplay is not None
        self._stays_after_end = options.stays_after_end
        self._on_change, self._on_help = on_change, on_help
        self._banter = Banter(bots.levels, people)
        self._scene: MatchScene | None = None
        self._ending: Ending | None = None
        self._desync: Desync | None = None
        self._advice_told = ""
        self._is_hinting = self._is_trade_queued = False
        self._trade_due: tuple[int, Action] | None = None
        """A seat and the move that postings make for it, as of the last change."""
        self._viewers.tell_all(lambda seat: news)

    @property
    def is_done(self) -> bool:
        if not self._ending:
            return False
        if self._evening.wish:
            return self._evening.is_time_to_go(self._node.sync)
        return self._ending.kind == "adjourned" or not self._stays_after_end

    async def run(self) -> Ending:
        async with self._session.obeying(self._obey) as self._nursery:
            self._nursery.start_soon(self._bots.run, self._session.inbox, self._act_for_bot)
            await self._node.run(self)
        assert self._ending
        return self._ending

    def changed(self, updates: Sequence[Update], chats: Sequence[Chat], placards: Sequence[Change]) -> None:
        self._viewers.tell_all(partial(self._news_for, updates, chats, placards))
        for seat, text in self._banter.on(updates) if self._scene else ():
            self._say_for_bot(seat, text)
        self._notice_desync()
        self._notice_end()
        if updates or placards:
            self._market.tend(updates, placards)
        self._on_change()
        self._trade_due = None
        if (deciding := self._replica.deciding_seat()) is not None and not self._ending:
            self._ask(deciding)
        self._show()

    def _news_for(
        self, updates: Sequence[Update], chats: Sequence[Chat], placards: Sequence[Change], seat: int | None
    ) -> Iterator[News]:
        match = self._replica.match
        yield from (news_of_chat(match.genesis.names[chat.seat], chat) for chat in chats)
        for update in updates:
            yield from news_of(update, match, seat)
        for change in placards:
            yield from self._table_news.of_change(change, seat)

    def _say_for_bot(self, bot: int, text: str) -> None:
        with suppress(CommandError):
            said = self._manners.say(bot, text, is_suggestion=False)
            self._viewers.tell_all(lambda viewer: said)

    def _notice_desync(self) -> None:
        match = self._replica.match
        desync = find_desync(match)
        if desync and desync != self._desync:
            advice = "Moves from different states do not count. Check that all run one unmodified release."
            self._viewers.tell(Notice(f"{desync.describe(match.genesis.names)} {advice}", is_warning=True))
        self._desync = desync

    def _notice_end(self) -> None:
        conclusion = self._node.sync.conclusion
        if not conclusion or (self._ending and self._ending.kind == conclusion):
            return
        self._ending = ending_of(self._node, conclusion)
        self._viewers.gather_round()
        if conclusion == "finished":
            self._evening.record(self._node.sync)
            self._ending = replace(self._ending, goes_on=self._evening.wish is not None)
            if advice := untold_advice(self._node):
                self._viewers.tell(Notice(advice))

    def _ask(self, seat: int) -> None:
        """Whoever decides for that seat: its posting, a bot, or a person."""
        position = self._replica.match.page.position
        if action := self._market.move_for(seat):
            self._trade_due = seat, action
            if not self._is_trade_queued:
                self._is_trade_queued = True
                self._nursery.start_soon(self._session.inbox.post, QueuedCall(self._trade))
        elif self._is_played_by_bot(seat):
            self._bots.ask(position, self._replica.view(seat))
        else:
            self._viewers.turn_to(seat)

    def _show(self) -> None:
        replica, viewers, before = self._replica, self._viewers, self._scene
        scene = match_scene(self._node, viewers.seat, is_away=self._is_away, ending=self._ending)
        scene = replace(
            scene,
            your_move=scene.your_move and not self._trade_due,
            postings=self._market.postings(),
            night=self._evening.night,
            encore=self._evening.encore(self._node.sync),
            is_shared=viewers.is_shared,
            curtain=viewers.curtain,
        )
        news = [*viewers.take_news(), *self._table_news.of_scene(before, scene)]
        is_worth_telling = replica.is_behind_itself or not replica.is_listening_first or scene.is_paused
        if scene.advice != self._advice_told and (is_worth_telling or not scene.advice):
            self._advice_told = scene.advice
            news += [Notice(scene.advice)] if scene.advice else []
        if news or scene != before:
            self._scene = scene
            self._session.show(scene, news)

    def _is_played_by_bot(self, seat: int) -> bool:
        return seat not in self._viewers.people or self._is_away

    def _trade(self) -> None:
        self._is_trade_queued = False
        if self._trade_due:
            self._market.make_move(*self._trade_due)

    def _act_for_bot(self, position: int, seat: int, action: Action) -> None:
        replica = self._replica
        if position == replica.match.page.position:
            if replica.deciding_seat() == seat and self._is_played_by_bot(seat):
                replica.act(seat, action)
                if seat in self._viewers.people:
                    self._on_help("bot")
            else:
                self._bots.forget()

    def _obey(self, command: Command) -> None:
        viewers = self._viewers
        try:
            if command == "ready":
                viewers.lift_curtain()
            elif isinstance(command, Again):
                self._evening.ask(self._node.sync, command)
            elif viewers.seat is None:
                raise CommandError("A spectator can only watch.")
            else:
                self._obey_player(viewers.seat, command)
        except Refusal as refusal:
            viewers.tell(Refused(refusal, command.action if isinstance(command, Act) else None))
        except (BallotError, CommandError) as objection:
            viewers.tell(Notice(str(objection), is_warning=True))

    def _obey_player(self, seat: int, command: Command) -> None:
        replica, match, manners = self._replica, self._replica.match, self._manners
        match command:
            case Act(action, position):
                if position != match.page.position:
                    raise Refusal(Reason.NOT_NOW)
                replica.act(seat, action)
            case "undo":
                replica.undo(seat)
            case Post(posting):
                self._market.post(seat, posting)
            case Say(text, is_suggestion):
                said = manners.say(seat, text, is_suggestion=is_suggestion)
                self._viewers.tell_all(lambda viewer: said)
            case CastVote(seats, drop):
                manners.vote(seats, drop=drop)
            case Nudge(seats):
                self._viewers.tell(manners.nudge(seat, seats))
            case "adjourn":
                manners.adjourn()
            case "resign":
                replica.resign(seat)
                if not self._node.network and not self._viewers.is_shared:
                    self._bots.pace = 0
                manners.announce(seat, RESIGNS)
                self._viewers.tell(Notice("You resign at your next move, or when this turn ends."))
            case "claim":
                replica.claim()
                self._ending = ending_of(self._node, "claimed")
            case "hint" | "away" if not match.genesis.terms.allows_assistance:
                raise CommandError("This tournament allows no hints and no bots.")
            case "hint":
                if replica.deciding_seat() != seat:
                    raise Refusal(Reason.NOT_YOUR_MOVE)
                if not self._is_hinting:
                    self._is_hinting = True
                    self._on_help("hints")
                    self._nursery.start_soon(self._find_hint, replica.view(seat))
            case "away" | "back":
                if self._is_away != (command == "away"):
                    manners.announce(seat, IS_BACK if self._is_away else IS_AWAY)
                self._is_away = command == "away"
            case _:
                raise CommandError("The lobby is over: the match has begun.")

    async def _find_hint(self, view: View) -> None:
        action, reason = await trio.to_thread.run_sync(hint, view, abandon_on_cancel=True)
        self._is_hinting = False
        await self._session.inbox.post(QueuedCall(partial(self._viewers.tell, Hinted(action, reason, view))))
