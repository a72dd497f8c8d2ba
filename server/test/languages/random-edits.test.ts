// After any series of edits, a document and the editor's view of it give what a fresh start gives. KRAIT_EDITS=2000 tries more.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { type Assistant, touches } from "../../src/frontend/editing";
import type { Analysis, Language } from "../../src/frontend/language";
import { readSource } from "../../src/host/files";
import { declarationHover } from "../../src/ide/declaration-hover";
import { c } from "../../src/languages/c";
import { java } from "../../src/languages/java";
import { pvl } from "../../src/languages/pvl";
import { qfis } from "../../src/languages/qfis";
import { viper } from "../../src/languages/viper";
import { CacheKeys } from "../../src/service/cache-keys";
import { Dependencies } from "../../src/trees/dependencies";
import { seededDice } from "../c-syntax/support";
import type { Dice } from "../soundness/dice";
import { ROOT, sizeFrom } from "../support/setup";

const EDITS = sizeFrom("KRAIT_EDITS", 24);
const SERIES = 12;
const HALF_TYPED = ["(", ")", "{", "}", ";", ",", "/*", "*/", "//", '"', "if (", "x.", "#", "/*@ ", " + ", "assert "];

/** Each of its functions does something to the rest of the program, or takes something from it. */
const INTERWOVEN = String.raw`#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "edited.h"
#define LIMIT 10
#define TWICE(x) ((x) + (x))
#define PAIR(name) int name##_low; int name##_high(void) { return name##_low; }
typedef int cell;
/*@ requires n < LIMIT; assigns \nothing; */ int late(int n);
/*@ requires \valid(p); */ void opaque(struct later *p) { }
/*@ assigns \nothing; */ int first(void) { const char *s = "shared"; return s[0] + __LINE__; }
/*@ requires \true; */ int second(void) {
  static int count = 1;
  enum { RED, GREEN };
  const char *s = "shared";
  count = GREEN;
  return s[1] + "own"[0] + count;
}
PAIR(range)
struct later { cell value; int row[3]; };
int total, table[4] = { 1, 2 };
const char *title = "own";
//@ predicate small(integer n) = 0 <= n < LIMIT;
//@ lemma one: small(1);
/*@ requires small(n); assigns \nothing; */ void rows(int n, int m, int a[n][m]) {
  //@ assert n >= 0;
}
static void bump(void) { total = TWICE(1); }
/*@ requires small(n) && n > 0; */ int passes(int n) {
  int a[n][2], b[2][3], c[2][3];
  rows(n, 2, a);
  memcpy(b, c, sizeof b);
  bump();
  return late(n) + helper(n);
}
int late(int n) {
#ifdef LIMIT
  n = n - 1;
#endif
  return n;
}
/*@ requires \true; */ int allocates(void) {
  cell *p = malloc(sizeof *p), *q = &table[1];
  int b[2][3], c[2][3];
  memcpy(b, c, sizeof b);
  free(p);
  printf("%s", title);
  return errno + *q + range_high();
}
int main(void) {
  total = first();
  return passes(1) + second();
}
`;
const HEADER = "#define STEP 1\n/*@ requires n < 100; assigns \\nothing; */\nstatic int helper(int n) {\n  return n + STEP;\n}\n";
const STATEMENTS = ["extern int total;", "int late(int);", "struct own { const int a; } o;", "static int z;", '"new"[0];'];

function edited(text: string, dice: Dice, statements: readonly string[]): string {
  const one = (pattern: RegExp) => dice.pickIfAny([...text.matchAll(pattern)]) ?? { 0: "", index: 0 };
  const replacing = (pattern: RegExp, by: (found: string) => string) => {
    const { 0: found, index } = one(pattern);
    return text.slice(0, index) + by(found) + text.slice(index + found.length);
  };
  const line = /^.+\r?\n/gm;
  return dice.pick([
    () => replacing(/\s/g, (space) => space + dice.pick([" ", "  ", "\n"])),
    () => replacing(/\s/g, (space) => `${space}/* note */ `),
    () => replacing(/\b\d+\b/g, () => String(dice.below(200))),
    () => replacing(/\w+/g, () => one(/\w+/g)[0]),
    () => replacing(line, (found) => found + found),
    () => replacing(line, () => ""),
    () => replacing(line, (found) => found + one(line)[0]),
    () => replacing(/\) \{/g, (found) => `${found} ${dice.pickIfAny(statements) ?? ""}`),
    () => replacing(/\w+|\S/g, (found) => dice.pick([found, ""]) + dice.pick(HALF_TYPED)),
    () => (dice.oneIn(4) ? text.replace(/\r?\n/g, text.includes("\r") ? "\n" : "\r\n") : ` ${text}`),
  ])();
}

/** The path to the first part that differs, since a difference of whole programs cannot be read. */
function difference(found: unknown, expected: unknown): string | undefined {
  if (found === expected) return undefined;
  if (found instanceof Map && expected instanceof Map) return difference([...found], [...expected]);
  if (!(found instanceof Object && expected instanceof Object) || Object.keys(found).length !== Object.keys(expected).length)
    return ` is ${inspect(found)}, and not ${inspect(expected)}`;
  for (const [key, part] of Object.entries(expected)) {
    const inner = difference(Reflect.get(found, key), part);
    if (inner) return `.${key}${inner}`;
  }
  return undefined;
}

