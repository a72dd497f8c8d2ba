// Expressions as SMT-LIB over integers and Booleans alone. What they cannot say becomes an unknown.
import type { Binary, CollectionOperation, Expr, Machine, Unary, Variable } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import type { Bounds, Type } from "../../../core/types";

/** A number or a Boolean is a term. An array is known by its size and by what can be read from it. */
export type Symbolic = string | Table;
export type SymbolicStore = ReadonlyMap<string, Symbolic>;
interface Table {
  readonly size: string;
  at(index: string): Symbolic;
}

/** A constant, with what defines it or bounds it. One that is an element of an unknown array says which. */
export interface Constant {
  readonly sort: string;
  readonly fact?: string;
  readonly read?: { readonly array: object; readonly indices: readonly string[] };
}

export interface Scope {
  readonly store: SymbolicStore;
  /** Is told what must hold for the expression to be defined. */
  readonly check?: (condition: string) => void;
}

const OPERATORS: Partial<Record<Binary["operator"], string>> = {
  ...{ and: "and", or: "or", implies: "=>", eq: "=", ne: "distinct" },
  ...{ lt: "<", le: "<=", gt: ">", ge: ">=", add: "+", sub: "-", mul: "*" },
};

export const numeral = (value: bigint): string => (value < 0n ? `(- ${-value})` : `${value}`);
export const isNumeral = (value: Symbolic): boolean => typeof value === "string" && /^(\d+|\(- \d+\))$/.test(value);
export const sortOf = ({ kind }: Type): string => (kind === "bool" ? "Bool" : "Int");
const within = (term: string, { least, most }: Bounds): string => `(<= ${numeral(least)} ${term} ${numeral(most)})`;

export class Translator {
  readonly constants = new Map<string, Constant>();
  /** Counts the expressions that it has had to put an unknown for. */
  losses = 0;

  /** Without `overflows`, signed integers are taken to have no bounds, whose large numbers distract the solver. */
  constructor(private readonly overflows: boolean) {}

  fresh(constant: Constant | ((name: string) => Constant)): string {
    const name = `v${this.constants.size}`;
    this.constants.set(name, typeof constant === "function" ? constant(name) : constant);
    return name;
  }

  /** Keeps terms short, however often they are used. */
  named(value: Symbolic, sort: string): Symbolic {
    return typeof value === "string" ? this.shortened(value, sort) : value;
  }

  shortened(term: string, sort: string): string {
    return !term.includes(" ") || isNumeral(term) ? term : this.fresh((name) => ({ sort, fact: `(= ${name} ${term})` }));
  }

  arbitrary({ type, bounds }: Pick<Variable, "type" | "bounds">, read?: Constant["read"]): Symbolic {
    if (type.kind !== "seq") {
      const isKept = bounds && type.kind === "int" && (this.overflows || bounds.least > -(2n ** 31n));
      return this.fresh((name) => ({ sort: sortOf(type), fact: isKept ? within(name, bounds) : undefined, read }));
    }
    const { array, indices } = read ?? { array: {}, indices: [] };
    const elements = new Map<string, Symbolic>();
    return {
      size: this.fresh((name) => ({ sort: "Int", fact: `(<= 0 ${name})` })),
      at: (index: string) =>
        remember(elements, index, () => this.arbitrary({ type: type.element, bounds }, { array, indices: [...indices, index] })),
    };
  }

  choice(condition: string, then: Symbolic, otherwise: Symbolic): Symbolic {
    if (then === otherwise) return then;
    if (typeof then === "string" || typeof otherwise === "string")
      return `(ite ${condition} ${termOf(then)} ${termOf(otherwise)})`;
    const elements = new Map<string, Symbolic>();
    return {
      size: termOf(this.choice(condition, then.size, otherwise.size)),
      at: (index: string) => remember(elements, index, () => this.choice(condition, then.at(index), otherwise.at(index))),
    };
  }

  term(expr: Expr, scope: Scope): string {
    return termOf(this.value(expr, scope));
  }

  value(expr: Expr, scope: Scope): Symbolic {
    return this.exactly(expr, scope) ?? this.lost(expr.type);
  }

  private lost(type: Type): Symbolic {
    this.losses++;
    return this.arbitrary({ type });
  }

