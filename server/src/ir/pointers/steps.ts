// Builds the statements that have no counterpart in the text.
import type { Assumption } from "../../core/assumptions";
import { assign, command, declare, HIDDEN, isTrue, use, type Wording } from "../build";
import { expect, variablesIn } from "../traversal";
import type { Block, Expr, Statement } from "../tree";
import type { Names } from "../work";
import { exactly, onlyIndex } from "./layout";
import type { Path, Prelude } from "./paths";

export type Write = readonly [target: Expr, value: Expr];

export function assume(assertion: Expr, under?: Assumption): Block {
  return isTrue(assertion) ? [] : [{ kind: "assume", assertion, span: assertion.span, origin: HIDDEN, under }];
}

export function performed(preludes: readonly Prelude[], words: Wording): Block {
  return preludes.flatMap((each) =>
    each.kind === "binding" ? declare(each.variable, each.value) : command("assert", each, words),
  );
}

/** The last one stands for the statement. */
export function inTurn(writes: readonly Write[], { span, origin, blame }: Statement): Block {
  return writes.map(([target, value], i) => {
    return {
      kind: "assign",
      target: expect(target, "variable"),
      value,
      span,
      origin: i === writes.length - 1 ? origin : HIDDEN,
      blame,
    };
  });
}

/** Keeps values in variables, so that assignments do not change them. */
export class Pins {
  readonly statements: Statement[] = [];

  constructor(private readonly names: Names) {}

  value(value: Expr): Expr {
    if (variablesIn([value]).size === 0) return value;
    const variable = { ...this.names.temporary("value", value.type, value.span), origin: HIDDEN };
    this.statements.push(declare(variable), assign(variable, value));
    return use(variable);
  }

  /** Of one place. */
  path(path: Path, words: Wording): Path {
    this.statements.push(...performed(path.preludes, words));
    const steps = path.steps.map((step) => {
      const index = step.kind === "index" ? onlyIndex(step) : undefined;
      return index && step.kind === "index" ? exactly(this.value(index), step.length) : step;
    });
    return { ...path, root: path.root.kind === "storage" ? path.root : this.value(path.root), steps, preludes: [] };
  }

  /** Assignments whose values are all of the state before the first. */
  together(writes: readonly Write[]): Write[] {
    const targets = variablesIn(writes.map(([target]) => target));
    return writes.map(([target, value], i) => [
      target,
      i > 0 && [...variablesIn([value])].some((each) => targets.has(each)) ? this.value(value) : value,
    ]);
  }
}
