// Prints the library's type declarations: tsc derives them from its JSDoc, and Rollup joins them.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const { config } = ts.readConfigFile(join(checkout, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, checkout);
const emit = { noEmit: false, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram([join(checkout, "rooms/relay/static/relay/gamesite.js")], { ...options, ...emit });

/** tsc's own stripInternal does not apply to JavaScript. A constructor stays, as a private one. */
function withoutInternals(text) {
  const member = /^( +)\/\*\*\n +\* @internal\n[^]*?\*\/\n +(constructor)?.*\n/gm;
  return text.replace(member, (_, indent, isConstructor) => (isConstructor ? `${indent}private constructor();\n` : ""));
}

const folder = mkdtempSync(join(tmpdir(), "gamesite-types-"));
try {
  const { diagnostics } = program.emit(undefined, (name, text) => {
    // The apps' static folders become one, as they do when the site serves them.
    const path = join(folder, name.replace(/^.*\/static\//, ""));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withoutInternals(text));
  });
  if (diagnostics.length) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  const joined = await rollup({ input: join(folder, "relay/gamesite.d.ts"), plugins: [dts()] });
  process.stdout.write((await joined.generate({ format: "es" })).output[0].code);
} finally {
  rmSync(folder, { recursive: true });
}
