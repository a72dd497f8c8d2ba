// Writes one block, one statement a line, and keeps its beliefs up to date.
import type { Dice } from "../../soundness/dice";
import { Beliefs, type Held, isWritable, namesIn } from "./beliefs";

/** Writes a few statements, or nothing if it does not apply. */
export type Rule = (writer: Writer) => void;

/** What the blocks of one program share. */
export interface Draft {
  readonly dice: Dice;
  readonly simpleRules: readonly Rule[];
  /** Those that have blocks inside, with further steps. */
  readonly nestingRules: readonly Rule[];
  readonly declarations: string[];
  /** The length of each array, by its name. */
  readonly sizes: Map<string, string>;
  /** How many more steps the program may take, over all its blocks. */
  steps: number;
  numbers: number;
}

/** A lock or an `invariant` block. It owns the place, whose value is at least `floor`. */
export interface Guard {
  readonly kind: "lock" | "atomic";
  readonly name: string;
  readonly place: string;
  readonly floor: string;
}

/** The block of which this code is one thread. */
export interface Team {
  readonly name: string;
  readonly iterator: string;
  readonly size: string;
  /** Each thread owns its element of this. */
  readonly array?: string;
  /** The variables that have one value in all threads. */
  readonly uniform: readonly string[];
}

export interface Scope {
  /** These never change. */
  readonly variables: readonly { readonly type: string; readonly name: string }[];
  /** What a method must be told of them. */
  readonly facts: readonly string[];
  /** Those that can be taken here. */
  readonly guards: readonly Guard[];
  /** Only where a barrier may stand. */
  readonly team?: Team;
}

const DEEPEST = 3;

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export class Writer {
  readonly lines: string[] = [];
  readonly dice: Dice;
  /** The names that end with this block. */
  private readonly locals: string[] = [];

  constructor(
    readonly draft: Draft,
    readonly beliefs: Beliefs,
    public scope: Scope,
    private readonly depth = 0,
  ) {
    this.dice = draft.dice;
  }

  emit(...lines: string[]): void {
    this.lines.push(...lines);
  }

  /** The last line of the heading gets the brace. */
  emitBlock(heading: readonly string[], body: readonly string[]): void {
    this.emit(...heading.slice(0, -1), `${heading[heading.length - 1]} {`, ...indented(body), "}");
  }

  /** No two are alike, so that a stale value differs from the true one. */
  constant(): string {
    return `${10 * ++this.draft.numbers}`;
  }

  name(prefix: string): string {
    const name = `${prefix}${++this.draft.numbers}`;
    this.locals.push(name);
    return name;
  }

  /** Puts a variable that never changes in scope. */
  bind(type: string, name: string, ...facts: string[]): void {
    this.scope = { ...this.scope, variables: [...this.scope.variables, { type, name }], facts: [...this.scope.facts, ...facts] };
  }

  declare(type: string, prefix: string, value: string): string {
    const name = this.name(prefix);
    this.emit(`${type} ${name} = ${value};`);
    this.bind(type, name);
    return name;
  }

  know(...facts: string[]): void {
    this.scope = { ...this.scope, facts: [...this.scope.facts, ...facts] };
  }

  pick(test: (held: Held) => boolean): Held | undefined {
    return this.dice.pickIfAny(this.beliefs.all.filter(test));
  }

  /** An unknown value is read into a variable. */
  valueOf(held: Held): string {
    const value = held.value ?? this.declare("int", "v", held.place);
    this.beliefs.set({ ...held, value });
    return value;
  }

  overwrite(held = this.pick(isWritable)): void {
    if (!held) return;
    const value = this.constant();
    this.emit(`${held.place} = ${value};`);
    this.beliefs.set({ ...held, value });
  }

  /** Gives up all or half of one or two things. */
  lend(test: (held: Held) => boolean): Beliefs {
    const lent = new Beliefs();
    for (let count = 1 + this.dice.below(2); count > 0; count--) {
      const held = this.pick((each) => test(each) && !lent.get(each.place));
      if (!held) break;
      const halves = held.kind !== "variable" && held.amount >= 1 / 4 && this.dice.oneIn(4);
      lent.set(this.beliefs.lose(held, halves ? held.amount / 2 : held.amount));
    }
    return lent;
  }

  gain(beliefs: Beliefs): void {
    for (const held of beliefs.all) this.beliefs.gain(held);
  }

  inner(beliefs: Beliefs, changes: Partial<Scope> = {}): Writer {
    return new Writer(this.draft, beliefs.copy(), { ...this.scope, ...changes }, this.depth + 1);
  }

  /** The beliefs that can be stated outside this block. */
  get lasting(): Beliefs {
    const isLocal = (text = "") => namesIn(text).some((name) => this.locals.includes(name));
    const kept = this.beliefs.all.filter(({ place }) => !isLocal(place));
    return new Beliefs(kept.map((held) => (isLocal(held.value) ? { ...held, value: undefined } : held)));
  }

  claimAll(): void {
    this.emit(`assert ${this.beliefs.toString()};`);
  }

  /** Stops after the mistake, which later statements could cover up. */
  steps(count: number): void {
    const { draft, dice } = this;
    for (let done = 0, tries = 0; done < count && tries < 6 * count && draft.steps > 0 && !dice.slipped; tries++) {
      const before = this.lines.length;
      draft.steps--;
      dice.pick(this.depth < DEEPEST && !dice.oneIn(3) ? draft.nestingRules : draft.simpleRules)(this);
      if (this.lines.length > before) done++;
      else draft.steps++;
    }
  }
}
