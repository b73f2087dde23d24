"""From the judgement of each decision to what is worth telling."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from engine.review.history import Moment
from engine.review.judging import Judgement, Mistake

MOST_FINDINGS = 5


class Finding(Struct, frozen=True):
    index: int
    moment: Moment
    mistake: Mistake


def findings(moments: Sequence[Moment], judged: Mapping[int, Judgement]) -> list[Finding]:
    """Of one seat's decisions, by their index. The costliest come first.

    A better move that was made later in the turn was not missed, and one that was missed counts once.
    """
    found: dict[object, Finding] = {}
    for index in sorted(judged):
        moment, mistake = moments[index], judged[index].mistake
        turn = moment.before.state.turn
        later = [each.action for each in moments[index + 1 :] if each.before.state.turn == turn]
        if mistake and (mistake.better.action not in later or mistake.better.course):
            found[turn, mistake.better.action] = Finding(index, moment, mistake)
    return sorted(found.values(), key=lambda finding: -finding.mistake.loss)
