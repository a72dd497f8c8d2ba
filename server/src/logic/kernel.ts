// The only place that makes terms. It checks sorts and shares equal terms, and simplifies nothing.
import { remember } from "../core/maps";
import type { Rational } from "../core/rational";
import { Bool, NO_VARIABLES, freeVariables, plainName, sameTerms } from "./term";
import type { Operator, Sort, Sym, SymbolTraits, Term, Trigger, Variable } from "./term";

const ids = (terms: readonly Term[]): string => terms.map((each) => each.id).join(",");
/** Small enough for V8 to keep it unboxed. */
const hashOf = (terms: readonly Term[]): number => terms.reduce((hash, { id }) => (hash * 8191 + id) & 0x3fffffff, 0);

const newTable = () => new Map<number, Term[]>();
const newList = (): Term[] => [];

export class Kernel {
  private readonly table = new Map<string, Term>();
  /** Applications and operations, by their head and the hash of their arguments. */
  private readonly compounds = new Map<string, Map<number, Term[]>>();
  private readonly variables = new Map<string, Variable>();
  protected readonly placeholders = new Set<Variable>();
  private terms = 2;
  private symbols = 0;
  readonly true: Term = { kind: "boolean", id: 0, sort: Bool, args: [], free: NO_VARIABLES, value: true };
  readonly false: Term = { kind: "boolean", id: 1, sort: Bool, args: [], free: NO_VARIABLES, value: false };

  /** Unknowns made from now on have a `birth` of at least this. */
  get now(): number {
    return this.symbols;
  }

  /** A new symbol; the name is only a hint for people who read the queries. */
  symbol(hint: string, parameters: readonly Sort[], sort: Sort, traits: SymbolTraits = {}): Sym {
    const name = traits.interpreted ? hint : `${plainName(hint).replace(/^[\d.]/, "_")}@${this.symbols++}`;
    return { name, parameters, sort, ...traits };
  }

  /** The same key and sort give the same variable, so that a quantifier built twice is one term. */
  variable(key: string, sort: Sort): Variable {
    const known = this.variables.get(`${key} ${sort}`);
    if (known) return known;
    const free: Variable[] = [];
    const id = this.terms++;
    const made: Variable = { kind: "variable", id, sort, args: [], free, name: `?${plainName(key)}.${id}` };
    free.push(made);
    this.variables.set(`${key} ${sort}`, made);
    return made;
  }

  /** A variable for a part of a trigger that may match anything. It is bound by whichever quantifier has that trigger. */
  placeholder(index: number, sort: Sort): Variable {
    const made = this.variable(`any${index}`, sort);
    this.placeholders.add(made);
    return made;
  }

  /** A variable that occurs in no term yet. */
  newVariable(sort: Sort): Variable {
    return this.variable(`n${this.terms}`, sort);
  }

  number(value: Rational, sort: Sort): Term {
    return this.share(`${sort} ${value.toString()}`, (id) => ({ kind: "number", id, sort, args: [], free: NO_VARIABLES, value }));
  }

  apply(symbol: Sym, ...args: readonly Term[]): Term {
    return this.compound(symbol.interpreted ? `${symbol.name}:` : symbol.name, symbol.sort, args, (id) => {
      if (args.length !== symbol.parameters.length || args.some((each, index) => each.sort !== symbol.parameters[index])) {
        throw new Error(
          `${symbol.name} takes (${symbol.parameters.join(" ")}), not (${args.map((each) => each.sort).join(" ")})`,
        );
      }
      return { kind: "application", id, sort: symbol.sort, args, free: freeVariables(args), symbol };
    });
  }

  /** All operands have one sort, but for the condition of an `ite`. */
  operation(operator: Operator, sort: Sort, args: readonly Term[]): Term {
    return this.compound(operator, sort, args, (id) => {
      const operands = operator === "ite" ? args.slice(1) : args;
      if (operands.some((each) => each.sort !== operands[0].sort)) {
        throw new Error(`${operator} of (${args.map((each) => each.sort).join(" ")})`);
      }
      return { kind: "operation", id, sort, args, free: freeVariables(args), operator };
    });
  }

  protected quantifier(variables: readonly Variable[], triggers: readonly Trigger[], body: Term): Term {
    return this.share(`forall ${ids(variables)} ${triggers.map(ids).join(";")} ${body.id}`, (id) => {
      const free = freeVariables([body, ...triggers.flat()]).filter((each) => !variables.includes(each));
      return { kind: "forall", id, sort: Bool, args: [body], free, variables, triggers };
    });
  }

  private compound(head: string, sort: Sort, args: readonly Term[], make: (id: number) => Term): Term {
    const alike = remember(remember(this.compounds, head, newTable), hashOf(args), newList);
    for (const each of alike) if (each.sort === sort && sameTerms(each.args, args)) return each;
    return alike[alike.push(make(this.terms++)) - 1];
  }

  private share(key: string, make: (id: number) => Term): Term {
    let term = this.table.get(key);
    if (!term) this.table.set(key, (term = make(this.terms++)));
    return term;
  }
}
