import io
import json
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from client.errors import BadInput
from client.tournament.roster import MAX_ROSTER_BYTES, RosterFile, read_roster
from client.tournament.roster.decoding import recognise
from protocol.tournament.records import Entrant
from tests.protocol.tournament.events import entrants

A, B, C = (entrant.key for entrant in entrants(3))
PLAIN = f"name,key\nZoë,{A}\nBo,{B}\n"
PLAYERS = [Entrant("Zoë", A), Entrant("Bo", B)]


@pytest.fixture
def read(tmp_path):
    def read(sheet, encoding=None, **columns):
        (tmp_path / "roster.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        return read_roster(tmp_path / "roster.csv", encoding, **columns)

    return read


@pytest.mark.parametrize(
    "sheet",
    [
        *(PLAIN.replace(",", separator) for separator in (",", ";", "\t", "|", " , ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", ",,\n,,,\n\n")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        "sep=;\nSpring Cup, names and keys;\n;\n" + PLAIN.replace(",", ";"),
        f'No.,Public Key,Club name,PLAYER NAME\n1,{A.upper()},"North, East",Zoe\u0308\n2," {B}\xa0",,Bo',
        f"name,key\nZoë,'{A}\nName,Key\nBo,0x{B[:32]} {B[32:]}\n",
        f"Zoë,{A}\nBo,{B}",
        f"{A};Zoë\n{B};Bo",
        PLAIN.replace("name", "Player name / team"),
        f"```csv\n{PLAIN}```",
        f"| Name | Key |\n| :-- | --- |\n| Zoë | `{A}` |\n| Bo | {B} |",
        f'Name,Key\nZoë,"Name  Z\nKey   {A}\nData  ~/x"\nBo <bo@example.org>,it is {B}!',
        f"Name,Email,Player,Key\n,zoe@example.org,Zoë,{A}\n,bo@example.org,Bo,{B}",
    ],
    ids=lambda sheet: "",
)
def test_a_sheet_is_read_however_it_was_saved(read, sheet):
    roster = read(sheet)
    assert (roster.entrants, roster.notes) == (PLAYERS, [])


def test_what_is_assumed_is_said(read):
    western = read(PLAIN.encode("cp1252"))
    assert western.entrants == PLAYERS and "Windows-1252, which gives Zoë" in western.notes[0]
    french = read(PLAIN.replace("name,key", "Nom,Clé"))
    assert french.entrants == PLAYERS and "Line 1" in french.notes[0]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Женя", "cp1251"),
        ("李明", "gbk"),
        ("さくら", "shift-jis"),
        ("Zoë", "mac-roman"),
        ("Michał", "cp1250"),
    ],
)
def test_an_older_encoding_is_read_when_named_and_never_misread_unsaid(read, name, encoding):
    sheet = PLAIN.replace("Zoë", name).encode(encoding)
    assert read(sheet, encoding) == RosterFile([Entrant(name, A), PLAYERS[1]], [])
    try:
        said = read(sheet).notes[0]
    except BadInput as refusal:
        said = refusal.message
    assert "--encoding" in said


def form(headings, one, other):
    return f"Timestamp,{headings},Your key\n12/20/2026 18:10,{one},{A}\n12/20/2026 18:11,{other},{B}\n"


@pytest.mark.parametrize(
    ("headings", "one", "other", "taken"),
    [
        ("Username,What should we call you?", "z@example.org,Zoë", "b@example.org,Bo", "What should"),
        ("Name of your club,What is your name?", "Rooks,Zoë", "Pawns,Bo", "What is"),
        ("Team name,Discord name", "Rooks,Zoë", "Pawns,Bo", "Discord"),
        ("Username,Evenings", "Zoë,Monday", "Bo,Friday", "Username"),
    ],
)
def test_a_forms_question_is_taken_for_the_names_and_that_is_said(read, headings, one, other, taken):
    roster = read(form(headings, one, other))
    assert roster.entrants == PLAYERS and f"under `{taken}" in roster.notes[0]


def test_first_and_last_names_are_joined_unless_one_is_chosen(read):
    sheet = form("Surname,First name", "Lund,Zoë", ",Bo")
    assert [player.name for player in read(sheet).entrants] == ["Zoë Lund", "Bo"]
    assert read(sheet, name_column="first NAME").entrants == PLAYERS


@pytest.mark.parametrize(
    "headings", ["Club name,Who?", "Forum name,Screen name", "Verein,Spieler", "Parent's name,Alias"]
)
def test_in_doubt_the_columns_are_listed_and_one_can_be_chosen(read, headings):
    sheet, (wrong, right) = form(headings, "Rooks,Zoë", "Pawns,Bo"), headings.split(",")
    with pytest.raises(BadInput, match="--name-column") as refusal:
        read(sheet)
    assert f"2. {wrong}, such as 'Rooks'\n  3. {right}, such as 'Zoë'" in refusal.value.message
    assert read(sheet, name_column=right).entrants == read(sheet, name_column="3").entrants == PLAYERS
    with pytest.raises(BadInput, match=r"no column is headed '9'. Its columns"):
        read(sheet, name_column="9")


