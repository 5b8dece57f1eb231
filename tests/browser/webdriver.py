"""What the tests do with a browser that speaks WebDriver. A subclass says how a command reaches it."""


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
        self.call("ElementClick", id=self._find(xpath))

    def text(self, xpath):
        return self.call("GetElementText", id=self._find(xpath))

    def run(self, script, *arguments):
        return self.call("ExecuteScript", script=script, args=arguments)
