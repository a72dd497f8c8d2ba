// Where each statement of a body stands: in which blocks, in a loop or not, and at what place in the text.
import { remember } from "../../core/maps";
import { blocksOf, ownExpressions, variablesIn } from "../traversal";
import type { Block, Statement } from "../tree";

export interface Position {
  /** From the outermost inwards. */
  readonly scopes: readonly Block[];
  readonly order: number;
  readonly isInLoop: boolean;
}

export const OUTERMOST: Position = { scopes: [], order: -1, isInLoop: false };

export class Positions {
  readonly all = new Map<Statement, Position>();
  private readonly labels = new Map<string, Position>();
  private readonly declarations = new Map<string, Position>();
  private readonly lastUses = new Map<string, number>();
  private readonly jumps: (readonly [from: Position, label: string])[] = [];
  readonly jumpsBack: boolean;

  constructor(body: Block) {
    let order = 0;
    const walk = (block: Block, outer: readonly Block[], isInLoop: boolean): void => {
      const scopes = [...outer, block];
      for (const statement of block) {
        const position = { scopes, order: order++, isInLoop };
        this.all.set(statement, position);
        if (statement.kind === "label") this.labels.set(statement.name.text, position);
        if (statement.kind === "goto") this.jumps.push([position, statement.label.text]);
        if (statement.kind === "declare") remember(this.declarations, statement.variable.name, () => position);
        for (const name of variablesIn(ownExpressions(statement))) this.lastUses.set(name, position.order);
        for (const each of blocksOf(statement)) walk(each, scopes, isInLoop || statement.kind === "loop");
      }
    };
    walk(body, [], false);
    this.jumpsBack = this.jumps.some(([from, label]) => this.label(label).order < from.order);
  }

  of(statement: Statement): Position {
    return this.all.get(statement) ?? OUTERMOST;
  }

  label(name: string): Position {
    return this.labels.get(name) ?? OUTERMOST;
  }

  /** A parameter or a global is outside all blocks. */
  declaration(name: string): Position {
    return this.declarations.get(name) ?? OUTERMOST;
  }

  /** Whether the first variable exists wherever the second does. */
  outlives(name: string, other: string): boolean {
    const home = this.declaration(name).scopes.at(-1);
    return !home || this.declaration(other).scopes.includes(home);
  }

  /** Whether a run may jump past the variable's declaration, and then use it. */
  isSkipped(name: string): boolean {
    const { scopes, order } = this.declaration(name);
    const home = scopes.at(-1);
    const last = this.jumpsBack ? Infinity : (this.lastUses.get(name) ?? order);
    return this.jumps.some(([from, label]) => {
      const to = this.label(label);
      const lands = !!home && to.scopes.includes(home) && order < to.order && to.order < last;
      return lands && (from.order < order || !from.scopes.includes(home));
    });
  }

  /** The statements from a label to the last jump back to it. */
  cycleFrom(label: string): Statement[] {
    const { order } = this.label(label);
    const end = Math.max(order, ...this.jumps.flatMap(([from, name]) => (name === label ? from.order : [])));
    return end === order
      ? []
      : [...this.all].flatMap(([each, position]) => (order < position.order && position.order <= end ? each : []));
  }
}
