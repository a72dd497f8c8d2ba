// C leaves open the order in which operands are evaluated. This pass refuses an expression whose result could depend on it, so that the
// next one may choose an order. It changes nothing.
import { remember } from "../../core/maps";
import { spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { Abandoned, staticError } from "../../frontend/problems";
import { isTrue } from "../build";
import { allExpressions, allStatements, children, computedBy, mapRoutine, ownExpressions } from "../traversal";
import type { Expr, Routine, Statement, VariableUse } from "../tree";
import { same } from "../types";
import type { Access, Context, Summary } from "./context";
import { isCompound } from "./layout";

/** The variable that a place is part of, if no pointer leads there. */
export function holderOf(place: Expr): VariableUse | undefined {
  if (place.kind === "variable") return place;
  if (place.kind === "member") return holderOf(place.record);
  let pointer = place.kind === "pointee" ? place.pointer : undefined;
  while (pointer?.kind === "builtin" && pointer.operator === "shift") pointer = pointer.args[0];
  return pointer?.kind === "builtin" && pointer.operator === "decay" ? holderOf(pointer.args[0]) : undefined;
}

/** What is evaluated to find a place, or the place that a pointer is made from. */
export function operandsOfPlace(place: Expr): readonly Expr[] {
  if (place.kind === "variable") return [];
  if (place.kind === "member" || place.kind === "pointee") return operandsOfPointer(children(place)[0], place.kind === "member");
  return [place];
}

function operandsOfPointer(expr: Expr, isPlace: boolean): readonly Expr[] {
  if (isPlace) return operandsOfPlace(expr);
  if (expr.kind === "builtin" && expr.operator === "shift") return [...operandsOfPointer(expr.args[0], false), expr.args[1]];
  return expr.kind === "builtin" && expr.operator === "decay" ? operandsOfPlace(expr.args[0]) : [expr];
}

const isPlace = ({ kind }: Expr): boolean => kind === "variable" || kind === "member" || kind === "pointee";

/** The names of the variables to which the expressions make a pointer, other than to index them on the spot. */
export function addressed(roots: readonly Expr[]): string[] {
  const found: string[] = [];
  const pending = [...roots];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    const place =
      expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay") ? expr.args[0] : undefined;
    const holder = place && holderOf(place);
    if (holder) found.push(holder.name);
    for (const each of place ? operandsOfPlace(place) : isPlace(expr) ? operandsOfPlace(expr) : children(expr))
      pending.push(each);
  }
  return found;
}

export function rootsOf(routine: Routine): Expr[] {
  const roots: Expr[] = [];
  mapRoutine(routine, (each) => (roots.push(each), each));
  return roots;
}

function touching(place: Expr, isWrite: boolean): Access {
  return { variable: holderOf(place), type: place.type, isWrite };
}

/** The accesses of the code itself and of its assertions, and the routines that it calls. */
function ownAccesses(roots: readonly (Expr | Statement)[]): { readonly accesses: Access[]; readonly callees: string[] } {
  const [accesses, callees] = [new Array<Access>(), new Array<string>()];
  const pending = [...roots];
  for (let node = pending.pop(); node; node = pending.pop()) {
    let below: readonly Expr[];
    if (node.kind === "assign" || node.kind === "update") {
      accesses.push(touching(node.target, true));
      below = [...operandsOfPlace(node.target), node.value];
    } else if (!("type" in node)) below = ownExpressions(node);
    else if (isPlace(node)) {
      accesses.push(touching(node, false));
      below = operandsOfPlace(node);
    } else if (node.kind === "builtin" && (node.operator === "address" || node.operator === "decay"))
      below = operandsOfPlace(node.args[0]);
    else below = children(node);
    if (node.kind === "call" || node.kind === "application") callees.push(node.callee.routine);
    if (node.kind === "builtin" && node.operator === "release")
      accesses.push({ type: node.args[0].type.args[0], isWrite: true, life: "ends" });
    const usesPointer = node.kind === "binary" || (node.kind === "builtin" && ["shift", "distance"].includes(node.operator));
    if (usesPointer && below[0].type.kind === "pointer" && below.every(({ kind }) => kind !== "null"))
      accesses.push({ type: below[0].type.args[0], isWrite: false, life: "needed" });
    for (const each of below) pending.push(each);
  }
  return { accesses, callees };
}

/** With neither a body nor a frame, it may write all that it can reach. */
export const isOpaque = ({ body, contract }: Routine): boolean =>
  !body && !contract.assigns?.some(({ condition }) => isTrue(condition));

/** Also with the accesses to its own variables. */
export function summaryOf(routine: Routine): ReturnType<typeof ownAccesses> {
  const { kind, body, contract, definition, reads = [] } = routine;
  if (body) return ownAccesses([...contract.requires, ...allStatements(body)]);
  if (definition) return ownAccesses([definition]);
  if (kind === "function") return { accesses: [{ isWrite: false }, ...ownAccesses(reads).accesses], callees: [] };
  const written = (contract.assigns ?? []).flatMap(({ places }) => places.map((each) => touching(each, true)));
  const freed = (contract.frees ?? []).map(({ type }): Access => ({ type: type.args[0], isWrite: true, life: "ends" }));
  const { accesses, callees } = ownAccesses([...contract.requires, ...contract.ensures]);
  return { accesses: [...(isOpaque(routine) ? [{ isWrite: true }] : []), ...written, ...freed, ...accesses], callees };
}

