// Turns a function's body and postconditions into axioms, by evaluating them on a heap of variables, with no solver.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import { sameTerms, subterms, type Term, type Trigger, type Variable } from "../../logic/term";
import { produce } from "../assertions/produce";
import { evaluate } from "../expressions/evaluate";
import { predicateSymbols } from "../predicates/symbols";
import type { Run } from "../run";
import { BLANK, enter, type Env } from "../state";
import { framingAxiom } from "./framing";
import type { FunctionSymbols } from "./symbols";
import { countingParameter, numeral, structuralParameter, isLiteral } from "./literals";

export function addFunctionAxioms(run: Run, declaration: FunctionDeclaration, symbols: FunctionSymbols): void {
  const { t, axioms, member } = run;
  const { full, limited, canCall, layout } = symbols;
  if (full !== limited)
    axioms.law(full.parameters, (...all) => [[t.apply(full, ...all)], t.eq(t.apply(full, ...all), t.apply(limited, ...all))]);
  if (layout.slots.some((each) => each.whole)) addFraming(run, declaration, symbols);
  if (member.kind === "function" && !run.declarations.mayRelyOn(member.name, declaration.name)) return;
  const { body, ensures } = declaration;
  if (ensures.length > 0) {
    const { variables, formula } = underPrecondition(run, declaration, symbols, (env, result) => {
      for (const clause of ensures) run.assume(evaluate(run, clause, { ...env, result }));
    });
    axioms.addAfter(
      canCall ?? limited,
      quantify(run, ensures[0], variables, [t.apply(canCall ?? limited, ...variables)], formula),
    );
  }
  if (body) addDefinition(run, declaration, body, symbols);
}

/** For arbitrary arguments that meet the precondition: all that `state` assumes, on the precondition's heap. */
function underPrecondition(
  run: Run,
  { name, parameters, requires }: FunctionDeclaration,
  { layout, limited, canCall }: FunctionSymbols,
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
  return { variables, formula: t.implies(canCall ? t.apply(canCall, ...variables) : t.true, facts) };
}

function quantify({ t, trace }: Run, source: Expr, variables: readonly Variable[], trigger: Trigger, formula: Term): Term {
  const axiom = t.forall(variables, [trigger], formula);
  trace.quantifiers.set(axiom.id, source);
  return axiom;
}

/**
 * The body is unrolled once where the function is applied or a predicate that it recurses on is opened, and all the way down
 * a literal of a data type. A second try unrolls it twice in those places, and all the way down from a small numeral.
 */
function addDefinition(run: Run, declaration: FunctionDeclaration, body: Expr, symbols: FunctionSymbols): void {
  const { t, axioms } = run;
  const { full, limited, fuel, revealed, layout } = symbols;
  const { variables, formula } = underPrecondition(run, declaration, symbols, (env, result) => {
    run.assume(t.eq(result, evaluate(run, body, env)));
  });
  const unrollAt = (...trigger: Term[]): Term => quantify(run, body, variables, trigger, formula);
  const [applied, stopped] = [revealed ?? full, limited].map((symbol) => t.apply(symbol, ...variables));
  axioms.addAfter(revealed ?? full, unrollAt(applied));
  if (revealed || full === limited) return;

  const unfolded = allExpressions([body]).flatMap((each) => (each.kind === "unfolding" ? [each.access.location.predicate] : []));
  const opened = layout.slots.flatMap(({ family, whole }, index): Trigger[] => {
    if (whole || !unfolded.includes(family.name)) return [];
    const keys = family.keys.map((sort, at) => t.placeholder(at, sort));
    return [[stopped, t.apply(predicateSymbols(run, run.declarations.predicate(family.name)).opened, variables[index], ...keys)]];
  });
  for (const trigger of opened) axioms.add(unrollAt(...trigger));
  axioms.addToReserve(limited, () =>
    t.and(t.forall(variables, [[applied], ...opened], refuel(run, variables, formula)), unrollAt(t.apply(fuel, ...variables))),
  );

  const args = variables.slice(layout.slots.length);
  const place = structuralParameter(run, declaration, body);
  if (place !== undefined)
    axioms.addAfter(limited, unrollAt(stopped, isLiteral(run, declaration.parameters[place].type, args[place])));
  const counter = countingParameter(declaration);
  if (counter === undefined) return;
  const { trigger, facts } = numeral(run, args[counter]);
  axioms.addToReserve(limited, () => t.and(facts, unrollAt(stopped, trigger)));
}

/** Gives fuel to each recursive application in a definition. */
function refuel({ t, vocabulary }: Run, variables: readonly Variable[], definition: Term): Term {
  const recursive = [...vocabulary.functions.values()].filter(({ full, limited }) => full !== limited);
  const calls = subterms([definition], ({ kind }) => kind !== "forall").flatMap((term) =>
    recursive.flatMap(({ limited, fuel }) =>
      term.kind === "application" && term.symbol === limited && !sameTerms(term.args, variables)
        ? [t.apply(fuel, ...term.args)]
        : [],
    ),
  );
  return t.all(calls);
}

/** The value depends on a store only at the locations that the precondition holds. */
function addFraming(run: Run, declaration: FunctionDeclaration, { layout, limited, canCall }: FunctionSymbols): void {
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
      const valid = canCall ? t.apply(canCall, ...first, ...args) : t.true;
      return { first, second, trigger, valid, conclusion: t.eq(trigger[0], trigger[1]) };
    },
  );
}
