import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import { OLDEST } from "./oldest.mjs";

// The plugins cannot tell what an object is, so its newer methods go by name.
const NEWER = [
  "checkVisibility", "getAnimations", "hidePopover", "inert", "requestSubmit", "roundRect",
  "showModal", "showPicker", "showPopover", "startViewTransition", "throwIfAborted",
];

export default [
  { files: ["**/*.js"], ...compat.configs["flat/recommended"] },
  es.configs["flat/restrict-to-es2021"],
  es.configs["flat/restrict-to-es2020-intl-api"],
  {
    settings: { browsers: OLDEST, lintAllEsApis: true, "es-x": { aggressive: true } },
    rules: {
      // Newer than ES2021, but both browsers have them.
      "es-x/no-class-instance-fields": "off",
      "es-x/no-class-private-fields": "off",
      "es-x/no-class-static-fields": "off",
      "es-x/no-regexp-lookbehind-assertions": "error",
      // A message keeps its parameters under this name.
      "es-x/no-array-prototype-with": ["error", { aggressive: false }],
      // Arrays have had methods of these names for far longer than iterators.
      ...Object.fromEntries(Object.keys(es.rules).filter((name) => name.startsWith("no-iterator-prototype")).map((name) => [`es-x/${name}`, ["error", { aggressive: false }]])),
      "no-restricted-properties": ["error", ...NEWER.map((property) => ({ property, message: "It is too new." })), { object: "AbortSignal", message: "Its methods are too new." }],
      "no-restricted-globals": ["error", ...["localStorage", "sessionStorage"].map((name) => ({ name, message: "It may be blocked. Use `storage` in lib/api.js." }))],
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression:matches([callee.name=addEventListener], [callee.property.name=addEventListener]) Property[key.name=signal]:not(:function *)",
          message: "Chrome 87 ignores a listener's signal.",
        },
        { selector: "Literal[value=/:(has|is|where)\\(|:focus-visible/]", message: "That selector is too new." },
      ],
    },
  },
  {
    files: ["web/games/**", "web/lib/table/**", "web/pages/phone/**", "web/pages/display/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "/(ui|dialogs).js$", importNames: ["openDialog", "choose", "confirmed"], message: "Use the screen's, which ends with it." }] },
      ],
    },
  },
];
