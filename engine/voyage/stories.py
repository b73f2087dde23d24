"""Stories and their goals (V13, V19), which also set off a captain's power (C2)."""

from engine.content.schema import Chapter, Goal
from engine.events import ChapterEnded, Log
from engine.state import State
from engine.steps import Automatic, Steps
from engine.voyage.effects import resolve


class Deed(Automatic, frozen=True):
    """The active player has just done what may meet a goal of this kind."""

    goal: Goal

    def run(self, state: State, log: Log) -> Steps:
        player = state.players[state.active]
        board = player.board
        if not board.stories and not player.captain:
            return ()
        rewards: Steps = ()
        unfinished = []
        for name, index in board.stories:
            chapters = state.content.stories[name].chapters
            if chapters[index].goal == self.goal and _meets(state, chapters[index]):
                rewards += resolve(chapters[index].reward, name)
                index += 1
                log.append(ChapterEnded(state.active, name, index, last=index == len(chapters)))
            if index < len(chapters):
                unfinished.append((name, index))
        board.stories = tuple(unfinished)
        captain = state.content.captains.get(player.captain)
        if captain and captain.power.goal == self.goal and _meets(state, captain.power):
            rewards += resolve(captain.power.reward, captain.name)
        return rewards


def _meets(state: State, chapter: Chapter) -> bool:
    match chapter.goal:
        case "load":
            goods = [state.content.cards[number].good for number in state.player.played]
            return any(goods.count(good) >= chapter.count for good in goods)
        case "sail":
            return state.steps_sailed >= chapter.count
        case "stop":
            return state.place.region == chapter.region
        case "deliver" | "explore" | "sink" | "study" | "refit" | "sell":
            return True
