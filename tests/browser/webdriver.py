"""What the tests do with a browser that speaks WebDriver. A subclass says how a command reaches it."""

from tests.support.served import wait_until

# The pauses that guard against double taps have tests of their own, and would treble a game's length.
_REACHABLE = """
const first = XPathResult.FIRST_ORDERED_NODE_TYPE;
const control = document.evaluate(arguments[0], document, null, first).singleNodeValue;
if (!control) return false;
document.querySelector(".shield")?.remove();
control.closest("[data-deaf]")?.removeAttribute("data-deaf");
control.scrollIntoView({ block: "center" });
const { x, y, width, height } = control.getBoundingClientRect();
return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
"""


class WebDriver:
    def call(self, command, **parameters):
        raise NotImplementedError

    def open(self, url, width, height):
        """In a window of its own, as a tab behind another is hidden. Gives the window's handle."""
        handle = self.call("NewWindow", type="window")["handle"]
        self.call("SwitchToWindow", handle=handle)
        self.call("SetWindowRect", width=width, height=height)
        self.call("Navigate", url=url)
        return handle

    def _find(self, xpath):
        [element] = self.call("FindElement", using="xpath", value=xpath).values()
        return element

    def click(self, xpath):
        wait_until(lambda: self.run(_REACHABLE, xpath), xpath)
        self.call("ElementClick", id=self._find(xpath))

    def text(self, xpath):
        return self.call("GetElementText", id=self._find(xpath))

    def run(self, script, *arguments):
        return self.call("ExecuteScript", script=script, args=arguments)
