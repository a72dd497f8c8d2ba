// Prints how soon Stop takes effect, and the language server's memory over many saves: node scripts/bench-server.mjs [SAVES]
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Session, uri } from "./bench-editor.mjs";

const KRAIT = fileURLToPath(new URL("../dist/krait.js", import.meta.url));
const SAVES = Number(process.argv[2] ?? 1000);
const STOPS = 15;

/** Keeps the solver busy for many seconds. */
const MATCHING_LOOP = `domain D {
  function f(n: Int): Int  function g(n: Int): Int  function h(n: Int): Int
  axiom { forall n: Int :: {f(n)} f(n) > f(g(n)) + f(h(n)) }
}
method loops(n: Int) { assume f(n) > 0; assert f(n) > 5 }`;

const ROUTINES = {
  viper: (id, claim) => `method m${id}(n: Int) requires n > ${id} { assert ${claim} }`,
  pvl: (id, claim) => `requires n > ${id}; void m${id}(int n) { assert ${claim}; }`,
  qfis: (id, claim) => `routine m${id} (n) require n > ${id} do assert ${claim} end`,
};
/** Each save has a text that the cache has not seen. */
const CLAIMS = [
  { verdict: "verified", claim: (save) => `n * n + ${save} > 0` },
  { verdict: "failed", claim: (save) => `n > ${save} + 100` },
  { verdict: "verified", claim: (save) => `n + ${save} > 0` },
  { verdict: "invalid", claim: (save) => `n > > ${save}` },
];

class Watched extends Session {
  waiting = () => undefined;

  constructor() {
    super(KRAIT);
    this.connection.onNotification("krait/status", (status) => {
      this.isVerifying = status.state === "verifying";
      this.waiting(status);
    });
  }

  /** Sends the notification, and waits for a status that passes the test. */
  async after(method, params, test) {
    const status = new Promise((resolve) => (this.waiting = (each) => test(each) && resolve(each)));
    await this.connection.sendNotification(method, params);
    return status;
  }

  get megabytes() {
    return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.server.pid)])) / 1024);
  }
}

async function benchStop() {
  const session = new Watched();
  try {
    await session.open(MATCHING_LOOP);
    const times = [];
    while (times.length < STOPS) {
      await session.after("krait/verify", { uri }, ({ members }) => members[0].verdict === "running");
      await sleep(300 + 40 * times.length);
      const started = performance.now();
      const { verdict } = await session.after("krait/stop", {}, ({ state }) => state === "done");
      times.push(performance.now() - started);
      if (verdict !== "inconclusive") throw new Error("The run was not stopped, so its time would mean nothing.");
    }
    times.sort((a, b) => a - b);
    console.log(
      `from Stop to the final status  ${times[STOPS >> 1].toFixed(0)} ms (median of ${STOPS}; all within ${times.at(-1).toFixed(0)})`,
    );
  } finally {
    await session.close();
  }
}

async function benchSaves(languageId) {
  const routine = ROUTINES[languageId];
  const rest = Array.from({ length: 50 }, (_, id) => routine(id + 1, "n > 0")).join("\n");
  const textDocument = { uri: `untitled:saved.${languageId}`, languageId };
  const session = new Watched();
  try {
    await session.open(ROUTINES.viper(0, "n > 0"), "memory");
    await session.connection.sendNotification("textDocument/didOpen", {
      textDocument: { ...textDocument, version: 0, text: rest },
    });
    const sizes = [];
    for (let version = 1; version <= SAVES; version++) {
      const { verdict, claim } = CLAIMS[version % CLAIMS.length];
      const contentChanges = [{ text: `${routine(0, claim(version))}\n${rest}` }];
      await session.connection.sendNotification("textDocument/didChange", {
        textDocument: { ...textDocument, version },
        contentChanges,
      });
      const isFinal = (status) => status.uri === textDocument.uri && status.version === version && status.state === "done";
      const status = await session.after("textDocument/didSave", { textDocument }, isFinal);
      if (status.verdict !== verdict) throw new Error(`Save ${version} is ${status.verdict}, and should be ${verdict}.`);
      await session.connection.sendRequest("textDocument/hover", { textDocument, position: { line: 0, character: 50 } });
      if (version % Math.ceil(SAVES / 10) === 0) sizes.push(session.megabytes);
    }
    console.log(`resident set at each tenth of ${SAVES} saves, ${languageId.padEnd(5)}  ${sizes.join(" ")} MB`);
  } finally {
    await session.close();
  }
}

await benchStop();
for (const language of Object.keys(ROUTINES)) await benchSaves(language);
