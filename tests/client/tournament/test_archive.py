import shutil
import stat
import struct
import zipfile

import pytest

from client.tournament.folder import read_folder
from client.tournament.zips.archive import pack_folder
from tests.client.tournament.cups import Cup


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    cup = Cup(tmp_path_factory.mktemp("held")).found(3, 1)
    cup.run("seat")
    cup.finish_tables()
    return cup


@pytest.fixture
def stranger(tmp_path, monkeypatch):
    """Has only a zip, and must be left with nothing else."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    yield Cup(tmp_path, "cup.zip")
    assert not any(scratch.iterdir())


def zip_up(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as packed:
        for name, data in files.items():
            packed.writestr(name, data)


def test_our_zip_holds_the_tournament_alone_and_gives_what_the_folder_gives(held, stranger):
    folder = shutil.copytree(held.path, stranger.scratch / "copy")
    (folder / "addresses.csv").write_text("private")
    pack_folder(read_folder(folder), stranger.path)
    with zipfile.ZipFile(stranger.path) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == held.contents()
    for verb in ("verify", "status", "standings"):
        assert stranger.lines(verb) == held.lines(verb)
    assert "Write somewhere else" in stranger.run("standings", "--csv", stranger.path, status=2).stderr


@pytest.mark.parametrize("spelling", ["cup/{}", "./{}", "Downloads/cup (1)/{}", "cup\\{}"])
def test_a_folder_that_a_person_zipped_is_verified(held, stranger, spelling):
    litter = dict.fromkeys(["records/Icon\r", "matches/Thumbs.db", ".DS_Store", "records/"], b"")
    files = {spelling.format(name): data for name, data in (held.contents() | litter).items()}
    zip_up(stranger.path, files | {"__MACOSX/cup/._charter.json": b"", spelling.format("old/a/b.txt"): b""})
    said = stranger.run("verify").stdout
    assert "cup.zip: sound and finished" in said and "not checked: old." in said


@pytest.mark.parametrize("name", ["matches/0003-round-1-table-1.salt", "records/0009-withdrawal.json"])
def test_a_false_file_in_a_zip_is_named(held, stranger, name):
    zip_up(stranger.path, held.contents() | {name: b"false"})
    assert f"cup.zip cannot be trusted.\n  {name}" in stranger.run("verify", status=1).stderr


def link():
    member = zipfile.ZipInfo("records/link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *(
            (name, "leads outside")
            for name in ("../x", "records/../../x", "..\\x", "/x", "C:x", ".. /x", link())
        ),
        ("INDEX.json", "twice"),
        ("charter.json/x", "Cannot unpack"),
    ],
)
def test_a_zip_with_a_treacherous_name_is_refused(held, stranger, name, cause):
    zip_up(stranger.path, held.contents() | {name: b"x"})
    assert cause in stranger.run("verify", status=2).stderr


def test_a_zip_past_a_limit_is_refused(held, stranger, monkeypatch):
    zip_up(stranger.path, held.contents() | {"zeros": bytes(20 * 2**20)})
    assert "unpacks to more than its limit" in stranger.run("verify", status=2).stderr

    data = bytearray(stranger.path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)  # The stated size of the zeros.
    stranger.path.write_bytes(data)
    assert "damaged, at 'zeros'" in stranger.run("verify", status=2).stderr

    zip_up(stranger.path, held.contents())
    for limit, cause in (
        ("archive.MAX_FILES", "limit of 3 files"),
        ("reading.MAX_LIST_BYTES", "its list of files"),
        ("archive.MAX_BYTES", "larger than the limit"),
    ):
        monkeypatch.setattr(f"client.tournament.zips.{limit}", 3)
        assert cause in stranger.run("verify", status=2).stderr


def test_what_is_not_the_zip_of_one_tournament_is_refused_with_the_cause(held, stranger):
    files = held.contents()
    for contents, method, cause in (
        ({"notes.txt": b""}, zipfile.ZIP_STORED, "no tournament"),
        (
            {f"{cup}/{name}": files[name] for cup in "ab" for name in files},
            zipfile.ZIP_STORED,
            "more than one",
        ),
        (files, zipfile.ZIP_BZIP2, "another method"),
    ):
        zip_up(stranger.path, contents, method)
        assert cause in stranger.run("status", status=2).stderr
    stranger.path.write_bytes(stranger.path.read_bytes()[:500])
    assert "only the start of one" in stranger.run("status", status=2).stderr
