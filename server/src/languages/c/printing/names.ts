// How variables are spelled at the moment that the text around them speaks of: inside `\at(…, L)`, a plain name means its value at L.
import type { Expr, Variable, VariableUse } from "../../../core/expressions";
import { isHidden, type Origin, spelled } from "../../../core/origin";
import { freeNames } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { atom, Level, type Printed } from "../../../frontend/printing/precedence";
import { FOREIGN } from "../../../frontend/printing/printer";
import { HERE, PRE } from "../../../ir/tree";

/** Where the text is to stand. ACSL has `\old` only in a postcondition, and C has none of ACSL's forms. */
export type Setting = "message" | "annotation" | "precondition" | "code";

type Named = Pick<Variable, "name" | "origin">;

/** The variable whose earlier value it keeps, or else itself. */
export const originalOf = (variable: Named): Named => variable.origin?.earlier ?? variable;
export const placementOf = (expr: Expr): Origin | undefined => (expr.kind === "variable" ? originalOf(expr).origin : expr.origin);

export class Naming {
  /** Set once something has been written that the parser would not read back with that meaning. */
  isApproximate = false;
  private moment: string;
  private bound: ReadonlyMap<string, string> = new Map();

  constructor(readonly setting: Setting) {
    this.moment = this.present;
  }

  private get present(): string {
    return this.setting === "precondition" ? PRE : HERE;
  }

  /** Of a variable, or of an update of one. Undefined if it is the same at all moments. */
  momentOf(value: Expr): string | undefined {
    if (value.kind !== "variable" || this.bound.has(value.name) || placementOf(value)?.isFixed) return undefined;
    // What a search invents is bound, or keeps one value.
    if (value.origin?.kind === "generated" && value.origin.role === "inferred") return undefined;
    return value.origin?.earlier?.label ?? this.present;
  }

  /** What `write` gives, read at the moment of the variable. */
  asOf(variable: Expr, write: () => Printed): Printed {
    return this.at(this.momentOf(variable), write);
  }

  at(label: string | undefined, write: () => Printed): Printed {
    const outer = this.moment;
    if (label === undefined || label === outer) return write();
    this.moment = label;
    try {
      const { text } = write();
      return atom(label === PRE && this.setting === "message" ? `\\old(${text})` : `\\at(${text}, ${label})`);
    } finally {
      this.moment = outer;
    }
  }

  /** Of a logic function, from the state that it is given for each. Undefined if they can be left out. */
  labels(states: readonly (readonly Expr[])[]): string | undefined {
    const labels = states.map((state) => {
      const moments = new Set(state.flatMap((each) => this.momentOf(each) ?? []));
      // A variable that has not changed since a label stands for its earlier value too, but no one label says so.
      if (moments.size > 1 || state.some(({ kind }) => kind !== "variable")) this.isApproximate = true;
      return [...moments].find((each) => each !== this.present) ?? [...moments].at(0) ?? this.moment;
    });
    const written = labels.map((each) => (each === PRE && this.setting === "precondition" ? HERE : each));
    return labels.length > 1 || labels.some((each) => each !== this.moment) ? written.join(", ") : undefined;
  }

  variable(variable: VariableUse): Printed {
    return this.asOf(variable, () => {
      const distance = placementOf(variable)?.distance;
      if (!distance) return this.plain(variable);
      const [pointer, array, label] = distance;
      return { text: `${pointer} - ${this.at(label, () => atom(array)).text}`, level: Level.sum };
    });
  }

  /** With no `\at`. A temporary is spelled as the code that it stands for. */
  plain(variable: VariableUse): Printed {
    const original = originalOf(variable);
    const name = this.bound.get(variable.name) ?? (isHidden(original) ? FOREIGN : spelled(original));
    if (!this.bound.has(variable.name) && original.origin?.kind === "generated" && !original.origin.around)
      this.isApproximate = true;
    if (original.origin?.view?.hasMoved) return this.at(PRE, () => atom(original.origin?.around?.[0] ?? name));
    return /^[^ ]*$|^[\w\\]+\([^()]*\)$/.test(name) ? atom(name) : { text: name, level: Level.open };
  }

  /** A bound name is spelled unlike any that is free where it is bound. */
  binding(variables: readonly Variable[], scope: Expr, write: (names: readonly string[]) => Printed): Printed {
    const outer = this.bound;
    const free = allExpressions([scope]).filter((each) => each.kind === "variable" && freeNames(scope).has(each.name));
    const taken = new Set(
      free.flatMap((each) => {
        if (each.kind !== "variable") return [];
        const { around, distance } = placementOf(each) ?? {};
        return outer.get(each.name) ?? distance ?? around?.[0] ?? spelled(originalOf(each));
      }),
    );
    const inner = new Map(outer);
    const names = variables.map((variable) => {
      const base = /^[A-Za-z_]\w*/.exec(spelled(variable))?.[0] ?? "k";
      let name = base;
      for (let count = 1; taken.has(name); count++) name = `${base}${count}`;
      taken.add(name);
      inner.set(variable.name, name);
      return name;
    });
    this.bound = inner;
    try {
      return write(names);
    } finally {
      this.bound = outer;
    }
  }
}
