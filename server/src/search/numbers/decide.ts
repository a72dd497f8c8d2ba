// Decides a method whose loops Krait is to prove by itself. The verdict is always the engine's, or the interpreter's.
import { placed } from "../../core/build";
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import { isWritten } from "../../core/origin";
import type { Method, Program } from "../../core/program";
import { outermost, type Span } from "../../core/span";
import { allStatements, isPure } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { withMethod } from "../draft";
import { Houdini } from "../houdini";
import { BugFinder, type Witness } from "./refute";
import { changedInputs, inputsText, overlap, replayOf } from "./replay";
import { candidatesOf, type LoopProof, type Scheme } from "./scheme";
import { schemesFor } from "./strategy";
import { Runs } from "./sampling/runs";

export interface Decision {
  readonly result: MemberResult;
  /** What the engine was given: with the clauses that were found, or with the failing run in place of the body. */
  readonly program: Program;
  readonly proofs: readonly LoopProof[];
  readonly witness?: Witness;
}

/** With `minimise`, no clause is kept that the proof can do without. */
export function decide(program: Program, method: Method, given: EngineOptions, minimise = false): Decision {
  const options = { ...given, onDiagnostic: undefined };
  const loops = allStatements(method.body ?? []).filter((each) => each.kind === "while");
  const asWritten = loops.every(({ invariants }) => invariants.some(isWritten))
    ? verifyMember(program, method.name, options)
    : undefined;
  if (asWritten?.verdict === "verified") return { result: asWritten, program, proofs: [] };
  const runs = new Runs(program, method);
  const finder = new BugFinder(program, method, runs, options.assume);
  const early = finder.byChance();
  if (asWritten && loops.length === 0) {
    const witness = early ?? finder.byUnrolling(options);
    return { result: confirmedIn(asWritten, witness), program, proofs: [], witness };
  }
  if (early) return refuted(program, method, early, options);

  const best = prove(program, method, options, { runs, minimise });
  if (best.result.verdict === "verified") return best;
  const late = finder.byChance(true) ?? finder.byUnrolling(options);
  if (late) return refuted(program, method, late, options);
  return asWritten ? { result: asWritten, program, proofs: [] } : best;
}

/** The first scheme that the engine accepts, or else what stays open in the last. */
export function prove(
  program: Program,
  method: Method,
  options: EngineOptions,
  { runs = new Runs(program, method), minimise = false } = {},
): Decision {
  let last: Decision = { result: undecided(method), program, proofs: [] };
  for (const scheme of schemesFor(program, method, runs, false)) {
    const houdini = new Houdini(program, scheme, options);
    if (houdini.broken) return { result: verifyMember(program, method.name, options), program, proofs: [] };
    const open = houdini.prove();
    if (!open && minimise) houdini.minimise();
    const draft = settle(program, scheme, houdini.needed());
    if (open) {
      const complaint = houdini.complaint(open);
      if (houdini.precedesLoops(open))
        return { ...draft, result: { verdict: "failed", diagnostics: [{ ...complaint, severity: "error" }] } };
      last = { ...draft, result: undecided(method, complaint) };
      continue;
    }
    const result = verifyMember(draft.program, method.name, options);
    if (result.verdict === "verified") return { ...draft, result };
    last = {
      ...draft,
      result: undecided(
        method,
        result.diagnostics.find(({ severity }) => severity === "error"),
      ),
    };
  }
  return last;
}

/** The program with just the guesses that are needed, each at the place of its loop's condition. */
export function settle(program: Program, scheme: Scheme, needed: ReadonlySet<Expr>): Omit<Decision, "result"> {
  const keep = (guesses: readonly Expr[]): Expr[] => guesses.filter((each) => needed.has(each) || !isPure(each));
  const proofs = scheme.proofs.map((each) => ({
    ...each,
    invariants: keep(each.invariants),
    hypothesis: keep(each.hypothesis),
    frame: keep(each.frame),
  }));
  const places = new Map(proofs.flatMap((proof) => candidatesOf([proof]).map((each) => [each, headOf(proof)])));
  const method = scheme.build((guess, form = guess) => {
    const place = places.get(guess);
    return place ? [placed(form, place)] : [];
  });
  return { program: withMethod(program, method), proofs };
}

/** From the loop's keyword to its condition. */
export function headOf({ loop: { span, condition } }: Pick<LoopProof, "loop">): Span {
  const [whole, test] = [outermost(span), outermost(condition.span)];
  return { ...whole, end: whole.start < test.start && test.start <= whole.end ? test.start : whole.end };
}

function undecided({ nameSpan, span: whole }: Method, complaint?: Omit<Diagnostic, "severity">): MemberResult {
  const known = complaint && outermost(complaint.span).file === whole.file ? complaint : undefined;
  const advice =
    "Krait found no loop invariants that prove it, and no input on which it fails. Write an invariant for each loop before it.";
  const message = known?.focus ? `Undecided: ${known.focus.message} ${advice}` : `Undecided. ${advice}`;
  return {
    verdict: "inconclusive",
    diagnostics: [
      { severity: "error", code: "inconclusive:no.invariant", message, span: known?.span ?? nameSpan, focus: known?.focus },
    ],
  };
}

function refuted(original: Program, method: Method, witness: Witness, options: EngineOptions): Decision {
  const program = withMethod(original, replayOf(method, witness, options.printer));
  const { diagnostics } = verifyMember(program, method.name, { ...options, impatient: true });
  const { reason, span } = witness.outcome;
  const plain: Diagnostic = { severity: "error", code: `assert.failed:${reason}`, message: "This goes wrong.", span };
  const failure = failureOf(witness, diagnostics) ?? plain;
  return { result: confirmedIn({ verdict: "failed", diagnostics: [failure] }, witness), program, proofs: [], witness };
}

function failureOf({ outcome }: Witness, diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  const kindOf = (code: string) => /index\.|overflow|division/.exec(code)?.[0];
  const failures = diagnostics.filter(
    ({ code, span }) =>
      !/^(inconclusive|vacuous)/.test(code) && overlap(span, outcome.span) && kindOf(code) === kindOf(outcome.reason),
  );
  return failures.find(({ focus }) => focus && overlap(focus.span, outcome.focus)) ?? failures.at(0);
}

function confirmedIn(result: MemberResult, witness: Witness | undefined): MemberResult {
  const failure = witness && failureOf(witness, result.diagnostics);
  if (!failure) return result;
  const run = `A run${witness.inputs.length > 0 ? ` that starts with ${inputsText(witness.inputs)}` : ""}`;
  const changed = changedInputs(witness);
  const there = changed.length > 0 ? ` At the failure it has ${inputsText(changed)}.` : "";
  const told: Diagnostic = witness.confirmed
    ? { ...failure, message: `${failure.message} ${run} confirms it.${there}`, confirmed: true }
    : { ...failure, message: `${failure.message} ${run} fails if the callees are known only by their contracts.` };
  return {
    ...result,
    diagnostics: result.diagnostics.map((each) => (each === failure ? told : each)),
  };
}