function assertSame(found: unknown, expected: unknown, what: string): void {
  const path = difference(found, expected);
  if (path) assert.fail(what + path);
}

function keysOf({ program }: Analysis): string[] {
  const keys = new CacheKeys(new Dependencies(program), "");
  return [...program.predicates, ...program.functions, ...program.methods].map((each) => keys.keyOf(each));
}

/** The requests come first, as they do in an editor, where nothing has yet asked for all names. */
function viewOf(assistant: Assistant, file: string, text: string, offsets: readonly number[]): unknown[] {
  const survey = assistant.survey(file, text);
  const answers = offsets.map((offset) => [
    declarationHover({ survey, file, offset }, ""),
    assistant.suggestions(file, text, offset),
  ]);
  const at = (offset: number) => [survey.occurrenceAt(file, offset), survey.callAt(file, offset)];
  const early = offsets.map(at);
  const all = survey.occurrences(file);
  const expected = offsets.map((offset) => [all.find(({ span }) => touches(span, offset)), survey.callAt(file, offset)]);
  assertSame(early, expected, `${text}\n\nThe answer from one declaration`);
  return [answers, survey.files.get(file)?.entities, survey.occurrences(file)];
}

/** The first of `texts` is the main file. An edit that makes a new error is mostly undone by the next. */
async function editAtRandom(language: Language, texts: Map<string, string>, count: number, dice: Dice): Promise<void> {
  const read = (path: string) => (texts.has(path) ? { text: texts.get(path) ?? "" } : readSource(path));
  const files = [...texts.keys()];
  const [file] = files;
  const host = { root: ROOT, read, together: () => files.filter((each) => each.endsWith(language.extensions[0])) };
  const [document, assistant] = [await language.open(file, host), await language.assist(host)];
  const errors = document.analyze(texts.get(file) ?? "").diagnostics.length;
  let undone: Map<string, string> | undefined;
  for (let step = 0; step < count; step++) {
    const before = new Map(texts);
    for (const [path, text] of undone ?? []) texts.set(path, text);
    do {
      const path = dice.oneIn(5) ? dice.pick(files) : file;
      if (!undone || dice.oneIn(2)) texts.set(path, edited(texts.get(path) ?? "", dice, language === c ? STATEMENTS : []));
    } while (dice.oneIn(5));
    const text = texts.get(file) ?? "";
    const [fresh, freshAssistant] = [await language.open(file, host), await language.assist(host)];
    const [found, expected] = [document.analyze(text), fresh.analyze(text)];
    const offsets = [
      dice.below(text.length + 1),
      ...[/\w+/g, /(?<=[(,])/g].map((each) => dice.pickIfAny([...text.matchAll(each)])?.index ?? 0),
    ];
    const keys = keysOf(found);
    assertSame(found, expected, `${text}\n\nThe analysis`);
    assert.deepEqual(keys, keysOf(expected));
    assertSame(viewOf(assistant, file, text, offsets), viewOf(freshAssistant, file, text, offsets), `${text}\n\nThe view`);
    for (const each of [fresh, freshAssistant]) each.dispose();
    undone = expected.diagnostics.length > errors && !dice.oneIn(10) ? (undone ?? before) : undefined;
  }
  for (const each of [document, assistant]) each.dispose();
}

describe("random edits", () => {
  for (const language of [viper, pvl, qfis, c, java]) {
    it(`leave no trace in what is kept between them: ${language.id}`, async () => {
      const dice = seededDice();
      const files = [join(ROOT, "test-fixtures", language.id), join(ROOT, "examples")]
        .flatMap((folder) =>
          readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) =>
            name.endsWith(language.extensions[0]) ? join(folder, name) : [],
          ),
        )
        .sort();
      for (let done = 0; done < EDITS; done += SERIES) {
        const file = dice.pick(files);
        await editAtRandom(language, new Map([[file, readFileSync(file, "utf8")]]), SERIES, dice);
      }
    });
  }

  it("leave none in a C program with macros, a header and a second file", async () => {
    const dice = seededDice();
    const partner =
      '#include "edited.h"\nint late(int n);\n/*@ requires \\true; */ int other(void) {\n  return late(1) + helper(2);\n}\n';
    const texts = Object.entries({ "edited.c": INTERWOVEN, "edited.h": HEADER, "partner.c": partner }).map(
      ([name, text]) => [join(ROOT, name), text] as const,
    );
    const document = await c.open(texts[0][0], {
      root: ROOT,
      read: (path) => (path === texts[1][0] ? { text: HEADER } : readSource(path)),
    });
    assert.deepEqual(document.analyze(INTERWOVEN).diagnostics, []);
    for (let done = 0; done < EDITS; done += SERIES) await editAtRandom(c, new Map(texts), SERIES, dice);
  });
});
