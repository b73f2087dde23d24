"""An offer or a counter that is put together piece by piece, in any order."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, field

from client.situation import Situation
from client.text.things import Thing
from engine.trading.postings import ANY

MONEY = "d"
MOST_WANTED, MOST_DUCATI = 4, 9


class TradeDraft(Struct):
    verb: str
    partner: str = ""
    """The word for a rival, or nothing for the whole table."""
    cards: list[str] = field(default_factory=list)
    """Those to give that were picked from the hand, by label."""
    gives: Counter[str] = field(default_factory=Counter)
    wants: Counter[str] = field(default_factory=Counter)
    """Both count goods, and Ducati as `MONEY`."""

    @classmethod
    def of(cls, situation: Situation, verb: str, words: list[str]) -> "TradeDraft":
        """Reads what `line` writes. Of a typed line it keeps what it can follow."""
        draft, number = cls(verb), 1
        side = draft.gives
        for before, word in zip(["", *words], words, strict=False):
            if not before and word in situation.others():
                draft.partner = word
            elif before == "card":
                draft.cards.append(word)
            elif word == "for":
                side = draft.wants
            elif word in situation.content.goods or word == ANY:
                side[word], number = side[word] + number, 1
            elif (digits := word.removesuffix(MONEY)).isdecimal() and len(digits) < 3:
                if digits == word:
                    number = int(digits)
                else:
                    side[MONEY] += int(digits)
        return draft

    @property
    def line(self) -> str:
        given = [*(f"card {label}" for label in self.cards), *_counted(self.gives)]
        wanted = list(_counted(self.wants))
        terms = [*(given or ["nothing"]), "for", *wanted] if given or wanted else []
        return " ".join(filter(None, [self.verb, self.partner, *terms]))

    def take(self, situation: Situation, thing: Thing) -> None:
        """Each pick adds one more, and one too many starts again from none."""
        match thing:
            case Thing("partner", word):
                self.partner = word
            case Thing("card", label) if label in self.cards:
                self.cards.remove(label)
            case Thing("card", label):
                self.cards.append(label)
            case Thing("less", piece):
                side, name = piece.split()
                (self.gives if side == "give" else self.wants)[name] -= 1
            case Thing("give", name):
                self.gives[name] = (self.gives[name] + 1) % (self.spare(situation)[name] + 1)
            case Thing("want", name):
                self.wants[name] = (self.wants[name] + 1) % (
                    (MOST_DUCATI if name == MONEY else MOST_WANTED) + 1
                )
        if thing.name == MONEY:  # Ducati go one way only.
            del (self.wants if thing.kind == "give" else self.gives)[MONEY]

    def spare(self, situation: Situation) -> Counter[str]:
        """What could be given, besides the cards that were picked from the hand."""
        handles = [handle for label, handle in situation.hand.items() if str(label) not in self.cards]
        goods = Counter(situation.view.card(handle).good for handle in handles)
        goods[ANY] = len(handles) if self.verb == "post" else 0
        return goods + Counter({MONEY: min(MOST_DUCATI, situation.me.ducati)})


def _counted(side: Counter[str]) -> Iterator[str]:
    yield from (name if n == 1 else f"{n} {name}" for name, n in side.items() if n and name != MONEY)
    if side[MONEY]:
        yield f"{side[MONEY]}{MONEY}"
