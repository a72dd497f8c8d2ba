// Takes away `old`, which by now stands only around variables. A variable that may have changed since the label gets a twin that keeps
// its value there. The labels that nothing jumps to go too.
import { append, remember } from "../../core/maps";
import { assign, declare, old, use } from "../build";
import {
  allExpressions,
  allStatements,
  boundBy,
  declaredBy,
  mapRoutine,
  ownExpressions,
  rebuildBlock,
  rewrite,
  targetsOf,
  variablesIn,
} from "../traversal";
import { type Block, type Expr, PRE, type Routine, type Statement, type Variable, type VariableUse } from "../tree";
import type { Work } from "../work";
import { earlier } from "./locals";
import { Positions } from "./scopes";

/** With the value that each of its free variables had at the label, but for those of `bound`. */
export function atLabel(root: Expr, label: string, bound: readonly Expr[] = []): Expr {
  const kept = new Set([
    ...variablesIn(bound),
    ...allExpressions([root]).flatMap((each) => boundBy(each).map(({ name }) => name)),
  ]);
  return rewrite(root, (each) =>
    each.kind === "old" ? each : each.kind === "variable" && !kept.has(each.name) ? old(each, label) : undefined,
  );
}

export function rememberedBy(expr: Expr): { readonly variable: VariableUse; readonly label: string } | undefined {
  return expr.kind === "old" && expr.body.kind === "variable" ? { variable: expr.body, label: expr.label ?? PRE } : undefined;
}

const namesOf = (variables: readonly Variable[]): Set<string> => new Set(variables.map(({ name }) => name));

/** `entries` has the parameter that holds the first value of each variable that goes in and comes out. */
export function lowerMoments(routine: Routine, entries: ReadonlyMap<string, Variable>, work: Work): Routine {
  const { body = [], parameters, result, yields } = routine;
  const positions = new Positions(body);
  const statements = [...positions.all.keys()];
  const marks = new Map<string, Statement[]>();
  for (const each of statements) if (each.kind === "label") append(marks, each.name.text, each);
  const uses = new Map<string, number[]>();
  for (const [each, { order }] of positions.all)
    for (const expr of allExpressions(ownExpressions(each))) if (expr.kind === "old") append(uses, expr.label ?? PRE, order);

  /** The statements from the label to its last use, if these are all in its block. */
  const windows = new Map<string, Block | undefined>();
  const windowOf = (label: string): Block | undefined =>
    remember(windows, label, () => {
      const [mark, ...others] = marks.get(label) ?? [];
      const orders = uses.get(label) ?? [];
      if (!marks.has(label) || others.length > 0 || positions.jumpsBack) return undefined;
      const { scopes, order } = positions.of(mark);
      const last = orders.reduce((a, b) => Math.max(a, b), order);
      const window = allStatements(
        scopes[scopes.length - 1].filter((each) => order < positions.of(each).order && positions.of(each).order <= last),
      );
      return orders.every((each) => order < each && each <= order + window.length) ? window : undefined;
    });
  const changes = new Map<Block, Set<string>>();
  const changedIn = (block: Block) =>
    remember(changes, block, () => namesOf([...block.flatMap(targetsOf), ...block.flatMap(declaredBy)]));

  const fixed = namesOf([...parameters, ...(result ? [result] : []), ...yields]);
  const twins = new Map<string, Map<string, readonly [Variable, VariableUse]>>();
  const resolve = (variable: VariableUse, label: string): Variable => {
    const { name } = variable;
    if (label === PRE && (entries.has(name) || fixed.has(name))) return entries.get(name) ?? variable;
    if (!changedIn(windowOf(label) ?? statements).has(name)) return variable;
    const spelling = marks.get(label)?.[0].origin?.spelling?.replace(/\s*:$/, "") ?? label;
    const own = remember(twins, label, () => new Map<string, readonly [Variable, VariableUse]>());
    return remember(own, name, () => [earlier(work, variable, spelling), variable] as const)[0];
  };
  const resolved = mapRoutine(routine, (root) =>
    rewrite(root, (expr) => {
      const found = rememberedBy(expr);
      return found && use(resolve(found.variable, found.label), expr.span);
    }),
  );
  if (!resolved.body) return resolved;

  const twinsAt = (label: string) => [...(twins.get(label)?.values() ?? [])];
  const targets = new Set(statements.flatMap((each) => (each.kind === "goto" ? each.label.text : [])));
  const seen = new Map<string, number>();
  const lowered = rebuildBlock(resolved.body, (node) => {
    if (node.kind !== "label") return node;
    const { text } = node.name;
    const count = seen.get(text) ?? 0;
    seen.set(text, count + 1);
    const { scopes } = positions.of(marks.get(text)?.[count] ?? node);
    const isVisible = ({ name }: Variable) => positions.declaration(name).scopes.every((each) => scopes.includes(each));
    const copies = twinsAt(text).flatMap(([twin, variable]) => {
      const value = isVisible(variable) ? use(variable, node.span) : undefined;
      return windowOf(text) ? declare(twin, value) : value ? assign(twin, value) : [];
    });
    return targets.has(text) || node.invariants.length > 0 ? [node, ...copies] : copies;
  });
  const outer = [...twins.keys()]
    .filter((label) => !windowOf(label))
    .flatMap((label) => twinsAt(label).map(([twin]) => declare(twin)));
  return { ...resolved, body: [...outer, ...lowered] };
}
