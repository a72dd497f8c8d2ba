// Formats every program under the given directories, in memory. Fails unless each one that parses is formatted, keeps its core
// form and its static errors, and is left alone by a second formatting.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { require } from "tsx/cjs/api";

const { readSource } = require("../server/src/host/files.ts", import.meta.url);
const { languageOf } = require("../server/src/languages/index.ts", import.meta.url);
const { applyReplacements } = require("../server/src/frontend/editing.ts", import.meta.url);
const { fingerprint } = require("../server/src/service/fingerprint.ts", import.meta.url);

const STYLES = [
  { tabSize: 2, insertSpaces: true },
  { tabSize: 4, insertSpaces: false },
];
const QUOTING = ["origin", "lead", "text"];
const host = { root: fileURLToPath(new URL("..", import.meta.url)), read: readSource };

/** Without what a front end quotes from the text for its messages, which includes the start of a generated name. */
function unquoted(value) {
  if (typeof value === "string") return value.replace(/^.*(#\d+)$/s, "$1");
  if (Array.isArray(value)) return value.map(unquoted);
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).filter(([key]) => !QUOTING.includes(key));
  return Object.fromEntries(entries.map(([key, part]) => [key, unquoted(part)]));
}

function meaning({ program, diagnostics }) {
  return [fingerprint(unquoted(program)).hash, ...diagnostics.map(({ code }) => code)].join(" ");
}

function outcome(text, document, assistant) {
  const analysis = document.analyze(text);
  const before = meaning(analysis);
  for (const style of STYLES) {
    const { replacements, refusal } = assistant.format(text, style);
    const isUnread = analysis.diagnostics.some(({ code }) => code === "parser.error" || code === "unsupported");
    if (refusal) return refusal === "syntax" && isUnread ? "unparsed" : `it was refused (${refusal})`;
    const formatted = applyReplacements(text, replacements);
    if (assistant.format(formatted, style).replacements?.length !== 0) return "a second formatting changes it";
    if (meaning(document.analyze(formatted)) !== before) return "its core form or its static errors change";
  }
  return "formatted";
}

const directories = process.argv.slice(2);
if (directories.length === 0) {
  console.error("Usage: node scripts/check-formatter.mjs DIRECTORY...");
  process.exit(2);
}
const counts = { formatted: 0, unparsed: 0, wrong: 0 };
for (const file of directories.flatMap((each) => readdirSync(each, { recursive: true }).map((name) => join(each, name))).sort()) {
  const language = languageOf(file);
  const text = language && readSource(file).text;
  if (text === undefined) continue;
  const [document, assistant] = [await language.open(resolve(file), host), await language.assist(host)];
  const result = outcome(text, document, assistant);
  document.dispose();
  assistant.dispose();
  if (!(result in counts)) console.log(`${file}: ${result}`);
  counts[result in counts ? result : "wrong"]++;
}
console.log(`${counts.formatted} formatted, ${counts.unparsed} left alone for their syntax errors, ${counts.wrong} wrong`);
process.exitCode = counts.wrong > 0 || counts.formatted === 0 ? 1 : 0;