def test_one_of_two_columns_of_keys_must_be_chosen(read):
    sheet = f"Name,Old key,New key\nZoë,{C},{A}\nBo,,{B}"
    with pytest.raises(BadInput, match="--key-column"):
        read(sheet)
    assert read(sheet, key_column="New key").entrants == PLAYERS


@pytest.mark.parametrize(
    ("sheet", "columns"),
    [
        (f"name,key\nz@example.org,{A}\nb@example.org,{B}", {}),
        (f"z@example.org,{A}\nb@example.org,{B}", {"name_column": "1"}),
        (f"name,key\nZoë,{A}\nBo b@example.org,{B}", {}),
        (f"Zoë: {A}\nb@example.org: {B}", {}),
    ],
)
def test_an_email_address_is_never_a_name(read, sheet, columns):
    with pytest.raises(BadInput, match=r"e-mail address|which column"):
        read(sheet, **columns)


def test_whoever_answered_twice_is_entered_once(read):
    roster = read(PLAIN + f"ZOË,{A}")
    assert roster == RosterFile(PLAYERS, ["Line 4 repeats line 2, so Zoë is entered once."])


def test_our_own_standings_are_a_roster(cup, read):
    names = ["4ndy", "'Tis", "=1+1", "a;=2", "@bo", "'90s"]
    cup.found(names, 1).run("standings", "--csv", path := cup.scratch / "standings.csv")
    assert [player.name for player in read_roster(path).entrants] == names
    assert read(PLAIN.replace("Zoë", "'90s")).entrants[0].name == "'90s"


@pytest.mark.parametrize(
    "message",
    [
        "Name  {name}\nKey   {key}\nData  C:\\Users\\me\n",
        "Name {name} Key {key} Data ~/x",
        '{{"name": {quoted}, "key": "{key}", "home": "/x"}}',
        "{name} {key}",
        "{name}: {key}",
        "{name}'s key is: {key}",
        "{name} — 20/12/2026 18:10\nMy key: {key}",
        "{name} (key: {key})",
        "Players:\n{name} {key}",
        "1. {name} - {key}",
        "{key} {name}",
        "\u200e[20/12/2026, 18:10:03] {name}: Hi, here's my key: {key} thanks",
        "20/12/2026, 18:09 - Org: your name and key, please\n12/20/26, 6:10\u202fPM - {name}: {key}",
        "[20.12.26, 18:10] +44 7700 900123: ```Name  {name}\nKey   {key}\nData  ~/x```",
        "[18:10] <{name}> {key}",
        "{name} — Today at 6:10 PM\nsee you there\nmine is `{key}`",
        "{name}, [20.12.2026 18:10]\n{key}",
        "{name}\n  6:10 PM\n{key}",
    ],
    ids=lambda message: "",
)
def test_a_chat_or_a_typed_list_is_read(read, message):
    lines = (message.format(name=each.name, quoted=json.dumps(each.name), key=each.key) for each in PLAYERS)
    assert read("\n".join(lines)).entrants == PLAYERS


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        (f"Cy: Di asked me to send {C}", "whose key"),
        (C, "whose key"),
        (f"+44 7700 900123: {C}", "telephone number"),
        (f"Cy: {C[:-3]}", "not a key"),
        (f"Cy: {C} or {A}", "not a key"),
        ("Name  Cy\nData  ~/x", "the key is missing"),
    ],
    ids=lambda value: "",
)
def test_a_doubtful_message_is_named(read, message, fault):
    with pytest.raises(BadInput, match=f"line 3.*{fault}"):
        read(f"Zoë: {A}\nBo: {B}\n{message}")


def test_a_chats_lines_without_a_key_are_listed(read):
    assert "passed over: 2 (Cy: later!)." in read(f"Zoë: {A}\nCy: later!\nBo: {B}").notes[0]


def workbook(active=0, **sheets):
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save(file)
    return file.getvalue()


