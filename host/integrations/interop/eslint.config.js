// Run from the repository's root, so that it covers every JavaScript file there.

import js from "@eslint/js";
import globals from "globals";

const CONSOLE = "host/scenegate/src/console/**";

export default [
  { ignores: ["target/", "**/node_modules/", "**/scenegate-sdk/", "**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  { ignores: [CONSOLE], languageOptions: { globals: globals.node } },
  {
    files: [CONSOLE],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Plugin and project text must stay text.",
        })),
      ],
    },
  },
];
