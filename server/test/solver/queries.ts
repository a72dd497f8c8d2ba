import assert from "node:assert/strict";
import { resolve } from "node:path";
import { limit } from "../../src/solver/preamble";
import { type Solver, SolverFailure } from "../../src/solver/solver";

export const Z3_DIRECTORY = resolve(__dirname, "../../../dist/z3");

export const OPTIONS = "(set-option :auto_config false) (set-option :smt.mbqi false) (set-option :smt.arith.solver 2)";

/** Too hard for any solver: one pigeon more than there are holes. */
export function pigeons(holes: number): string {
  const names = Array.from({ length: holes + 1 }, (_, i) => `p${i}`);
  const inHole = (name: string) =>
    `(or ${names
      .slice(1)
      .map((_, hole) => `(= ${name} ${hole})`)
      .join(" ")})`;
  return `${names.map((name) => `(declare-const ${name} Int) (assert ${inHole(name)})`).join("")} (assert (distinct ${names.join(" ")}))`;
}

export const limitedCheck = (units: number) => `${limit(units)} (check-sat) ${limit(0)}`;

/** What the engine relies on, whichever back end it has. */
export function behavesAsSolver(solver: () => Solver): void {
  it("keeps declarations and scopes between calls", () => {
    const context = solver().open();
    assert.equal(context.run(`${OPTIONS} (declare-const x Int) (assert (= (+ x 1) 3))`), "");
    assert.equal(context.run("(push) (assert (> x 2)) (check-sat)"), "unsat\n");
    assert.equal(context.run("(pop) (check-sat) (get-value (x))"), "sat\n((x 2))\n");
  });

  it("starts each context empty, and ends the one before", () => {
    const first = solver().open();
    first.run(`(declare-const x Int) (assert false) (push) ${limit(1)}`);
    assert.equal(solver().open().run("(declare-const x Bool) (assert x) (check-sat)"), "sat\n");
    assert.throws(() => first.run("(check-sat)"), SolverFailure);
  });

  it("ends a context at its first error, and gives a new one", () => {
    const context = solver().open();
    assert.throws(
      () => context.run("(assert missing) (check-sat)"),
      (error) => error instanceof SolverFailure && /missing/.test(error.message),
    );
    assert.throws(() => context.run("(check-sat)"), SolverFailure);
    assert.equal(solver().open().run("(check-sat)"), "sat\n");
  });

  it("goes on after a resource limit is spent", () => {
    const context = solver().open();
    assert.equal(context.run(`${OPTIONS} (push) ${pigeons(14)} ${limitedCheck(50_000)}`), "unknown\n");
    assert.match(context.run("(get-info :reason-unknown)"), /canceled|resource/);
    assert.equal(context.run(`(pop) (assert false) ${limitedCheck(50_000)}`), "unsat\n");
  });

  it("passes megabytes in both directions at once", () => {
    const line = "é".repeat(500);
    assert.equal(solver().open().run(`(echo "${line}")\n`.repeat(3000)), `${line}\n`.repeat(3000));
  });
}
