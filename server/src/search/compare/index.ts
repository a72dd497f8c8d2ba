// Compares two functions or methods: by differential testing (McKeeman, 1998), and by verifying a product program (Barthe,
// Crespo and Kunz, "Relational Verification Using Product Programs", FM 2011).
//
//     method a(n: Int) returns (r: Int) { r := n + n }        method b(n: Int) returns (r: Int) { r := 2 * n }
//
// No test tells them apart, and the engine verifies their product `r1 := n + n; r2 := 2 * n; assert r1 == r2`.
// docs/soundness.md says what "the same" means, and gives the argument for each rule.
import type { Variable } from "../../core/expressions";
import { all } from "../../trees/build";
import { spelled } from "../../core/origin";
import type { Caveat, CompareRequest, Comparison, Difference } from "../../results/comparison";
import { Dependencies } from "../../trees/dependencies";
import type { Program } from "../../core/program";
import { conjuncts } from "../../core/traversal";
import { sameType, type Type } from "../../core/types";
import type { EngineOptions } from "../../engine";
import { aligned } from "./align";
import { Inapplicable } from "../transform/rename";
import { differenceIn } from "./difference";
import { acquires } from "./effects";
import { DifferentialTester } from "./testing";
import { writtenAs } from "./footprints";
import { type Hint, hintsFrom } from "./hints";
import { asMethod, both, type Pair, Product, type Subject, type Two } from "./product";
import { caveatOf, isUnreached, Prover } from "./prover";
import { Rules } from "./rules";

const RANDOM_INPUTS = 160;
/** Of so many differences, the shortest is shown. */
const CANDIDATES = 12;
const TRIES_OF_A_HINT = 8;

export function compareMembers(written: Program, request: CompareRequest, options: EngineOptions): Comparison {
  const { first, second, bound, invariants } = request;
  const [a, b] = [first, second].map((name) => [...written.functions, ...written.methods].find((each) => each.name === name));
  if (!a || !b)
    return { verdict: "invalid", caveats: [{ message: `${a ? second : first} is neither a function nor a method.` }] };
  try {
    const { pair, prover } = prepare(written, [a, b], options);
    const mismatch = mismatchOf(pair.members, options);
    if (mismatch) return { verdict: "invalid", caveats: [mismatch] };
    const comparison: Comparison = !invariants
      ? comparePair(pair, bound, prover, options)
      : new Rules(pair, prover).proveByInvariants()
        ? { verdict: "proved", rule: "invariants", caveats: scopeOf(pair) }
        : { verdict: "inconclusive", caveats: [] };
    return prover.assumed.size > 0 && comparison.verdict !== "different"
      ? { ...comparison, assumed: [...prover.assumed] }
      : comparison;
  } catch (error) {
    if (!(error instanceof Inapplicable)) throw error;
    return { verdict: "inconclusive", caveats: [{ message: `They cannot be compared, since ${error.message}.` }] };
  }
}

/** A comparison looks into opaque functions too. */
export function prepare(written: Program, [a, b]: Two<Subject>, options: EngineOptions): { pair: Pair; prover: Prover } {
  const copies = a.kind === "method" && b.kind === "method" ? aligned([a, b]) : undefined;
  const program = { ...written, methods: [...written.methods, ...(copies ?? [])] };
  const subjects: Two<Subject> = copies ?? [a, b];
  const closure = new Dependencies(program).closure(subjects.map(({ name }) => name));
  const functions = closure.functions.map((each) => ({ ...each, opaque: false }));
  const members = both(subjects, (each) => functions.find(({ name }) => name === each.name) ?? each);
  return { pair: { program: { ...closure, functions }, members }, prover: new Prover(program, options) };
}

function mismatchOf(members: Two<Subject>, { printer }: EngineOptions): Caveat | undefined {
  const [a, b] = both(members, asMethod);
  // One variable stands for both, so the narrower type would hide inputs of the wider.
  const rangeOf = ({ bounds }: Variable) => (bounds ? `${bounds.least}..${bounds.most}` : "");
  const narrower = a.parameters.find(
    (each, index) => index < b.parameters.length && rangeOf(each) !== rangeOf(b.parameters[index]),
  );
  if (narrower)
    return { message: `The parameter ${spelled(narrower)} does not have the same range of values in both.`, span: narrower.span };
  for (const [list, verb] of [
    ["parameters", "takes"],
    ["results", "returns"],
  ] as const) {
    const [left, right] = [a, b].map((each) => each[list].map(({ type }) => type));
    if (left.length === right.length && left.every((type, index) => sameType(type, right[index]))) continue;
    const shown = (types: readonly Type[]) => `(${types.map((each) => printer.type(each)).join(", ")})`;
    return {
      message: `${spelled(a)} ${verb} ${shown(left)}, but ${spelled(b)} ${verb} ${shown(right)}. They must agree in number, order and type.`,
      span: b.nameSpan,
    };
  }
  return undefined;
}

/** Runs come first, since they are quick and leave no doubt; then proofs; then all runs up to the bound. */
function comparePair(pair: Pair, bound: number, prover: Prover, { printer, assume }: EngineOptions): Comparison {
  const tester = new DifferentialTester(pair, assume);
  const search = (tries: number, hint?: Hint): Difference | undefined => {
    const found: Difference[] = [];
    for (let seed = 1; seed <= tries && found.length < CANDIDATES; seed++) {
      const observation = tester.observe(seed, hint);
      const difference = observation && differenceIn(observation, printer);
      if (difference) found.push(difference);
    }
    return found.sort((a, b) => JSON.stringify(a).length - JSON.stringify(b).length).at(0);
  };
  const different = (difference: Difference): Comparison => ({ verdict: "different", difference, caveats: [] });
  const seen = search(RANDOM_INPUTS);
  if (seen) return different(seen);

  const scope = scopeOf(pair);
  const rules = new Rules(pair, prover);
  const rule = rules.prove();
  if (rule) return { verdict: "proved", rule, caveats: scope };

  if (rules.unseen && acquires(pair.program)) return { verdict: "inconclusive", caveats: [rules.unseen] };
  const { errors, run, unfounded } = rules.upTo(bound);
  for (const hint of errors.length > 0 ? hintsFrom(run) : []) {
    const found = search(TRIES_OF_A_HINT, hint);
    if (found) return different(found);
  }
  if (rules.unseen) return { verdict: "inconclusive", caveats: [rules.unseen] };
  if (errors.length === 0 && !unfounded) {
    if (rules.staysWithin(bound)) return { verdict: "proved", rule: "unrolling", caveats: scope };
    return { verdict: "bounded", bound, caveats: [...rules.obstacles, ...scope] };
  }
  const error = errors.at(0);
  const reason = unfounded ?? (error && caveatOf(error));
  const advice =
    error && isUnreached(error)
      ? " A larger bound may help."
      : " No run was found that shows a difference. A smaller bound may help.";
  const last = reason ? [{ ...reason, message: `Up to the bound ${bound}: ${reason.message}${unfounded ? "" : advice}` }] : [];
  return { verdict: "inconclusive", caveats: [...rules.obstacles, ...last] };
}

function scopeOf(pair: Pair): Caveat[] {
  const { sides, parameters } = new Product(pair);
  const [first, second] = both(sides, ({ requires }) =>
    writtenAs(
      all(conjuncts(all(requires))),
      parameters.map(({ name }) => name),
    ),
  );
  return first === second
    ? []
    : [{ message: "The preconditions are not written alike. Only inputs that meet both are compared." }];
}
