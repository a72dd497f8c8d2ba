// Which objects of a routine can do without memory. It is a points-to analysis that ignores the order of statements, and that gives up on
// an object as soon as a pointer might lead to it and to another, or leaves the routine's variables.
//
//   int a[8], b[8]; int *p = a + 1, *q = c ? b : get();       a is a sequence and p an index into it; b and q are in memory
import { isAllocation } from "./effects";
import type { Context } from "./context";
import { indicesIn, isCompound, membersIn, type Step } from "./layout";
import { addressed, rootsOf } from "./order";
import { Outside } from "./outside";
import { Positions } from "./scopes";
import { isZero } from "./terms";
import { allExpressions, children, ownExpressions, variablesIn } from "../traversal";
import { type Expr, PRE, type Routine, type Statement, type Variable } from "../tree";
import type { Views } from "./views";

/** A variable; or the elements that a view, or a pointer variable that is allocated to, stands for. */
export interface Region {
  readonly kind: "variable" | "view" | "allocated";
  readonly variable: Variable;
}

/** Which part of a region a pointer leads to. Its indices are open. */
export interface Target {
  readonly region: Region;
  readonly steps: readonly Step[];
}

/** A local pointer whose address is not taken. */
export interface Cursor {
  target?: Target | "memory";
  /** Its last index may be other than 0. */
  moves: boolean;
  /** It may be null, or have no value yet. */
  mayBeUnset: boolean;
}

const INDEX: Step = { kind: "index" };
const COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"];
export const regionKey = ({ kind, variable }: Region): string => `${kind} ${variable.name}`;
const targetKey = ({ region, steps }: Target): string => `${regionKey(region)} ${steps.length} ${membersIn(steps).join()}`;

export class Regions {
  readonly positions: Positions;
  readonly cursors = new Map<string, Cursor>();
  /** By `regionKey`. */
  readonly inMemory = new Map<string, Region>();
  /** The calls that pass views. */
  readonly viewCalls = new Set<Statement>();
  readonly outside: Outside;
  private readonly sites = new Map<string, Set<Statement>>();
  private readonly varying = new Set<string>();
  private changed = false;

  constructor(
    routine: Routine,
    private readonly context: Context,
    private readonly views?: Views,
  ) {
    this.positions = new Positions(routine.body ?? []);
    this.outside = new Outside(routine, context);
    const roots = rootsOf(routine);
    const pointedTo = new Set(addressed(roots));
    for (const statement of this.positions.all.keys()) {
      if (statement.kind !== "declare") continue;
      const { variable, value, lengths } = statement;
      if (lengths) this.varying.add(variable.name);
      const isSkipped =
        (isCompound(variable.type) || variable.type.kind === "pointer") && this.positions.isSkipped(variable.name);
      if (isSkipped && isCompound(variable.type)) this.spill({ kind: "variable", variable });
      if (variable.type.kind !== "pointer" || pointedTo.has(variable.name)) continue;
      const readsItself = allExpressions(value ? [value] : []).some(
        (each) => each.kind === "variable" && each.name === variable.name,
      );
      this.cursors.set(variable.name, { moves: false, mayBeUnset: !value || isSkipped || readsItself });
    }
    const clauses = rootsOf({ ...routine, body: undefined });
    const hasFrames = [...this.positions.all.keys()].some((each) => each.kind === "loop" && each.assigns);
    const remembered = new Set(
      allExpressions(roots).flatMap((each) => (each.kind === "old" && each.body.kind === "variable" ? each.body.name : [])),
    );
    const round = (): boolean => {
      this.changed = false;
      this.viewCalls.clear();
      for (const each of [...clauses, ...(routine.reads ?? [])]) this.visit(each, false);
      for (const each of this.positions.all.keys()) this.statement(each);
      this.checkLifetimes((name) => hasFrames || remembered.has(name));
      return this.changed;
    };
    while (round() || this.giveUpOnIdleCursors());
    this.outside.confine((pointer) => this.plainTarget(pointer));
  }

  /** One that is only ever null, or has no value, may be anything. Returns whether there was one. */
  private giveUpOnIdleCursors(): boolean {
    const idle = [...this.cursors.values()].filter(({ target }) => !target);
    for (const cursor of idle) this.point(cursor, "memory");
    return idle.length > 0;
  }

  isInMemory(region: Region): boolean {
    return this.inMemory.has(regionKey(region)) || (region.kind === "variable" && this.context.isInMemory(region.variable.name));
  }

