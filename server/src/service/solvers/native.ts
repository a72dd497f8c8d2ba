// A native Z3 as a child process.
//
// A relay thread owns the child and its pipes, and the caller sleeps in `Atomics.wait`. Unlike a blocking read, that wait
// gives way to `worker.terminate()`, and the relay reads while it writes, so no input is too large.
//
// A busy child does not notice that its input has closed, and a process that is killed cannot clean up. So the child has a
// guard, which ends it as soon as the relay is gone. On Windows, Node's job object does that for the whole process.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { guardedContext } from "./context";
import { limit } from "../../solver/preamble";
import { type Solver, type SolverContext, SolverFailure } from "../../solver/solver";

export interface NativeSolver extends Solver {
  /** The child's process id, while there is a child. One that has died is replaced by the next `open`. */
  readonly pid: number | undefined;
  /** Ends the child. */
  dispose(): void;
}

type Reply = { kind: "started"; pid: number } | { kind: "output"; text: string } | { kind: "ended"; reason: string };

const STARTUP_LIMIT_MS = 20_000;
/** Z3 instantiates quantifiers at a `push` with no regard to its budget, so a matching loop could take all memory. */
const MEMORY_LIMIT_MB = 2048;

const SHELL = "/bin/sh";
/** The shell becomes the solver, and leaves behind a guard that waits for the end of pipe 3 and then kills their group. */
const GUARDED = '(read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$0" "$@" 3<&-';

/** Plain JavaScript, so that it needs no file of its own in a bundle. It answers its start and each text once; `null` stops it. */
const RELAY = String.raw`
const { port, signal, command, guarded } = require("node:worker_threads").workerData;
const END = "krait-end-of-output";
const reply = (message) => {
  port.postMessage(message);
  Atomics.add(signal, 0, 1);
  Atomics.notify(signal, 0);
};
const stdio = Array(guarded ? 4 : 3).fill("pipe");
const child = require("node:child_process").spawn(command[0], command.slice(1), { stdio, detached: guarded, windowsHide: true });
child.on("exit", () => child.stdio[3]?.destroy());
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
    const guarded = process.platform !== "win32" && existsSync(SHELL);
    const command = [...(guarded ? [SHELL, "-c", GUARDED] : []), path, "-smt2", "-in", `-memory:${MEMORY_LIMIT_MB}`];
    const workerData = { port: port2, signal: this.signal, command, guarded };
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

  reset(): void {
    // The profile of quantifiers would otherwise go to standard error.
    this.run(`(reset)${limit(0)}(set-option :diagnostic-output-channel "stdout")`, STARTUP_LIMIT_MS);
  }

  run(commands: string, limitMs = Infinity): string {
    if (!this.alive) throw this.failure({ kind: "ended", reason: "it has ended earlier" });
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
      try {
        child.reset();
      } catch {
        // No member is to blame for a child that died before its turn.
        child = new Child(path, onChild);
        child.reset();
      }
      const used = child;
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
