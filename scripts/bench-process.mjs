// Times `krait verify` from the start of a new process to its exit, with no cache.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median time, its range, the median processor time of all threads, and the largest resident set. `status` is the exit status that the file must get. */
export function measure(file, runs, status = 0) {
  const args = ["--require", inRoot("scripts/report-peak.cjs"), inRoot("dist/krait.js"), "verify", "--no-cache", file];
  const [times, peaks, work] = [[], [], []];
  while (times.length < runs) {
    const started = performance.now();
    const child = spawnSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit", "pipe"] });
    if (child.status !== status) {
      console.error(`${child.output[1]}${file} does not get its verdict, so its time would mean nothing.`);
      process.exit(1);
    }
    times.push((performance.now() - started) / 1000);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(child.output[3]);
    peaks.push(maxRSS / 1024);
    work.push((userCPUTime + systemCPUTime) / 1e6);
  }
  return {
    seconds: median(times),
    cpu: median(work),
    least: Math.min(...times),
    most: Math.max(...times),
    megabytes: Math.max(...peaks),
  };
}
