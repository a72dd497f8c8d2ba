// Prints how long the language server takes to answer after a keystroke in a file of 2,000 lines, idle and while it verifies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createProtocolConnection } from "vscode-languageserver/node";
import { longFiles } from "./bench-programs.mjs";

/** Each is asked at the end of `after`, in the middle of the file, and must give an answer that `isRight` accepts. */
const REQUESTS = [
  { method: "completion", after: "  x.", isRight: (items) => items.some(({ label }) => label === "val") },
  { method: "completion", after: "    i := ", isRight: (items) => items.some(({ label }) => label === "n") },
  { method: "hover", after: "    x.v", isRight: ({ contents }) => /line \d+/.test(contents.value) },
];

const SAMPLES = 30;
/** On both sides of the pause after which the server looks for static errors, so that some requests wait for that. */
const PAUSES_MS = [20, 80, 160];
export const uri = "untitled:bench.vpr";

export class Session {
  version = 1;
  isVerifying = false;
  traffic = { messages: 0, bytes: 0 };

  constructor(krait, env = process.env) {
    this.server = spawn(process.execPath, [krait, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"], env });
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification("krait/status", (status) => {
      this.traffic = { messages: this.traffic.messages + 1, bytes: this.traffic.bytes + JSON.stringify(status).length };
      this.isVerifying = status.state === "verifying";
      if (!this.isVerifying && status.version === this.version) this.onDone?.(status);
    });
    this.connection.listen();
  }

  async open(text, cache = "off", languageId = "viper") {
    const initializationOptions = { cache };
    const capabilities = { textDocument: { hover: {}, codeAction: {} } };
    await this.connection.sendRequest("initialize", { processId: process.pid, capabilities, initializationOptions });
    await this.connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId, version: 1, text },
    });
    await this.until(() => this.isVerifying);
  }

  async verify() {
    await this.connection.sendNotification("krait/verify", { uri });
    await this.until(() => this.isVerifying);
  }

  async until(condition) {
    while (!condition()) {
      if (this.server.exitCode !== null) throw new Error("The language server has ended.");
      await sleep(5);
    }
  }

  /** Types a space on the first line, which moves all that follows, and times the request that comes after the pause. */
  async time({ method, isRight }, position, pause) {
    const start = { line: 0, character: 0 };
    const contentChanges = [{ range: { start, end: start }, text: " " }];
    await this.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: ++this.version },
      contentChanges,
    });
    if (pause) await sleep(pause);
    const started = performance.now();
    const answer = await this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position });
    if (!answer || !isRight(answer)) throw new Error(`The answer to ${method} is wrong, so its time would mean nothing.`);
    return performance.now() - started;
  }

  async close() {
    this.server.kill();
    await once(this.server, "exit");
    this.connection.dispose();
  }
}

export async function benchEditor(krait) {
  const text = longFiles(2000).viper;
  const lines = text.split("\n");
  const session = new Session(krait);
  try {
    await session.open(text);
    console.log(`a generated file of ${lines.length} lines, over the language server protocol`);
    for (const request of REQUESTS) {
      const line = lines.findIndex((each, i) => i > lines.length / 2 && each.includes(request.after));
      const position = { line, character: lines[line].indexOf(request.after) + request.after.length };
      for (const state of ["verifying", "idle"]) {
        if (state === "idle") await session.until(() => !session.isVerifying);
        const times = [];
        while (times.length < SAMPLES) {
          if (state === "verifying" && !session.isVerifying) await session.verify();
          times.push(await session.time(request, position, PAUSES_MS[times.length % PAUSES_MS.length]));
        }
        times.sort((a, b) => a - b);
        const [median, most, worst] = [0.5, 0.9, 1].map((share) => times[Math.ceil(share * SAMPLES) - 1].toFixed(0));
        const label = `${request.method} after "${request.after.trim()}", ${state}`;
        console.log(`  ${label.padEnd(38)} ${median} ms (median of ${SAMPLES}; 90% within ${most}, all within ${worst})`);
      }
    }
  } finally {
    await session.close();
  }
}
