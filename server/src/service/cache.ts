// Results of decided members by key, in memory and on disk.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { type Assumption, isAssumption } from "../core/assumptions";
import { sha256 } from "./fingerprint";

/** A node: the index of a declaration among the member's dependencies, and that of a span in its fingerprint. */
const Anchor = v.tuple([v.number(), v.number()]);
const Place = v.object({ span: Anchor, message: v.string() });
/** A member's diagnostics. It verified if none is an error. */
const Diagnostics = v.array(
  v.looseObject({
    severity: v.picklist(["error", "warning"]),
    code: v.string(),
    message: v.string(),
    span: Anchor,
    focus: v.optional(Place),
    related: v.optional(v.array(Place)),
  }),
);
const Entry = v.object({ diagnostics: Diagnostics, assumed: v.array(v.custom<Assumption>(isAssumption)) });
export type Anchor = v.InferOutput<typeof Anchor>;
export type Entry = v.InferOutput<typeof Entry>;

const MOST_ENTRIES = 10_000;
const MOST_FILE_BYTES = 16 * 1024;
/** Entries, and what a killed process left half written. Nothing else in the folder is ever deleted. */
const OWN_FILE = /^[0-9a-f]{64}(\.\d+)?$/;

/** Drops what was used least recently. A disk that fails only makes it forget. */
export class Cache {
  private readonly memory = new Map<string, Entry>();
  private writesUntilPruning = 0;

  constructor(
    private readonly directory?: string,
    private readonly capacity = MOST_ENTRIES,
  ) {}

  get(key: string): Entry | undefined {
    const entry = this.memory.get(key) ?? this.read(key);
    if (entry) this.remember(key, entry);
    return entry;
  }

  set(key: string, entry: Entry): void {
    this.remember(key, entry);
    this.write(key, entry);
  }

  /** Forgets what is in memory. */
  clear(): void {
    this.memory.clear();
  }

  private remember(key: string, entry: Entry): void {
    this.memory.delete(key);
    this.memory.set(key, entry);
    for (const oldest of this.memory.keys()) {
      if (this.memory.size <= this.capacity) break;
      this.memory.delete(oldest);
    }
  }

  /** A file holds a checksum of key and entry, then the entry. */
  private read(key: string): Entry | undefined {
    if (this.directory === undefined) return undefined;
    const path = join(this.directory, key);
    const entry = attempt(() => {
      // Reading a pipe would never end.
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > MOST_FILE_BYTES) return undefined;
      const [checksum, body] = readFileSync(path, "utf8").split("\n");
      return checksum === sha256(key + body) ? v.parse(Entry, JSON.parse(body)) : undefined;
    });
    if (entry) attempt(() => utimesSync(path, new Date(), new Date()));
    return entry;
  }

  private write(key: string, entry: Entry): void {
    const { directory } = this;
    const body = JSON.stringify(entry);
    const content = `${sha256(key + body)}\n${body}`;
    if (directory === undefined || Buffer.byteLength(content) > MOST_FILE_BYTES) return;
    attempt(() => {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      if (this.writesUntilPruning-- <= 0) this.prune(directory);
      // A link in the place of an entry must not be written through.
      rmSync(join(directory, key), { force: true });
      writeFileAtomic.sync(join(directory, key), content, { fsync: false });
    });
  }

  /** Leaves room for the writes until the next pruning. */
  private prune(directory: string): void {
    const room = Math.ceil(this.capacity / 10);
    this.writesUntilPruning = room - 1;
    const names = readdirSync(directory).filter((name) => OWN_FILE.test(name));
    if (names.length <= this.capacity - room) return;
    const files = names.map((name) => join(directory, name));
    const byAge = files.map((path) => ({ path, used: attempt(() => statSync(path).mtimeMs) ?? 0 }));
    byAge.sort((a, b) => b.used - a.used);
    for (const { path } of byAge.slice(this.capacity - 2 * room)) attempt(() => rmSync(path));
  }
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
