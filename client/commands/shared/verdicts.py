"""A verdict on a match file, as text or as JSON."""

import json

from wcwidth import wcswidth

from protocol.files.verification import Verdict
from protocol.text import inert
from protocol.versions import RELEASE


def verdict_json(file: str, verdict: Verdict) -> str:
    genesis = verdict.genesis
    return json.dumps(
        {
            "file": file,
            "status": verdict.status,
            "hash": verdict.state_hash.hex(),
            "scores": verdict.scores,
            "winners": verdict.winners,
            "left": verdict.left,
            "cheats": verdict.cheats,
            "deck": genesis.terms.deck if genesis else "",
            "reason": " ".join((verdict.reason, *verdict.incidents)),
            "match": verdict.match_id.hex(),
            "rules": genesis.terms.rules.partition("+")[0] if genesis else "",
            "options": genesis.terms.rules.split("+")[1:] if genesis else [],
            "names": genesis.names if genesis else [],
            "keys": [seat.key.hex() for seat in genesis.seats] if genesis else [],
            "turns": verdict.turn,
            "places": verdict.places,
            "audited": verdict.is_audited,
            "played_out": verdict.played_out,
            "flagged": verdict.flagged,
            "content_release": verdict.content_release,
            "false_goods": [
                {"seat": lie.seat, "position": lie.position, "named": lie.named, "shown": lie.shown}
                for lie in verdict.false_goods
            ],
        }
    )


def verdict_text(file: str, verdict: Verdict) -> str:
    lines = [
        f"{file}: {verdict.status}",
        *(f"  {sentence}" for sentence in (verdict.reason, *verdict.incidents)),
    ]
    if genesis := verdict.genesis:
        lines.append(f"  {genesis.terms.rules}, {genesis.terms.deck} deck, {verdict.turn} turns")
        lines.append(
            f"  Its cards and map are those of release {verdict.content_release}."
            if verdict.content_release
            else f"  Its cards and map are modified: no release up to {RELEASE} shipped them."
        )
        if verdict.flagged:
            lines.append(f"  Out of time: {', '.join(genesis.names[seat] for seat in verdict.flagged)}.")
        width = max(map(wcswidth, genesis.names))
        seats = range(len(genesis.seats))
        for seat in sorted(seats, key=verdict.places.__getitem__) if verdict.places else seats:
            entry = genesis.seats[seat]
            place = f"{verdict.places[seat]}." if verdict.places else "-"
            score = "left" if seat in verdict.left else verdict.scores[seat] if verdict.scores else ""
            holder = f"key {entry.key.hex()[:16]}" if entry.runner == seat else "bot"
            lines.append(f"  {place} {entry.name}{' ' * (width - wcswidth(entry.name))} {score:>5}  {holder}")
        lines.append(f"  state hash {verdict.state_hash.hex()}")
    return "\n".join(map(inert, lines))
