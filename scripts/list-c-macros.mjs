// Writes library/c/macros.txt: the names of the macros that this machine's gcc and standard headers define.
// Run it on 64-bit Linux after adding a header to library/c, or to follow a newer glibc.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const library = fileURLToPath(new URL("../library/c/", import.meta.url));
const headers = readdirSync(library, { recursive: true })
  .filter((name) => name.endsWith(".h") && !/^(bits\/|implicit\.h|predefined\.h)/.test(name))
  .sort();

/** Requests and optimisation each bring further macros. */
const VARIANTS = [[], ["-D_GNU_SOURCE", "-O2", "-D_FORTIFY_SOURCE=2"], ["-std=c2x", "-pthread", "-fstack-protector-strong"]];

function macrosOf(text) {
  const outputs = VARIANTS.map((flags) => execFileSync("gcc", [...flags, "-dM", "-E", "-"], { input: text, encoding: "utf8" }));
  return new Set([...outputs.join("").matchAll(/^#define (\w+)/gm)].map(([, name]) => name));
}

const predefined = macrosOf("");
const definers = new Map([...predefined].filter((name) => name !== "_GNU_SOURCE").map((name) => [name, ["gcc"]]));
for (const header of headers)
  for (const name of macrosOf(`#include <${header}>`))
    if (!predefined.has(name)) definers.set(name, [...(definers.get(name) ?? []), header]);

const groups = new Map();
for (const name of [...definers.keys()].sort()) {
  const heading = definers.get(name).join(" ");
  groups.set(heading, [...(groups.get(heading) ?? []), name]);
}
const sections = [...groups].map(([heading, names]) => `[${heading}]\n${names.join(" ").replace(/(.{1,129})(?: |$)/g, "$1\n")}`);
const note = "The macros that gcc and glibc define, under the headers that bring them. Written by scripts/list-c-macros.mjs.\n";
writeFileSync(`${library}macros.txt`, [note, ...sections.sort()].join("\n"));
