// Checking goes declaration by declaration, and one that an edit did not touch is not checked again.
import type { Diagnostic } from "../core/diagnostics";
import type { Span } from "../core/span";
import { Shift } from "../trees/moved";
import { Expansion, MAX_TOTAL_EXPANSION } from "./problems";
import { ScopeIndex } from "./scope-index";

interface Placed<Result> {
  readonly result: Result;
  readonly index?: ScopeIndex;
  readonly span?: Span;
}

interface Kept<Result> {
  /** As it was checked. */
  readonly first: Placed<Result>;
  latest: Placed<Result>;
  readonly nodes: number;
}

/** The results for the declarations of one program. The key of each is an object that stays the same as long as its text does. */
export class Results<Result extends { readonly diagnostics: readonly Diagnostic[] }> {
  private kept = new WeakMap<object, Kept<Result>>();
  private context: readonly unknown[] = [];
  private index?: ScopeIndex;
  private expanded = 0;

  /** `move` gives a result the spans that it has once its declaration has moved. */
  constructor(private readonly move: (result: Result, shift: Shift) => Result = (result, shift) => shift.copy(result)) {}

  /**
   * Starts an analysis. The context must hold all that a result can depend on beside its own declaration: the signatures as a
   * string, and each declaration whose text or spans are copied into others. If any item differs, nothing is reused.
   */
  begin(contextOf: () => readonly unknown[], index: ScopeIndex | undefined): void {
    // What is checked for a caret is neither reused nor kept.
    const context = index?.caret ? this.context : contextOf();
    const isSame = context.length === this.context.length && context.every((each, i) => each === this.context[i]);
    if (!isSame) this.kept = new WeakMap();
    this.context = context;
    this.index = index;
    this.expanded = 0;
  }

  /** `check` records in an index of the declaration's own. `span` is all the text that the key stands for, if that may move. */
  of(key: object, check: (index: ScopeIndex | undefined, expansion: Expansion) => Result, span?: Span): Result {
    let entry = this.kept.get(key);
    if (!entry || this.index?.caret || this.expanded + entry.nodes > MAX_TOTAL_EXPANSION) {
      const [index, expansion] = [this.index && new ScopeIndex(this.index.caret), new Expansion(this.expanded)];
      const first = { result: check(index, expansion), index, span };
      entry = { first, latest: first, nodes: expansion.nodes };
      // An error may point into other declarations, which can move. What is offered holds for one caret only.
      if (first.result.diagnostics.length === 0 && !index?.caret) this.kept.set(key, entry);
    }
    const { first } = entry;
    if (span && first.span && span.start !== entry.latest.span?.start) {
      const shift = new Shift([{ from: first.span, by: span.start - first.span.start }]);
      entry.latest = { result: this.move(first.result, shift), index: first.index?.moved(shift), span };
    }
    const { result, index } = entry.latest;
    this.expanded += entry.nodes;
    if (index) this.index?.parts.push(index);
    return result;
  }
}
