// A user at a few files, one member to a line. A member's name says what must become of it, and is never used twice.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { STOP } from "../../src/protocol";
import type { Scratch } from "../support/setup";
import type { Editor } from "./editor";

type Line = (id: number) => string;

/** The one check that fails in a member whose name starts with `bad`. */
export const FAILING = "n > 7";

const VIPER: Line[] = [
  (id) => `method good${id}(n: Int) { assert n * n + ${id} > 0 }`,
  (id) => `method bad${id}(n: Int) { /* 🐍 */ assert ${FAILING} }`,
  (id) => `method broken${id}() { assert ${id} }`,
  (id) => `method broken${id}() { assert ) }`,
  (id) => `method open${id}() { assert level() > 0 }`,
  (id) => `method open${id}(x: Ref) requires acc(x.f) { x.f := level(); assert x.f == 1 }`,
  () => "// nothing",
];
const LEVEL: Line[] = [0, 1, 2].map((level) => () => `field f: Int function level(): Int { ${level} }`);
const PVL: Line[] = [
  (id) => `void good${id}(int n) { assert n * n + ${id} > 0; }`,
  (id) => `void bad${id}(int n) { assert ${FAILING}; }`,
  (id) => `void broken${id}() { assert ); }`,
];
const QFIS: Line[] = [
  (id) => `routine good${id} (n) do assert n * n + ${id} > 0 end`,
  (id) => `routine bad${id} (n) do assert ${FAILING} end`,
  (id) => `routine broken${id} do assert ) end`,
];
const C: Line[] = [
  (id) => `void good${id}(int n) { /*@ assert n * n + ${id} > 0; */ }`,
  (id) => `void bad${id}(int n) { __VERIFIER_assert(${FAILING}); }`,
  (id) => `void broken${id}(void) { __VERIFIER_assert(1.5); }`,
];
const imports = (...names: string[]) => names.map((name) => () => `import "${name}"`);

/** What may stand on the first line of each file, and on the others. */
const FILES: Record<string, { first: Line[]; rest: Line[]; ending: string }> = {
  "main.vpr": { first: imports("middle.vpr", "middle.vpr", "base.vpr"), rest: VIPER, ending: "\n" },
  "middle.vpr": { first: imports("base.vpr", "base.vpr", "main.vpr"), rest: VIPER, ending: "\r\n" },
  "base.vpr": { first: LEVEL, rest: VIPER, ending: "\r" },
  "a.pvl": { first: PVL, rest: PVL, ending: "\r\n" },
  "a.qfis": { first: QFIS, rest: QFIS, ending: "\n" },
  "a.c": { first: C, rest: C, ending: "\r\n" },
};
export const NAMES = Object.keys(FILES);

const KINDS = "open open edit edit edit replace save save stop close write write writeUnseen remove hover".split(" ");

export const ACTION = fc.record({
  kind: fc.constantFrom(...KINDS),
  name: fc.constantFrom(...NAMES, ...NAMES.slice(0, 3)),
  line: fc.nat(3),
  choice: fc.nat(100),
  // On both sides of the server's delays.
  pause: fc.constantFrom(0, 0, 0, 0, 0, 1, 5, 25, 170),
});
type Action = typeof ACTION extends fc.Arbitrary<infer Value> ? Value : never;

export class Desk {
  /** The lines of the open files. */
  private readonly buffers = new Map<string, string[]>();
  private readonly disk = new Map<string, string[]>();
  /** By URI and version. */
  readonly history = new Map<string, string[]>();
  private ids = 0;

  constructor(
    private readonly editor: Editor,
    private readonly scratch: Scratch,
  ) {
    for (const name of NAMES) this.write(name, this.linesOf(name, 0));
  }

  get open(): Map<string, string> {
    return new Map([...this.buffers].map(([name, lines]) => [name, lines.join(FILES[name].ending)]));
  }

  async perform(action: Action): Promise<void> {
    const buffer = this.buffers.get(action.name);
    if (buffer) this.withOpen(action, buffer);
    else this.withClosed(action);
    if (action.pause > 0) await sleep(action.pause);
  }

  private withOpen({ kind, name, line, choice }: Action, buffer: string[]): void {
    const { editor } = this;
    const { ending } = FILES[name];
    if (kind === "edit") {
      const text = this.lineOf(name, line, choice);
      const inserts = line > 0 && choice % 2 === 0;
      const range = { start: { line, character: 0 }, end: { line, character: inserts ? 0 : buffer[line].length } };
      editor.edit(name, inserts ? text + ending : text, range);
      this.hold(name, buffer.toSpliced(line, inserts ? 0 : 1, text));
    } else if (kind === "replace") {
      const lines = choice % 2 === 0 ? this.linesOf(name, choice) : (this.disk.get(name) ?? buffer);
      editor.edit(name, lines.join(ending));
      this.hold(name, lines);
    } else if (kind === "save" || kind === "write") {
      this.write(name, kind === "save" ? buffer : this.linesOf(name, choice));
      if (kind === "save") editor.save(name);
      this.announce(name);
    } else if (kind === "close") {
      editor.close(name);
      this.buffers.delete(name);
    } else if (kind === "hover") {
      void editor.request("textDocument/hover", { textDocument: { uri: editor.uri(name) }, position: { line, character: 40 } });
    } else if (kind === "stop") editor.notify(STOP, choice % 2 === 0 ? {} : { uri: editor.uri(name) });
  }

  private withClosed({ kind, name, choice }: Action): void {
    if (kind === "write" || kind === "writeUnseen") {
      this.write(name, this.linesOf(name, choice));
      if (kind === "write") this.announce(name);
    } else if (kind === "remove") {
      rmSync(join(this.scratch.path, name), { force: true });
      this.disk.delete(name);
      this.announce(name);
    } else {
      const lines = this.disk.get(name) ?? this.linesOf(name, choice);
      this.editor.open(name, lines.join(FILES[name].ending));
      this.hold(name, lines);
    }
  }

  private lineOf(name: string, line: number, choice: number): string {
    const options = line === 0 ? FILES[name].first : FILES[name].rest;
    return options[choice % options.length](++this.ids);
  }

  private linesOf(name: string, choice: number): string[] {
    return [0, 1, 2, 4].map((line) => this.lineOf(name, line, choice + line));
  }

  private hold(name: string, lines: string[]): void {
    this.buffers.set(name, lines);
    this.history.set(`${this.editor.uri(name)} ${this.editor.version(name)}`, lines);
  }

  private write(name: string, lines: string[]): void {
    this.disk.set(name, lines);
    this.scratch.write(name, lines.join(FILES[name].ending));
  }

  private announce(name: string): void {
    this.editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: this.editor.uri(name), type: 2 }] });
  }
}
