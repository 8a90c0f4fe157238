import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "text from a file stays text" }))],
    },
  },
  { files: ["tests/**", "bench.js"], languageOptions: { globals: { ...globals.node, tintype: "readonly" } } },
];
