"""Each captain's income and costs by true source. Unlike the score sheet, it looks inside the purse."""

from collections import Counter
from collections.abc import Iterator

from engine import events as e
from engine.content.catalogue import Content
from engine.outcome import score_sheet
from engine.review.history import History

_RULES = {"icons": "icons", "fare": "fares", "pirates": "pirates", "relief": "relief"}


def ledgers(history: History) -> list[dict[str, int]]:
    """By seat. Each adds up to that seat's score, and leaves out what came to nothing."""
    books = [Counter({"start": player.ducati}) for player in history.start.players]
    for seat, source, amount in _entries(history):
        books[seat][source] += amount
    for source, points in score_sheet(history.end).items():
        for book, amount, player in zip(books, points, history.end.players, strict=True):
            if source == "ducati":  # The purse is in the book already, but may not be what counts.
                book["leaving" if player.left else "shipmates"] += amount - player.ducati
            else:
                book[source] += amount
    return [{source: amount for source, amount in book.items() if amount} for book in books]


def _entries(history: History) -> Iterator[tuple[int, str, int]]:
    is_raid = False
    for event in history.events:
        is_raid = isinstance(event, e.Raided) or (is_raid and not isinstance(event, e.Sank))
        match event:
            case e.Gained(seat, "ducati", amount, cause):
                yield seat, _source_of(history.start.content, cause, is_raid=is_raid), amount
            case e.Bought(seat, _, price):
                yield seat, "purchases", -price
            case e.Traded(seat, partner, _, _, ducati):
                yield from ((seat, "trades", -ducati), (partner, "trades", ducati))
            case e.Plundered(seat, victim, ducati):
                yield from ((seat, "plunder", ducati), (victim, "plunder", -ducati))
            case e.VeniceCameUp(payouts):
                yield from ((seat, "prestige", payout) for seat, payout in enumerate(payouts))
            case e.Refitted(seat=seat, price=price):
                yield seat, "refits", -price
            case e.Hired(seat, _, price):
                yield seat, "crew", -price
            case e.Sold(seat, _, ducati):
                yield seat, "treasures", ducati


def _source_of(content: Content, cause: str, *, is_raid: bool) -> str:
    if cause in _RULES:
        return _RULES[cause]
    if cause in content.corsairs:
        return "raids" if is_raid else "bounties"
    if cause in content.captains:
        return "captain"
    if cause in content.stories:
        return "stories"
    if cause in content.expeditions:
        return "expeditions"
    return "improvements" if cause in content.improvements else "dues"
