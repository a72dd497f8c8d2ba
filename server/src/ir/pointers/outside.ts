// A specification may read outside an array, and gets an unknown value. But two sequences that are equal have the same values there too:
//
//   int a[2] = {1, 2}, b[2] = {1, 2};        would prove a[5] == b[5]
//
// So where a proof could tell that, the specifications of a routine are *confined*: each of their reads is checked to be inside the array.
import { conjuncts } from "../assertions";
import { printExpression } from "../print";
import { allExpressions, allStatements, children, ownExpressions, rebuild } from "../traversal";
import type { Expr, Routine } from "../tree";
import type { Context } from "./context";
import { indicesIn, isCompound, membersIn } from "./layout";
import { operandsOfPlace, rootsOf } from "./order";
import { codeOf } from "./provenance";
import { type Region, regionKey, type Target } from "./regions";
import { startOf, statedReach } from "./restrict";

/** Of an element of a sequence. */
interface Read extends Target {
  /** The same for two reads of evidently one array. */
  readonly array: string;
}

export class Outside {
  /** By `regionKey`. */
  readonly confined = new Set<string>();
  /** The views that one claim of the precondition reads together. A caller may not pass equal sequences for them. */
  readonly related: (readonly [string, string])[] = [];
  /** Whether the routine copies a struct that has an array, and with it the values outside that. */
  private readonly copies: boolean;
  private readonly unknown: ReadonlySet<string>;

  constructor(
    private readonly routine: Routine,
    { layout }: Context,
  ) {
    const statements = allStatements(routine.body ?? []);
    const values = statements.flatMap((each) => (each.kind === "invoke" ? each.args : "value" in each ? (each.value ?? []) : []));
    const parts = allExpressions(values).flatMap((each) =>
      each.kind === "builtin" && each.operator === "aggregate" ? each.args : [],
    );
    this.copies = [...values, ...parts].some(
      ({ kind, type, span }) =>
        kind !== "builtin" && isCompound(type) && layout.leaves(type, span).some(({ steps }) => indicesIn(steps).length > 0),
    );
    this.unknown = new Set(statements.flatMap((each) => (each.kind === "declare" && !each.value ? each.variable.name : [])));
  }

  /** Whether one of its sequences may be known to equal another: by an initialiser, by being empty, or as a copy. */
  mayHaveTwin({ kind, variable }: Region): boolean {
    return this.copies || kind === "allocated" || (kind === "variable" && !this.unknown.has(variable.name));
  }

  confine(targetOf: (pointer: Expr) => Target | undefined): void {
    const { routine } = this;
    // `*p` under `\valid(p)`, as in most contracts about a struct.
    const isInside = (pointer: Expr) =>
      pointer.kind === "variable" && statedReach(pointer, routine.contract.requires).some(({ kind }) => kind === "variable");
    const readsIn = (expr: Expr, members = ""): Read[] => {
      if (expr.kind === "member") return readsIn(expr.record, `.${expr.member}${members}`);
      if (expr.kind === "old") return readsIn(expr.body, members);
      const isAddress = expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay");
      const inner = (isAddress ? operandsOfPlace(timeless(expr.args[0])) : children(expr)).flatMap((each) => readsIn(each));
      const target = expr.kind === "pointee" && !isInside(timeless(expr.pointer)) ? targetOf(expr.pointer) : undefined;
      if (expr.kind !== "pointee" || !target || indicesIn(target.steps).length === 0) return inner;
      return [{ ...target, array: printExpression(startOf(timeless(expr.pointer))) + members }, ...inner];
    };
    const stated = allStatements(routine.body ?? []).flatMap((each) =>
      ownExpressions(each).filter((one) => !codeOf(each).includes(one)),
    );
    for (const root of [...rootsOf({ ...routine, body: undefined }), ...stated]) {
      const isRequired = routine.contract.requires.includes(root);
      for (const reads of conjuncts(root).map((each) => readsIn(each))) {
        const alike = reads.filter(({ region }) => isRequired || this.mayHaveTwin(region));
        const arrays = [...new Map(alike.map((each) => [each.array, each.region])).values()];
        const copied = this.copies ? reads.filter(({ steps }) => membersIn(steps).length > 0).map(({ region }) => region) : [];
        const compared = arrays.length > 1 ? arrays.filter((each) => this.mayHaveTwin(each)) : [];
        for (const each of [...copied, ...compared]) this.confined.add(regionKey(each));
        const views = isRequired ? arrays.flatMap(({ kind, variable }) => (kind === "view" ? variable.name : [])) : [];
        this.related.push(...views.flatMap((a, i) => views.slice(0, i).map((b) => [a, b] as const)));
      }
    }
  }
}

const timeless = (root: Expr): Expr => rebuild(root, (each) => (each.kind === "old" ? each.body : each));
