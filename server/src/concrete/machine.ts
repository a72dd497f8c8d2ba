// What lasts for a whole run: the program, the fuel, and the choices made so far.
import type { Assumption } from "../core/assumptions";
import type { Variable } from "../core/expressions";
import type { Field, FunctionDeclaration, Method, Predicate, Program, Statement } from "../core/program";
import type { Span } from "../core/span";
import { type Type, typeKey } from "../core/types";
import { Blocks, isMemory, isOfMemory } from "./blocks";
import type { Choices, Question, Unknown } from "./choices";
import { isWithin } from "./integers";
import { Stop } from "./outcome";
import type { State } from "./state";
import { equal, latestAllocation, type Value } from "./values";

/**
 * Holds the value of a variable or location. An arbitrary value stays open until it is first read, so that an assumption
 * can still pick one that suits it. An assignment makes a new cell, and so earlier states keep their values.
 */
export type Cell = { readonly value: Value; readonly question?: undefined } | OpenCell;
interface OpenCell {
  value?: Value;
  readonly question: Question;
  /** In place of the run's choices. */
  readonly draw?: () => Value;
}

/** The member itself has come to a loop's head, has taken a branch, or is done with a statement. */
export type Moment = { readonly statement: Statement; readonly state: State } & (
  { readonly kind: "head" | "done" } | { readonly kind: "branch"; readonly holds: boolean }
);

const MAX_DEPTH = 100;
const TRIES = 8;

function lookup<Item extends { readonly name: string }>(items: readonly Item[], name: string): Item {
  const found = items.find((each) => each.name === name);
  if (!found) throw new Error(`${name} is not declared`);
  return found;
}

export class Machine {
  allocated = 0;
  readonly blocks = new Blocks(this);
  /** The last state in which the member itself began a statement or a check. */
  reached?: State;
  private depth = 0;
  /** The open cells that have got a value, in that order. */
  private readonly trail: OpenCell[] = [];

  constructor(
    private readonly program: Program,
    readonly choices: Choices,
    public fuel: number,
    /** An instance of a predicate stands for its body, and a loop keeps the whole heap and has no invariants. */
    readonly ghostless = false,
    private readonly onMoment?: (moment: Moment) => void,
    private readonly assumptions: readonly Assumption[] = [],
  ) {}

  assumes = (name: Assumption): boolean => this.assumptions.includes(name);
  field = (name: string): Field => lookup(this.program.fields, name);
  predicate = (name: string): Predicate => lookup(this.program.predicates, name);
  function = (name: string): FunctionDeclaration => lookup(this.program.functions, name);
  method = (name: string): Method => lookup(this.program.methods, name);

  spend(span: Span, units = 1): void {
    this.fuel -= units;
    if (this.fuel < 0) throw new Stop({ kind: "undecided", obstacle: "fuel", span });
  }

  /** Runs one level of the program's recursion, which must end before JavaScript's stack does. */
  nested<Result>(span: Span, action: () => Result): Result {
    if (this.depth >= MAX_DEPTH) throw new Stop({ kind: "undecided", obstacle: "fuel", span });
    this.depth++;
    try {
      return action();
    } finally {
      this.depth--;
    }
  }

  observe(state: State): State {
    if (this.depth === 0) this.reached = state;
    return state;
  }

  note(moment: Moment): void {
    if (this.depth === 0) this.onMoment?.(moment);
  }

  open(unknown: Unknown, type: Type, allocated = this.allocated): Cell {
    return { question: { unknown, type, allocated } };
  }

  openVariables(variables: readonly Variable[]): [string, Cell][] {
    for (const { type, bounds } of variables) if (bounds && isMemory(type)) this.blocks.cellBounds.set(typeKey(type), bounds);
    return variables.map(({ name, type, bounds }) => [
      name,
      { question: { unknown: { kind: "variable", name }, type, bounds, allocated: this.allocated } },
    ]);
  }

  read(cell: Cell, span: Span): Value {
    if (!cell.question) return cell.value;
    if (cell.value) return cell.value;
    const { below } = this.choices;
    const isInvented = below && isOfMemory(cell.question.type);
    const value = cell.draw?.() ?? (isInvented ? this.blocks.invent(cell.question, below) : this.choices.value(cell.question));
    if (!value) throw new Stop({ kind: "undecided", obstacle: "uninterpreted", span });
    if (!this.settle(cell, value)) throw new Stop({ kind: "discarded", span });
    return value;
  }

  /** Whether the cell has the value, after giving it to the cell if that is still possible. */
  settle(cell: Cell, value: Value): boolean {
    if (cell.value) return equal(cell.value, value);
    if (!cell.question || latestAllocation(value) > cell.question.allocated) return false;
    if (cell.question.bounds && !isWithin(value, cell.question.bounds)) return false;
    cell.value = value;
    this.trail.push(cell);
    return true;
  }

  agree(a: Cell, b: Cell, span: Span): boolean {
    return a === b || (a.value ? this.settle(b, a.value) : this.settle(a, this.read(b, span)));
  }

  /** Gives a sequence that is still open these lengths. */
  shape(cell: Cell, lengths: readonly number[], span: Span): void {
    if (cell.value || !cell.question) return;
    this.spend(
      span,
      lengths.reduce((product, each) => product * Math.max(1, each), 1),
    );
    const value = this.choices.value({ ...cell.question, lengths });
    if (value) this.settle(cell, value);
  }

  /** Repeats an attempt that fails, with new values for the cells that it was the first to read. */
  search<Result>(attempt: () => Result, succeeded = (result: Result) => result !== false): Result {
    const mark = this.trail.length;
    for (let tries = 1; ; tries++) {
      const result = attempt();
      if (succeeded(result) || tries === TRIES || this.trail.length === mark) return result;
      for (const cell of this.trail.splice(mark)) cell.value = undefined;
    }
  }
}
