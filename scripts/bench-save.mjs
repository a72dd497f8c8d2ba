// Prints what a file of 10,000 lines costs in the language server: to open it, to save an edit of one method, and to ask after one.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Session, uri } from "./bench-editor.mjs";
import { median } from "./bench-process.mjs";
import { longFiles } from "./bench-programs.mjs";

const LINES = 10_000;
const SAMPLES = 11;
/** Long enough for the work after an edit to be over. */
const PAUSE_MS = 300;
const NEW_LINE = {
  viper: (id) => `  assert n + ${id} > 0\n`,
  pvl: (id) => `    assert n + ${id} > 0;\n`,
  c: (id) => `  //@ assert n + ${id} > 0;\n`,
  java: (id) => `    //@ assert n > -${id};\n`,
};
const REQUESTS = [
  { method: "completion", isRight: (items) => items.some(({ label }) => label === "i") },
  { method: "hover", isRight: ({ contents }) => /\bi\b/.test(contents.value) },
];

export async function benchSave(krait, languages = Object.keys(NEW_LINE)) {
  for (const language of languages) {
    const text = longFiles(LINES)[language];
    const folder = mkdtempSync(join(tmpdir(), "krait-bench-"));
    const session = new Session(krait, { ...process.env, KRAIT_CACHE_DIR: folder });
    try {
      const lines = text.split("\n");
      console.log(`a generated file of ${lines.length} lines of ${language}, with the disk cache`);
      await session.open(text, "disk", language);
      await session.until(() => !session.isVerifying);
      const { messages, bytes } = session.traffic;
      console.log(`  ${"krait/status on opening".padEnd(38)} ${(bytes / 1e6).toFixed(1)} MB in ${messages} messages`);

      const places = lines.flatMap((line, at) => (/^ *(int )?i :?= 0/.test(line) ? [at] : []));
      await report("save to result", (i) => save(session, places[i], NEW_LINE[language](i + 1), i));
      // In C and Java, Krait answers only inside specifications, and describes no declaration.
      const line = lines.findLastIndex((each) => each.includes("0 <= i"));
      const position = { line: line + SAMPLES, character: lines[line].indexOf("0 <= i") + "0 <= ".length };
      const requests = { c: REQUESTS.slice(0, 1), java: [] }[language] ?? REQUESTS;
      for (const request of requests) await report(`an edit, then ${request.method}`, () => session.time(request, position));
    } finally {
      await session.close();
      rmSync(folder, { recursive: true });
    }
  }
}

async function report(label, time) {
  const times = [];
  while (times.length < SAMPLES) {
    await sleep(PAUSE_MS);
    times.push(await time(times.length));
  }
  const [usual, first, slowest] = [median(times), times[0], Math.max(...times)].map((ms) => ms.toFixed(0));
  console.log(`  ${label.padEnd(38)} ${usual} ms (median of ${SAMPLES}; the first ${first}, the slowest ${slowest})`);
}

/** Inserts a line, which moves all that follows, and saves at once: so the time includes parsing and checking. */
async function save(session, line, text, insertedAbove) {
  const start = { line: line + insertedAbove, character: 0 };
  const done = new Promise((resolve) => (session.onDone = resolve));
  const started = performance.now();
  await session.connection.sendNotification("textDocument/didChange", {
    textDocument: { uri, version: ++session.version },
    contentChanges: [{ range: { start, end: start }, text }],
  });
  await session.connection.sendNotification("textDocument/didSave", { textDocument: { uri } });
  const { verdict, members } = await done;
  const ms = performance.now() - started;
  if (verdict !== "verified" || members.filter(({ cached }) => !cached).length !== 1)
    throw new Error("The save did not verify just the edited method, so its time would mean nothing.");
  return ms;
}
