// Turns a function's body and postconditions into axioms, by evaluating them on a heap of variables, with no solver.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import type { Term, Trigger, Variable } from "../../logic/term";
import { produce } from "../assertions/produce";
import { evaluate } from "../expressions/evaluate";
import { predicateSymbols } from "../predicates";
import type { Run } from "../run";
import { BLANK, enter } from "../state";
import type { Env } from "../state";
import { framingAxiom } from "./framing";
import type { FunctionSymbols } from "./symbols";

export function addFunctionAxioms(run: Run, declaration: FunctionDeclaration, symbols: FunctionSymbols): void {
  const { t, axioms, member } = run;
  const { full, limited, layout } = symbols;
  if (full !== limited)
    axioms.law(full.parameters, (...all) => [[t.apply(full, ...all)], t.eq(t.apply(full, ...all), t.apply(limited, ...all))]);
  if (layout.slots.some((each) => each.whole)) addFraming(run, declaration, symbols);
  if (member.kind === "function" && !run.declarations.mayRelyOn(member.name, declaration.name)) return;
  const { body, ensures } = declaration;
  if (ensures.length > 0) {
    const state = (env: Env, all: readonly Variable[]): Term => {
      for (const clause of ensures) run.assume(evaluate(run, clause, { ...env, result: t.apply(limited, ...all) }));
      return t.true;
    };
    addAxiom(run, declaration, symbols, state, (all) => [[t.apply(symbols.admitted ?? limited, ...all)]]);
  }
  if (body) addDefinition(run, declaration, body, symbols);
}

/** Where the function is admitted: what `state` assumes and returns, on the heap of the precondition. */
function addAxiom(
  run: Run,
  { name, parameters, requires }: FunctionDeclaration,
  { layout, full, admitted }: FunctionSymbols,
  state: (env: Env, all: readonly Variable[]) => Term,
  triggers: (all: readonly Variable[]) => Trigger[],
): void {
  const { t } = run;
  const { variables, facts } = run.detached(() =>
    run.bind(full.parameters, (all) => {
      const env = { ...enter(BLANK, parameters, all.slice(layout.slots.length)), reading: true, axiomOf: name };
      const heap = produce(run, requires, env, { snapshot: { layout, values: all }, strength: "silent" });
      run.assume(state({ ...env, heap }, all));
    }),
  );
  const body = t.implies(admitted ? t.apply(admitted, ...variables) : t.true, facts);
  for (const trigger of triggers(variables)) {
    const axiom = t.forall([...new Set(trigger.flatMap((each) => each.free))], [trigger], body);
    if (axiom.kind === "forall" && variables.length > 0) run.axioms.add(axiom);
    else if (trigger[0].kind === "application") run.axioms.addAfter(trigger[0].symbol, axiom);
  }
}

/** The body is unrolled once where the function is applied, and again wherever a predicate that it recurses on is opened. */
function addDefinition(run: Run, declaration: FunctionDeclaration, body: Expr, symbols: FunctionSymbols): void {
  const { t } = run;
  const { full, limited, revealed, layout } = symbols;
  const unfolded = new Set(
    allExpressions([body]).flatMap((each) => (each.kind === "unfolding" ? [each.access.location.predicate] : [])),
  );
  const onOpening = (all: readonly Variable[]): Trigger[] =>
    layout.slots.flatMap(({ family, whole }, index) => {
      if (full === limited || whole || !unfolded.has(family.name)) return [];
      const { opened } = predicateSymbols(run, run.declarations.predicate(family.name));
      return [
        [t.apply(limited, ...all), t.apply(opened, all[index], ...family.keys.map((sort, at) => t.variable(`key${at}`, sort)))],
      ];
    });
  addAxiom(
    run,
    declaration,
    symbols,
    (env, all) => t.eq(t.apply(limited, ...all), evaluate(run, body, env)),
    (all) => (revealed ? [[t.apply(revealed, ...all)]] : [[t.apply(full, ...all)], ...onOpening(all)]),
  );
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
