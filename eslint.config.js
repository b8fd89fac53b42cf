import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "dist", "target", "tests/site"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/js/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  // These run in Node, and hand functions to a page.
  { files: ["tests/dist/**", "scripts/bench/**"], languageOptions: { globals: globals.browser } },
  { files: ["scripts/**", "tests/dist/**"], languageOptions: { globals: globals.node } },
];
