// The proof of a method whose loops Krait has proved by itself, as hovers and the panel show it.
import type { Expr } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Method, Program } from "../../core/program";
import type { Condition, Inspection, Note, Remark } from "../../results/proof";
import { replaceVariables } from "../../core/rewriting";
import { inspectMember, type InspectOptions } from "../../explain";
import { withMethod } from "../draft";
import { decide } from "./decide";
import type { Decision } from "./prove";
import { isExact, overlap, replayOf } from "./replay";
import { headOf, type LoopProof } from "./scheme";

export function inspectInferred(program: Program, method: Method, options: InspectOptions): Inspection {
  const decision = decide(program, method, options, true);
  const inner = inspectMember(decision.program, method.name, options);
  const conditions = (): Condition[] => inner.conditions().map((each) => asReported(each, decision));
  return {
    ...inner,
    conditions,
    notes(offset) {
      const notes = inner.notes(offset);
      const own = decision.proofs.map((proof) => noteOn(proof, decision, options.printer));
      return [...own, ...notes.filter(({ span }) => !own.some((each) => each.span.start === span.start))];
    },
    counterexample(id) {
      const condition = conditions().at(id);
      if (condition?.outcome !== "failed") return undefined;
      const { witness } = decision;
      if (witness?.confirmed && isExact(witness) && overlap(witness.outcome.span, condition.span)) {
        const replay = inspectMember(withMethod(program, replayOf(method, witness, options.printer)), method.name, options);
        const same = replay.conditions().find(({ outcome, code }) => outcome === "failed" && code === condition.code);
        const ran = same && replay.counterexample(same.id);
        if (ran) return { ...ran, status: "confirmed" };
      }
      const found = inner.counterexample(id);
      const isAsWritten = decision.program.methods.every((each) => program.methods.includes(each));
      return found && !isAsWritten ? { ...found, status: "possible" } : found;
    },
  };
}

/** A check that fails only for want of an invariant is undecided, unless all runs have passed it. */
function asReported(condition: Condition, { result: { verdict, diagnostics } }: Decision): Condition {
  if (condition.outcome === "proved" || condition.outcome === "skipped") return condition;
  if (verdict === "verified") return { ...condition, outcome: "proved", message: undefined };
  const reported = diagnostics.find(
    ({ span, code }) => overlap(span, condition.span) && (verdict === "inconclusive" || code === condition.code),
  );
  return {
    ...condition,
    outcome: verdict === "inconclusive" ? verdict : condition.outcome,
    message: reported?.message ?? condition.message,
  };
}

function noteOn(proof: LoopProof, { result }: Decision, printer: Printer): Note {
  const { rule, invariants, hypothesis, frame, present = new Map() } = proof;
  const quoted = (clauses: readonly Expr[]): Remark[] =>
    clauses.map((each) => ({ text: `\`${printer.expression(replaceVariables(each, present))}\`` }));
  const say = (text: string): Remark => ({ text });
  const remarks = {
    invariant:
      invariants.length > 0
        ? [
            say(result.verdict === "verified" ? "Inferred loop invariants:" : "These loop invariants hold, and are not enough:"),
            ...quoted(invariants),
          ]
        : [
            say(
              result.verdict === "verified" ? "This loop needs no further invariant." : "No invariant was found for this loop.",
            ),
          ],
    "pre-recursive": [say("Proved by induction on the number of iterations, with these invariants:"), ...quoted(invariants)],
    run: [say("Proved by running the function on each of its inputs. This loop needs no invariant.")],
    unrolled: [say("Proved by writing out each of its iterations. This loop needs no invariant.")],
    "post-recursive": [
      say("Proved by induction on the iterations that are left. From any iteration on, the rest of the loop ends with:"),
      ...quoted(hypothesis),
      ...(frame.length > 0 ? [say("It changes only that part of the array, and fills it with elements that were there.")] : []),
    ],
  };
  return { span: headOf(proof), remarks: remarks[rule] };
}
