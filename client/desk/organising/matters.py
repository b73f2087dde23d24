"""What waits for the organiser's decision, each with its evidence."""

from collections.abc import Iterator

from client.desk.hall.pages import names_of
from client.desk.hall.scene import Choice, Matter
from client.desk.organising.orders import word_for
from client.text.nouns import listed
from client.tournament import report
from protocol.desk.clerk import AWAY_SECONDS, Clerk
from protocol.desk.door import Applicant
from protocol.desk.floor import Survey
from protocol.tournament.table import Table


def matters_for(clerk: Clerk, evidence: dict[str, str]) -> Iterator[Matter]:
    """`evidence` is what verifying each match file said, by its hash, where that is known."""
    for survey in clerk.floor.surveys.values():
        if survey.table.status == "disputed":
            yield _dispute(survey, evidence)
        elif clerk.is_overdue(survey) and survey.has_begun:
            where = survey.table.label
            yield Matter(
                f"The match at table {where} began, and none of its players is at it now.", _ways_out(where)
            )
        elif clerk.is_overdue(survey) and survey.glimpse.absent:
            yield _lateness(survey)
    yield from (_claim(each) for each in clerk.door.applicants if each.asks_for != "entry")
    if newcomers := [each for each in clerk.door.applicants if each.asks_for == "entry"]:
        names, last = [each.name for each in newcomers], word_for(newcomers[-1].name, newcomers[-1].key)
        late = ", from the next round on" if clerk.tournament.round else ""
        admit = Choice("Admit" if len(names) == 1 else "Admit all", "admit all")
        yield Matter(
            f"Asking to enter{late}: {names_of(names)}.",
            (admit, Choice("Refuse…", f"refuse {last}", True)),
        )


def _claim(applicant: Applicant) -> Matter:
    name, is_new_key = applicant.name, applicant.asks_for == "new key"
    text = f"{name} has withdrawn, and asks to come back."
    if is_new_key:
        text = (
            f"Someone says that they are {name}, who has lost their key. Ask {name} whether "
            f"`saltledger whoami` now shows a key that begins {applicant.key[:16]}."
        )
    admit = Choice("Replace the key" if is_new_key else "Take back", f"admit {applicant.key}", is_new_key)
    return Matter(text, (admit, Choice("Refuse", f"refuse {applicant.key}")))


def _lateness(survey: Survey) -> Matter:
    table, where = survey.table, survey.table.label
    absent = [seat for seat in range(len(table.names)) if seat in survey.glimpse.absent]
    missing = [table.names[seat] for seat in survey.missing]
    stuck = [table.names[seat] for seat in absent if seat not in survey.missing]
    facts = [f"Table {where} has not begun." if survey.sitting else f"Table {where} has not been heard from."]
    facts += [f"Not at the desk: {listed(missing)}."] if missing else []
    facts += [f"At the desk, and not at the table: {listed(stuck)}."] if stuck else []
    words = _words_at(table)
    choices = [Choice(f"No-show: {name}", f"no-show {words[name]}", True) for name in missing or stuck]
    choices += [Choice("Invite by hand", f"invite {where}")] if survey.sitting and missing else []
    return Matter(" ".join(facts), tuple(choices))


def _dispute(survey: Survey, evidence: dict[str, str]) -> Matter:
    table, where = survey.table, survey.table.label
    facts, choices = [f"Table {where} needs a ruling."], []
    away = [name for seat, name in enumerate(table.names) if survey.seconds_away[seat] >= AWAY_SECONDS]
    for number, submission in table.submissions.items():
        facts += [
            f"File {number}: {report.summary_of(table, submission.outcome)}.",
            evidence.get(submission.sha256, ""),
        ]
        line = f"accept {where} file {number}"
        if submission.outcome.status == "claimed":
            choices += [
                Choice(f"Uphold against {n}", f"{line} against {_words_at(table)[n]} because ", True)
                for n in away or table.names
            ]
        else:
            choices.append(Choice(f"Accept file {number}", f"{line} because ", True))
    unseen = "The desk saw nobody go." if survey.was_seated_here else "The desk was not open all the while."
    facts.append(f"The desk lost touch with {listed(away)}." if away else unseen)
    choices += _ways_out(where)
    return Matter(" ".join(filter(None, facts)), tuple({choice.label: choice for choice in choices}.values()))


def _ways_out(where: str) -> tuple[Choice, ...]:
    return tuple(Choice(verb.capitalize(), f"{verb} {where} because ", True) for verb in ("replay", "void"))


def _words_at(table: Table) -> dict[str, str]:
    return {name: word_for(name, key) for name, key in zip(table.names, table.keys, strict=True)}
