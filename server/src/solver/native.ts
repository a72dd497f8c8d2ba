// A native Z3 as a child process.
//
// A relay thread owns the child and its pipes, and the caller sleeps in `Atomics.wait`. Unlike a blocking read, that wait
// gives way to `worker.terminate()`, and the relay reads while it writes, so no input is too large.
//
// An idle child ends by itself when its thread or process does, because its input closes. A busy one first finishes its
// query. So whoever terminates a worker, or exits while one is busy, kills the process id that `onChild` last gave.
import { spawnSync } from "node:child_process";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { guardedContext } from "./context";
import { type Solver, type SolverContext, SolverFailure } from "./solver";

export interface NativeSolver extends Solver {
  /** The child's process id, while there is a child. One that has died is replaced by the next `open`. */
  readonly pid: number | undefined;
  /** Ends the child. */
  dispose(): void;
}

type Reply = { kind: "started"; pid: number } | { kind: "output"; text: string } | { kind: "ended"; reason: string };

const STARTUP_LIMIT_MS = 20_000;

/** Plain JavaScript, so that it needs no file of its own in a bundle. It answers its start and each text once; `null` stops it. */
const RELAY = String.raw`
const { port, signal, path } = require("node:worker_threads").workerData;
const END = "krait-end-of-output";
const reply = (message) => {
  port.postMessage(message);
  Atomics.add(signal, 0, 1);
  Atomics.notify(signal, 0);
};
const child = require("node:child_process").spawn(path, ["-smt2", "-in"], { windowsHide: true });
let output = "", complaint = "", tail = "";
child.on("spawn", () => reply({ kind: "started", pid: child.pid }));
child.on("error", (error) => reply({ kind: "ended", reason: error.message }));
child.on("close", (status, killer) => {
  reply({ kind: "ended", reason: ((killer ?? "exit status " + status) + " " + complaint + output.slice(-500)).trim() });
});
child.stdin.on("error", () => {});
child.stderr.on("data", (text) => (complaint = (complaint + text).slice(-500)));
child.stdout.setEncoding("utf8").on("data", (piece) => {
  const text = piece.replaceAll("\r", "");
  output += text;
  tail = (tail + text).slice(-END.length - 1);
  if (tail !== END + "\n") return;
  reply({ kind: "output", text: output.slice(0, -tail.length) });
  output = tail = "";
});
port.on("message", (commands) => {
  if (commands !== null) return child.stdin.write(commands + '\n(echo "' + END + '")\n');
  child.kill("SIGKILL");
  port.close();
});
`;

class Child {
  readonly pid: number;
  alive = true;
  private readonly port: MessagePort;
  private readonly relay: Worker;
  /** Counts the relay's replies. */
  private readonly signal = new Int32Array(new SharedArrayBuffer(4));
  private readonly stopOnExit = () => this.stop();

  constructor(
    private readonly path: string,
    private readonly onChild: (pid: number | undefined) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    const workerData = { port: port2, signal: this.signal, path };
    this.relay = new Worker(RELAY, { eval: true, execArgv: [], workerData, transferList: [port2] });
    this.relay.unref();
    const reply = this.receive(STARTUP_LIMIT_MS);
    if (reply.kind !== "started") {
      void this.relay.terminate();
      throw this.failure(reply);
    }
    this.pid = reply.pid;
    process.once("exit", this.stopOnExit);
    onChild(this.pid);
  }

  run(commands: string, limitMs = Infinity): string {
    this.port.postMessage(commands);
    const reply = this.receive(limitMs);
    if (reply.kind === "output") return reply.text;
    this.stop();
    throw this.failure(reply);
  }

  stop(): void {
    if (!this.alive) return;
    this.alive = false;
    process.off("exit", this.stopOnExit);
    this.port.postMessage(null);
    this.onChild(undefined);
  }

  private receive(limitMs: number): Reply {
    for (;;) {
      const seen = Atomics.load(this.signal, 0);
      const received: { message: Reply } | undefined = receiveMessageOnPort(this.port);
      if (received) return received.message;
      if (Atomics.wait(this.signal, 0, seen, limitMs) === "timed-out") return { kind: "ended", reason: "it does not answer" };
    }
  }

  private failure(reply: Reply): SolverFailure {
    return new SolverFailure(
      `The solver ${this.path} stopped: ${reply.kind === "ended" ? reply.reason : "it answered out of turn"}`,
    );
  }
}

function versionOf(path: string): string {
  const { error, stdout } = spawnSync(path, ["--version"], {
    encoding: "utf8",
    timeout: STARTUP_LIMIT_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (error) throw new SolverFailure(`Cannot run the solver ${path}: ${error.message}`);
  if (!stdout.startsWith("Z3 version")) throw new SolverFailure(`The solver ${path} is not Z3: --version does not name it.`);
  return stdout.trim();
}

/** `onChild` is told the process id of each new child, and `undefined` when that child is gone. */
export function startNative(path: string, onChild: (pid: number | undefined) => void = () => {}): NativeSolver {
  const identity = `native ${versionOf(path)}`;
  let child = new Child(path, onChild);
  let current: SolverContext | undefined;
  return {
    identity,
    get pid() {
      return child.alive ? child.pid : undefined;
    },
    open() {
      current?.close();
      if (!child.alive) child = new Child(path, onChild);
      const used = child;
      used.run("(reset)(set-option :rlimit 0)", STARTUP_LIMIT_MS);
      current = guardedContext(
        (commands) => used.run(commands),
        () => {},
      );
      return current;
    },
    dispose() {
      current?.close();
      child.stop();
    },
  };
}
