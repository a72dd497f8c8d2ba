// The ways to prove a method whose loops have no invariants, or whose recursive callees have no contracts, from the cheapest on.
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import { isWritten, uniqueName } from "../../core/origin";
import type { Method, Program, While } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { outermost } from "../../core/span";
import { allStatements, isPure } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { withMethod } from "../draft";
import { Houdini } from "../houdini";
import { type FailingRun, provesUnrolled, runAll } from "./exhaustive";
import { calleesWithoutContract, contractGuesses } from "./recursion";
import type { Witness } from "./refute";
import { Runs } from "./sampling/runs";
import { type LoopProof, type LoopRule, type Scheme, settle } from "./scheme";
import { Strategy } from "./strategy";

export interface Decision {
  readonly result: MemberResult;
  /** What the engine was given: with the clauses that were found, or with the failing run in place of the body. */
  readonly program: Program;
  readonly proofs: readonly LoopProof[];
  readonly witness?: Witness;
}

/** In statements, for all runs together: a blink's worth, and a few seconds'. */
const FUEL = { short: 20_000_000, long: 4_400_000_000 };
/** So many of the invariants that hold are named when they are not enough. */
const MOST_NAMED = 6;

export const loopsOf = ({ body = [] }: Method): While[] => allStatements(body).filter((each) => each.kind === "while");

export const isAnnotated = (method: Method): boolean => loopsOf(method).every(({ invariants }) => invariants.some(isWritten));

export class Prover {
  /** One that was met among all the runs. */
  failingRun?: FailingRun;
  /** Only their bodies say what some of its callees do. */
  readonly isOpen: boolean;
  private made?: Strategy;
  private complaint?: Omit<Diagnostic, "severity">;
  private hasLongRuns = false;

  /** With `minimise`, no clause is kept that the proof can do without. */
  constructor(
    private readonly program: Program,
    private readonly method: Method,
    private readonly options: EngineOptions,
    private readonly minimise = false,
    private readonly runs = new Runs(program, method, options.assume),
  ) {
    this.isOpen = calleesWithoutContract(program, method).length > 0;
  }

  /** A proof, or a failure that no invariant could mend. */
  quickly(): Decision | undefined {
    // Whoever asks for the clauses is better served by invariants.
    const closed = this.minimise ? undefined : this.byRunning(FUEL.short, false);
    if (closed || this.failingRun) return closed;
    const found = (this.isOpen ? this.byContracts() : undefined) ?? this.bySchemes(this.strategy.schemes(false));
    return found ?? (this.hasLongRuns ? undefined : this.byRunning(FUEL.short));
  }

  /** For when `quickly` has found nothing. */
  thoroughly(): Decision | undefined {
    const found = this.bySchemes(this.strategy.costlySchemes()) ?? (this.hasLongRuns ? this.byRunning(FUEL.long) : undefined);
    if (found || this.failingRun) return found;
    return provesUnrolled(this.program, this.method, this.runs, this.options) ? this.byAllIterations("unrolled") : undefined;
  }

  /** The goal that stays open, and the invariants that hold on the way to it. */
  undecided(): Decision {
    const { program, method, options, strategy } = this;
    const complaint = this.complaint && outermost(this.complaint.span).file === method.span.file ? this.complaint : undefined;
    const before = strategy.known.proofs.filter(
      ({ loop }) => !complaint || outermost(loop.span).start <= outermost(complaint.span).end,
    );
    const held = before.toReversed().flatMap(({ invariants }) => {
      const shapes = new Set(invariants.map(shapeOf));
      const isImplied = (each: Expr): boolean =>
        each.kind === "binary" &&
        (each.operator === "or"
          ? shapes.has(shapeOf(each.left))
          : each.operator === "implies" && shapes.has(shapeOf(each.right)));
      return invariants.filter((each) => isPure(each) && !isImplied(each)).map((each) => options.printer.expression(each));
    });
    const message = [
      complaint?.focus ? `Undecided: ${complaint.focus.message}` : "Undecided.",
      this.isOpen
        ? "Krait found no contracts for its callees that prove it, and no input on which it fails. Write a contract for each."
        : "Krait found no loop invariants that prove it, and no input on which it fails. Write an invariant for each loop before it.",
      ...(held.length > 0 ? [`These hold, and are not enough: ${[...new Set(held)].slice(0, MOST_NAMED).join("; ")}.`] : []),
    ].join(" ");
    const place = { span: complaint?.span ?? method.nameSpan, focus: complaint?.focus };
    return {
      ...settle(program, strategy.known, new Set(strategy.known.candidates)),
      result: {
        verdict: "inconclusive",
        diagnostics: [{ severity: "error", code: "inconclusive:no.invariant", message, ...place }],
      },
    };
  }

