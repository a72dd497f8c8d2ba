// Prints the time from a save to its result, after one small method has been edited in a file of 2,000 lines.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Session, uri } from "./bench-editor.mjs";
import { median } from "./bench-process.mjs";
import { LONG_FILES } from "./bench-programs.mjs";

const SAVES = 21;
const PAUSE_MS = 50;
const NEW_LINE = { viper: (id) => `  assert n + ${id} > 0\n`, pvl: (id) => `    assert n + ${id} > 0;\n` };

export async function benchSave(krait) {
  console.log("one method edited in a generated file, with the disk cache");
  for (const [language, text] of Object.entries(LONG_FILES)) {
    const folder = mkdtempSync(join(tmpdir(), "krait-bench-"));
    const session = new Session(krait, { ...process.env, KRAIT_CACHE_DIR: folder });
    try {
      await session.open(text, "disk", language);
      await session.until(() => !session.isVerifying);
      const lines = text.split("\n");
      const places = lines.flatMap((line, at) => (line.includes("unfold") ? [at] : []));
      const times = [];
      while (times.length < SAVES)
        times.push(await save(session, places[times.length], NEW_LINE[language](times.length + 1), times.length));
      const label = `save to result, ${lines.length} lines of ${language}`;
      const [first, slowest] = [times[0], Math.max(...times)].map((ms) => ms.toFixed(0));
      console.log(
        `  ${label.padEnd(38)} ${median(times).toFixed(0)} ms (median of ${SAVES}; the first ${first}, the slowest ${slowest})`,
      );
    } finally {
      await session.close();
      rmSync(folder, { recursive: true });
    }
  }
}

/** Inserts a line, which moves all that follows, and saves at once: so the time includes parsing and checking. */
async function save(session, line, text, insertedAbove) {
  await sleep(PAUSE_MS);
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
