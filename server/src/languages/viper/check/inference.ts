// Type inference for one expression, by unification. An open type is a `parameter` whose name no program can write.
import type { Expr, Variable } from "../../../core/expressions";
import { INT, type Type, typeParts } from "../../../core/types";

/** The type of what already has an error. It fits everywhere, so that one fault gives one message. */
export const UNKNOWN: Type = { kind: "parameter", name: "?" };

/** The types of an operator's operands and result must be those of one signature. The first one that fits is the default. */
interface Overload {
  readonly types: readonly Type[];
  readonly signatures: readonly (readonly Type[])[];
  readonly fail: () => void;
}

interface Postponed {
  readonly type: Type;
  readonly fallback: Type;
  readonly action: (known: Type) => void;
}

export class Inference {
  private readonly solutions = new Map<Type, Type | undefined>();
  private overloads: Overload[] = [];
  private postponed: Postponed[] = [];
  private readonly preferences: (readonly [open: Type, preferred: Type])[] = [];
  private unsettled: (Expr | Variable)[] = [];

  /** `preferred` is the solution if nothing tells another. */
  fresh(preferred?: Type): Type {
    const type: Type = { kind: "parameter", name: "?" };
    if (preferred) this.preferences.push([type, preferred]);
    this.solutions.set(type, undefined);
    return type;
  }

  /** Follows solutions until the outermost constructor is known, or the type is open. */
  head(type: Type): Type {
    let current = type;
    while (current.kind === "parameter") {
      const solution = this.solutions.get(current);
      if (!solution) break;
      current = solution;
    }
    return current;
  }

  isOpen(type: Type): boolean {
    return this.solutions.has(this.head(type));
  }

  /** With all that is known so far, and `otherwise` for what is not. */
  resolve(type: Type, otherwise = UNKNOWN): Type {
    const head = this.head(type);
    switch (head.kind) {
      case "seq":
      case "set":
      case "multiset":
        return { kind: head.kind, element: this.resolve(head.element, otherwise) };
      case "map":
        return { kind: "map", key: this.resolve(head.key, otherwise), value: this.resolve(head.value, otherwise) };
      case "domain":
        return head.args.length === 0 ? head : { ...head, args: head.args.map((each) => this.resolve(each, otherwise)) };
      default:
        return this.solutions.has(head) ? otherwise : head;
    }
  }

  unify(first: Type, second: Type): boolean {
    const a = this.head(first);
    const b = this.head(second);
    if (a === b) return true;
    if (this.solutions.has(b)) return this.solve(b, a);
    if (this.solutions.has(a)) return this.solve(a, b);
    if (a === UNKNOWN || b === UNKNOWN) return true;
    if (a.kind !== b.kind || ("name" in a && "name" in b && a.name !== b.name)) return false;
    const parts = typeParts(b);
    return typeParts(a).length === parts.length && typeParts(a).every((part, i) => this.unify(part, parts[i]));
  }

  overload(types: readonly Type[], signatures: Overload["signatures"], fail: () => void): void {
    const overload = { types, signatures, fail };
    if (!this.narrow(overload, false)) this.overloads.push(overload);
  }

  /** Runs the action once the outermost constructor of the type is known; if nothing tells it, then with the fallback. */
  whenKnown(type: Type, fallback: () => Type, action: (known: Type) => void): void {
    if (this.isOpen(type)) this.postponed.push({ type, fallback: fallback(), action });
    else action(this.head(type));
  }

  /** A new node gets its final type in `finish`, before anything outside the checker sees it. */
  settle<T extends Expr | Variable>(node: T): T {
    if (this.solutions.size > 0) this.unsettled.push(node);
    return node;
  }

  /** Decides what is still open as Viper does: a number is a Perm, and any other type is the preferred one, or else Int. */
  finish(): void {
    if (this.solutions.size === 0) return;
    this.propagate();
    while (this.postponed.length > 0) {
      this.unify(this.postponed[0].type, this.postponed[0].fallback);
      this.propagate();
    }
    for (const overload of this.overloads.toReversed()) this.narrow(overload, true);
    for (const [open, preferred] of this.preferences.splice(0)) if (this.isOpen(open)) this.unify(open, preferred);
    for (const node of this.unsettled) {
      const isGeneric = "typeArgs" in node && node.typeArgs.length > 0;
      if (!isGeneric && node.type.kind !== "parameter" && typeParts(node.type).length === 0) continue;
      const type = this.resolve(node.type, INT);
      Object.assign(node, { type });
      if ("operator" in node && node.operator === "fraction" && type.kind === "int") Object.assign(node, { operator: "div" });
      if (isGeneric) Object.assign(node, { typeArgs: node.typeArgs.map((each) => this.resolve(each, INT)) });
    }
    this.overloads = [];
    this.unsettled = [];
    this.solutions.clear();
  }

  private solve(open: Type, solution: Type): boolean {
    if (this.occurs(open, solution)) return false;
    this.solutions.set(open, solution);
    return true;
  }

  private occurs(open: Type, type: Type): boolean {
    const head = this.head(type);
    return head === open || typeParts(head).some((part) => this.occurs(open, part));
  }

  private propagate(): void {
    const open = () => [...this.solutions.values()].filter((solution) => !solution).length + this.postponed.length;
    for (let before = Infinity; this.overloads.length + this.postponed.length > 0 && open() < before;) {
      before = open();
      // Operands come before their operator, and what the context expects travels the other way.
      this.overloads = this.overloads.filter((overload) => !this.narrow(overload, false));
      this.overloads = this.overloads
        .toReversed()
        .filter((overload) => !this.narrow(overload, false))
        .reverse();
      const waiting = this.postponed;
      this.postponed = [];
      for (const { type, fallback, action } of waiting) this.whenKnown(type, () => fallback, action);
    }
  }

  /** Fixes each type on which the signatures that still fit agree. Tells whether nothing is left to decide. */
  private narrow({ types, signatures, fail }: Overload, decide: boolean): boolean {
    const heads = types.map((type) => this.head(type));
    if (heads.includes(UNKNOWN)) {
      for (const head of heads) this.unify(head, UNKNOWN);
      return true;
    }
    const fits = signatures.filter((signature) =>
      heads.every((head, i) => this.solutions.has(head) || head.kind === signature[i].kind),
    );
    if (decide) fits.splice(1);
    const agreed = (i: number) => fits.every((signature) => signature[i] === fits[0][i]);
    if (fits.length > 0 && heads.every((head, i) => !agreed(i) || this.unify(head, fits[0][i]))) return fits.length === 1;
    fail();
    for (const head of heads) this.unify(head, UNKNOWN);
    return true;
  }
}
