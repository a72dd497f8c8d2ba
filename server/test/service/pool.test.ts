import assert from "node:assert/strict";
import { join } from "node:path";
import * as v from "valibot";
import { installationAt } from "../../src/host/installation";
import type { Job } from "../../src/service/messages";
import { type Outcome, Pool, type PoolOptions } from "../../src/service/pool";
import { ROOT } from "../support/setup";

const newJob = (): Job => ({
  language: "viper",
  program: { domains: [], fields: [], predicates: [], functions: [], methods: [] },
});

/** What the scripted worker tells about itself. */
function note(outcome: Outcome): { threadId: number; programs: number } {
  assert.equal(outcome.kind, "decided");
  return v.parse(v.object({ threadId: v.number(), programs: v.number() }), JSON.parse(outcome.result.diagnostics[0].message));
}

const why = (outcome: Outcome) => (outcome.kind === "decided" ? "decided" : outcome.cause.why);

describe("the pool", () => {
  let pool: Pool;
  const start = (options: Partial<PoolOptions> = {}, worker = "scripted-worker.cjs") => {
    const installation = { ...installationAt(ROOT), workerFile: join(__dirname, worker) };
    pool = new Pool({ installation, solver: "embedded", size: 1, ...options });
  };
  const submit = (job: Job, members: string[], { limitMs = Infinity, onStart = (): void => undefined } = {}) => {
    const tasks = members.map((member) => ({ job, member, limitMs, onStart, onOutcome: (_: Outcome): void => undefined }));
    const outcomes = tasks.map((task) => new Promise<Outcome>((resolve) => (task.onOutcome = resolve)));
    pool.submit(tasks);
    return outcomes;
  };
  afterEach(() => pool.dispose());

  it("keeps a worker warm, and sends it each program once", async () => {
    start();
    const first = (await Promise.all(submit(newJob(), ["a", "b", "c"]))).map(note);
    const second = (await Promise.all(submit(newJob(), ["a", "b"]))).map(note);
    const { threadId } = first[0];
    assert.deepEqual(
      [...first, ...second],
      [1, 1, 1, 2, 2].map((programs) => ({ threadId, programs })),
    );
  });

  it("cuts a member short at its limit, keeps its errors, and goes on", async () => {
    start();
    const [hung] = await Promise.all(submit(newJob(), ["hang"], { limitMs: 1000 }));
    assert.equal(hung.kind, "interrupted");
    assert.deepEqual([hung.cause.why, hung.found.map((each) => each.code)], ["timeout", ["early"]]);
    assert.equal(why(await submit(newJob(), ["a"])[0]), "decided");
  });

  it("cancels the running and the waiting members of one job only", async () => {
    start();
    const [job, other] = [newJob(), newJob()];
    const kept = submit(other, ["a"]);
    const onStart = () => queueMicrotask(() => pool.cancel(job, { why: "cancelled" }));
    const outcomes = await Promise.all([...submit(job, ["hang", "b"], { onStart }), ...kept]);
    assert.deepEqual(outcomes.map(why), ["cancelled", "cancelled", "decided"]);
  });

  it("lets quick members pass one that is stuck", async () => {
    start();
    const [stuck, quick] = submit(newJob(), ["hang", "a"]);
    assert.equal(why(await quick), "decided");
    await pool.dispose();
    assert.equal(why(await stuck), "cancelled");
  });

  it("replaces a worker that dies", async () => {
    start();
    assert.deepEqual((await Promise.all(submit(newJob(), ["exit", "a"]))).map(why), ["crash", "decided"]);
  });

  it("replaces a worker whose solver has grown large", async () => {
    start();
    const [before, after] = (await Promise.all(submit(newJob(), ["spend", "a"]))).map(note);
    assert.notEqual(before.threadId, after.threadId);
  });

  it("ends the member that exhausts memory, and no other", async () => {
    start({ size: 2, memoryLimit: process.memoryUsage.rss() + 250 * 2 ** 20 });
    assert.deepEqual((await Promise.all(submit(newJob(), ["a", "hoard", "b"]))).map(why), ["decided", "memory", "decided"]);
  });

  it("answers every member when no worker starts", async () => {
    start({}, "no-such-worker.cjs");
    assert.deepEqual((await Promise.all(submit(newJob(), ["a", "b"]))).map(why), ["crash", "crash"]);
    assert.deepEqual((await Promise.all(submit(newJob(), ["c"]))).map(why), ["crash"]);
  });
});
