// Which parameters of a routine each of its pointers may be *based on* (C11 6.7.3.1). The order of statements is ignored.
//
//   void f(int *p, struct s *q) { int *r = p + 1, *t = q->data; }       r is based on p, and t is foreign
import { remember } from "../../core/maps";
import { allExpressions, allStatements, children, computedBy, ownExpressions } from "../traversal";
import type { Expr, Routine, Statement } from "../tree";
import type { Type } from "../types";
import type { Context } from "./context";
import { isAllocation } from "./effects";
import { addressed, isOpaque, operandsOfPlace, rootsOf } from "./order";

/** The base of a pointer that has been read from memory or a global, or that a call has given. It may lead anywhere. */
const FOREIGN = "";

/** Cells of this type are used through pointers with this base. */
export interface Use {
  readonly base: string;
  readonly type: Type;
  readonly isWrite: boolean;
}

/** The pointer that is followed to get to a place, or to the array or struct that has it. */
export function pointerInto(place: Expr): Expr | undefined {
  if (place.kind === "member") return pointerInto(place.record);
  if (place.kind === "old") return pointerInto(place.body);
  if (place.kind !== "pointee") return undefined;
  let start = place.pointer;
  while (start.kind === "builtin" && start.operator === "shift") start = start.args[0];
  return start.kind === "builtin" && start.operator === "decay" ? pointerInto(start.args[0]) : place.pointer;
}

/** What a run of the statement evaluates, its assertion too if that is code. */
export const codeOf = (node: Statement): readonly Expr[] =>
  node.kind === "invoke" ? node.args : "isComputed" in node && node.isComputed ? ownExpressions(node) : computedBy(node);

export class Provenance {
  private readonly bases = new Map<string, Set<string>>();

  constructor(
    private readonly routine: Routine,
    private readonly context: Context,
    private readonly callees = new Map<string, readonly Use[]>(),
  ) {
    const flows: (readonly [name: string, value: Expr | undefined])[] = [];
    const statements = allStatements(routine.body ?? []);
    for (const { name } of routine.parameters) this.bases.set(name, new Set([name]));
    for (const node of [...statements, ...allExpressions(statements.flatMap(codeOf))]) {
      if (node.kind === "declare" || node.kind === "let") this.bases.set(node.variable.name, new Set());
      if ((node.kind === "declare" || node.kind === "let") && node.value) flows.push([node.variable.name, node.value]);
      if ((node.kind === "assign" || node.kind === "update") && node.target.kind === "variable")
        flows.push([node.target.name, node.value]);
      if (node.kind === "invoke") for (const { name } of node.targets) flows.push([name, undefined]);
      if (node.kind === "update" && node.previous) {
        this.bases.set(node.previous.name, new Set());
        flows.push([node.previous.name, node.target]);
      }
    }
    for (const name of addressed(rootsOf(routine))) this.bases.delete(name);
    for (let grows = true; grows;) {
      grows = false;
      for (const [name, value] of flows) {
        const own = this.bases.get(name);
        const more = value ? this.of(value) : [FOREIGN];
        grows ||= !!own && more.some((each) => !own.has(each));
        for (const each of more) own?.add(each);
      }
    }
  }

  /** A pointer to a variable or to a new block has none. */
  of(pointer: Expr): string[] {
    if (pointer.kind === "null" || pointer.type.kind !== "pointer" || isAllocation(pointer)) return [];
    if (pointer.kind === "variable") return [...(this.bases.get(pointer.name) ?? [FOREIGN])];
    if (pointer.kind === "old" || pointer.kind === "let" || pointer.kind === "asserting") return this.of(pointer.body);
    if (pointer.kind === "conditional") return [...new Set([...this.of(pointer.then), ...this.of(pointer.otherwise)])];
    if (pointer.kind === "update") return this.of(pointer.isPostfix ? pointer.target : pointer.value);
    if (pointer.kind !== "builtin") return [FOREIGN];
    const [first] = pointer.args;
    return pointer.operator === "address" || pointer.operator === "decay" ? this.ofPlace(first) : this.of(first);
  }

  ofPlace(place: Expr): string[] {
    const pointer = pointerInto(place);
    return pointer ? this.of(pointer) : [];
  }

  /** What the callee uses through each argument, and with no `argument` through foreign pointers. */
  usesByCall(id: string, args: readonly Expr[]): (Use & { readonly argument?: number })[] {
    const callee = this.context.work.routine(id);
    const uses = remember(this.callees, id, () => {
      // A call in a cycle is taken to write all that it is given. Its foreign uses reach the first caller anyway.
      this.callees.set(id, given(callee, true));
      return new Provenance(callee, this.context, this.callees).uses();
    });
    return uses.flatMap((use) => {
      const argument = callee.parameters.findIndex(({ name }) => name === use.base);
      return argument < 0 ? use : this.of(args[argument]).map((base) => ({ ...use, base, argument }));
    });
  }

  /** All those of the routine and of its callees. Code with no body uses what it is given, and what its contract names. */
  uses(): Use[] {
    const { body, contract } = this.routine;
    const found = new Map<string, Use>();
    const add = (uses: readonly Use[]) => {
      for (const { base, type, isWrite } of uses)
        found.set([base, isWrite, ...this.context.layout.cells(type)].join(), { base, type, isWrite });
    };
    const touch = (place: Expr, isWrite: boolean) => {
      add(this.ofPlace(place).map((base) => ({ base, type: place.type, isWrite })));
      operandsOfPlace(place).forEach(visit);
    };
    const through = (pointer: Expr, isWrite: boolean) =>
      add(this.of(pointer).map((base) => ({ base, type: pointer.type.args[0], isWrite })));
    const visit = (node: Expr | Statement): void => {
      if (node.kind === "call" || node.kind === "invoke") add(this.usesByCall(node.callee.routine, node.args));
      if (node.kind === "builtin" && ["release", "valid", "readable"].includes(node.operator))
        through(node.args[0], node.operator !== "readable");
      if (node.kind === "assign" || node.kind === "update") {
        touch(node.target, true);
        visit(node.value);
      } else if (node.kind === "pointee" || node.kind === "member") touch(node, false);
      else if (node.kind === "builtin" && (node.operator === "address" || node.operator === "decay"))
        operandsOfPlace(node.args[0]).forEach(visit);
      else ("type" in node ? children(node) : codeOf(node)).forEach(visit);
    };
    if (body) allStatements(body).forEach(visit);
    else {
      add(given(this.routine, isOpaque(this.routine)));
      for (const place of (contract.assigns ?? []).flatMap(({ places }) => places)) touch(place, true);
      for (const pointer of contract.frees ?? []) through(pointer, true);
      [...contract.requires, ...contract.ensures].forEach(visit);
    }
    return [...found.values()];
  }
}

const given = ({ parameters }: Routine, isWrite: boolean): Use[] =>
  parameters.flatMap(({ name, type }) => (type.kind === "pointer" ? { base: name, type: type.args[0], isWrite } : []));
