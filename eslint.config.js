import css from "@eslint/css";
import js from "@eslint/js";
import typedParser from "@typescript-eslint/parser";
import es from "eslint-plugin-es-x";
import globals from "globals";
import browserSupport from "./lint/browser-support.js";

// Chrome and Firefox are the first versions with the dvh unit and :has(), which Safari 15.4 has.
const oldestBrowsers = { safari: "15.4", safari_ios: "15.4", chrome: "108", firefox: "121" };

// Players' text must stay text.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));
const storages = ["localStorage", "sessionStorage"];
const message = "It may be blocked or full. Use rooms/storage.js.";
const computedText = {
  selector: 'CallExpression[callee.name=/^[np]?gettext$/][arguments.0.type!="Literal"]',
  message: "Only a literal text reaches the translators.",
};
const scripts = ["**/static/**/*.js", "examples/*/game.js"];

export default [
  { ignores: [".venv/", "build/", "**/dist/", "clients/js/", "examples/*/gamesite.js", "tests/releases/**/static/"] },
  { plugins: { browsers: browserSupport }, settings: { oldestBrowsers } },
  {
    files: ["**/*.{js,mjs}"],
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup],
    },
  },
  { files: ["**/*.{js,mjs}"], ignores: ["bench/peers/**"], languageOptions: { globals: globals.browser } },
  { files: ["bench/peers/**/*.js", "clients/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["bench/peers/bun.js"], languageOptions: { globals: { Bun: "readonly" } } },
  { files: scripts, ...es.configs["flat/restrict-to-es2022"] },
  {
    files: scripts,
    languageOptions: { parser: typedParser, parserOptions: { project: ["tsconfig.json", "examples/tsconfig.json"] } },
    rules: {
      "browsers/scripts": "error",
      // The parts of ES2022 that came with Safari 16.4.
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
    },
  },
  {
    files: scripts,
    ignores: ["rooms/static/rooms/storage.js"],
    rules: {
      "no-restricted-globals": ["error", ...storages.map((name) => ({ name, message }))],
      "no-restricted-properties": ["error", ...markup, ...storages.map((property) => ({ property, message }))],
    },
  },
  {
    files: scripts,
    ignores: ["rooms/static/rooms/text.js"],
    rules: { "no-restricted-syntax": ["error", computedText] },
  },
  {
    files: ["**/static/**/*.css", "examples/*/*.css"],
    plugins: { css },
    language: "css/css",
    rules: { "browsers/styles": "error" },
  },
];
