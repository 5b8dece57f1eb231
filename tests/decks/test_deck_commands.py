import json
import random

import pypdfium2
import pytest
from click.testing import CliRunner

from companion.cli.games import GAMES
from companion.cli.main import main
from companion.decks.sheets import write_sheet
from companion.games.processing.cards import Agenda, Deck, Score
from companion.table.play.selfplay import play_out


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, [*words, "--data", "data"], catch_exceptions=False)


@pytest.fixture
def sheet(tmp_path, decks):
    def sheet(deck):
        (tmp_path / "mine.csv").write_bytes(write_sheet(decks, deck))
        return "mine.csv"

    return sheet


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(page.get_textpage().get_text_bounded() for page in pdf)


def test_check_prints_the_record_form_and_stores_nothing(run, sheet, starter, tmp_path):
    result = run("deck", "check", sheet(Deck(starter.lots, starter.agendas, {"AA": "L01"})), "--json")

    assert list(json.loads(result.stdout)) == ["lots", "agendas"]
    assert result.stdout == run("deck", "check", "starter", "--json").stdout
    assert not (tmp_path / "data").exists()


def test_check_says_what_each_setup_lacks(run, sheet, starter):
    report = run("deck", "check", sheet(Deck(starter.lots, starter.agendas[:15]))).stdout

    assert report.count("yes") == 5
    assert "needs 6 more agendas marked 6" in report


def test_a_bad_sheet_is_explained_and_imports_nothing(run, tmp_path):
    (tmp_path / "bad.csv").write_text("type,id,hipsters,cows,spaces,vp,mad\nlot,L01,many,1,3\n")

    result = run("deck", "import", "bad.csv")

    assert (result.exit_code, result.stdout) == (1, "")
    assert "Row 2 (L01), column hipsters" in result.stderr
    assert "bad" not in run("deck", "list").stdout


def test_an_imported_deck_is_listed_exported_and_not_overwritten_unasked(
    run, sheet, starter, blank_box, read
):
    tagged = Deck(starter.lots, starter.agendas, {"0012345678": "L01"})
    run("deck", "import", sheet(tagged))

    assert "mine" in run("deck", "list").stdout
    assert "--replace" in run("deck", "import", sheet(blank_box)).stderr
    assert read(run("deck", "export", "mine").stdout_bytes) == tagged
    run("deck", "import", "mine.csv", "--replace")
    assert read(run("deck", "export", "mine").stdout_bytes) == blank_box


@pytest.mark.parametrize("name", ["mine.xlsx", "mine.ODS"])
def test_an_export_does_not_overwrite_a_workbook(run, tmp_path, name):
    (tmp_path / name).write_bytes(b"PK")

    result = run("deck", "export", "starter", "--out", name)

    assert (result.exit_code, (tmp_path / name).read_bytes()) == (1, b"PK")
    assert "exports are CSV" in result.stderr


def test_simulation_finds_a_short_deck_and_an_unfair_agenda(run, sheet, starter):
    greedy = Agenda("A00", "[bold]Greed", None, (Score("cows", "free", 9), Score("hipsters", "free", 9)))
    words = (
        "deck",
        "check",
        sheet(Deck(starter.lots[:6], (greedy, *starter.agendas[:11]))),
        "--simulate",
        "3",
    )

    _, lasting, fairness = json.loads(run(*words, "--json").stdout)["report"]

    assert {row[-1] for row in lasting["rows"]} == {"100.0%"}
    assert "A00" in fairness["note"]
    assert "[bold]Greed" in run(*words).stdout


def test_no_starter_agenda_is_a_fifth_from_the_rest_with_four_players(decks, starter):
    study, rng = decks.study(starter, 4), random.Random(0)
    # This setup deals every kind of agenda.
    [header] = [header for header in study.headers if header.mini_races]
    for _ in range(600):
        study.add(play_out(GAMES["processing"], header, rng))

    assert len(study.spreads()) == len(starter.agendas)
    assert max(map(abs, study.spreads().values())) < 0.2


@pytest.mark.parametrize("command", ["cards", "labels"])
def test_a_sheet_alone_can_be_printed(run, sheet, starter, tmp_path, command):
    run("deck", command, sheet(Deck(starter.lots[:1], ())), "--out", "out.pdf", "--paper", "letter")

    assert "L01" in pdf_text(tmp_path / "out.pdf")
    assert not (tmp_path / "data").exists()


def test_the_table_card_keeps_the_table_code(run, tmp_path):
    (tmp_path / "table.toml").write_text('table_code = "K7QF2M9X"\naddress = "table.lan"\n')
    said = run("table-card", "set.pdf", "--config", "table.toml", "--port", "81").output
    for name in ("first.pdf", "second.pdf"):
        run("table-card", name, "--address", "10.42.0.1", "--wifi", "Table", "--password", "moo moo moo")

    assert "http://table.lan:81/?code=K7QF2M9X" in said
    assert "table.lan:81" in pdf_text(tmp_path / "set.pdf")
    assert "K7QF2M9X" in pdf_text(tmp_path / "set.pdf")
    assert pdf_text(tmp_path / "first.pdf") == pdf_text(tmp_path / "second.pdf")
    assert (tmp_path / "first.pdf").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("deck check nothing", "No file or deck is called nothing"),
        ("deck import nothing.csv", "Check the path"),
        ("deck check my-box --simulate 1", "Bots cannot play blank cards"),
        ("deck check starter --simulate 1 --players 9", "no setup for 9 players"),
        ("deck export starter --out nowhere/out.csv", "cannot be written"),
        ("deck labels starter --out out.pdf --skip 65", "only 65 labels"),
        ("deck labels starter --out mine.csv", "ends in .pdf"),
        ("table-card out.pdf", "on no network"),
        ("table-card out.pdf --address http://table.lan", "address alone"),
        ("table-card out.pdf --password longenough", "Name it with --wifi"),
        ("table-card out.pdf --wifi Table --password short", "8 to 64"),
    ],
)
def test_a_mistake_is_explained(run, monkeypatch, command, words):
    monkeypatch.setattr("companion.cli.table_card.local_address", lambda: "127.0.0.1")

    result = run(*command.split())

    assert result.exit_code == 1
    assert words in result.stderr


def test_a_guessed_encoding_is_shown_and_another_can_be_named(run, tmp_path):
    (tmp_path / "ru.csv").write_text(
        "type,id,name,hipsters,cows,spaces,vp,mad\nlot,L1,Коровы,1,0,3", "cp1251"
    )

    said = run("deck", "check", "ru.csv").stderr
    assert [each for each in ("Windows-1252", "Êîðîâû", "--encoding") if each not in said] == []
    assert run("deck", "import", "ru.csv", "--encoding", "cp1251", "--name", "AC/DC").stderr == ""
    assert "Коровы" in run("deck", "export", "AC/DC").stdout


def test_files_made_under_sudo_belong_to_whoever_asked(run, monkeypatch):
    given = []
    monkeypatch.setenv("SUDO_UID", "1000")
    monkeypatch.setenv("SUDO_GID", "1001")
    monkeypatch.setattr("os.chown", lambda path, *owner, **_: given.append((str(path), *owner)))
    run("table-card", "card.pdf", "--address", "10.42.0.1")
    run("backup", "table.zip")
    assert given == [("card.pdf", 1000, 1001), ("table.zip", 1000, 1001)]
