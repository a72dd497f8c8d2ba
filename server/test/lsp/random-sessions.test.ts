// KRAIT_SESSIONS sets how many sessions are played, and KRAIT_TEST_SEED which.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { VERIFY } from "../../src/protocol";
import { Scratch, SEED, sizeFrom, until } from "../support/setup";
import { ACTION, Desk, FAILING, NAMES } from "./desk";
import { Editor } from "./editor";

const SESSIONS = sizeFrom("KRAIT_SESSIONS", 8);

/** All that the user sees, in open and in closed files. */
function picture(editor: Editor, open: readonly string[]) {
  const statuses = open.map((name) => {
    const { state, verdict, stale, version, members = [] } = editor.lastStatus(name) ?? {};
    const marks = members.map((member) => ({ ...member, cached: undefined, ms: undefined }));
    return { name, state, verdict, stale, marks, isOfThisVersion: version === editor.version(name) };
  });
  const diagnostics = NAMES.map((name) => editor.diagnostics(name).map((each) => JSON.stringify(each)));
  return { statuses, diagnostics: diagnostics.map((each) => each.sort()) };
}

async function freshPicture(editor: Editor, open: ReadonlyMap<string, string>) {
  for (const [name, text] of open) editor.open(name, text);
  await editor.caughtUp();
  for (const name of open.keys()) {
    editor.notify(VERIFY, { uri: editor.uri(name) });
    await editor.caughtUp();
  }
  const names = [...open.keys()];
  await until(() => picture(editor, names).statuses.every(({ state, isOfThisVersion }) => state === "done" && isOfThisVersion));
  const found = picture(editor, names);
  for (const name of names) editor.close(name);
  return found;
}

/** Whatever was sent without a mark of staleness is true of the version that it names. */
function assertTruthful(editor: Editor, { history }: Desk): void {
  for (const { uri, version, members, stale } of editor.statuses.splice(0)) {
    for (const { name, nameRange, verdict } of members.filter((member) => !member.uri && !stale)) {
      const { start, end } = nameRange;
      assert.equal(history.get(`${uri} ${version}`)?.[start.line].slice(start.character, end.character), name);
      assert.doesNotMatch(`${name} ${verdict}`, /^(bad|broken)\d+ verified|^good\d+ failed/);
    }
  }
  for (const { uri, version, diagnostics } of editor.publications.splice(0)) {
    if (version === undefined) continue;
    for (const { code, message, range } of diagnostics) {
      if (!String(code).startsWith("assert.failed") || !new RegExp(`^"(?!In ).*${FAILING}`).test(JSON.stringify(message)))
        continue;
      const line = history.get(`${uri} ${version}`)?.[range.start.line];
      const covered = line?.slice(range.start.character, range.end.character);
      assert.ok(JSON.stringify(message).includes("Stale") || covered === FAILING, `${uri} ${version}: ${covered ?? "nothing"}`);
    }
  }
}

describe("the server, in random sessions", () => {
  const editors: Editor[] = [];
  afterEach(() => Promise.all(editors.map((editor) => editor.kill())));
  const scratch = new Scratch();

  it("shows no old result as current, and ends where a fresh run does", async () => {
    const [editor, fresh] = [new Editor(scratch), new Editor(scratch)];
    editors.push(editor, fresh);
    await editor.initialize({}, { capabilities: { textDocument: { hover: {}, codeAction: {} } } });
    await fresh.initialize({ cache: "off" });
    const desk = new Desk(editor, scratch);
    // Each session goes on from the last, with its open files, workers and cache.
    for (const actions of fc.sample(fc.array(ACTION, { minLength: 4, maxLength: 20 }), { seed: SEED, numRuns: SESSIONS })) {
      for (const action of actions) await desk.perform(action);
      await editor.caughtUp();
      const open = [...desk.open.keys()];
      const expected = await freshPicture(fresh, desk.open);

      // Only a file that owns up to having no result is verified again.
      const asked = new Set<string>();
      const agrees = () => {
        for (const name of open) {
          const isStopped = editor.squiggles(name).some((each) => each.startsWith("inconclusive:cancelled"));
          if (asked.has(name) || !(isStopped || editor.lastStatus(name)?.stale)) continue;
          asked.add(name);
          editor.notify(VERIFY, { uri: editor.uri(name) });
        }
        return isDeepStrictEqual(picture(editor, open), expected);
      };
      await until(agrees).catch(() => assert.deepEqual(picture(editor, open), expected));
      const latest = open.flatMap((name) => editor.lastStatus(name) ?? []);
      assertTruthful(editor, desk);
      editor.statuses.push(...latest);
    }
    assert.deepEqual([...editor.log, ...editor.messages], []);
  }).timeout(120_000 * SESSIONS);
});