  isWritable({ kind, variable }: Region): boolean {
    return kind === "view" ? !!this.views?.isWritable(variable.name) : kind === "allocated" || !variable.isConstant;
  }

  mayBeUsedOnceFreed(region: Region): boolean {
    const leadsThere = (expr: Expr) => {
      const target = expr.kind === "variable" && expr.type.kind === "pointer" ? this.plainTarget(expr) : undefined;
      return !!target && regionKey(target.region) === regionKey(region);
    };
    const uses = [...this.positions.all].filter(([each]) => allExpressions(ownExpressions(each)).some(leadsThere));
    return uses.some(([each, { isInLoop }], i) => {
      const frees = each.kind === "evaluate" && each.value.kind === "builtin" && each.value.operator === "release";
      return frees && (isInLoop || this.positions.jumpsBack || i < uses.length - 1);
    });
  }

  /** Undefined if it is in memory, or null. */
  plainTarget(pointer: Expr): Target | undefined {
    const target = this.targetOf(pointer);
    return target === "memory" ? undefined : target;
  }

  private spill(region: Region): void {
    if (this.isInMemory(region)) return;
    this.inMemory.set(regionKey(region), region);
    this.changed = true;
  }

  private escape(...targets: readonly (Target | "memory" | undefined)[]): "memory" {
    for (const each of targets) if (each && each !== "memory") this.spill(each.region);
    return "memory";
  }

  private current(target: Target | "memory" | undefined): Target | "memory" | undefined {
    return target && target !== "memory" && this.isInMemory(target.region) ? "memory" : target;
  }

  private join(a: Target | "memory" | undefined, b: Target | "memory" | undefined): Target | "memory" | undefined {
    if (!a || !b) return a ?? b;
    return a !== "memory" && b !== "memory" && targetKey(a) === targetKey(b) ? a : this.escape(a, b);
  }

  private point(cursor: Cursor, target: Target | "memory" | undefined): void {
    const joined = this.join(this.current(cursor.target), target);
    this.changed ||= joined !== cursor.target;
    cursor.target = joined;
  }

  private targetOf(pointer: Expr): Target | "memory" | undefined {
    if (pointer.kind === "null") return undefined;
    if (pointer.kind === "old" || pointer.kind === "asserting") return this.targetOf(pointer.body);
    if (pointer.kind === "conditional") return this.join(this.targetOf(pointer.then), this.targetOf(pointer.otherwise));
    if (pointer.kind === "variable") {
      if (this.views?.has(pointer.name)) return this.current({ region: { kind: "view", variable: pointer }, steps: [INDEX] });
      const cursor = this.cursors.get(pointer.name);
      return cursor ? this.current(cursor.target) : "memory";
    }
    if (pointer.kind !== "builtin") return "memory";
    const [first, second] = pointer.args;
    if (pointer.operator === "address") return this.placeOf(first);
    if (pointer.operator === "decay") return this.below(this.placeOf(first), INDEX);
    if (pointer.operator !== "shift" && pointer.operator !== "base") return "memory";
    const target = first.kind === "null" ? "memory" : this.targetOf(first);
    if (!target || target === "memory") return target;
    const isWhole = target.region.kind !== "view" && target.steps.length <= 1 && membersIn(target.steps).length === 0;
    if (pointer.operator === "base") return isWhole ? target : this.escape(target);
    return target.steps.at(-1)?.kind === "index" || isZero(second) ? target : this.escape(target);
  }

  private below(target: Target | "memory" | undefined, step: Step): Target | "memory" | undefined {
    return target && target !== "memory" ? { ...target, steps: [...target.steps, step] } : target;
  }

  private placeOf(place: Expr): Target | "memory" | undefined {
    if (place.kind === "old") return this.placeOf(place.body);
    if (place.kind === "variable") return this.current({ region: { kind: "variable", variable: place }, steps: [] });
    if (place.kind === "pointee") return place.pointer.kind === "null" ? "memory" : this.targetOf(place.pointer);
    return place.kind === "member"
      ? this.below(this.placeOf(place.record), this.context.layout.member(place.record.type, place.member))
      : "memory";
  }

