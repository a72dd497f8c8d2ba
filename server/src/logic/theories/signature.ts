import type { Axioms } from "../axioms";
import { Bool, type Sort, type Sym, type SymbolTraits, type Term } from "../term";
import type { Terms } from "../terms";

export type Operation = ((...args: Term[]) => Term) & { readonly symbol: Sym };

/** What a theory is built with. */
export interface TheoryContext {
  readonly t: Terms;
  readonly axioms: Axioms;
  /** Equality, which for collections compares their contents. */
  equal(a: Term, b: Term): Term;
  /** Lets the solver compare the contents of the collections at these places of two applications. */
  extensional(symbol: Sym, places?: readonly number[]): void;
}

/** The symbols of a theory at one sort. Its laws are stated when the solver first sees one of them. */
export abstract class Signature {
  protected readonly t: Terms;
  protected readonly axioms: Axioms;
  private stated = false;

  constructor(
    protected readonly context: TheoryContext,
    readonly sort: Sort,
  ) {
    this.t = context.t;
    this.axioms = context.axioms;
  }

  protected abstract laws(): void;

  protected declare(name: string, parameters: readonly Sort[], sort: Sort, traits: SymbolTraits = {}): Operation {
    const onUse = (): void => {
      if (this.stated) return;
      this.stated = true;
      this.laws();
    };
    const symbol = this.t.symbol(name, parameters, sort, { ...traits, role: name, onUse });
    return Object.assign((...args: Term[]) => this.t.apply(symbol, ...args), { symbol });
  }
}

/** A theory whose values are equal if their contents are. */
export abstract class Collection extends Signature {
  readonly equal = this.declare("equal", [this.sort, this.sort], Bool);
  readonly empty = this.declare("empty", [], this.sort)();

  /** `differ` says that two values differ at a witness. */
  protected extensionality(differ: (a: Term, b: Term) => Term): void {
    const { t, equal } = this;
    this.axioms.law([this.sort, this.sort], (a, b) => [
      [equal(a, b)],
      t.ite(equal(a, b), t.eq(a, b), t.and(t.ne(a, b), differ(a, b))),
    ]);
  }
}
