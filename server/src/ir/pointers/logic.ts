// Logic functions that the solver is to see, lemmas and axioms. What one reads at each of its labels becomes a parameter, or is bound.
import { remember } from "../../core/maps";

import { forall, HIDDEN, NO_CONTRACT, use } from "../build";
import { rewrite } from "../traversal";
import { type Expr, HERE, type Lemma, type Routine, type Variable } from "../tree";
import { BOOLEAN, spell, type Type } from "../types";
import type { Context, Signature, State } from "./context";
import { Frames } from "./frames";
import { rememberedBy } from "./moments";
import { variablesOf } from "./objects";
import { Regions } from "./regions";
import { Values } from "./values";

export interface Logic {
  readonly routine: Routine;
  readonly inputs: Signature["inputs"];
  readonly regions: Regions;
}

/** A lemma goes through the passes as the definition of a function. */
export function asFunction({ name, nameSpan, span, labels, claim }: Lemma): Routine {
  const result = { name: "\\result", type: BOOLEAN, span };
  const heading = { id: name, name, overload: "", span, nameSpan, typeParameters: [], parameters: [], result, yields: [] };
  const flags = { hasReceiver: false, inline: false, opaque: false, damaged: false };
  return { kind: "function", ...heading, ...flags, contract: NO_CONTRACT, decreases: [], labels, definition: claim };
}

export function closed({ parameters, definition }: Routine): Expr {
  if (!definition) throw new Error("A lemma has no claim.");
  return { ...forall(parameters, definition), span: definition.span };
}

export function lowerLogic(routine: Routine, context: Context): Logic {
  const { labels = [HERE], span } = routine;
  const regions = new Regions(routine, context);
  const values = new Values(context, regions);
  const { variables } = values;
  const own = routine.parameters.flatMap((variable) => variablesOf(variables.storage({ kind: "variable", variable })));
  const inputs = new Map<string, State & { readonly label: number; readonly twin: Variable }>();
  const twinOf = (state: State, label: number): Variable => {
    const name = `${state.variable.name} at ${labels[label]}`;
    const earlier = { name: state.variable.name, label: labels[label] };
    const origin = labels.length > 1 ? { ...HIDDEN, earlier } : HIDDEN;
    return remember(inputs, name, () => ({ ...state, label, twin: { ...state.variable, name, origin } })).twin;
  };
  const timeless = (root: Expr): Expr =>
    rewrite(root, (expr) => {
      const { variable, label } = rememberedBy(expr) ?? { variable: expr, label: HERE };
      if (variable.kind !== "variable") return undefined;
      const state = variables.state.get(variable.name);
      if (state) return use(twinOf(state, Math.max(0, labels.indexOf(label))), expr.span);
      const origin = variable.origin ?? { kind: "written", spelling: variable.name };
      return { ...variable, origin: { ...origin, isFixed: true } };
    });
  const definition = routine.definition && timeless(values.scalar(routine.definition, "logic"));
  if (!definition) {
    const frames = new Frames(context, values);
    for (const each of routine.reads ?? []) frames.extentsOf(each);
    for (const each of routine.reads ? [] : reachable(routine.parameters, context)) variables.memory(each, span);
    for (const each of context.readByAxioms(routine.id)) variables.shared(each, span);
    for (const state of variables.state.values()) for (const label of labels.keys()) twinOf(state, label);
  }
  const sorted = [...inputs].sort(([a, one], [b, other]) => one.label - other.label || (a < b ? -1 : 1)).map(([, each]) => each);
  return {
    routine: { ...routine, parameters: [...sorted.map(({ twin }) => twin), ...own], definition, reads: undefined },
    inputs: sorted.map(({ variable, global, label }) => ({ variable, global, label })),
    regions,
  };
}

/** The types of the cells that these variables lead to. */
function reachable(variables: readonly Variable[], { layout }: Context): Type[] {
  const found = new Map<string, Type>();
  const visit = (type: Type, span: Variable["span"], isInMemory: boolean): void => {
    for (const { type: cell } of layout.leaves(type, span)) {
      const isNew = !found.has(spell(cell));
      if (isInMemory) found.set(spell(cell), cell);
      if (cell.kind === "pointer" && cell.args[0].kind !== "void" && (isNew || !isInMemory)) visit(cell.args[0], span, true);
    }
  };
  for (const { type, span } of variables) visit(type, span, false);
  return [...found.values()];
}