  private moves(pointer: Expr): boolean {
    if (pointer.kind === "variable") return this.cursors.get(pointer.name)?.moves ?? false;
    if (pointer.kind !== "builtin") return pointer.kind !== "null";
    const [first, second] = pointer.args;
    if (pointer.operator === "address") return first.kind === "pointee" && this.moves(first.pointer);
    return pointer.operator === "shift" && (!isZero(second) || this.moves(first));
  }

  private mayBeUnset(pointer: Expr): boolean {
    if (pointer.kind === "variable") return this.cursors.get(pointer.name)?.mayBeUnset ?? false;
    if (pointer.kind !== "builtin") return true;
    const [first] = pointer.args;
    if (pointer.operator === "address") return first.kind === "pointee" && this.mayBeUnset(first.pointer);
    return pointer.operator !== "decay" && (isAllocation(pointer) || this.mayBeUnset(first));
  }

  private statement(node: Statement): void {
    if (node.kind === "invoke") return this.call(node);
    if (node.kind === "declare" || node.kind === "assign") {
      const { value } = node;
      const variable = node.kind === "declare" ? node.variable : node.target.kind === "variable" ? node.target : undefined;
      const cursor = variable && this.cursors.get(variable.name);
      if (node.kind === "assign") this.write(node.target);
      if (!value) return;
      this.visit(value, true);
      if (!cursor && value.type.kind === "pointer") this.escape(this.targetOf(value));
      if (!cursor) return;
      const region: Region = { kind: "allocated", variable };
      if (isAllocation(value)) this.sites.set(variable.name, (this.sites.get(variable.name) ?? new Set<Statement>()).add(node));
      this.point(cursor, isAllocation(value) ? this.current({ region, steps: [INDEX] }) : this.targetOf(value));
      const [moves, mayBeUnset] = [cursor.moves || this.moves(value), cursor.mayBeUnset || this.mayBeUnset(value)];
      this.changed ||= moves !== cursor.moves || mayBeUnset !== cursor.mayBeUnset;
      Object.assign(cursor, { moves, mayBeUnset });
      return;
    }
    const isCode = node.kind === "if" || node.kind === "evaluate" || ("isComputed" in node && !!node.isComputed);
    for (const each of ownExpressions(node)) this.visit(each, isCode || (node.kind === "loop" && each === node.condition));
  }

  private write(place: Expr): void {
    this.visit(place, true);
    const target = this.placeOf(place);
    if (target && target !== "memory" && !this.isWritable(target.region)) this.escape(target);
  }

  private call(node: Statement & { kind: "invoke" }): void {
    for (const each of node.args) this.visit(each, true);
    for (const cursor of node.targets.flatMap(({ name }) => this.cursors.get(name) ?? [])) this.point(cursor, "memory");
    const pointers = node.args.filter(({ type }) => type.kind === "pointer");
    if (pointers.length === 0) return;
    // A cursor gets its target in a later round.
    const isPending = (name: string) => this.cursors.has(name) && !this.cursors.get(name)?.target;
    if (pointers.some((each) => !this.targetOf(each) && [...variablesIn([each])].some(isPending))) return;
    if (this.canPassViews(node)) this.viewCalls.add(node);
    else this.escape(...pointers.map((each) => this.targetOf(each)));
  }

  private canPassViews({ callee, args }: Statement & { kind: "invoke" }): boolean {
    const regions = args.map((each) =>
      each.type.kind === "pointer" && !this.moves(each) ? this.plainTarget(each)?.region : undefined,
    );
    if (args.some(({ type }, i) => type.kind === "pointer" && !regions[i])) return false;
    const signature = this.context.viewSignature(callee.routine);
    if (!signature) return false;
    const passed = regions.flatMap((each) => each ?? []);
    if (passed.some(({ kind, variable }) => kind === "view" && this.views?.isGuarded(variable.name))) return false;
    const isReadOnly = signature.views.every((each) => !each?.writes.includes(true));
    if (!isReadOnly && new Set(passed.map(regionKey)).size < passed.length) return false;
    const areApart = (a: Region | undefined, b: Region | undefined) =>
      !!a &&
      !!b &&
      regionKey(a) !== regionKey(b) &&
      (a.kind !== "view" || b.kind !== "view" || !!this.views?.areApart(a.variable.name, b.variable.name));
    const mayHaveTwin = (i: number) => [regions[i] ?? []].flat().some((each) => this.outside.mayHaveTwin(each));
    return (
      !signature.related.some((pair) => pair.every(mayHaveTwin)) &&
      signature.apart.every(([i, j]) => areApart(regions[i], regions[j])) &&
      regions.every((each, i) => {
        const view = signature.views[i];
        return !each || !view || !(view.mustBeWritable || view.writes.includes(true)) || this.isWritable(each);
      })
    );
  }

