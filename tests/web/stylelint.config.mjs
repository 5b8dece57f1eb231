import { OLDEST } from "./oldest.mjs";

// An older browser ignores these, and the page works as well without them.
const NICETIES = [
  "at-rules.media.forced-colors",
  "properties.accent-color",
  "properties.forced-color-adjust",
  "properties.overscroll-behavior",
  "properties.resize",
  "properties.text-wrap",
  "selectors.focus-visible",
  // Grids have always had `start`, and it is where a flex box puts things anyway. `end` is refused below.
  "properties.align-content.flex_context.start_end",
  "properties.justify-content.flex_context.start_end",
];

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "plugin/browser-compat": [true, { browserslist: OLDEST, allow: { partialImplementation: true, features: NICETIES } }],
    // The plugin does not see these.
    "declaration-property-value-disallowed-list": [{ "/^(align|justify)-content$/": ["end"] }, { message: "Use flex-end." }],
    "max-nesting-depth": 0,
    "function-disallowed-list": ["color-mix", "light-dark", "oklch", "oklab", "round", "mod"],
    "unit-disallowed-list": ["/^cq/", "lh", "rlh"],
    "selector-disallowed-list": [/:focus-visible.*,|,.*:focus-visible/s, { message: "iOS 15 would drop the whole rule." }],
  },
};
