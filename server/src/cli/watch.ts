// `--watch`: verifies a file again whenever its text, or that of a file which it imports, is no longer what was verified.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { readInput } from "../host/directories";
import type { FileText } from "../host/files";
import { Watcher } from "../host/watcher";
import type { Selection } from "./selection";
import type { FileReport } from "./verify-file";

/** An editor saves in several steps. */
const SETTLE_MS = 60;

export interface Watched {
  /** `group` has the files that are verified together with each of `files`. */
  readonly select: () => Selection & { readonly group?: readonly string[] };
  readonly verify: (files: readonly string[], signal: AbortSignal) => AsyncIterable<FileReport>;
  /** Called with the latest report of every file, once all are current. */
  readonly onSettled: (reports: readonly FileReport[]) => Promise<void>;
}

function isOutdated({ inputs }: FileReport): boolean {
  return [...inputs].some(([path, read]) => !isDeepStrictEqual(readInput(path), read));
}

export async function watchFiles({ select, verify, onSettled }: Watched): Promise<never> {
  const reports = new Map<string, FileReport>();
  /** The texts that the pass under way started from. */
  let texts = new Map<string, FileText>();
  let pass = new AbortController();
  let wake = (): void => undefined;
  const watcher = new Watcher((path) => {
    if (texts.has(path) && !isDeepStrictEqual(readInput(path), texts.get(path))) pass.abort();
    wake();
  });
  const inputs = () => [...reports.values()].flatMap((report) => [...report.inputs]);
  let lastGroup: readonly string[] | undefined;

  for (let announced = false; ;) {
    const suspicion = new Promise<void>((resolve) => (wake = resolve));
    pass = new AbortController();
    const { files, directories, group } = select();
    const watch = () => watcher.watch(new Set([...directories, ...files, ...texts.keys()].map((each) => resolve(each))));
    const paths = [...(group ?? files).map((each) => resolve(each)), ...inputs().map(([path]) => path)];
    texts = new Map(paths.map((path) => [path, readInput(path)]));
    watch();
    const isStale = (name: string, report: FileReport) => !files.includes(name) || isOutdated(report);
    for (const [name, report] of reports) {
      if (!isStale(name, report) && isDeepStrictEqual(group, lastGroup)) continue;
      reports.delete(name);
      announced = false;
    }
    lastGroup = group;
    const due = files.filter((each) => !reports.has(each));
    for await (const report of verify(due, pass.signal)) {
      reports.set(report.name, report);
      announced = false;
      for (const [path, text] of report.inputs) texts.set(path, text);
    }
    watch();
    const isCurrent = !pass.signal.aborted && ![...reports].some(([name, report]) => isStale(name, report));
    if (isCurrent && !announced) await onSettled(files.flatMap((each) => reports.get(each) ?? []));
    announced ||= isCurrent;
    if (isCurrent) await suspicion;
    await sleep(SETTLE_MS);
  }
}
