// Runs in each page of the tour, before the page's own scripts.
window.tour = (() => {
  const QUIET_MS = 70;
  const SPOKEN = ["aria-label", "aria-valuetext", "title", "alt", "placeholder"];
  let [fetching, changed] = [0, performance.now()];
  const plainFetch = window.fetch;
  window.fetch = (...call) => {
    fetching++;
    return plainFetch(...call).finally(() => ([fetching, changed] = [fetching - 1, /hardware|simulator/.test(call[0]) ? changed : performance.now()]));
  };
  new MutationObserver(() => (changed = performance.now())).observe(document, { childList: true, subtree: true });

  const wordless = new Set();
  new MutationObserver(() => {
    for (const each of document.querySelectorAll("button, label, a[href], summary, legend")) {
      if (!each.textContent.trim() && !each.ariaLabel) wordless.add(`${each.parentElement.className} > ${each.localName}`);
    }
  }).observe(document, { childList: true, subtree: true });

  const drawn = () => [...document.querySelectorAll("body *")].filter((each) => !each.closest("noscript, [hidden], svg symbol, script"));
  const ownText = (element) => [...element.childNodes].filter((each) => each.nodeType === Node.TEXT_NODE).map((each) => each.data).join("").trim();

  return {
    async settled() {
      const began = (changed = performance.now());
      while ((fetching || !document.querySelector("main, h1") || performance.now() - changed < QUIET_MS) && performance.now() - began < 5000) {
        await new Promise((resolve) => setTimeout(resolve, 15));
      }
    },
    /** The controls that have been drawn without their words, however briefly. */
    wordless: () => [...wordless],
    /** All that the page shows or speaks, apart from what is marked as a code, an address or a log. */
    texts: () =>
      drawn()
        .filter((each) => !each.closest("code, pre, kbd, [translate=no]"))
        .flatMap((each) => [ownText(each), ...SPOKEN.map((name) => each.getAttribute(name))])
        .filter(Boolean),
    /** Text that is wider than its box, or makes the page scroll sideways. */
    overflowing() {
      const spills = (each) => {
        const { overflowX, textOverflow } = getComputedStyle(each);
        return each.clientWidth > 2 && each.scrollWidth > each.clientWidth + 2 && overflowX !== "auto" && textOverflow !== "ellipsis";
      };
      const boxes = drawn().filter((each) => each.matches("button, .button, label, dialog") || ownText(each));
      return [document.documentElement, ...boxes].filter(spills).map((each) => `${each.localName}.${each.className}: ${each.textContent.trim().replace(/\s+/g, " ").slice(0, 60)}`);
    },
  };
})();
