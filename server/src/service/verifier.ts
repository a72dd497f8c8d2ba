// What the command line and the language server hold on to: warm workers and a cache, for one choice of solver.
import type { Analysis } from "../frontend/language";
import type { Cache } from "./cache";
import { solverSeed } from "./defaults";
import { Inspector } from "./inspector";
import { EMBEDDED } from "./messages";
import { Pool, type PoolOptions } from "./pool";
import { type CacheAccess, Run, type RunOptions } from "./run";

export interface VerifierOptions extends PoolOptions {
  readonly cache?: Cache;
  /** Lets the warm workers that verify search for fixes too, which suits a caller that never does both at once. */
  readonly sharesWorkers?: boolean;
}

export class Verifier {
  readonly inspector: Inspector;
  private readonly pool: Pool;
  private readonly access: Promise<CacheAccess | undefined>;

  constructor(private readonly options: VerifierOptions) {
    this.pool = new Pool(options);
    this.inspector = new Inspector(
      () => ({ ...options, module: this.pool.module }),
      options.sharesWorkers ? this.pool : undefined,
    );
    this.access = this.cacheAccess();
  }

  /** Verifies the valid members. `language` is a language's id. */
  verify(analysis: Analysis, language: string, options: RunOptions = {}): Run {
    return new Run(analysis, language, this.pool, this.access, options);
  }

  /** Why the solver does not start, if it does not. */
  async solverProblem(): Promise<string | undefined> {
    const started = await this.pool.started;
    return typeof started === "string" ? undefined : (started.detail ?? "The solver does not start.");
  }

  async dispose(): Promise<void> {
    await Promise.all([this.pool.dispose(), this.inspector.dispose()]);
  }

  private async cacheAccess(): Promise<CacheAccess | undefined> {
    const { cache, solver, installation } = this.options;
    if (!cache) return undefined;
    // The build's hash covers the embedded solver, so cached results need not wait for it to load.
    const identity = solver === EMBEDDED ? EMBEDDED : await this.pool.started;
    return typeof identity === "string"
      ? { cache, context: `${installation.build} ${identity} ${solverSeed(process.env) ?? 0}` }
      : undefined;
  }
}
