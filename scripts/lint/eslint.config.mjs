import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "space", "target", "test-results"] },
  js.configs.recommended,
  { files: ["static/**"], languageOptions: { globals: globals.browser } },
  // An example policy is called from outside, and names all that it is given.
  { files: ["src/**/policy.js"], rules: { "no-unused-vars": "off" } },
  // Tests hand functions to the browser, so they have both sets.
  { ignores: ["static/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
