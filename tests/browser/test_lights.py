from contextlib import closing

import pytest
from playwright.sync_api import expect

from companion.devices.leds.simulated import SimulatedWled
from tests.support.served import wait_until
from tests.support.wled import announced

LIT = """() => {
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [canvas.width / canvas.height, data.some((level, at) => at % 4 < 3 && level > 200)];
}"""


@pytest.fixture
def controller():
    with closing(SimulatedWled(256)) as controller:
        yield controller


@pytest.fixture
def server(serve, controller):
    return serve(f"[leds]\nport = {controller.port}\nsimulate = true\n")


def test_a_panel_is_found_laid_out_and_lit(screens, server, controller, audit):
    page = screens.open(f"/host#key={(server.data / 'host/key').read_text()}", code=False)
    page.get_by_role("link", name="Find a strip").click()
    expect(page.get_by_label("A lane for each player")).to_be_checked()
    audit(page, "lights-strip")

    with announced({"shelf": {"name": "Bookshelf", "leds": {"count": 256}}}):
        page.get_by_role("button", name="Look for a WLED").click()
        page.get_by_label("Bookshelf").click()
    expect(page.get_by_label("Digits on a panel")).to_be_checked()
    wait_until(lambda: page.evaluate(LIT) == [4, True])
    audit(page, "lights-panel")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The lights show it now")).to_be_visible()

    server.join(1)
    wait_until(lambda: "#4c0000" in controller.pixels())


@pytest.mark.parametrize(("before", "after"), [(400, 400), (5000, 1000)])
def test_emptying_the_address_goes_back_to_the_pins_and_their_limit(
    screens, serve, controller, before, after
):
    def save(address):
        page.get_by_label("address").fill(address)
        with page.expect_response("**/api/host/settings") as answer:
            page.get_by_role("button", name="Save").click()
        return answer.value.json()["leds"]

    def stay_simulated(route):
        leds = (route.request.post_data_json or {}).get("leds", {}) | {"simulate": True}
        route.continue_(post_data={"leds": leds} if route.request.method == "PATCH" else None)

    server = screens.server = serve(
        f"[leds]\nport = {controller.port}\nsimulate = true\nmax_milliamps = {before}\n"
    )
    page = screens.open(f"/host#key={(server.data / 'host/key').read_text()}", code=False)
    page.route("**/api/host/settings", stay_simulated)
    page.get_by_role("link", name="Find a strip").click()
    assert save("127.0.0.1")["driver"] == "wled"
    leds = save("")
    assert (leds["driver"], leds.get("host"), leds["max_milliamps"]) == ("ws2812", None, after)