/** Of the routines, and of all that they call. */
function summariesThrough(ids: readonly string[], context: Context): Summary[] {
  const called = new Set(ids);
  for (const id of called) for (const each of context.summary(id).callees) called.add(each);
  return [...called].map((id) => context.summary(id));
}

/** The globals that it names, or that those which it calls do, each with whether it may be written, as it may once its address is taken. */
export function globalsUsedBy({ id }: Routine, context: Context): Map<string, boolean> {
  const [used, summaries] = [new Map<string, boolean>(), summariesThrough([id], context)];
  for (const { variable, isWrite } of summaries.flatMap(({ accesses }) => accesses))
    if (variable) used.set(variable.name, isWrite || !!used.get(variable.name));
  for (const name of summaries.flatMap(({ addresses }) => addresses)) used.set(name, true);
  return used;
}

export function checkOrder(routine: Routine, context: Context): Routine {
  const { layout } = context;
  const pointedTo = new Set(addressed(rootsOf(routine)));
  const isShared = ({ variable }: Access) => !variable || pointedTo.has(variable.name) || context.isExposed(variable.name);

  const accessesOf = (expr: Expr): Access[] => {
    const { accesses, callees } = ownAccesses([expr]);
    return [...accesses, ...summariesThrough(callees, context).flatMap((each) => each.accesses)];
  };

  /** Two calls of which nothing is known have the same outcomes in either order. */
  const collide = (a: Access, b: Access): boolean => {
    if (!a.isWrite && !b.isWrite) return false;
    if ([a, b].some(({ life }) => life === "needed") && ![a, b].some(({ life }) => life === "ends")) return false;
    if (a.variable && b.variable)
      return a.variable.name === b.variable.name && !!a.type && !!b.type && layout.overlap(a.type, b.type);
    if ([a, b].some(({ variable }) => variable && context.global(variable.name)?.variable.isConstant)) return false;
    if (!a.type && !b.type) return !(a.isWrite && b.isWrite);
    return isShared(a) && isShared(b) && (!a.type || !b.type || layout.overlap(a.type, b.type));
  };

  const checkOperands = (span: Span, operands: readonly Expr[]): void => {
    if (operands.length < 2 || !operands.some(mayWrite)) return;
    const all = operands.map(accessesOf);
    for (const [i, own] of all.entries())
      for (const other of all.slice(0, i))
        for (const a of own) {
          const b = other.find((each) => collide(a, each));
          if (b) refuse(span, a.variable ?? b.variable);
        }
  };

  const visit = (node: Expr | Statement): void => {
    if (node.kind === "assign" || node.kind === "update") {
      const operands = [...operandsOfPlace(node.target), node.value];
      checkOperands(node.span, operands);
      // The store follows the calls in its operands, but not their own assignments. The read in `+=` follows not even those.
      const reads = node.kind === "update" && node.previous;
      const inner = reads
        ? allExpressions(operands).filter((each) => each.kind === "update")
        : operands.flatMap((each) => unsequenced(each));
      // The next pass tells two cells of one type apart, if both are always written.
      const certain = operands.flatMap((each) => unsequenced(each, true));
      const twice = inner.find((each) => {
        const [a, b] = [each.target, node.target];
        if (a.kind === "member" && b.kind === "member" && a.member !== b.member && ![a, b].some(({ type }) => isCompound(type)))
          return false;
        const isChecked = certain.includes(each) && a.kind !== "variable" && b.kind !== "variable" && same(a.type, b.type);
        return !isChecked && collide(touching(a, true), touching(b, true));
      });
      if (twice) refuse(node.span, holderOf(twice.target));
    } else if ("type" in node && !isSequenced(node)) {
      const place = node.kind === "builtin" && (node.operator === "address" || node.operator === "decay");
      if (!place)
        checkOperands(
          node.span,
          node.kind === "builtin" && node.operator === "shift" ? operandsOfPointer(node, false) : children(node),
        );
    }
  };

  for (const statement of allStatements(routine.body ?? [])) {
    visit(statement);
    for (const expr of allExpressions(computedBy(statement))) visit(expr);
  }
  return routine;
}

function refuse(span: Span, variable: VariableUse | undefined): never {
  const what = variable ? spelled(variable) : "memory";
  const message = `C leaves the order of this expression's parts open, and one may write ${what} that another uses. Make them separate statements.`;
  throw new Abandoned(staticError("unsupported", span, variable ? message.replace(" that another", ", which another") : message));
}

export function isSequenced(expr: Expr): boolean {
  return (
    expr.kind === "let" ||
    expr.kind === "conditional" ||
    (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator))
  );
}

/** The assignments in it that may still be under way when its value is known. With `isCertain`, those that every run makes. */
export function unsequenced(expr: Expr, isCertain = false): (Expr & { readonly kind: "update" })[] {
  if (!mayWrite(expr) || expr.kind === "call" || (isCertain && isSequenced(expr) && expr.kind !== "let")) return [];
  return [
    ...(expr.kind === "update" ? [expr] : []),
    ...children(expr)
      .slice(isSequenced(expr) ? 1 : 0)
      .flatMap((each) => unsequenced(each, isCertain)),
  ];
}

const writers = new WeakMap<Expr, boolean>();

function mayWrite(expr: Expr): boolean {
  if (expr.kind === "call" || expr.kind === "update" || (expr.kind === "builtin" && expr.operator === "release")) return true;
  return remember(writers, expr, () => children(expr).some(mayWrite));
}
