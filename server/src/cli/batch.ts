// Verifies many files on all workers, and reports them in their order.
//
// A file is begun only when a worker is free, which means that no earlier file has a member waiting. So a later file never holds
// up an earlier one. It may itself have to wait for workers, and its time does not run while it does.
import type { Run } from "../service/run";
import { type FileOptions, type FileReport, verifyFile } from "./verify-file";

/** Reports that wait for an earlier one hold their texts in memory. */
const MOST_AHEAD = 256;

export interface BatchOptions {
  readonly optionsFor: (name: string) => FileOptions;
  readonly workers: number;
  /** Stops the runs. No report comes after it. */
  readonly signal?: AbortSignal;
}

interface Entry {
  readonly report: Promise<FileReport>;
  /** Starts its clock. */
  readonly release: () => void;
  run?: Run;
  done: boolean;
}

function count({ run }: Entry, state: "waiting" | "running"): number {
  return run?.count(state) ?? 0;
}

export async function* verifyAll(
  names: readonly string[],
  { optionsFor, workers, signal }: BatchOptions,
): AsyncGenerator<FileReport> {
  const entries: Entry[] = [];
  let begun = 0;

  const begin = (name: string): void => {
    const options = optionsFor(name);
    let release = (): void => undefined;
    const turn = new Promise<void>((resolve) => (release = resolve));
    const onProgress = (run: Run) => {
      entry.run = run;
      options.onProgress?.(run);
      // The pool is in the middle of handing out members.
      queueMicrotask(review);
    };
    const predecessor = Promise.allSettled(entries.map(({ report }) => report));
    const entry: Entry = {
      report: verifyFile(name, { ...options, onProgress, turn, predecessor, signal }),
      release,
      done: false,
    };
    entries.push(entry);
    const end = () => {
      entry.done = true;
      review();
    };
    entry.report.then(end, end);
  };

  const review = (): void => {
    const open = entries.filter(({ done }) => !done);
    for (const [place, entry] of open.entries()) if (place === 0 || (entry.run && count(entry, "waiting") === 0)) entry.release();
    if (begun === names.length || entries.length >= MOST_AHEAD || signal?.aborted) return;
    const busy = open.reduce((sum, entry) => sum + Math.max(1, count(entry, "running")), 0);
    const isFree = busy < workers && open.every((entry) => entry.run && count(entry, "waiting") === 0);
    if (!isFree) return;
    begin(names[begun++]);
    review();
  };

  review();
  while (entries.length > 0) {
    const report = await entries[0].report;
    if (signal?.aborted) {
      await Promise.all(entries.map((each) => each.report));
      return;
    }
    entries.shift();
    review();
    yield report;
  }
}