  private get strategy(): Strategy {
    return (this.made ??= new Strategy(this.program, this.method, this.runs, this.options));
  }

  private bySchemes(schemes: Iterable<Scheme>): Decision | undefined {
    const { program, method, options } = this;
    const asWritten = (): Decision => ({ result: verifyMember(program, method.name, options), program, proofs: [] });
    const ifFinal = (decision: Decision): Decision | undefined => {
      this.complaint = decision.result.diagnostics.find(({ severity }) => severity === "error");
      const isAboutEnding = this.complaint?.code.startsWith("termination.") === true;
      return decision.result.verdict === "verified" || !this.isOpen || isAboutEnding ? decision : undefined;
    };
    if (loopsOf(method).length === 0) return this.complaint ? undefined : ifFinal(asWritten());
    for (const scheme of schemes) {
      const houdini = new Houdini(program, scheme, options);
      if (houdini.broken) return ifFinal(asWritten());
      const open = houdini.prove();
      this.strategy.avoid(houdini.exhausting);
      if (!open && this.minimise) houdini.minimise();
      const draft = settle(program, scheme, houdini.needed());
      if (open) {
        this.complaint = houdini.complaint(open);
        if (!houdini.precedesLoops(open)) continue;
        return ifFinal({ ...draft, result: { verdict: "failed", diagnostics: [{ ...this.complaint, severity: "error" }] } });
      }
      const result = verifyMember(draft.program, method.name, options);
      if (result.verdict === "verified") return { ...draft, result };
      this.complaint = result.diagnostics.find(({ severity }) => severity === "error");
    }
    return undefined;
  }

  /** Each callee is verified with the contracts that are guessed, and then the method. */
  private byContracts(): Decision | undefined {
    const { program, method, options, minimise } = this;
    const proofOf = (within: Program, own: Method): Decision | undefined => {
      const prover = new Prover(within, own, options, minimise);
      const decision = prover.bySchemes(prover.strategy.schemes(false)) ?? prover.bySchemes(prover.strategy.costlySchemes());
      return decision?.result.verdict === "verified" ? decision : undefined;
    };
    for (const callees of contractGuesses(program, method, options)) {
      const specified = callees.reduce(withMethod, program);
      if (!callees.every((each) => proofOf(specified, each))) continue;
      // One that calls itself is also called from outside, with any arguments.
      const entry = callees.some(({ name }) => name === method.name) && { ...method, name: uniqueName(method.name, 0) };
      const decision = entry
        ? proofOf({ ...specified, methods: [...specified.methods, entry] }, entry)
        : proofOf(specified, method);
      if (decision) return entry ? { ...decision, program: specified } : decision;
    }
    return undefined;
  }

  private byRunning(fuel: number, hasInputs = true): Decision | undefined {
    const ran = runAll(this.program, this.method, this.options, { fuel, hasInputs });
    this.hasLongRuns = ran === "too long";
    if (typeof ran === "object") this.failingRun = ran;
    return ran === "proved" ? this.byAllIterations("run") : undefined;
  }

  private byAllIterations(rule: LoopRule): Decision {
    const proofs = loopsOf(this.method).map((loop) => ({ loop, rule, invariants: [], hypothesis: [], frame: [] }));
    return { result: { verdict: "verified", diagnostics: [] }, program: this.program, proofs };
  }
}
