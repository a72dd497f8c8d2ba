// Notices changes on disk, for `--watch` and for the language server.
import { unwatchFile, watchFile } from "node:fs";

const INTERVAL_MS = 250;

/**
 * Node's `watchFile` looks at what a path leads to, where the system's events tell of one file or directory. So it also sees a
 * change behind a symbolic link, a link that is pointed elsewhere, and a file whose directory is not there yet.
 */
export class Watcher {
  private readonly listeners = new Map<string, () => void>();

  /** `onSuspect` also hears of each path once after it is first watched, since it may have changed after it was read. */
  constructor(private readonly onSuspect: (path: string) => void) {}

  /** Watches these and no others. A directory changes when an entry comes or goes. */
  watch(paths: ReadonlySet<string>): void {
    for (const [path, listener] of this.listeners) {
      if (paths.has(path)) continue;
      unwatchFile(path, listener);
      this.listeners.delete(path);
    }
    for (const path of paths) {
      // No file has a zero in its name, and Node throws on one.
      if (this.listeners.has(path) || path.includes("\0")) continue;
      const listener = () => this.onSuspect(path);
      this.listeners.set(path, listener);
      watchFile(path, { interval: INTERVAL_MS }, listener);
      setTimeout(listener, INTERVAL_MS).unref();
    }
  }
}
