import io
from unicodedata import normalize
from urllib.parse import quote

import pypdfium2
import pytest

from companion import processes
from companion.decks import editing
from companion.games.labels import label
from companion.server.routes import decks

HEADER = "type,id,name,hipsters,cows,spaces,printed,mark,vp,mad,tags\n"


def sheet(lots, hipsters=1):
    return (HEADER + "".join(f"lot,L{n},Lot {n},{hipsters},0,3,,,,,T{n}\n" for n in range(lots))).encode()


def entry(table, card_id, deck="my-box"):
    cards = table.call("GET", f"/api/decks/{deck}").json["cards"]
    return next((each for each in cards if each["card"]["id"] == card_id), None)


def described(was, tags=(), **fields):
    return {**was, "card": {**was["card"], "hipsters": 2, "spaces": 4, **fields}, "tags": list(tags)}


def edit(table, was, now, deck="my-box"):
    return table.call("POST", f"/api/decks/{deck}/edits", {"was": was, "now": now})


def refusal(answer):
    return answer.status_code, answer.json["error"]["code"]


def test_a_card_is_saved_with_its_tags_in_one_spelling(table):
    blank = entry(table, "L03")
    answer = edit(table, blank, described(blank, ["8a:4c:b5:12", "8A4CB512", "x+y"]))
    assert answer.json["codes"]["8A4CB512"] == "L03"

    table.restart()
    assert entry(table, "L03") == described(blank, ["8A4CB512", "X+Y"])


def test_two_phones_keep_each_others_cards_and_cannot_overwrite_one(table):
    first, second = entry(table, "L01"), entry(table, "L02")
    edit(table, first, described(first, name="Mine"))
    assert edit(table, second, described(second)).status_code == 200
    assert refusal(edit(table, first, described(first, name="Theirs"))) == (409, "changed")
    assert refusal(edit(table, first, None)) == (409, "changed")
    assert refusal(edit(table, None, described(first))) == (409, "changed")
    assert entry(table, "L01")["card"]["name"] == "Mine"


def test_an_edit_sent_twice_succeeds_twice(table):
    blank = entry(table, "L01")
    assert [edit(table, blank, described(blank, ["AB12"])).status_code for _ in range(2)] == [200, 200]


def test_a_card_saved_while_an_edit_is_being_checked_is_kept(table, monkeypatch):
    first, second = entry(table, "L01"), entry(table, "L02")
    edited = editing.edited

    def interrupted(*arguments):
        monkeypatch.undo()
        edit(table, second, described(second))
        return edited(*arguments)

    monkeypatch.setattr(editing, "edited", interrupted)
    edit(table, first, described(first))
    assert (entry(table, "L01"), entry(table, "L02")) == (described(first), described(second))


@pytest.mark.parametrize("tag", ["8a 4c b5 12", "l01"])
def test_a_tag_on_two_cards_is_refused_naming_the_other(table, tag):
    first, second = entry(table, "L01"), entry(table, "L02")
    edit(table, first, described(first, ["8A4CB512"], name="Barn"))
    answer = edit(table, second, described(second, [tag]))

    assert refusal(answer) == (409, "tag-taken")
    assert 'L01, "Barn"' in answer.json["error"]["message"]
    assert entry(table, "L02") == second


def test_cards_are_added_and_removed_with_their_tags(table):
    new = described(entry(table, "L01"), ["AB12"], id="L28")
    assert edit(table, None, new).json["summary"].startswith("28 lots")
    assert "AB12" not in edit(table, new, None).json["codes"]
    assert entry(table, "L28") is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"hipsters": 0}, "at least one hipster or cow"),
        ({"hipsters": "many"}, "hipsters"),
        ({"spaces": 1, "printed": ["free"]}, "open space"),
        ({"id": "L02"}, "same id"),
        ({"id": ["L01"]}, "same id"),
    ],
)
def test_an_impossible_card_is_refused_with_its_cause(table, fields, cause):
    blank = entry(table, "L01")
    answer = edit(table, blank, described(blank, **fields))
    assert answer.status_code == 400
    assert cause in answer.json["error"]["message"]
    assert entry(table, "L01") == blank


