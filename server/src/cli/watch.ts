// `--watch`: verifies a file again whenever its text, or that of a file which it imports, is no longer what was verified.
import { type FSWatcher, watch } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { readSource } from "../host/files";
import { languageOf } from "../languages";
import type { Selection } from "./selection";
import type { FileReport } from "./verify-file";

/** An editor saves in several steps. */
const SETTLE_MS = 60;
/** For the directories that cannot be watched, such as one that is not there yet. */
const POLL_MS = 1000;

export interface Watched {
  readonly select: () => Selection;
  readonly verify: (files: readonly string[], signal: AbortSignal) => AsyncIterable<FileReport>;
  /** Called with the latest report of every file, once all are current. */
  readonly onSettled: (reports: readonly FileReport[]) => Promise<void>;
}

/** Watches directories and not files, since saving often puts a new file in the place of the old one. */
class Directories {
  private watchers: FSWatcher[] = [];
  private poll?: NodeJS.Timeout;

  constructor(private readonly onChange: (path?: string) => void) {}

  /** All are watched anew, since a directory too may have been replaced. */
  follow(directories: Iterable<string>): void {
    const before = this.watchers;
    clearTimeout(this.poll);
    this.poll = undefined;
    this.watchers = [...new Set(directories)].flatMap((directory) => {
      try {
        const watcher = watch(directory, (_, name) => this.onChange(name === null ? undefined : resolve(directory, name)));
        return [watcher.on("error", () => this.onChange())];
      } catch {
        this.poll ??= setTimeout(this.onChange, POLL_MS);
        return [];
      }
    });
    for (const each of before) each.close();
  }
}

function isOutdated({ inputs }: FileReport): boolean {
  return [...inputs].some(([path, read]) => !isDeepStrictEqual(readSource(path), read));
}

export async function watchFiles({ select, verify, onSettled }: Watched): Promise<never> {
  const reports = new Map<string, FileReport>();
  let pass = new AbortController();
  let wake = (): void => undefined;
  const changes = { any: false };
  const directories = new Directories((path) => {
    const isProgram =
      path !== undefined && (languageOf(path) !== undefined || [...reports.values()].some(({ inputs }) => inputs.has(path)));
    if (path !== undefined && !isProgram && extname(path) !== "") return;
    changes.any = true;
    if (isProgram) pass.abort();
    wake();
  });
  const known = () => [...reports.values()].flatMap(({ inputs }) => [...inputs.keys()]);

  for (let announced = false; ;) {
    changes.any = false;
    pass = new AbortController();
    const { files, directories: searched } = select();
    const follow = () =>
      directories.follow([...searched, ...[...files, ...known()].map((each) => dirname(each))].map((each) => resolve(each)));
    follow();
    const isStale = (name: string, report: FileReport) => !files.includes(name) || isOutdated(report);
    for (const [name, report] of reports) {
      if (!isStale(name, report)) continue;
      reports.delete(name);
      announced = false;
    }
    for await (const report of verify(
      files.filter((each) => !reports.has(each)),
      pass.signal,
    )) {
      reports.set(report.name, report);
      announced = false;
    }
    // An import may have changed before its directory was watched.
    follow();
    const isCurrent = !pass.signal.aborted && ![...reports].some(([name, report]) => isStale(name, report));
    if (isCurrent && !announced) await onSettled(files.flatMap((each) => reports.get(each) ?? []));
    announced ||= isCurrent;
    if (isCurrent) await new Promise<void>((resolve) => (changes.any ? resolve() : (wake = resolve)));
    await sleep(SETTLE_MS);
  }
}
