// Symbols that stand for something built from other terms.
import { remember } from "../core/maps";
import type { Axioms } from "./axioms";
import { Bool, freeVariables, type Sort, type Sym, type Term, type Variable } from "./term";
import type { Terms } from "./terms";

export class Names {
  private readonly symbols = new Map<string, Sym>();

  constructor(
    private readonly t: Terms,
    private readonly axioms: Axioms,
  ) {}

  /** The one symbol for a key. `describe` adds the axioms about it, if the solver ever sees it. */
  shared(key: string, parameters: readonly Sort[], sort: Sort, describe?: (symbol: Sym) => void): Sym {
    return remember(this.symbols, key, () => {
      const symbol: Sym = this.t.symbol(key, parameters, sort, { onUse: () => describe?.(symbol) });
      return symbol;
    });
  }

  /**
   * A function that is the same whenever the role and the basis are. The basis's free variables, but for `bound`, are its
   * hidden first arguments.
   */
  derived(role: string, basis: readonly Term[], bound: readonly Variable[], sort: Sort, args: readonly Term[] = []): Term {
    const all = [...freeVariables(basis).filter((each) => !bound.includes(each)), ...args];
    const key = `${role} ${sort} ${basis.map((each) => each.id).join(",")} ${bound.map((each) => each.id).join(",")}`;
    const symbol = remember(this.symbols, key, () =>
      this.t.symbol(
        role,
        all.map((each) => each.sort),
        sort,
        { basis },
      ),
    );
    return this.t.apply(symbol, ...all);
  }

  /** An equal term with no operator in it, which a trigger may therefore hold. With `facts`, the solver is told just those. */
  name(term: Term, facts?: (named: Term) => Term): Term {
    if (term.args.length === 0) return term;
    const symbol = remember(this.symbols, `${facts ? "described" : "name"} ${term.id}`, () => {
      const onUse = (): void => {
        const named = this.t.apply(symbol, ...term.free);
        const definition = this.t.forall(term.free, [[named]], facts?.(named) ?? this.t.operation("=", Bool, [named, term]));
        this.axioms.addAfter(symbol, definition);
      };
      const symbol: Sym = this.t.symbol(
        "name",
        term.free.map((each) => each.sort),
        term.sort,
        { role: "name", basis: [term], onUse },
      );
      return symbol;
    });
    return this.t.apply(symbol, ...term.free);
  }

  /** A fact that says nothing, but shows the term to the solver, so that triggers can match it. */
  mention(term: Term): Term {
    return this.t.apply(this.shared(`seen<${term.sort}>`, [term.sort], Bool), term);
  }
}