  private exactly(expr: Expr, scope: Scope): Symbolic | undefined {
    if (!["int", "bool", "seq"].includes(expr.type.kind)) return undefined;
    switch (expr.kind) {
      case "integer":
        return numeral(expr.value);
      case "boolean":
        return String(expr.value);
      case "variable":
        return scope.store.get(expr.name);
      case "unary": {
        const operand = this.term(expr.operand, scope);
        return this.onMachine(expr, { not: `(not ${operand})`, negate: `(- ${operand})`, cast: operand }[expr.operator], scope);
      }
      case "binary": {
        const exact = expr.left.type.kind === "seq" ? undefined : this.binary(expr, scope);
        return exact && this.onMachine(expr, exact, scope);
      }
      case "conditional": {
        const condition = this.shortened(this.term(expr.condition, scope), "Bool");
        const then = this.value(expr.then, under(condition, scope));
        return this.choice(condition, then, this.value(expr.otherwise, under(`(not ${condition})`, scope)));
      }
      case "let":
        return this.value(expr.body, {
          ...scope,
          store: new Map(scope.store).set(expr.variable.name, this.value(expr.value, scope)),
        });
      case "asserting": {
        const before = this.losses;
        const claim = this.term(expr.assertion, scope);
        if (this.losses === before) scope.check?.(claim);
        this.losses = before;
        return this.value(expr.body, scope);
      }
      case "collection":
        return this.collection(expr, scope);
      default:
        return undefined;
    }
  }

  private binary({ operator, left, right, total }: Binary, scope: Scope): string | undefined {
    const a = this.shortened(this.term(left, scope), sortOf(left.type));
    const isLazy = operator === "and" || operator === "implies" || operator === "or";
    const b = this.term(right, isLazy ? under(operator === "or" ? `(not ${a})` : a, scope) : scope);
    const plain = OPERATORS[operator];
    if (plain) return `(${plain} ${a} ${b})`;
    const constant = /^\d+$/.test(b) ? BigInt(b) : undefined;
    if (operator === "shiftLeft" || operator === "shiftRight")
      return constant === undefined || constant > 64n
        ? undefined
        : `(${operator === "shiftLeft" ? "*" : "div"} ${a} ${1n << constant})`;
    if (operator === "bitAnd") return constant === undefined || constant >= 256n ? undefined : masked(a, constant);
    if (operator === "bitOr" || operator === "bitXor" || operator === "fraction") return undefined;
    if (!total && !constant) scope.check?.(`(distinct ${b} 0)`);
    if (!constant) return undefined;
    const name = operator === "div" || operator === "quotient" ? "div" : "mod";
    const euclidean = `(${name} ${a} ${b})`;
    return operator === name ? euclidean : `(ite (<= 0 ${a}) ${euclidean} (- (${name} (- ${a}) ${b})))`;
  }

  private onMachine({ operator, machine }: Unary | Binary, exact: string, { check }: Scope): string {
    if (!machine || ["quotient", "remainder", "shiftRight", "bitAnd"].includes(operator)) return exact;
    if (machine.overflow === "wraps")
      return wrapping(this.shortened(exact, "Int"), machine, operator === "add" || operator === "sub");
    if (this.overflows) check?.(within(exact, machine));
    return exact;
  }

  private collection({ operator, args, total }: CollectionOperation, scope: Scope): Symbolic | undefined {
    if (!["size", "index", "update"].includes(operator) || args[0].type.kind !== "seq") return undefined;
    const table = this.value(args[0], scope);
    if (typeof table === "string") return undefined;
    // No relation keeps the sizes of rows.
    const isRow = args[0].kind === "collection" && args[0].operator === "index";
    if (operator === "size") return isRow ? undefined : table.size;
    const place = this.shortened(this.term(args[1], scope), "Int");
    if (!total && !isRow) scope.check?.(`(and (<= 0 ${place}) (< ${place} ${table.size}))`);
    if (operator === "index") return table.at(place);
    const value = this.named(this.value(args[2], scope), sortOf(args[2].type));
    return { size: table.size, at: (index: string) => this.choice(`(= ${index} ${place})`, value, table.at(index)) };
  }
}

export const termOf = (value: Symbolic): string => (typeof value === "string" ? value : value.size);

function under(condition: string, { store, check }: Scope): Scope {
  return { store, check: check && ((claim) => check(`(=> ${condition} ${claim})`)) };
}

/** A sum goes round at most once, which spares the solver a remainder. */
function wrapping(term: string, machine: Machine, isSum: boolean): string {
  const [least, most, span] = [machine.least, machine.most, machine.most - machine.least + 1n].map(numeral);
  return isSum
    ? `(ite (< ${most} ${term}) (- ${term} ${span}) (ite (< ${term} ${least}) (+ ${term} ${span}) ${term}))`
    : `(ite ${within(term, machine)} ${term} (+ (mod (- ${term} ${least}) ${span}) ${least}))`;
}

/** The sum of the fields that the mask's runs of ones cut out. */
function masked(term: string, mask: bigint): string {
  const digits = mask.toString(2);
  const fields = [...digits.matchAll(/1+/g)].map(
    ({ 0: { length }, index }) =>
      `(- (mod ${term} ${2 ** (digits.length - index)}) (mod ${term} ${2 ** (digits.length - index - length)}))`,
  );
  return `(+ 0 ${fields.join(" ")})`;
}
