// What a quick fix adds to a program. It never removes or changes anything.
import type { Access, Expr, PredicateInstance } from "../core/expressions";
import type { Block } from "../core/program";
import type { Span } from "../core/span";

export type BlockPart = "body" | "then" | "otherwise" | "script";
export type ClauseKeyword = "requires" | "ensures" | "invariant";

/** `context` is both of the others. */
export interface BlockClause {
  readonly keyword: "requires" | "ensures" | "context";
  readonly assertion: Expr;
}

/**
 * `owner` is the span of a member or of a statement. No span that places an insertion comes from a macro's body.
 * New nodes have a span in the file `NOWHERE`. If the wand of a new `package` or `apply`, or the assertion of a new clause, has
 * a real span, it is the program's own text there, which may be copied with its macros.
 */
export type Insertion =
  /**
   * Before the statement at `before`, or else at the end of the block, which may not be written yet (an `else`, a script).
   * The statements are `fold`, `unfold`, `apply`, `package` with its script, `assert` in that, calls of lemmas, `if` around such, and
   * the declarations and assignments of ghost variables.
   */
  | {
      readonly kind: "statements";
      readonly owner: Span;
      readonly part: BlockPart;
      readonly before?: Span;
      /** The statement that they follow. If it is a `return`, they run once its value has been computed. */
      readonly after?: Span;
      readonly statements: Block;
    }
  /** `unfolding`s around an expression, the outermost first. */
  | { readonly kind: "unfolding"; readonly around: Span; readonly accesses: readonly Access<PredicateInstance>[] }
  /** Before the clause whose assertion is at `before`, or else after the last clause with this keyword. */
  | {
      readonly kind: "clause";
      readonly owner: Span;
      readonly keyword: ClauseKeyword;
      readonly before?: Span;
      readonly assertion: Expr;
    }
  /** The whole contract of a parallel block or a barrier. */
  | { readonly kind: "contract"; readonly owner: Span; readonly clauses: readonly BlockClause[] }
  /** A `decreases` clause after the others, or the measure of the one at `bare`, which has none. */
  | { readonly kind: "measure"; readonly owner: Span; readonly bare?: Span; readonly measure: readonly Expr[] };

export interface Repair {
  /** Those at one place are in the order that they are to have. */
  readonly insertions: readonly Insertion[];
  /** The members that get a `requires` or `ensures` clause, and the others that get a measure. */
  readonly changedContracts: readonly string[];
  /** Members that use those, verified before, and will not with the new contract. */
  readonly brokenCallers: readonly string[];
}
