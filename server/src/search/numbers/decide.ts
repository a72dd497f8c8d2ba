// Decides a method whose loops Krait is to prove by itself. The verdict is always the engine's, or the interpreter's.
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Method, Program } from "../../core/program";
import { allExpressions, bodyExpressions } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { withMethod } from "../draft";
import type { Confirm } from "../machine-runs";
import { withoutBackwardJumps } from "../transform/jumps";
import { type Decision, isAnnotated, loopsOf, Prover } from "./prove";
import { BugFinder, type Witness, witnessOf } from "./refute";
import { changedInputs, inputsText, overlap, replayOf } from "./replay";
import { Runs } from "./sampling/runs";

/** The searches for a proof and for a failure take turns. With `minimise`, no clause is kept that the proof can do without. */
export function decide(original: Program, written: Method, given: EngineOptions, minimise = false, confirm?: Confirm): Decision {
  const options = { ...given, onDiagnostic: undefined };
  const method = withoutBackwardJumps(written);
  const program = {
    ...original,
    methods: original.methods.map((each) => (each === written ? method : withoutBackwardJumps(each))),
  };
  const asWritten = isAnnotated(method) ? verifyMember(program, method.name, options) : undefined;
  if (asWritten?.verdict === "verified") return { result: asWritten, program, proofs: [] };
  // No further invariant helps where a run fails, and the search for one knows no lemmas.
  const settled = asWritten && (confirm?.(asWritten) ?? (needsLemmas(program, method) ? asWritten : undefined));
  if (settled) return { result: settled, program, proofs: [] };
  const runs = new Runs(program, method, options.assume);
  const finder = new BugFinder(program, method, runs, options.assume);
  const prover = new Prover(program, method, options, minimise, runs);
  const early = finder.byChance();
  if (asWritten && loopsOf(method).length === 0 && !prover.isOpen) {
    const witness = early ?? finder.byUnrolling(options);
    return { result: confirmedIn(asWritten, witness), program, proofs: [], witness };
  }
  if (early) return refuted(program, method, early, options);

  const met = (): Witness | undefined => prover.failingRun && witnessOf(prover.failingRun);
  let best = prover.quickly();
  if (best?.result.verdict === "verified") return best;
  let witness = met() ?? finder.byChance(true) ?? finder.byUnrolling(options) ?? finder.byLongRuns();
  if (!witness && finder.overflow && !prover.isOpen)
    best ??= { result: { verdict: "failed", diagnostics: [finder.overflow] }, program, proofs: [] };
  if (!witness) best ??= prover.thoroughly();
  if (best?.result.verdict === "verified") return best;
  witness ??= met() ?? (best ? undefined : finder.byLongRuns(true));
  if (witness) return refuted(program, method, witness, options);
  return asWritten && !prover.isOpen ? { result: asWritten, program, proofs: [] } : (best ?? prover.undecided());
}

function needsLemmas({ methods }: Program, method: Method): boolean {
  const applies = allExpressions(bodyExpressions(method)).some(({ kind }) => kind === "application");
  return applies && methods.some(({ lemma }) => lemma);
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
  const here = diagnostics.filter(({ code, span }) => !/^(inconclusive|vacuous)/.test(code) && overlap(span, outcome.span));
  const alike = here.filter(({ code }) => kindOf(code) === kindOf(outcome.reason));
  // To a run, a check that a front end has added is an assertion like any other.
  const isAdded = ({ focus }: Diagnostic): boolean =>
    outcome.reason === "assertion.false" && focus?.span.start === outcome.focus.start && focus.span.end === outcome.focus.end;
  const failures = alike.length > 0 ? alike : here.filter(isAdded);
  return failures.find(({ focus }) => focus && overlap(focus.span, outcome.focus)) ?? failures.at(0);
}

function confirmedIn(result: MemberResult, witness: Witness | undefined): MemberResult {
  const failure = witness && failureOf(witness, result.diagnostics);
  if (!failure) return result;
  const [inputs, changed] = [witness.inputs, changedInputs(witness)].map(inputsText);
  const run = `A run${inputs && ` that starts with ${inputs}`}`;
  const there = changed && ` At the failure it has ${changed}.`;
  const told: Diagnostic = witness.confirmed
    ? { ...failure, message: `${failure.message} ${run} confirms it.${there}`, confirmed: true }
    : { ...failure, message: `${failure.message} ${run} fails if the callees are known only by their contracts.` };
  return {
    ...result,
    diagnostics: result.diagnostics.map((each) => (each === failure ? told : each)),
  };
}
