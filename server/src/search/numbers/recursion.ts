// Contracts for the recursive methods that a method calls, and that have none.
import { given, integer, le, placed, use } from "../../trees/build";
import { CallGraph } from "../../core/call-graph";
import type { Expr } from "../../core/expressions";
import type { Method, Program } from "../../core/program";
import { lacksContract } from "../../concrete/compiled";
import { randomChoices } from "../../concrete/choices";
import { runMethod } from "../../concrete/run";
import { int } from "../../concrete/values";
import type { EngineOptions } from "../../engine";
import { equationFor, LEVELS } from "./candidates/equations";
import { solveHorn } from "./horn";
import { Prng } from "./sampling/state";

const SAMPLING = { runs: 60, largest: 9, fuel: 20_000 };

export function calleesWithoutContract({ methods }: Program, { name }: Method): Method[] {
  const unspecified = methods.filter(lacksContract);
  const reached = new CallGraph([...unspecified, ...methods.filter((each) => each.name === name)]).reach(name);
  return unspecified.filter((each) => reached.has(each.name));
}

/** Each guess has all the callees, with contracts that are yet to be proved. */
export function* contractGuesses(program: Program, method: Method, options: EngineOptions): Generator<Method[]> {
  const callees = calleesWithoutContract(program, method);
  const extended = (callee: Method, { requires, ensures }: Pick<Method, "requires" | "ensures">): Method => ({
    ...callee,
    requires: [...callee.requires, ...requires.map((each) => placed(each, callee.nameSpan))],
    ensures: [...callee.ensures, ...ensures.map((each) => placed(each, callee.nameSpan))],
  });
  const solved = solveHorn(program, method, options, { callees })?.contracts;
  if (solved) yield callees.map((each) => extended(each, solved.get(each.name) ?? { requires: [], ensures: [] }));
  const forms = callees.map((each) => closedForms(program, each, options));
  if (forms.flat().length > 0) yield callees.map((each, place) => extended(each, { requires: [], ensures: forms[place] }));
}

/** Polynomials, which Spacer does not find, for small arguments that are not negative. */
function closedForms(program: Program, { name, parameters, results }: Method, { assume }: EngineOptions): Expr[] {
  if (parameters.some(({ type }) => type.kind !== "int")) return [];
  const prng = new Prng(1);
  const stores = Array.from({ length: SAMPLING.runs }, (_, seed) => {
    const from = { args: parameters.map(() => int(prng.between(0, SAMPLING.largest))), heap: [] };
    return runMethod(program, name, { choices: randomChoices(seed), from, fuel: SAMPLING.fuel, assume }).end?.store;
  }).filter((each) => each !== undefined);
  const column = (expr: Expr): Float64Array =>
    Float64Array.from(stores, (store) => {
      const value = expr.kind === "variable" ? store.get(expr.name)?.value : undefined;
      return value?.kind === "int" ? Number(value.value) : NaN;
    });
  const base = parameters.map(use);
  return results.flatMap((result) => {
    const equation = equationFor(use(result), { base, others: [], column }, [...stores.keys()], LEVELS[0]);
    return equation
      ? given(
          base.map((each) => le(integer(0), each)),
          equation,
        )
      : [];
  });
}
