"""The history page, on games that were played before the server started."""

import json

import pytest
from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.games.rat_race import playing as rat_race
from tests.support.processing import run_until
from tests.support.scenario import Scenario
from tests.support.served import Served

MARKUP = "<b>Red</b>"
NARROW = (320, 640)
RAT_RACE, SCOREBOARD, UNFINISHED, PROCESSING = 26, 27, 28, 29


@pytest.fixture
def server(tmp_path):
    """A page and a bit of games. The last, of Processing, is over and still on the table."""
    table = Scenario(tmp_path / "data")
    table.tokens[1] = table.call("POST", "/api/seats", {"seat": 1, "name": MARKUP}).json["token"]
    table.join(2, 3, 4)
    for _ in range(RAT_RACE - 1):
        table.begin(game="scoreboard", abandon=True)
    table.begin(game="rat-race", liaison=1, abandon=True)
    rat_race.play_until(table, "over", texts={3: "Shown <i>Suggestion</i>", 4: "Sealed Suggestion"})
    table.post({"do": "show", "seat": 3}, 3)
    table.begin(game="scoreboard")
    table.post({"do": "score", "player": 1, "track": "vp", "by": 7})
    table.post({"do": "finish"})
    table.begin()
    table.begin(abandon=True)
    run_until(table, lambda state: state.phase == "over")
    table.close()
    served = Served(tmp_path)
    yield served
    served.kill()
    assert "Traceback" not in served.log.read_text()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def visit(page, fragment):
    page.evaluate("(fragment) => (location.hash = fragment)", fragment)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_list_pages_deletes_and_resumes(screens, server, audit):
    page = screens.open("/history", NARROW)
    files = page.locator(".file")
    expect(files).to_have_count(24)
    expect(files.nth(2).get_by_role("heading")).to_have_text(f"{MARKUP} won")
    assert fits(page)
    audit(page, "history-list")
    button(page, "Show older games").click()
    expect(files).to_have_count(PROCESSING)
    expect(button(page, "Show older games")).to_be_hidden()

    button(page, "Delete game 1").click()
    audit(page, "history-delete")
    button(page, "Never mind").click()
    button(page, "Delete game 2").click()
    button(page, "Delete for good").click()
    expect(files).to_have_count(PROCESSING - 1)
    assert [each["id"] for each in server.ok("GET", "/api/games")["games"][-2:]] == [3, 1]

    screens.allow("status of 409")
    server.begin()
    server.join(5)
    button(page, f"Resume game {UNFINISHED}").click()
    expect(page.get_by_role("dialog")).to_contain_text("Pink was not in that game")
    button(page, "Resume anyway").click()
    button(page, "Put it away and resume").click()
    page.wait_for_url(screens.url("/", code=False))
    assert server.view()["table"]["game_id"] == UNFINISHED


def test_a_recap_charts_the_scores_and_gives_the_record_and_a_rematch(screens, server, audit):
    page = screens.open("/history", NARROW)
    page.get_by_role("link", name=f"Recap of game {PROCESSING}").click()
    scores = page.get_by_role("table", name="VP by round")
    for player in server.view()["game"]["players"]:
        row = scores.get_by_role("row").filter(has_text=player["name"])
        expect(row.get_by_role("cell").last).to_have_text(str(player["vp"]))
    story = server.ok("GET", f"/api/games/{PROCESSING}/recap")["story"]
    for fate in ("process", "probe", "free"):
        met = [lot["name"] for each in story["rounds"] for lot, its in each["lots"] if its == fate]
        expect(page.locator(f"[data-met={fate}] bdi")).to_have_text(met)
    assert fits(page)
    audit(page, "history-recap")

    button(page, "Download the record").click()
    expect(page.get_by_role("dialog")).to_contain_text("can no longer be undone")
    assert server.view()["table"]["can_undo"]
    with page.expect_download() as saved:
        button(page.get_by_role("dialog"), "Download the record").click()
    assert json.loads(saved.value.path().read_text().splitlines()[0])["game"] == "processing"
    assert not server.view()["table"]["can_undo"]

    visit(page, f"game={RAT_RACE}")
    expect(page.get_by_role("main")).to_contain_text("Shown <i>Suggestion</i>")
    expect(page.get_by_role("main")).not_to_contain_text("Sealed Suggestion")
    audit(page, "history-recap-rat-race")
    button(page, "Rematch").click()
    page.wait_for_url(screens.url("/", code=False))
    table = server.view()["table"]
    assert (table["game"], table["playing"]) == ("rat-race", True)


def test_every_game_replays_on_its_own_display_without_touching_the_table(screens, server, audit):
    before = server.view()
    page = screens.open("/history", (1280, 720))
    page.clock.install()
    expect(page.get_by_role("heading", name="Past games")).to_be_focused()
    for game_id in (PROCESSING, RAT_RACE, SCOREBOARD):
        frames = server.ok("GET", f"/api/games/{game_id}/replay")["frames"]
        visit(page, f"replay={game_id}")
        expect(page).to_have_title(f"Replay of game {game_id} · Table companion")
        headlines = page.evaluate(
            """(count) => Array.from({ length: count }, () => {
                const headline = document.querySelector("h1").textContent.trim();
                document.querySelector("[aria-label='Next move']").click();
                return headline;
            })""",
            len(frames),
        )
        if game_id != SCOREBOARD:
            assert headlines == [words(frame["details"]["headline"]) for frame in frames]
        audit(page, f"history-replay-{game_id}")

    assert headlines[-1] == f"{MARKUP} wins."
    slider = page.get_by_role("slider", name="Move")
    page.keyboard.press("ArrowLeft")
    expect(slider).to_have_value("1")
    slider.fill("0")
    button(page, "Play").click()
    page.clock.run_for(5000)
    expect(slider).to_have_value("2")
    expect(button(page, "Play")).to_be_visible()
    assert server.view() == before


def test_the_league_is_shown_by_game_and_saved_as_a_sheet(screens, audit):
    page = screens.open("/history", NARROW)
    page.get_by_role("link", name="League").click()
    button(page, "Scoreboard").click()
    leader = page.get_by_role("table", name="Scoreboard, after 1 finished game").get_by_role("row").nth(1)
    expect(leader.locator("th, td")).to_have_text(["1", f"{MARKUP} Place 1.0", "1", "1.0", "1", "7", "7.0"])
    assert fits(page)
    audit(page, "history-league")

    with page.expect_download() as saved:
        button(page, "Download as CSV").click()
    assert saved.value.path().read_text("utf-8-sig").splitlines()[1] == f"1,{MARKUP},no,1,1,7,7.0,1.0"

    screens.allow("status of 404")
    visit(page, "game=999")
    expect(page.get_by_role("main")).to_contain_text("There is no such game")
    audit(page, "history-missing")
