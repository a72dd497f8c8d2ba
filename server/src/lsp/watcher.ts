// Notices changes to imported files. Some editors report none, and none reports those outside its folders or behind a link.
import { stat } from "node:fs/promises";

const INTERVAL_MS = 1000;

export class Watcher {
  private stamps = new Map<string, string>();
  private readonly timer = setTimeout(() => void this.poll(), INTERVAL_MS).unref();

  /** `onSuspect` also hears of each file once when it is first seen, since it may have changed after it was read. */
  constructor(
    private readonly files: () => Iterable<string>,
    private readonly onSuspect: (file: string) => void,
  ) {}

  dispose(): void {
    clearTimeout(this.timer);
  }

  private async poll(): Promise<void> {
    const before = this.stamps;
    this.stamps = new Map(await Promise.all([...this.files()].map(async (file) => [file, await stampOf(file)] as const)));
    this.timer.refresh();
    for (const [file, stamp] of this.stamps) if (before.get(file) !== stamp) this.onSuspect(file);
  }
}

function stampOf(file: string): Promise<string> {
  return stat(file).then(
    ({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs].join(),
    () => "missing",
  );
}
