// Checking goes declaration by declaration, and one that an edit did not touch is not checked again.
import type { Diagnostic } from "../core/diagnostics";
import { Expansion, MAX_TOTAL_EXPANSION } from "./problems";
import { ScopeIndex } from "./scope-index";

interface Kept<Result> {
  readonly result: Result;
  readonly index?: ScopeIndex;
  readonly nodes: number;
}

/**
 * The results for the declarations of one program. The reader gives the same object for a declaration as long as its text and
 * its place stay the same, and that object is the key.
 */
export class Results<Result extends { readonly diagnostics: readonly Diagnostic[] }> {
  private kept = new WeakMap<object, Kept<Result>>();
  private context: readonly unknown[] = [];
  private index?: ScopeIndex;
  private expanded = 0;

  /**
   * Starts an analysis. `context` must hold all that a result can depend on beside its own declaration: the signatures as a
   * string, and each declaration whose text or spans are copied into others. If any item differs, nothing is reused.
   */
  begin(context: readonly unknown[], index: ScopeIndex | undefined): void {
    const isSame = context.length === this.context.length && context.every((each, i) => each === this.context[i]);
    if (!isSame) this.kept = new WeakMap();
    this.context = context;
    this.index = index;
    this.expanded = 0;
  }

  /** `check` records in an index of the declaration's own. */
  of(declaration: object, check: (index: ScopeIndex | undefined, expansion: Expansion) => Result): Result {
    let entry = this.kept.get(declaration);
    if (!entry || this.index?.caret || this.expanded + entry.nodes > MAX_TOTAL_EXPANSION) {
      const [index, expansion] = [this.index && new ScopeIndex(this.index.caret), new Expansion(this.expanded)];
      entry = { result: check(index, expansion), index, nodes: expansion.nodes };
      // An error may point into other declarations, which can move. What is offered holds for one caret only.
      if (entry.result.diagnostics.length === 0 && !index?.caret) this.kept.set(declaration, entry);
    }
    this.expanded += entry.nodes;
    if (entry.index) this.index?.parts.push(entry.index);
    return entry.result;
  }
}
