// Where a built Krait keeps its parts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { canonical } from "./paths";

export interface Installation {
  /** Holds `dist/`, `grammars/` and `library/`. */
  readonly root: string;
  readonly version: string;
  /** A hash of the bundles and of the embedded solver. */
  readonly build: string;
  readonly workerFile: string;
  readonly z3Directory: string;
}

const BuildInfo = v.object({ version: v.string(), build: v.string() });

export function installationAt(root: string): Installation {
  const dist = join(root, "dist");
  const info = v.parse(BuildInfo, JSON.parse(readFileSync(join(dist, "build.json"), "utf8")));
  return { root: canonical(root), ...info, workerFile: join(dist, "worker.js"), z3Directory: join(dist, "z3") };
}