def test_a_copy_never_replaces_a_deck_and_a_new_one_is_blank(table):
    blank = entry(table, "L01")
    edit(table, blank, described(blank))
    table.call("POST", "/api/decks", {"name": "Copy", "source": "my-box"})
    table.call("POST", "/api/decks", {"name": "New", "source": "my-box", "as_shipped": True})
    assert (entry(table, "L01", "Copy"), entry(table, "L01", "New")) == (described(blank), blank)

    assert refusal(table.call("POST", "/api/decks", {"name": "Copy", "source": "New"})) == (409, "name-taken")
    assert refusal(table.call("PUT", "/api/decks/Copy?new", sheet(6))) == (409, "name-taken")
    table.call("DELETE", "/api/decks/my-box")
    assert entry(table, "L01") == blank


@pytest.mark.parametrize("name", ["starter", "day-job"])
def test_an_export_imports_as_the_same_deck(table, name):
    table.call("PUT", "/api/decks/again", table.call("GET", f"/api/decks/{name}/sheet.csv").data)
    assert table.call("GET", "/api/decks/again").json == table.call("GET", f"/api/decks/{name}").json


def test_a_large_sheet_is_read_in_another_process_to_the_same_effect(table, monkeypatch):
    def upload():
        bad = table.call("PUT", "/api/decks/bad", sheet(900, hipsters="some")).json
        table.call("PUT", "/api/decks/big", sheet(900))
        return bad, table.call("GET", "/api/decks/big").json

    with monkeypatch.context() as patch:
        patch.delattr("companion.decks.sheets._read_tabs")
        bad, deck = upload()
    assert [each["row"] for each in bad["error"]["problems"]] == list(range(2, 902))
    assert table.call("GET", "/api/decks/bad").status_code == 404

    monkeypatch.setattr(decks, "SMALL_SHEET_BYTES", 10**6)
    assert upload() == (bad, deck)


@pytest.mark.parametrize(
    ("path", "width"), [("cards.pdf?paper=letter", 612), ("labels.pdf?sheet=L7160", 595)]
)
def test_a_pdf_is_of_the_deck_asked_for_on_the_paper_asked_for(table, path, width):
    table.call("PUT", "/api/decks/a --help", (HEADER + "lot,L1,--out=Ж,1,0,3,,,,,\n").encode("utf-8-sig"))
    answer = table.call("GET", f"/api/decks/a --help/{path}")

    with pypdfium2.PdfDocument(io.BytesIO(answer.data)) as document:
        assert round(document[0].get_width()) == width
        assert "--out=Ж" in document[0].get_textpage().get_text_bounded()


def test_a_pdf_that_cannot_be_made_says_why(table, monkeypatch):
    assert table.call("GET", "/api/decks/starter/cards.pdf?paper=--help").status_code == 400
    assert "no design" in table.call("GET", "/api/decks/day-job/cards.pdf").json["error"]["message"]
    monkeypatch.setattr(processes, "MOST_SECONDS", 0.001)
    assert refusal(table.call("GET", "/api/decks/starter/cards.pdf")) == (409, "too-slow")


def test_only_one_heavy_job_runs_at_a_time(table, monkeypatch):
    run, second = processes.subprocess.run, []
    key = table.host.key.renew()

    def ask_meanwhile(*arguments, **options):
        second.append(table.call("GET", "/api/decks/starter/cards.pdf"))
        second.append(table.call("PUT", "/api/decks/small", b"PK\x03\x04"))
        second.append(table.call("POST", "/api/host/table-card", {}, secret=key))
        second.append(table.call("GET", "/api/host/lights/controllers", secret=key))
        return run(*arguments, **options)

    monkeypatch.setattr(processes.subprocess, "run", ask_meanwhile)
    assert table.call("GET", "/api/decks/starter/labels.pdf").status_code == 200
    assert [refusal(each) for each in second] == [(503, "busy")] * 4