def test_a_workbook_is_read_from_the_sheet_with_the_keys(read):
    rows = [["Spring Cup"], [], [None, "Name", "Key"], [1, "Zoë", A], [2, 42, B]]
    players = [PLAYERS[0], Entrant("42", B)]
    assert read(workbook(Notes=[["Bring snacks"]], Players=rows)) == RosterFile(players, [])
    both = read(workbook(1, Old=[["Cy", C], ["Bo", B]], New=rows))
    assert both.entrants == players and "`New`, and not `Old`" in both.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 2**24, "limit of 16 MiB"),
        (b"<sheetData>", b"<sheetData>" + b'<row><c r="XFD1"/></row>' * 200, "more cells"),
        (b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet', "no xlsx workbook"),
    ],
    ids=["bytes", "cells", "entities"],
)
def test_a_workbook_that_would_swell_is_refused(read, old, new, fault):
    sound, swollen = zipfile.ZipFile(io.BytesIO(workbook(Players=[["Zoë", A], ["Bo", B]]))), io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as packed:
        for name in sound.namelist():
            packed.writestr(name, sound.read(name).replace(old, new))
    with pytest.raises(BadInput, match=fault):
        read(swollen.getvalue())


def test_a_dry_run_shows_the_players_and_signs_nothing(cup):
    (roster := cup.scratch / "roster.csv").write_text(form("Verein,Wer", "Rooks,Zoë", "Pawns,Bo"), "utf-8")
    options = ("--roster", roster, "--rounds", 1, "--name-column", "Wer", "--dry-run")
    assert cup.lines("new", *options) == [{"event": "entrant", "name": p.name, "key": p.key} for p in PLAYERS]
    assert "Zoë" in cup.run("new", *options).stdout
    assert not cup.path.exists()


def test_at_a_terminal_the_names_are_shown_and_agreed_to_before_they_are_signed(cup, monkeypatch):
    (roster := cup.scratch / "roster.csv").write_text(PLAIN, "utf-8")
    options = ("--roster", roster, "--rounds", 1)
    monkeypatch.setattr("client.frontends.choose.is_terminal", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    assert "Zoë" in cup.run("new", *options, status=1).stdout and not cup.path.exists()
    assert cup.lines("new", *options)[0]["players"] == 2


def test_every_bad_line_is_named_at_once(read):
    rows = [f"Cy,{C[:-1]}", f"Di,{A.upper()}", f"bo,{C}", "Ed,", f"Flo,{'0' * 64}", "Gus,1.2E+63", f",{C}"]
    with pytest.raises(BadInput) as refusal:
        read("Spring Cup\n\n" + PLAIN + "\n".join(rows))
    faults = [
        "not a key",
        "already on line 4",
        "already on line 5",
        "missing",
        "mistyped",
        "not a key",
        "a name",
    ]
    for number, (line, fault) in enumerate(
        zip(refusal.value.message.splitlines()[1:], faults, strict=True), 6
    ):
        assert f"line {number}" in line and fault in line


@pytest.mark.parametrize(
    ("sheet", "fault"),
    [
        ("", "holds no keys"),
        ("name,key", "no players"),
        ("a\n" * 100_001, "limit of 100,000 lines"),
        (f"name,key\nAda,{A}", "2 to 4096 players, not 1"),
        (f"Ada,{A[1:]}\nBo,{B}\nCy,{C}", r"line 1 \(Ada\)"),
        (f"Ada,North,{A}\nBo,South,{B}", "which column holds the names"),
        (f"Name,Name,Key\nAda,Lovell,{A}", "more than one column"),
        (f'name,key\n"Ada,{A}\nBo,{B}\nCy,{C}', "line 2"),
        (f"name,key\n\x1b[2JAda,{A}\nBo,{B}", "control characters"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b"\xef\xbb\xbf\xff\x81", "CSV UTF-8"),
        (f"name,key\nOdo,{A}\n\u041edo,{B}", "looks like it, is already on line 2"),
        ("x" * 200_000, "field limit"),
        (b"\n" * (MAX_ROSTER_BYTES + 1), "limit of 4 MiB"),
    ],
    ids=lambda value: "",
)
def test_an_unusable_sheet_is_refused_with_the_cause(read, sheet, fault):
    with pytest.raises(BadInput, match=fault) as refusal:
        read(sheet)
    assert "\x1b" not in refusal.value.message


LETTERS = st.characters(categories=["L", "So"], max_codepoint=0x1FAFF)
WESTERN_NAMES = st.from_regex(r"\A[A-Z][a-z]{0,4}[àáäåçèéëíñóöøúüß][a-z]{0,4}\Z")


@given(st.text(LETTERS, min_size=1, max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
@example("AAAA㑀", "utf-8")
@example("★Bo★", "utf-8")
@example("שרה", "utf-8")
def test_unicode_is_never_taken_for_another_encoding(name, encoding):
    sheet = PLAIN.replace("Zoë", name)
    assert recognise(sheet.encode(encoding))[0] == sheet


@given(WESTERN_NAMES, WESTERN_NAMES)
def test_western_names_are_read_as_western(one, other):
    sheet = PLAIN.replace("Zoë", one).replace("Bo,", f"{other},")
    assert recognise(sheet.encode("cp1252")) == (sheet, "cp1252")
