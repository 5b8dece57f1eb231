"""What every state of every page must pass: axe in light and dark, reflow, and stillness."""

from functools import cache
from pathlib import Path

from tests.install.tools import require

AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
NARROWEST = {"width": 320, "height": 568}

# Each kind of element that is drawn, with its parent and its state, but not its text.
KINDS = """() => {
    const state = /^(data-(?!refocus)|aria-(pressed|expanded|current|disabled)|disabled|open)/;
    const valued = /^(aria-|data-(fate|outcome|kind|key|unit)$)/;
    const kind = (element) => [element.localName, element.getAttribute("class"), ...[...element.attributes]
        .filter(({ name }) => state.test(name))
        .map(({ name, value }) => (valued.test(name) ? name + value : name))];
    const dialog = [...document.querySelectorAll("dialog")].at(-1);
    const page = [location.pathname, innerWidth < 700, dialog?.ariaLabel];
    const drawn = [...(dialog ?? document.body).querySelectorAll(":not(svg *)")];
    return [...new Set(drawn.map((each) => [page, kind(each.parentElement), kind(each)].join("|")))];
}"""

# A framed page is audited where it is opened alone. Sticky bars are laid in place, as what they
# happen to cover depends on the scrolling; test_access.py checks that they never hide the focus.
VIOLATIONS = """async (runOnly) => {
    const options = { runOnly, iframes: false, preload: false, resultTypes: ["violations"] };
    const bars = [...document.querySelectorAll("*")]
        .filter((each) => getComputedStyle(each).position === "sticky");
    for (const bar of bars) bar.style.position = "static";
    const { violations } = await axe.run(options);
    for (const bar of bars) bar.style.position = "";
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id} ${node.target}: ${node.failureSummary}`));
}"""

OVERFLOW = """() => ["100%", "200%"].flatMap((size) => {
    const root = document.documentElement;
    root.style.fontSize = size;
    const wide = [root, ...document.querySelectorAll("dialog, .scrolls")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => {
            const edge = box.getBoundingClientRect().right;
            const out = [...box.querySelectorAll(":not(svg *)")]
                .filter((each) => each.getBoundingClientRect().right > edge + 0.5);
            const names = out.slice(0, 6).map((each) => each.getAttribute("class") ?? each.localName);
            return `${box.scrollWidth - box.clientWidth} px too wide with ${size} text: ${names}`;
        });
    root.style.fontSize = "";
    return wide;
})"""

MOVING = """() => matchMedia("(prefers-reduced-motion: reduce)").matches
    ? document.getAnimations().map((each) => `moves: ${each.animationName ?? each.transitionProperty}`)
    : []"""

WATCH = """() => {
    window.changed = false;
    window.watcher ??= new MutationObserver((records) => {
        window.changed ||= records.some((each) => each.attributeName !== "style");
    });
    watcher.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}"""
MOST_TRIES = 5

_passed = set()


@cache
def _axe():
    require(AXE.exists(), "axe-core, which `make test` installs through npm")
    return AXE.read_text()


def _violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_axe()} }}")
    found = page.evaluate(VIOLATIONS, WCAG_22_AA)
    dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    scheme, other = ("dark", "light") if dark else ("light", "dark")
    page.emulate_media(color_scheme=other)
    by_colour = page.evaluate(VIOLATIONS, ["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme=scheme)
    return found + [f"{other}: {each}" for each in by_colour]


def _overflow(page):
    size = page.viewport_size
    page.set_viewport_size(NARROWEST)
    found = page.evaluate(OVERFLOW)
    page.set_viewport_size(size)
    return found


def wait_for_words(page):
    page.wait_for_selector("body:not([data-awaiting-words])", state="attached")


def faults(page):
    """The checks take many steps, so what they find in a page that changed meanwhile is checked again."""
    for _ in range(MOST_TRIES):
        page.evaluate(WATCH)
        found = _faults(page)
        if not found or not page.evaluate("changed"):
            break
    return found


def _faults(page):
    """axe is slow, so it is spared a state that draws only kinds of element that have already passed."""
    wait_for_words(page)
    kinds = set(page.evaluate(KINDS))
    violations = [] if kinds <= _passed else _violations(page)
    if not violations:
        _passed.update(kinds)
    return violations + page.evaluate(MOVING) + _overflow(page)