@pytest.mark.parametrize("name", ["Anna’s", "Mu\u0308ller", "हिन्दी", "ไพ่", "AC/DC", "100% #1?", "👩\u200d🌾"])
def test_a_deck_may_be_named_in_any_script(table, name):
    path = f"/api/decks/{quote(name, safe='')}"

    assert table.call("PUT", path, sheet(6)).status_code == 200
    assert normalize("NFC", name) in [each["name"] for each in table.call("GET", "/api/decks").json["decks"]]
    assert table.call("GET", f"{path}/sheet.csv").data.count(b"lot,") == 6
    assert table.call("PUT", "/api/lobby/processing", {"deck": name}).status_code == 200
    assert table.call("DELETE", path).status_code == 200


def test_a_game_starts_with_a_deck_by_the_name_that_it_was_uploaded_as(table):
    name = "Mu\u0308ller"
    table.call("POST", "/api/decks", {"name": name, "source": "starter"})
    for seat in (1, 2, 3):
        table.call("POST", "/api/seats", {"seat": seat, "name": f"Player {seat}"})

    assert table.call("POST", "/api/games", {"game": "processing", "deck": name}).status_code == 200
    assert table.call("GET", "/api/games").json["games"][0]["deck"] == "Müller"


@pytest.mark.parametrize("name", ["Ours ", normalize("NFD", "우리")])
def test_a_deck_that_format_1_stored_as_typed_can_be_opened_and_deleted(table, name):
    library = table.table.lifecycle.library
    library.put(name, *library.get("starter"))
    path = f"/api/decks/{quote(name)}"

    assert entry(table, "L01", quote(name))["card"]["spaces"]
    assert table.call("GET", f"{path}/sheet.csv").status_code == 200
    assert table.call("DELETE", path).status_code == 200
    assert not library.has(name)


@pytest.mark.parametrize("name", ["", "..", "a/", "a/../b", "a/edits", "a\nb", "\u200b", "x" * 61])
def test_a_name_that_could_not_be_opened_again_is_refused(table, name):
    assert table.call("POST", "/api/decks", {"name": name, "source": "my-box"}).status_code == 400


def test_a_sheet_is_not_redirected_to_another_name(table):
    assert refusal(table.call("PUT", "/api/decks/%2Fstarter", sheet(6))) == (400, "malformed")
    assert refusal(table.call("GET", "/api/decks/%2Fstarter")) == (404, "not-found")


def test_a_guessed_encoding_shows_its_names_and_a_check_stores_nothing(table):
    data = (HEADER + "lot,L1,Коровы,1,0,3\n").encode("cp1251")

    guess = table.call("PUT", "/api/decks/ru?check", data).json
    assert (guess["encoding"], guess["names"]) == ("windows-1252", ["Êîðîâû"])
    assert table.call("GET", "/api/decks/ru").status_code == 404
    table.call("PUT", "/api/decks/ru?encoding=cp1251", data)
    assert entry(table, "L1", "ru")["card"]["name"] == "Коровы"


def test_a_card_with_many_tags_can_be_edited(table):
    tags = "+".join(f"T{each:0200}" for each in range(400))
    table.call("PUT", "/api/decks/many", f"{HEADER}lot,L1,,1,0,3,,,,,{tags}".encode())
    was = entry(table, "L1", "many")

    assert edit(table, was, described(was, was["tags"]), "many").status_code == 200


def test_two_codes_typed_as_one_tag_are_refused(table):
    blank = entry(table, "L01")

    assert (
        "several codes"
        in edit(table, blank, described(blank, ["AA11BB22, CC33DD44"])).json["error"]["message"]
    )


@pytest.mark.parametrize(
    ("scan", "card"),
    [
        ("big cow", "Big Cow"),
        ("0A00BC614E", "Big Cow"),
        (label("ours", "Big Cow"), "Big Cow"),
        (label("theirs", "Big Cow"), None),
    ],
)
def test_the_editor_finds_a_card_by_any_of_its_codes(table, scan, card):
    table.call("PUT", "/api/decks/ours", f"{HEADER}lot,Big Cow,,1,0,3,,,,,0012345678".encode())

    assert table.call("GET", f"/api/decks/ours?scan={scan}").json["scanned"] == card
