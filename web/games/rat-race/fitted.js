// <fitted-text> gives its words the largest type at which they all show, whatever their language or line breaks.

const SMALLEST = 0.5;
const LARGEST = 1.8;
const HALVINGS = 6;

customElements.define(
  "fitted-text",
  class extends HTMLElement {
    constructor() {
      super();
      this.resizes = new ResizeObserver(() => this.fit());
      new MutationObserver(() => this.fit()).observe(this, { subtree: true, childList: true, characterData: true });
    }

    connectedCallback() {
      this.resizes.observe(this);
    }

    disconnectedCallback() {
      this.resizes.disconnect();
    }

    fit() {
      const fits = (size) => {
        this.style.setProperty("--type", `${size}rem`);
        return this.scrollHeight <= this.clientHeight;
      };
      let [small, large] = [SMALLEST, LARGEST];
      for (let halving = 0; halving < HALVINGS; halving++) {
        const middle = (small + large) / 2;
        if (fits(middle)) small = middle;
        else large = middle;
      }
      // Text that is too long even for the smallest type scrolls, so a keyboard must be able to reach it.
      if (fits(small)) this.removeAttribute("tabindex");
      else this.tabIndex = 0;
    }
  },
);
