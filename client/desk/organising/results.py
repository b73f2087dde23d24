"""Fetching each table's match file, verifying it, and recording what it shows."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from hashlib import sha256

import trio

from client.desk.organising.kept_folder import KeptFolder
from client.errors import Failure
from client.storage.match_files import read_match_bytes
from client.tournament.folder import match_name
from client.tournament.locking import PATIENCE_SECONDS, FolderBusy
from p2p.desk.counter import Counter
from p2p.errors import NetworkError
from protocol.desk.clerk import Clerk
from protocol.errors import TooNew
from protocol.exchange.desk_frames import Holding, Place
from protocol.files.verification import Verdict, verify
from protocol.tournament.records import AlreadyRecorded, Submission, TournamentError

MOST_AT_ONCE = 8
"""Files in memory."""


class Results:
    def __init__(
        self,
        folder: KeptFolder,
        clerk: Clerk,
        counter: Counter,
        workers: Executor,
        warn: Callable[[str], None],
    ) -> None:
        self._folder, self._clerk, self._counter, self._workers = folder, clerk, counter, workers
        self.evidence: dict[str, str] = {}
        """What a ruling on each file would turn on, by its hash."""
        self._warn = warn
        self._one_old_file = trio.Lock()
        self._under_way: dict[Place, str] = {}
        """With whose file."""

    def take_new(self, nursery: trio.Nursery) -> None:
        for place, (key, held) in self._clerk.wanted_files().items():
            is_busy = place in self._under_way or key in self._under_way.values()
            if not is_busy and len(self._under_way) < MOST_AT_ONCE:
                self._under_way[place] = key
                nursery.start_soon(self._take, key, held)
        for table in self._folder.tournament.open_tables:
            for number, submission in table.submissions.items():
                if submission.sha256 not in self.evidence:  # It came by hand, or before the desk opened.
                    self.evidence[submission.sha256] = ""
                    nursery.start_soon(self._look_into, number, submission)

    async def _look_into(self, number: int, submission: Submission) -> None:
        async with self._one_old_file:
            data = read_match_bytes(self._folder.path / match_name(number, submission))
            self.evidence[submission.sha256] = _evidence_in(await self._verify(data))

    async def _verify(self, data: bytes) -> Verdict:
        try:
            checking = self._workers.submit(_verdict_on, data)
            return await trio.to_thread.run_sync(checking.result, abandon_on_cancel=True)
        except BrokenExecutor as error:
            raise Failure(
                "Verifying was cut short, perhaps for lack of memory. Open the desk again."
            ) from error

    async def _take(self, key: str, held: Holding) -> None:
        try:
            data = await self._counter.fetch(key, held.sha256)
            await self._record_when_free(await self._verify(data), data, held.place)
        except AlreadyRecorded:
            pass  # It came by hand meanwhile.
        except NetworkError as trouble:
            self._warn(f"A match file from {self._folder.tournament.name_of(key)} did not come: {trouble}.")
        except TournamentError as fault:
            self._clerk.refuse_file(key, held, str(fault))
            self._warn(f"A match file from {self._folder.tournament.name_of(key)} is refused: {fault}.")
        self._clerk.note_fetched(key, held)
        del self._under_way[held.place]

    async def _record_when_free(self, verdict: Verdict, data: bytes, place: Place) -> None:
        while True:
            with suppress(FolderBusy):
                return self._record(verdict, data, place)
            await trio.sleep(PATIENCE_SECONDS)

    def _record(self, verdict: Verdict, data: bytes, place: Place) -> None:
        with self._folder.signing() as organiser:
            submission = organiser.tournament.submission_of(verdict, sha256(data).hexdigest())
            if (submission.round, submission.table, submission.attempt) != place:
                raise TournamentError("it is the match of another table")
            organiser.record(submission, match_file=data)
            self.evidence[submission.sha256] = _evidence_in(verdict)


def _evidence_in(verdict: Verdict) -> str:
    return " ".join(
        verdict.incidents if verdict.status == "finished" else (verdict.reason, *verdict.incidents)
    )


def _verdict_on(data: bytes) -> Verdict:
    try:
        return verify(data)
    except TooNew as error:
        return Verdict("invalid", str(error))
