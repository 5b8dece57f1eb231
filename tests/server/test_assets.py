import re
from pathlib import Path

import companion

WEB = Path(companion.__file__).parent / "web"


def test_scripts_and_styles_lose_their_comments_and_nothing_else(table):
    client = table.app.test_client()
    for file in [*WEB.rglob("*.js"), *WEB.rglob("*.css")]:
        sent = client.get(f"/web/{file.relative_to(WEB)}").text.split("\n")
        quotes = 0
        for written, line in zip(file.read_text().split("\n"), sent, strict=True):
            if line != written.lstrip():
                assert re.match(r" *(//|/?\*)", written) or file.suffix == ".css", f"{file}: {written}"
            assert line == written or quotes % 2 == 0, f"A template literal is changed in {file}: {written}"
            quotes += line.count("`")
    assert "//" not in client.get("/web/lib/changes.js").text


def test_whatever_a_browser_could_open_as_a_page_has_the_policy(table):
    client = table.app.test_client()
    for path in ("/", "/display", "/web/lib/ui.html", "/web/icons.svg", "/web/pages/phone/page.html"):
        assert client.get(path).headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert client.get("/web/lib/api.js").headers["X-Content-Type-Options"] == "nosniff"
