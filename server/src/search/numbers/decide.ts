// Decides a method whose loops Krait is to prove by itself. The verdict is always the engine's, or the interpreter's.
import { placed } from "../../core/build";
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import { isWritten, uniqueName } from "../../core/origin";
import type { Method, Program, While } from "../../core/program";
import { outermost, type Span } from "../../core/span";
import { allStatements, isPure } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { withMethod } from "../draft";
import { Houdini } from "../houdini";
import { withoutBackwardJumps } from "../transform/jumps";
import { provesUnrolled, runAll } from "./exhaustive";
import { calleesWithoutContract, contractGuesses } from "./recursion";
import { BugFinder, type Witness, witnessOf } from "./refute";
import { changedInputs, inputsText, overlap, replayOf } from "./replay";
import { candidatesOf, type LoopProof, type LoopRule, type Scheme } from "./scheme";
import { Strategy } from "./strategy";
import { Runs } from "./sampling/runs";

export interface Decision {
  readonly result: MemberResult;
  /** What the engine was given: with the clauses that were found, or with the failing run in place of the body. */
  readonly program: Program;
  readonly proofs: readonly LoopProof[];
  readonly witness?: Witness;
}

/** So many of the invariants that hold are named when they are not enough. */
const MOST_NAMED = 6;

/** With `minimise`, no clause is kept that the proof can do without. */
export function decide(original: Program, written: Method, given: EngineOptions, minimise = false): Decision {
  const options = { ...given, onDiagnostic: undefined };
  const method = withoutBackwardJumps(written);
  const program = {
    ...original,
    methods: original.methods.map((each) => (each === written ? method : withoutBackwardJumps(each))),
  };
  const loops = loopsOf(method);
  const isOpen = calleesWithoutContract(program, method).length > 0;
  const isAnnotated = loops.every(({ invariants }) => invariants.some(isWritten));
  const asWritten = isAnnotated ? verifyMember(program, method.name, options) : undefined;
  if (asWritten?.verdict === "verified") return { result: asWritten, program, proofs: [] };
  const runs = new Runs(program, method);
  const finder = new BugFinder(program, method, runs, options.assume);
  const early = finder.byChance();
  if (asWritten && loops.length === 0 && !isOpen) {
    const witness = early ?? finder.byUnrolling(options);
    return { result: confirmedIn(asWritten, witness), program, proofs: [], witness };
  }
  if (early) return refuted(program, method, early, options);

  const best = prove(program, method, options, { runs, minimise });
  if (best.result.verdict === "verified") return best;
  const late = best.witness ?? finder.byChance(true) ?? finder.byUnrolling(options) ?? finder.byLongRuns();
  if (late) return refuted(program, method, late, options);
  return asWritten && !isOpen ? { result: asWritten, program, proofs: [] } : best;
}

const loopsOf = ({ body = [] }: Method): While[] => allStatements(body).filter((each) => each.kind === "while");

/** By invariants, by contracts for its callees, or by all of its runs. With no proof, it tells what stays open. */
export function prove(
  program: Program,
  method: Method,
  options: EngineOptions,
  { runs = new Runs(program, method), minimise = false } = {},
): Decision {
  const isOpen = calleesWithoutContract(program, method).length > 0;
  const best =
    (isOpen && withContracts(program, method, options, minimise)) || withClauses(program, method, options, { runs, minimise });
  if (best.result.verdict === "verified" || (best.result.verdict === "failed" && !isOpen)) return best;
  const complete = (rule: LoopRule): Decision => ({
    result: { verdict: "verified", diagnostics: [] },
    program,
    proofs: loopsOf(method).map((loop) => ({ loop, rule, invariants: [], hypothesis: [], frame: [] })),
  });
  const ran = runAll(program, method, options);
  if (ran === "proved") return complete("run");
  if (!ran && provesUnrolled(program, method, runs, options)) return complete("unrolled");
  const result = isOpen ? undecided(method, options, best.result.diagnostics.at(0), "contracts") : best.result;
  return { ...best, result, witness: ran && witnessOf(ran) };
}

/** Each callee is verified with the contracts that are guessed, and then the method. */
function withContracts(program: Program, method: Method, options: EngineOptions, minimise: boolean): Decision | undefined {
  for (const callees of contractGuesses(program, method, options)) {
    const specified = callees.reduce(withMethod, program);
    const decided = (own: Method): Decision =>
      withClauses(withMethod(specified, own), own, options, { runs: new Runs(specified, own), minimise });
    if (callees.some((each) => decided(each).result.verdict !== "verified")) continue;
    const own = callees.find(({ name }) => name === method.name);
    // One that calls itself is also called from outside, with any arguments.
    const entry = own && { ...method, name: uniqueName(method.name, 0) };
    const decision = entry
      ? withClauses({ ...specified, methods: [...specified.methods, entry] }, entry, options, {
          runs: new Runs(specified, entry),
          minimise,
        })
      : decided(method);
    if (decision.result.verdict === "verified") return entry ? { ...decision, program: specified } : decision;
  }
  return undefined;
}

/** The first scheme that the engine accepts, or else the first goal that the last one misses. */
function withClauses(
  program: Program,
  method: Method,
  options: EngineOptions,
  { runs, minimise }: { runs: Runs; minimise: boolean },
): Decision {
  const asWritten = (): Decision => ({ result: verifyMember(program, method.name, options), program, proofs: [] });
  if (loopsOf(method).length === 0) return asWritten();
  const strategy = new Strategy(program, method, runs, options);
  let complaint: Omit<Diagnostic, "severity"> | undefined;
  for (const scheme of strategy.schemes(false)) {
    const houdini = new Houdini(program, scheme, options);
    if (houdini.broken) return asWritten();
    const open = houdini.prove();
    if (!open && minimise) houdini.minimise();
    const draft = settle(program, scheme, houdini.needed());
    if (open) {
      complaint = houdini.complaint(open);
      if (!houdini.precedesLoops(open)) continue;
      return { ...draft, result: { verdict: "failed", diagnostics: [{ ...complaint, severity: "error" }] } };
    }
    const result = verifyMember(draft.program, method.name, options);
    if (result.verdict === "verified") return { ...draft, result };
    complaint = result.diagnostics.find(({ severity }) => severity === "error");
  }
  const draft = settle(program, strategy.known, new Set(strategy.known.candidates));
  return { ...draft, result: undecided(method, options, complaint, strategy.known.candidates) };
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

/** `found` are the invariants that hold, unless it is contracts that are lacking. */
function undecided(
  { nameSpan, span: whole }: Method,
  { printer }: EngineOptions,
  complaint: Omit<Diagnostic, "severity"> | undefined,
  found: readonly Expr[] | "contracts",
): MemberResult {
  const known = complaint && outermost(complaint.span).file === whole.file ? complaint : undefined;
  const advice =
    found === "contracts"
      ? "Krait found no contracts for the recursive functions that prove it, and no input on which it fails. Write a contract for each."
      : "Krait found no loop invariants that prove it, and no input on which it fails. Write an invariant for each loop before it.";
  const held = found === "contracts" ? [] : [...new Set(found.filter(isPure).map((each) => printer.expression(each)))];
  const progress = held.length > 0 ? ` These hold, and are not enough: ${held.slice(0, MOST_NAMED).join("; ")}.` : "";
  const message = `${known?.focus ? `Undecided: ${known.focus.message}` : "Undecided."} ${advice}${progress}`;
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
