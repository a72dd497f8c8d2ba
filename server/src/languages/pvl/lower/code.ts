// What is known at a statement, besides what an expression needs.
import type { Expr, Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import type { Value } from "../check/types";
import { inconsistent } from "../problems";
import type { Name } from "../syntax/tree";
import { quote, type Scope, textAt } from "./scope";

/** A stretch of code that no jump enters or leaves. */
export interface Zone {
  readonly description: string;
  readonly labels: Set<string>;
  readonly jumps: Name[];
  /** In the method's own zone: where `return` goes, and what it assigns. */
  readonly exit?: { readonly label: string; readonly result?: Value };
}

/** A variable that takes each value from `from` up to but without `to`. */
export interface Iterator {
  readonly variable: Variable;
  readonly from: Expr;
  readonly to: Expr;
}

/** The threads of one `par` block. */
export interface Team {
  readonly name?: string;
  readonly iterators: readonly Iterator[];
  /** What each thread holds throughout: of its own, and of the method's. */
  readonly own: readonly Expr[];
  readonly shared: readonly Expr[];
  /** The variables that must have one value in all threads at each barrier. */
  readonly barriers: Map<Statement, ReadonlySet<string>>;
}

/** A `fork` of a thread whose postcondition speaks of the state at that moment. */
export interface Fork {
  readonly label: string;
  readonly thread: Value;
  /** Tells this start of the thread from all others. */
  readonly stamp: Expr;
  /** How many labels came before it. */
  readonly labelCount: number;
}

export interface Code extends Scope {
  readonly labels: Set<string>;
  readonly zone: Zone;
  /** What each loop has as an invariant without saying so. */
  readonly everywhere: readonly Expr[];
  /** The `invariant` blocks around. One that an `atomic` around has taken is `undefined`. */
  readonly invariants: ReadonlyMap<string, Expr | undefined>;
  /** Those that come earlier in this block and in the blocks around it. */
  readonly forks: Fork[];
  /** In the proof of a wand, which is not run where it stands. */
  readonly isHypothetical?: boolean;
  /** The method has a `decreases` clause. */
  readonly mustEnd: boolean;
  /** Absent where a barrier cannot stand. */
  readonly team?: Team;
}

export function zone(description: string, exit?: Zone["exit"]): Zone {
  return { description, labels: new Set(), jumps: [], exit };
}

export function checkJumps({ work, labels, zone: own }: Code): void {
  for (const { text, span } of own.jumps.filter((each) => !own.labels.has(each.text))) {
    const isForeign = labels.has(text) || !own.exit;
    work.report(
      inconsistent(
        span,
        `There is no label ${text} in this ${own.description}.${isForeign ? " A jump cannot enter or leave a block with a contract." : ""}`,
      ).diagnostic,
    );
  }
}

export function refuseHypothetical(code: Code, span: Span): void {
  if (!code.isHypothetical) return;
  const keyword = keywordOf(code, span);
  throw inconsistent(keyword, `The proof of a wand is never run, so it cannot use \`${quote(code, keyword)}\`.`);
}

/** The first word of a statement, to blame in place of all its lines. */
export function keywordOf(scope: Scope, span: Span): Span {
  return { ...span, end: span.start + (/^\w+/.exec(textAt(scope, span, 40))?.[0].length ?? 1) };
}
