// Decides a method by all of its runs, where they are few or short. docs/soundness.md has the argument.
//
//     assume 0 < n && n < 9; r := 1; i := 2; while (i <= n) { r := r * i; i := i + 1 }; assert r <= 40320
//
// needs no invariant: the engine proves that n is between -16 and 16 wherever a loop is reached, and 33 runs do the rest.
import { and, eq, integer, le, truth, UNPLACED, use, variable } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { remember } from "../../core/maps";
import { inferred, uniqueName } from "../../core/origin";
import type { Block, Method, Program, Statement, While } from "../../core/program";
import { freeNames } from "../../trees/shapes";
import { allStatements, hasLoopOfJumps } from "../../core/traversal";
import { CompiledMethod, lacksContract, type LongRun, type Source } from "../../concrete/compiled";
import { type EngineOptions, verifyMember } from "../../engine";
import { withBlocks } from "../blocks";
import { withMethod } from "../draft";
import { unroll } from "../transform/expand";
import { Inapplicable, NameSupply } from "../transform/rename";
import { assume, STOP } from "../transform/statements";
import type { Runs } from "./sampling/runs";
import { withLoops } from "./scheme";

export interface FailingRun {
  readonly run: LongRun;
  readonly given: ReadonlyMap<Source, number>;
}

const REACHES = [1n, 16n, 128n, 1024n];
/** Starting a run costs as much as so many statements. */
const START = 6000;
const UNROLLING = { mostIterations: 130, mostStatements: 3000, unseen: 8, bits: 64 };
/** Above the numbers of the names in a product. */
const FIRST_COPY = 2_000_000;

const claim = (assertion: Expr): Statement => ({ kind: "assert", assertion, span: assertion.span });

export function verifies(program: Program, method: Method, options: EngineOptions): boolean {
  const hasty = { ...options, impatient: true, stopsAt: () => true };
  return verifyMember(withMethod(program, method), method.name, hasty).verdict === "verified";
}

/** Undefined if no amount of fuel would do. */
type Ran = "proved" | "too long" | FailingRun | undefined;

/** The fuel is in statements, for all runs together. Without `hasInputs` it makes one run, and asks the solver nothing. */
export function runAll(
  program: Program,
  method: Method,
  options: EngineOptions,
  limits: { fuel: number; hasInputs: boolean },
): Ran {
  if (method.decreases.length > 0) return undefined;
  const compiled = new CompiledMethod(program, method, options.assume);
  const ranges = new Map<Source, readonly number[]>();
  let { fuel } = limits;
  const from = (given: ReadonlyMap<Source, number>): Ran => {
    const run = compiled.run(given, fuel);
    const { ending } = run;
    fuel -= START + run.steps;
    if (ending.kind === "wrong") return { run, given };
    if (ending.kind === "undecided") return fuel < 0 ? "too long" : undefined;
    if (ending.kind !== "open") return "proved";
    const source = limits.hasInputs && ending.sources.findLast((each) => !given.has(each));
    const values = source ? remember(ranges, source, () => valuesOf(program, method, source, options)) : [];
    if (!source || values.length === 0) return undefined;
    for (const value of values) {
      const result = from(new Map(given).set(source, value));
      if (result !== "proved") return result;
    }
    return "proved";
  };
  return from(new Map());
}

/** A run with any other value there comes to no loop and no recursion, and the engine has verified it. Empty if there is no such list. */
function valuesOf(
  program: Program,
  method: Method,
  { variable: chosen, statement, isCalled }: Source,
  options: EngineOptions,
): number[] {
  const { body = [], parameters, requires } = method;
  const isLong = (each: Statement): boolean =>
    each.kind === "while" ||
    (each.kind === "call" && program.methods.some((callee) => callee.name === each.method && lacksContract(callee)));
  const repeated = allStatements(allStatements(body).filter(isLong));
  const isOnce = statement
    ? allStatements(body).filter((each) => each === statement).length === 1 && !repeated.includes(statement)
    : parameters.includes(chosen);
  if (isCalled || !isOnce || hasLoopOfJumps(body) || chosen.type.kind === "seq") return [];
  if (chosen.type.kind === "bool") return [0, 1];
  const ghost = { ...variable(uniqueName("choice", 0), chosen.type, inferred()), bounds: chosen.bounds };
  const isChosen = eq(use(ghost), use(chosen));
  const isWithin = (reach: bigint): boolean => {
    const cut = (block: Block): Block =>
      block.flatMap((each) => {
        if (isLong(each)) return [claim(and(le(integer(-reach), use(ghost)), le(use(ghost), integer(reach)))), STOP];
        return each === statement ? [each, assume(isChosen)] : [withBlocks(each, cut)];
      });
    const start = { parameters: [...parameters, ghost], requires: statement ? requires : [...requires, isChosen] };
    return verifies(program, { ...method, ...start, body: cut(body) }, options);
  };
  const reach = Number((isWithin(REACHES[REACHES.length - 1]) && REACHES.find(isWithin)) || -1);
  return Array.from({ length: 2 * reach + 1 }, (_, offset) => offset - reach);
}

/** Whether the engine verifies it with each loop written out as often as samples have gone through it, and then shown to end. */
export function provesUnrolled(program: Program, method: Method, runs: Runs, options: EngineOptions): boolean {
  const counts = runs.iterations();
  const loops = allStatements(method.body ?? []).filter((each) => each.kind === "while");
  if (loops.length === 0 || loops.some((each) => each.decreases.length > 0 || (counts.get(each) ?? 0) > UNROLLING.mostIterations))
    return false;
  // A loop that divides what is left takes far more iterations on large numbers than samples show, but no more than they have bits.
  const divides = ({ body, condition }: While): boolean =>
    allStatements(body).some(
      (each) => each.kind === "assign" && freeNames(condition).has(each.target.name) && isShrinking(each.value),
    );
  const boundOf = (loop: While): number => Math.max(counts.get(loop) ?? UNROLLING.unseen, divides(loop) ? UNROLLING.bits : 0);
  const whole = unrolled(method, boundOf, claim(truth(false)), UNROLLING.mostStatements);
  return whole !== undefined && verifies(program, whole, options);
}

const isShrinking = (value: Expr): boolean =>
  value.kind === "binary" && ["div", "quotient", "shiftRight"].includes(value.operator);

/** The invariants are asserted. `beyond` stands where a run would go on. Undefined if the loops cannot be written out. */
export function unrolled(method: Method, boundOf: (loop: While) => number, beyond: Statement, most: number): Method | undefined {
  const supply = new NameSupply(FIRST_COPY);
  const writeOut = (loop: While, inside: Block): Statement => {
    if (allStatements(inside).length * boundOf(loop) > most) throw new Inapplicable("the code would grow too large");
    const checks = loop.invariants.map(claim);
    const body: Block = [{ kind: "block", span: UNPLACED, body: inside }, ...checks];
    return {
      kind: "block",
      span: loop.span,
      body: [...checks, ...unroll({ ...loop, body }, supply, { bound: boundOf(loop), beyond })],
    };
  };
  try {
    const body = hasLoopOfJumps(method.body ?? []) ? undefined : withLoops(method.body ?? [], writeOut);
    return body && allStatements(body).length <= most ? { ...method, body } : undefined;
  } catch (error) {
    if (error instanceof Inapplicable) return undefined;
    throw error;
  }
}
