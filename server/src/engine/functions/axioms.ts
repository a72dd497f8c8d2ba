// Turns a function's body and postconditions into axioms, by evaluating them on a heap of variables, with no solver.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import type { Term, Trigger, Variable } from "../../logic/term";
import { produce } from "../assertions/produce";
import { evaluate } from "../expressions/evaluate";
import { predicateSymbols } from "../predicates/symbols";
import type { Run } from "../run";
import { BLANK, enter } from "../state";
import type { Env } from "../state";
import { framingAxiom } from "./framing";
import type { FunctionSymbols } from "./symbols";
import { countingParameter, numeral, structuralParameter, writtenOut } from "./written-out";

export function addFunctionAxioms(run: Run, declaration: FunctionDeclaration, symbols: FunctionSymbols): void {
  const { t, axioms, member } = run;
  const { full, limited, admitted, layout } = symbols;
  if (full !== limited)
    axioms.law(full.parameters, (...all) => [[t.apply(full, ...all)], t.eq(t.apply(full, ...all), t.apply(limited, ...all))]);
  if (layout.slots.some((each) => each.whole)) addFraming(run, declaration, symbols);
  if (member.kind === "function" && !run.declarations.mayRelyOn(member.name, declaration.name)) return;
  const { body, ensures } = declaration;
  if (ensures.length > 0) {
    const { variables, formula } = whereAdmitted(run, declaration, symbols, (env, result) => {
      for (const clause of ensures) run.assume(evaluate(run, clause, { ...env, result }));
    });
    axioms.addAfter(
      admitted ?? limited,
      quantify(run, ensures[0], variables, [t.apply(admitted ?? limited, ...variables)], formula),
    );
  }
  if (body) addDefinition(run, declaration, body, symbols);
}

/** For arbitrary arguments to which the function is admitted: all that `state` assumes, on the heap of the precondition. */
function whereAdmitted(
  run: Run,
  { name, parameters, requires }: FunctionDeclaration,
  { layout, limited, admitted }: FunctionSymbols,
  state: (env: Env, result: Term) => void,
): { readonly variables: readonly Variable[]; readonly formula: Term } {
  const { t } = run;
  const { variables, facts } = run.detached(() =>
    run.bind(limited.parameters, (all) => {
      const env = { ...enter(BLANK, parameters, all.slice(layout.slots.length)), reading: true, axiomOf: name };
      const heap = produce(run, requires, env, { snapshot: { layout, values: all }, strength: "silent" });
      state({ ...env, heap }, t.apply(limited, ...all));
    }),
  );
  return { variables, formula: t.implies(admitted ? t.apply(admitted, ...variables) : t.true, facts) };
}

function quantify({ t, trace }: Run, source: Expr, variables: readonly Variable[], trigger: Trigger, formula: Term): Term {
  const axiom = t.forall(variables, [trigger], formula);
  trace.quantifiers.set(axiom.id, source);
  return axiom;
}

/**
 * The body is unrolled once where the function is applied, all the way down a value that is written out, and wherever a predicate
 * that it recurses on is opened. On a second try it is also unrolled for the instances just inside those, and all the way
 * down from a small numeral.
 */
function addDefinition(run: Run, declaration: FunctionDeclaration, body: Expr, symbols: FunctionSymbols): void {
  const { t, axioms } = run;
  const { full, limited, revealed, layout } = symbols;
  const { variables, formula } = whereAdmitted(run, declaration, symbols, (env, result) => {
    run.assume(t.eq(result, evaluate(run, body, env)));
  });
  axioms.addAfter(revealed ?? full, quantify(run, body, variables, [t.apply(revealed ?? full, ...variables)], formula));
  if (revealed || full === limited) return;
  const place = structuralParameter(run, declaration, body);
  if (place !== undefined) {
    const written = writtenOut(run, declaration.parameters[place].type, variables[layout.slots.length + place]);
    axioms.addAfter(limited, quantify(run, body, variables, [t.apply(limited, ...variables), written], formula));
  }
  const counter = countingParameter(declaration);
  if (counter !== undefined) {
    axioms.addToReserve(limited, () => {
      const { trigger, facts } = numeral(run, variables[layout.slots.length + counter]);
      return t.and(facts, quantify(run, body, variables, [t.apply(limited, ...variables), trigger], formula));
    });
  }
  const unfolded = allExpressions([body]).flatMap((each) => (each.kind === "unfolding" ? [each.access.location.predicate] : []));
  for (const [index, { family, whole }] of layout.slots.entries()) {
    if (whole || !unfolded.includes(family.name)) continue;
    const { opened, exposed } = predicateSymbols(run, run.declarations.predicate(family.name));
    const keys = family.keys.map((sort, at) => t.placeholder(at, sort));
    const applied = t.apply(limited, ...variables);
    axioms.add(quantify(run, body, variables, [applied, t.apply(opened, variables[index], ...keys)], formula));
    axioms.addToReserve(exposed, () => quantify(run, body, variables, [applied, t.apply(exposed, variables[index])], formula));
  }
}

/** The value depends on a store only at the locations that the precondition holds. */
function addFraming(run: Run, declaration: FunctionDeclaration, { layout, limited, admitted }: FunctionSymbols): void {
  const { t } = run;
  const sorts = layout.slots.map((each) => each.sort);
  const stores = layout.slots.filter((each) => each.whole);
  framingAxiom(
    run,
    declaration,
    declaration.requires,
    layout,
    [...sorts, ...stores.map((each) => each.sort)],
    (variables, args) => {
      const first = variables.slice(0, sorts.length);
      const second = layout.slots.map((slot, index) =>
        slot.whole ? variables[sorts.length + stores.indexOf(slot)] : first[index],
      );
      const trigger = [t.apply(limited, ...first, ...args), t.apply(limited, ...second, ...args)];
      const valid = admitted ? t.apply(admitted, ...first, ...args) : t.true;
      return { first, second, trigger, valid, conclusion: t.eq(trigger[0], trigger[1]) };
    },
  );
}
