"""A tournament's folder as one zip: making it, and reading ours or one that a person made again."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from client.errors import BadInput, Failure
from client.storage.reading import read_file
from client.tournament.folder import CHARTER, INDEX, Folder, FolderError
from client.tournament.zips.reading import ZipError, ZipLimits, opened_zip, unpacked
from p2p.errors import cause_of
from protocol.files.match_file import MAX_FILE_BYTES
from protocol.text import inert
from protocol.tournament.documents import MAX_DOCUMENT_BYTES, read_document

ARCHIVE = "tournament.zip"
MAX_FILES = 100_000
MAX_BYTES = 2**30
MAX_SWELLING = 10
"""Times the zip's size, on top of the bytes always allowed. Keys and signatures hardly compress."""
ALWAYS_ALLOWED_BYTES = 16 * 2**20

_NOT_ON_WINDOWS = {code: 0xF000 + code for code in (*range(32), *b'<>:"|?*')}
"""Each becomes the stand-in that macOS and Linux use for it on a Windows disk."""
_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|(com|lpt).|con(in|out)\$) *(\.|$))", re.I)

Parts = tuple[str, ...]


def pack_folder(folder: Folder, target: Path) -> None:
    """Only the files that the index accounts for. The same folder always gives the same bytes."""
    index = read_file(folder.path / INDEX, MAX_DOCUMENT_BYTES)
    if read_document(index).previous != folder.tournament.head:
        raise Failure("The tournament gained a record while it was being read. Try again.")
    with ZipFile(target, "w") as packed:
        for name in (INDEX, *(listing.file for listing in folder.listings), *folder.submissions()):
            member = ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            data = index if name == INDEX else read_file(folder.path / name, MAX_FILE_BYTES)
            packed.writestr(member, data, ZIP_DEFLATED)


@contextmanager
def as_folder(path: Path) -> Iterator[Path]:
    """A folder as it is, or a zip unpacked for the while. Errors from within name the zip."""
    if not path.is_file():
        yield path
        return
    with TemporaryDirectory(prefix="saltledger-", ignore_cleanup_errors=True) as scratch:
        try:
            _unpack(path, Path(scratch))
        except ZipError as error:
            raise BadInput(inert(f"{path} is refused: {error}.")) from error
        except OSError as error:
            raise BadInput(inert(f"Cannot unpack {path}: {cause_of(error)}.")) from error
        try:
            yield Path(scratch)
        except FolderError as error:
            raise FolderError(path, error.faults) from error
        except BadInput as error:
            raise BadInput(error.message.replace(scratch, inert(str(path)))) from error


def _unpack(path: Path, into: Path) -> None:
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise ZipError(f"it is larger than the limit of {MAX_BYTES // 2**20:,} MiB")
    limits = ZipLimits(MAX_FILES, min(MAX_BYTES, ALWAYS_ALLOWED_BYTES + MAX_SWELLING * size))
    with path.open("rb") as file, opened_zip(file, limits) as packed:
        files = _files_in(packed)
        root = _root_of(files)
        for parts, member in files.items():
            inside = parts[len(root) :]
            if parts[: len(root)] != root or not inside:
                continue
            # A tournament is two levels deep. Of anything deeper, only the folder's name is of interest.
            target = into.joinpath(
                *(_DEVICE.sub("_", part.translate(_NOT_ON_WINDOWS)) for part in inside[:2])
            )
            (target if len(inside) > 2 else target.parent).mkdir(parents=True, exist_ok=True)
            if len(inside) <= 2:
                with target.open("xb") as copy:
                    copy.writelines(unpacked(packed, member))


def _files_in(packed: ZipFile) -> dict[Parts, ZipInfo]:
    """Two names that differ only in case are one file on some disks, so one zip could tell two stories."""
    files: dict[Parts, ZipInfo] = {}
    seen: set[str] = set()
    for member in packed.infolist():
        name = member.filename.replace("\\", "/")  # As older PowerShells write it.
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        climbs = any(not part.strip(". ") for part in parts)
        if climbs or re.match("/|[A-Za-z]:", name) or stat.S_ISLNK(member.external_attr >> 16):
            raise ZipError(f"{member.filename[:80]!r} leads outside it")
        if name.endswith("/"):
            continue
        if (folded := "/".join(part.rstrip(". ") for part in parts).casefold()) in seen:
            raise ZipError(f"it holds {member.filename[:80]!r} twice")
        seen.add(folded)
        files[parts] = member
    return files


def _root_of(files: dict[Parts, ZipInfo]) -> Parts:
    """Zipping a folder puts it one level down, and zipping what it holds does not."""
    roots = {parts[:-1] for parts in files if parts[-1:] in ((CHARTER,), (INDEX,))}
    depth = min(map(len, roots), default=0)
    topmost = [root for root in roots if len(root) == depth]
    if len(topmost) != 1:
        raise ZipError(f"it holds {'more than one' if topmost else 'no'} tournament")
    return topmost[0]
