import js from "@eslint/js";
import globals from "globals";

// Users' text must reach a page as text, so nothing may be parsed as HTML.
const htmlSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": ["error", ...htmlSinks.map((property) => ({ property }))],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
