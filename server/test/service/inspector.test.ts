import assert from "node:assert/strict";
import { join } from "node:path";
import { refusal } from "../../src/host/analysis";
import { installationAt } from "../../src/host/installation";
import { Inspector, jobOf } from "../../src/service/inspector";
import { ROOT } from "../support/setup";

describe("the inspector", () => {
  const job = jobOf(refusal("a.vpr", "", "", ""), "viper");
  let inspector: Inspector;
  beforeEach(() => {
    const installation = { ...installationAt(ROOT), workerFile: join(__dirname, "scripted-worker.cjs") };
    inspector = new Inspector(() => ({ installation, solver: "embedded" }));
  });
  afterEach(() => inspector.dispose());

  /** The scripted worker answers with the id of its thread. */
  const ask = (member: string, kind: "notes" | "conditions" = "conditions"): Promise<unknown> =>
    inspector.ask(job, member, { kind }, { limitMs: Infinity });

  it("gives notes while a proof hangs, and rejects what is left when it ends", async () => {
    const hung = assert.rejects(ask("hang"), /stopped/);
    assert.equal(typeof (await ask("a", "notes")), "number");
    await inspector.dispose();
    await hung;
    await assert.rejects(ask("a"), /stopped/);
  });

  it("keeps a swollen worker just as long as the same member is asked about", async () => {
    const first = await ask("a");
    assert.deepEqual([await ask("swell"), await ask("swell")], [first, first]);
    assert.notEqual(await ask("a"), first);
  });

  it("asks once more after a lack of memory, and only once", async () => {
    const first = Number(await ask("a"));
    assert.ok(Number(await ask(`starve ${first}`)) > first);
    await assert.rejects(ask("starve Infinity"), /Memory ran out/);
  });

  it("goes on after a question that runs out of time", async () => {
    await assert.rejects(inspector.ask(job, "hang", { kind: "conditions" }, { limitMs: 1 }), /Time ran out/);
    assert.equal(typeof (await ask("a")), "number");
  });
});
