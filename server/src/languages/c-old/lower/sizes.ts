// Gives each loop the invariants that C's types imply: arrays keep their sizes, and values stay within their types.
// They are checked like any others, so a mistake here could make a proof fail but not succeed.
import { placed } from "../../../core/build";
import type { Expr, Variable } from "../../../core/expressions";
import { append } from "../../../core/maps";
import { encoding, spelled } from "../../../core/origin";
import type { Block, Statement } from "../../../core/program";
import { freeNames } from "../../../core/shapes";
import type { Span } from "../../../core/span";
import { allStatements, targetsOf } from "../../../core/traversal";
import { dimensionsOf, sameShape, useAt } from "./build";
import type { Code } from "./code";
import { Snapshots } from "./moments";

/** For each array, a fact about the size of each of its first dimensions. Undefined where no run gets. */
type Known = ReadonlyMap<string, readonly Expr[]> | undefined;

/** The variables that these statements assign and do not declare. */
export function changedBy(statements: Block): Variable[] {
  const declared = new Set(statements.flatMap((each) => (each.kind === "declare" ? [each.variable.name] : [])));
  return [...new Map(statements.flatMap(targetsOf).map((each) => [each.name, each])).values()].filter(
    ({ name }) => !declared.has(name),
  );
}

function meet(a: Known, b: Known): Known {
  if (!a || !b || a === b) return a ?? b;
  return new Map([...a].map(([name, facts]) => [name, prefix(facts, (fact, depth) => b.get(name)?.[depth] === fact)]));
}

function prefix(facts: readonly Expr[], keeps: (fact: Expr, depth: number) => boolean): readonly Expr[] {
  const end = facts.findIndex((fact, depth) => !keeps(fact, depth));
  return end < 0 ? facts : facts.slice(0, end);
}

class Keeper {
  private known: Known;
  private readonly jumps = new Map<string, Known[]>();
  private readonly all: Statement[];
  /** The place of the last jump to each label. */
  private readonly lastJumps = new Map<string, number>();

  constructor(
    private readonly code: Code,
    body: Block,
    start: Known,
  ) {
    this.known = start;
    this.all = allStatements(body);
    for (const [place, each] of this.all.entries()) if (each.kind === "goto") this.lastJumps.set(each.label, place);
  }

  block(statements: Block): Block {
    return statements.flatMap((each) => this.statement(each));
  }

  private statement(statement: Statement): Block {
    const before = this.known;
    switch (statement.kind) {
      case "if": {
        const then = this.block(statement.then);
        const after = this.known;
        this.known = before;
        const otherwise = this.block(statement.otherwise);
        this.known = meet(after, this.known);
        return [{ ...statement, then, otherwise }];
      }
      case "while": {
        const { copies, invariants } = this.enter(allStatements(statement.body), statement.span);
        const head = this.known;
        const body = this.block(statement.body);
        this.known = head;
        return [...copies, { ...statement, invariants: [...invariants, ...statement.invariants], body }];
      }
      case "goto":
        append(this.jumps, statement.label, before);
        this.known = undefined;
        return [statement];
      case "label": {
        const last = this.lastJumps.get(statement.name);
        if (last === undefined) return [];
        this.known = (this.jumps.get(statement.name) ?? []).reduce(meet, before);
        const place = this.all.indexOf(statement);
        if (last < place) return [statement];
        const { copies, invariants } = this.enter(this.all.slice(place, last), statement.span);
        return [...copies, { ...statement, invariants }];
      }
      default:
        this.pass(statement);
        return [statement];
    }
  }

  private pass(statement: Statement): void {
    this.forget([statement]);
    const shape = this.code.shapes.get(statement);
    if (shape && this.known) this.known = new Map(this.known).set(shape.array, shape.facts);
  }

  private forget(statements: Block): void {
    const changed = statements
      .flatMap((each): readonly Variable[] => (each.kind === "declare" ? [each.variable] : targetsOf(each)))
      .map(({ name }) => name);
    if (changed.length === 0 || !this.known) return;
    const kept = [...this.known].map(([array, facts]) => {
      const stable = this.stableDimensions(array, statements);
      return [
        array,
        prefix(facts, (fact, depth) => depth < stable && !changed.some((name) => name !== array && freeNames(fact).has(name))),
      ] as const;
    });
    this.known = new Map(kept.filter(([, facts]) => facts.length > 0));
  }

  private stableDimensions(array: string, statements: Block): number {
    return statements.reduce((least, each) => {
      if (each.kind === "declare") return each.variable.name === array ? 0 : least;
      return each.kind === "assign" && each.target.name === array
        ? Math.min(least, this.code.resizings.get(each) ?? least)
        : least;
    }, Infinity);
  }

  /** Where a size is no longer known by an expression, it is compared with that of a copy from before the loop. */
  private enter(statements: Block, span: Span): { copies: Block; invariants: Expr[] } {
    this.forget(statements);
    const known = new Map(this.known);
    const entry = new Snapshots(this.code, "LoopEntry");
    const invariants = changedBy(statements).flatMap((variable) => {
      const { name, type } = variable;
      const stable = Math.min(dimensionsOf(type), this.stableDimensions(name, statements));
      let facts = known.get(name) ?? [];
      if (facts.length < stable) facts = sameShape(useAt(variable, span), useAt(entry.of(variable), span)).slice(0, stable);
      if (facts.length > 0) known.set(name, facts);
      const range = this.code.ranges.get(name);
      return [
        ...facts.map((fact) => implied(fact, span, `${spelled(variable)} might not keep its size.`)),
        ...(range ? [implied(range, span, `${spelled(variable)} might not be within its type.`)] : []),
      ];
    });
    this.known = known;
    return { copies: entry.statements, invariants };
  }
}

/** A fact that no user wrote. */
export function implied(fact: Expr, span: Span, text: string): Expr {
  return { ...placed(fact, span), reason: { text }, origin: encoding() };
}

/** Also drops the labels that nothing jumps to. */
export function keepSizes(code: Code, body: Block, start: ReadonlyMap<string, readonly Expr[]>): Block {
  return new Keeper(code, body, start).block(body);
}
