// Gives a program to the verifier, and to the interpreter.
import assert from "node:assert/strict";
import { join } from "node:path";
import { verifyMember } from "../../src/engine";
import type { Host, SourceDocument } from "../../src/frontend/language";
import { checkPvl, pvl } from "../../src/languages/pvl";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";
import { diceFor, INPUTS } from "./generator/programs";
import { type Outcome, run } from "./interpreter/run";

const FILE = join(ROOT, "random.pvl");
const HOST: Host = { root: ROOT, read: () => ({ problem: "there is no such file" }) };

/** With each input, half with permissions counted and half without. */
const SCHEDULES = 4;

export interface Trial {
  readonly outcome: Outcome;
  readonly countsPermissions: boolean;
  readonly conditions: string;
}

export async function tryOut(text: string): Promise<Trial[]> {
  const { program, diagnostics } = await checkPvl(FILE, text, HOST);
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    [],
    text,
  );
  return INPUTS.flatMap((n) =>
    Array.from({ length: SCHEDULES }, (_, schedule) => {
      const countsPermissions = schedule % 2 === 0;
      const conditions = `n = ${n}, schedule ${schedule}, permissions ${countsPermissions ? "counted" : "not counted"}`;
      const outcome = run(program, "main", [n], { dice: diceFor(conditions + text), countsPermissions });
      return { outcome, countsPermissions, conditions };
    }),
  );
}

/** Of the first run that went wrong. */
export function describeFault(text: string, trials: readonly Trial[]): string | undefined {
  for (const { outcome, conditions } of trials) {
    if (outcome.kind !== "wrong") continue;
    const { span, message } = outcome.fault;
    const line = text.slice(0, span.start).split("\n").length;
    return `line ${line} goes wrong at \`${text.slice(span.start, span.end)}\`: ${message} (${conditions})\n\n${text}`;
  }
  return undefined;
}

export class Verifier {
  /** The members of the prelude that have been verified. They are the same in each program. */
  private readonly proved = new Set<string>();

  private constructor(
    private readonly document: SourceDocument,
    private readonly solver: Solver,
    private readonly prelude: string,
  ) {}

  static async open(prelude: string): Promise<Verifier> {
    return new Verifier(await pvl.open(FILE, HOST), loadEmbedded(Z3_DIRECTORY), prelude);
  }

  /** A program is verified if all its members are. One that breaks a side condition of a rule has failed. */
  judge(text: string): "verified" | "failed" | "inconclusive" {
    const { program, members, diagnostics } = this.document.analyze(text);
    for (const { code, message } of diagnostics) assert.equal(code, "consistency.error", `${message}\n\n${text}`);
    if (diagnostics.length > 0) return "failed";
    for (const { name, span, valid } of members) {
      assert.ok(valid, `${name} is not valid\n\n${text}`);
      if (this.proved.has(name)) continue;
      const result = verifyMember(program, name, { solver: this.solver, printer: pvl.printer });
      for (const { code, message } of result.diagnostics) assert.notEqual(code, "internal.error", `${message}\n\n${text}`);
      if (result.verdict !== "verified") return result.verdict === "failed" ? "failed" : "inconclusive";
      if (span.end <= this.prelude.length) this.proved.add(name);
    }
    return "verified";
  }

  dispose(): void {
    this.document.dispose();
  }
}
