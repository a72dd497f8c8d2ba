// The programs of the talk, each by the talk's own rule.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Block, Statement } from "../../src/core/program";
import { allExpressions } from "../../src/core/traversal";
import { decide } from "../../src/search/numbers/decide";
import { c } from "../../src/languages/c";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { type Parse, parserOf } from "../concrete/parse";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";

const FOLDER = join(ROOT, "examples/c");
const POST_RECURSIVE = ["bubble-sort.c", "selection-sort.c"];
const OTHERS = ["linked-list.c", "ring-buffer.c", "strings.c"];
const names = readdirSync(FOLDER).filter((name) => name.endsWith(".c") && !OTHERS.includes(name));

describe("assume-guarantee induction", () => {
  let parse: Parse;
  let solver: Solver;
  before(async () => ([parse, solver] = [await parserOf(c), loadEmbedded(Z3_DIRECTORY)]));

  function decision(text: string) {
    const program = parse(text);
    return { method: program.methods[0], ...decide(program, program.methods[0], { solver, printer: c.printer }) };
  }

  it("has the thirteen programs", () => assert.equal(names.length, 13));

  for (const name of names) {
    const rule = POST_RECURSIVE.includes(name) ? "post-recursive" : "pre-recursive";
    it(`proves ${name} as ${rule}, and refutes its twin`, () => {
      const { method, result, proofs } = decision(readFileSync(join(FOLDER, name), "utf8"));
      assert.deepEqual([result.verdict, proofs[0].rule], ["verified", rule]);
      // The outer loop has nothing about the array's contents but the goals themselves, and the frame of what it has not been at.
      const quantifies = (clause: (typeof method.ensures)[number]) =>
        allExpressions([clause]).some(({ kind }) => kind === "quantifier");
      const claimOf = (clause: (typeof method.ensures)[number]) => c.printer.expression(clause).split("==>").at(-1);
      const goals = method.ensures.filter(quantifies).map(claimOf);
      const { hypothesis } = proofs[0];
      const invariants = proofs[0].invariants.filter(
        (each) => !/ (\w+\[\w\][.\w]*) == \\old\(\1\)$/.test(c.printer.expression(each)),
      );
      assert.deepEqual((rule === "pre-recursive" ? invariants.filter(quantifies) : hypothesis).map(claimOf), goals);
      if (rule === "post-recursive") assert.deepEqual(invariants.filter(quantifies), []);

      const twin = decision(readFileSync(join(FOLDER, "bugs", name), "utf8")).result;
      assert.deepEqual([twin.verdict, twin.diagnostics.map(({ confirmed }) => confirmed)], ["failed", [true]]);
      assert.match(twin.diagnostics[0].message, /A run that starts with .* = .* confirms it/);
    });
  }

  // No sketch gets to a 30th iteration, so only the rule's own premises stand between these and a false proof.
  const selection = (inside: string) => `
    /*@ requires n >= 0; ensures \\forall integer x, y; 0 <= x < y < n ==> a[x] <= a[y]; */
    void sort(int n, int a[n]) {
      for (int i = 0; i < n; i++) {
        int s = i;
        for (int j = i + 1; j < n; j++) if (a[j] < a[s]) s = j;
        int t = a[i]; a[i] = a[s]; a[s] = t;
        ${inside}
      }
    }`;
  for (const [what, inside] of [
    ["undoes a peeled step", "if (i == 30) a[0] = a[i] + 1;"],
    ["brings in a new element", "if (i == 30) a[i] = a[i] - 1;"],
    ["is left early", "if (i == 30) break;"],
    ["skips an iteration", "if (i == 30) i++;"],
  ]) {
    it(`does not prove a loop whose rest ${what}`, () => {
      assert.equal(decision(selection("")).proofs[0].rule, "post-recursive");
      assert.notEqual(decision(selection(inside)).result.verdict, "verified");
    });
  }

  it("does not overlook a variable that the loop writes before its declaration", () => {
    const program = parse(
      selection("if (i == 3000) late = 1;").replace("for (", "int late; late = 0; for (").replace(/}$/, "assert(late == 0); }"),
    );
    const isLate = (each: Statement) => each.kind === "declare" && each.variable.name.startsWith("late");
    const delayed = (block: Block): Block =>
      [...block.filter((each) => !isLate(each)), ...block.filter(isLate)].map((each) =>
        each.kind === "block" ? { ...each, body: delayed(each.body) } : each,
      );
    const method = { ...program.methods[0], body: delayed(program.methods[0].body ?? []) };
    const { result } = decide({ ...program, methods: [method] }, method, { solver, printer: c.printer });
    assert.notEqual(result.verdict, "verified");
  });
});