  /** Pointers escape into all but the operations that are named here. */
  private visit(root: Expr, isCode: boolean): void {
    for (const expr of allExpressions([root])) {
      if (expr.kind === "old" && expr.body.kind === "builtin") this.checkExisted(expr.body.args[0], expr.label ?? PRE);
      const pointers = children(expr).filter(({ type }) => type.kind === "pointer");
      if (pointers.length === 0 || ["pointee", "old", "conditional", "asserting"].includes(expr.kind)) {
        if (expr.type.kind === "pointer") this.targetOf(expr);
        continue;
      }
      const operator = "operator" in expr ? expr.operator : "";
      if (operator === "address" || operator === "decay") continue;
      const targets = pointers.map((each) => this.targetOf(each));
      const plain = targets.flatMap((each) => (each && each !== "memory" ? each : []));
      if (operator === "shift" || operator === "base") this.targetOf(expr);
      else if (!this.staysPlain(operator, pointers, targets, plain, isCode)) this.escape(...targets);
    }
  }

  /** Only memory can tell that a variable was not yet valid at an earlier moment. */
  private checkExisted(pointer: Expr, label: string): void {
    const target = this.plainTarget(pointer);
    if (target?.region.kind !== "variable") return;
    if (this.positions.label(label).order < this.positions.declaration(target.region.variable.name).order) this.escape(target);
  }

  private staysPlain(
    operator: string,
    pointers: readonly Expr[],
    targets: readonly (Target | "memory" | undefined)[],
    plain: readonly Target[],
    isCode: boolean,
  ): boolean {
    const [first, second] = [plain.at(0), plain.at(1)];
    if (!first) return true;
    const hasView = plain.some(({ region }) => region.kind === "view");
    if (operator === "readable") return true;
    if (operator === "valid") return this.isWritable(first.region) || !!this.views?.assumes(pointers[0]);
    if (operator === "remaining") return !hasView;
    if (operator === "release" || operator === "freeable") return first.region.kind === "allocated" && first.steps.length === 1;
    const isSame = !!second && targetKey(first) === targetKey(second);
    if (operator === "separated") {
      const isOutOfView = ({ region }: Target) =>
        region.kind !== "view" && !(hasView && this.context.isExposed(region.variable.name));
      if (second) return isSame || (regionKey(first.region) !== regionKey(second.region) && plain.some(isOutOfView));
      return !hasView && !this.context.isExposed(first.region.variable.name) && targets.includes("memory");
    }
    if (operator !== "distance" && !COMPARISONS.includes(operator)) return false;
    // The end of a row is the start of the next, and in code the end of an object may be the start of another.
    if (isSame) return indicesIn(first.steps).length <= 1;
    const isEquality = operator === "eq" || operator === "ne";
    if (!second)
      return !targets.includes("memory") && (!pointers.some(({ kind }) => kind === "null") || (isEquality && !hasView));
    return isEquality && !isCode && !hasView && regionKey(first.region) !== regionKey(second.region);
  }

  /** No cursor may outlive its region. A block that is allocated anew must be forgotten, so only its own cursor may lead to it. */
  private checkLifetimes(isRemembered: (name: string) => boolean): void {
    for (const [name, cursor] of this.cursors) {
      const target = this.current(cursor.target);
      if (!target || target === "memory" || target.region.kind === "view") continue;
      const { kind, variable } = target.region;
      const sites = [...(this.sites.get(variable.name) ?? [])];
      const isOnStack = sites.some(
        (each) => "value" in each && isAllocation(each.value) && each.value.operator === "allocateOnStack",
      );
      const repeats =
        kind === "allocated" &&
        (sites.length > 1 || this.positions.jumpsBack || sites.some((each) => this.positions.of(each).isInLoop));
      const dangles = (kind === "variable" || isOnStack) && !this.positions.outlives(variable.name, name);
      // A jump back past the declaration of an array whose length varies ends it.
      const isUndone =
        this.positions.jumpsBack &&
        this.varying.has(variable.name) &&
        this.positions.declaration(name).order < this.positions.declaration(variable.name).order;
      if (dangles || isUndone || (repeats && (name !== variable.name || isRemembered(name)))) this.escape(target);
    }
  }
}
