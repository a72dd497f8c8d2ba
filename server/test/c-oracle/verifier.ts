// Verifies one program after another, as a worker does, with one solver.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import type { Diagnostic, MemberResult } from "../../src/core/diagnostics";
import type { Block } from "../../src/core/program";
import { allStatements, hasLoopOfJumps } from "../../src/core/traversal";
import { verifyMember } from "../../src/engine";
import type { Host, SourceDocument } from "../../src/frontend/language";
import { c } from "../../src/languages/c";
import { prover } from "../../src/search/quantifiers";
import { decideMember } from "../../src/search/verify";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Dependencies } from "../../src/trees/dependencies";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";

const TIMEOUT_MS = 10_000;
const SPENT_BYTES = 256 * 2 ** 20;
const FILE = join(ROOT, "random.c");
const HOST: Host = {
  root: ROOT,
  read: (file) => (existsSync(file) ? { text: readFileSync(file, "utf8") } : { problem: "there is no such file" }),
};

export interface Judgement {
  /** Static errors. With any, no member has been verified. */
  readonly refusals: readonly Diagnostic[];
  readonly members: ReadonlyMap<string, MemberResult>;
  readonly crash?: string;
}

const hasLoop = (body: Block = []): boolean => hasLoopOfJumps(body) || allStatements(body).some(({ kind }) => kind === "while");

/** Ends even a loop that never yields, after which neither the document nor the solver can be used. */
function inTime(work: () => void): boolean {
  try {
    runInNewContext("work()", { work }, { timeout: TIMEOUT_MS });
    return true;
  } catch (error) {
    if (String(error).includes("Script execution timed out")) return false;
    throw error;
  }
}

export class Verifier {
  private tools?: { readonly document: SourceDocument; readonly solver: Solver & { memoryUsed(): number } };

  /** Unless it `confirms`, a member with no loop gets only its proof attempt, and no search for a failing run, which costs most. */
  async judge(text: string, names: readonly string[], confirms: boolean): Promise<Judgement> {
    const { document, solver } = (this.tools ??= {
      document: await c.open(FILE, HOST),
      solver: loadEmbedded(Z3_DIRECTORY),
    });
    const members = new Map<string, MemberResult>();
    let refusals: Diagnostic[] | undefined;
    try {
      const hasEnded = inTime(() => {
        const { program, diagnostics } = document.analyze(text);
        refusals = diagnostics.filter(({ severity }) => severity === "error");
        const dependencies = new Dependencies(program);
        for (const name of refusals.length > 0 ? [] : names) {
          const member = dependencies.declaration(name);
          if (!member) throw new Error(`${name} is no member, and there is no error.`);
          const decide = confirms || hasLoop(member.kind === "method" ? member.body : []) ? decideMember : verifyMember;
          members.set(name, decide(dependencies.slice(member), name, { solver, printer: c.printer, prover }));
        }
      });
      if (!hasEnded || solver.memoryUsed() > SPENT_BYTES) this.tools = undefined;
      if (!refusals) throw new Error("The analysis does not end.");
      if (!hasEnded) members.set(names[members.size], { verdict: "inconclusive", diagnostics: [] });
      return { refusals, members };
    } catch (error) {
      this.tools = undefined;
      return { refusals: [], members, crash: error instanceof Error ? error.stack : String(error) };
    }
  }
}
