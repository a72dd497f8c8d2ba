// Triggers for a quantifier that applies no function to its variables. A token is a predicate that holds of everything, and is
// stated of the operands of each product and quotient in a question, and of its integer unknowns.
import { remember } from "../../core/maps";
import { Bool, Int, mentions, subterms, type Sym, type Term } from "../../logic/term";
import type { Terms } from "../../logic/terms";
import { type Claim, isNonlinear } from "./theory";

export class Tokens {
  private readonly symbols = new Map<string, Sym>();

  constructor(private readonly t: Terms) {}

  ofProducts({ variables, body }: Claim): Term[] {
    const isOwn = (term: Term) => mentions(term, variables);
    return this.products(subterms([body], ({ kind }) => kind !== "forall").filter(isOwn));
  }

  ofVariables({ variables }: Claim): Term[] {
    return variables.filter(({ sort }) => sort === Int).map((each) => this.token("integer", [each]));
  }

  /** Those of the terms that a trigger in the formula waits for. */
  statedFor(formula: Term, terms: readonly Term[]): Term[] {
    if (this.symbols.size === 0) return [];
    const headOf = (term: Term) => (term.kind === "application" ? term.symbol : undefined);
    const awaited = new Set(
      subterms([formula]).flatMap((each) => (each.kind === "forall" ? each.triggers.flat().map(headOf) : [])),
    );
    const bound = subterms(terms).flatMap((each) => (each.kind === "forall" ? each.variables : []));
    const outside = subterms(terms, ({ kind }) => kind !== "forall");
    const parts = [...new Set([...outside, ...subterms(terms).filter((each) => !mentions(each, bound))])];
    const unknowns = parts.filter(({ sort, kind, args }) => sort === Int && kind !== "number" && args.length === 0);
    const integers = [this.t.int(0), ...unknowns].map((each) => this.token("integer", [each]));
    return [...this.products(parts), ...integers].filter((each) => awaited.has(headOf(each)));
  }

  private products(terms: readonly Term[]): Term[] {
    return terms.flatMap((each) =>
      each.kind === "operation" && isNonlinear(each) ? [this.token(each.operator, each.args)] : [],
    );
  }

  private token(name: string, args: readonly Term[]): Term {
    const sorts = args.map(({ sort }) => sort);
    return this.t.apply(
      remember(this.symbols, `${name} ${sorts.join()}`, () => this.t.symbol("token", sorts, Bool)),
      ...args,
    );
  }
}
