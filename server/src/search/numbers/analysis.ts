// What can be read off the text of a method's loops: counters, scopes, and the accesses to arrays.
import { use } from "../../trees/build";
import type { Access, Expr, PredicateInstance, Variable } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Block, Method, Program, Statement, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import {
  allExpressions,
  allStatements,
  assignedIn,
  bodyExpressions,
  contractExpressions,
  isPure,
  statementExpressions,
} from "../../core/traversal";
import { assignmentOf, type ArrayCell, cellsIn } from "./cells";
import { type Counter, countingOf } from "./counters";
import { bare, factsOf, mentions, readsHeap } from "./formulas";
import { atHead, type Progress, progressThrough, START } from "./iteration";
import { Polynomial } from "./polynomial";

export interface Loop {
  readonly statement: While;
  readonly parent?: Loop;
  /** The variables that can be named at its head. */
  readonly scope: readonly Variable[];
  readonly assigned: ReadonlySet<string>;
  /** The variables to which an iteration gives an arbitrary value. */
  readonly chosen: ReadonlySet<string>;
  /** The values that assigned variables have before it, where those are known in terms that it leaves alone. */
  readonly starts: ReadonlyMap<string, Expr>;
  /** What variables that it leaves alone are, in terms of the state at the head of the loop around it. */
  readonly locals: ReadonlyMap<string, Expr>;
  /** The shapes of the variables that stay at a small constant, which says the same more simply. */
  readonly constants: ReadonlySet<string>;
  /** Of several, the one that the condition bounds. */
  readonly counter?: Counter;
  /** The other counters, in terms of that one. */
  readonly companions: ReadonlyMap<string, Expr>;
  /** What has been assumed on the way to it, permissions too. */
  readonly assumed: readonly Expr[];
}

export interface ArrayAccess extends ArrayCell {
  /** The innermost loop around it, and the conditions that lead to it from there. */
  readonly loop?: Loop;
  readonly guards: readonly Expr[];
  /** Set on a write. */
  readonly value?: Expr;
}

interface Context {
  readonly loop?: Loop;
  readonly progress: ReadonlyMap<Statement, Progress>;
  readonly scope: Variable[];
  readonly values: Map<string, Expr>;
  readonly assumed: Expr[];
}

/** An assignment in a loop, in terms of the state at its head. */
export interface Update {
  readonly loop: Loop;
  readonly guards: readonly Expr[];
  readonly target: Expr;
  readonly value: Expr;
}

export class LoopAnalysis {
  /** In the order of the text. */
  readonly loops: Loop[] = [];
  readonly accesses: ArrayAccess[] = [];
  readonly updates: Update[] = [];
  /** All that is evaluated, each with the loop around it. */
  readonly expressions: { readonly expr: Expr; readonly loop?: Loop }[] = [];
  /** Names for quantifiers to bind, which the method does not use. */
  readonly spare: readonly string[];
  private constants?: readonly number[];
  private readonly heapFunctions: ReadonlySet<string>;

  constructor(
    readonly program: Program,
    readonly method: Method,
  ) {
    this.heapFunctions = new Set(program.functions.filter(({ requires }) => !requires.every(isPure)).map(({ name }) => name));
    const scope = [...method.parameters, ...method.results];
    const names = [
      ...[...scope, ...program.fields, ...program.functions, ...program.predicates, ...program.methods].map(spelled),
      ...allStatements(method.body ?? []).flatMap((each) => (each.kind === "declare" ? [spelled(each.variable)] : [])),
      ...allExpressions([...contractExpressions(method), ...bodyExpressions(method)]).flatMap((each) =>
        each.kind === "variable" ? [spelled(each)] : [],
      ),
    ];
    const taken = new Set(names);
    const numbered = Array.from({ length: taken.size + 6 }, (_, number) => `k${number + 1}`);
    this.spare = ["k", "l", "u", "v", "w", "z", ...numbered].filter((each) => !taken.has(each));
    const context: Context = {
      progress: new Map(),
      scope,
      values: new Map(),
      assumed: method.requires.map(bare).flatMap(factsOf),
    };
    this.walk(method.body ?? [], context);
    for (const each of contractExpressions(method)) this.note(each, context, START);
  }

  /** Whether a number is small, or next to one in the text. Other bounds are mostly those of the sample runs themselves. */
  isNear(value: number): boolean {
    this.constants ??= [
      1,
      ...allExpressions(this.expressions.map(({ expr }) => expr)).flatMap((each) =>
        each.kind === "integer" ? [Math.abs(Number(each.value))] : [],
      ),
    ];
    return this.constants.some((each) => Math.abs(Math.abs(value) - each) <= 1);
  }

  /** Whether it is the front end's business, and no goal of the search. */
  isAboutSizes(fact: Expr): boolean {
    const isSize = (each: Expr): boolean => each.kind === "collection" && each.operator === "size";
    return this.method.sequencesAreArrays === true && allExpressions([fact]).some(isSize);
  }

  /** The fields and predicates that the expressions name, and those inside these predicates. */
  resourcesIn(exprs: readonly Expr[]): Set<string> {
    const named = (roots: readonly Expr[]): string[] =>
      allExpressions(roots).flatMap((each) =>
        each.kind === "field" ? [each.field] : each.kind === "predicate" ? [each.predicate] : [],
      );
    const found = new Set(named(exprs));
    for (const name of found)
      for (const inner of named(this.program.predicates.flatMap((each) => (each.name === name ? bodyExpressions(each) : []))))
        found.add(inner);
    return found;
  }

  /** Whether the loop may change its value. A loop forgets all that it holds of the heap. */
  varies(expr: Expr, loop: Pick<Loop, "assigned">): boolean {
    return mentions(expr, loop.assigned) || readsHeap(expr, this.heapFunctions);
  }

  private walk(block: Block, context: Context): void {
    const { values } = context;
    const nested = (): Context => ({
      ...context,
      scope: [...context.scope],
      values: new Map(values),
      assumed: [...context.assumed],
    });
    for (const statement of block) {
      if (statement.kind === "block") {
        this.walk(statement.body, { ...context, scope: [...context.scope] });
        continue;
      }
      const progress = context.progress.get(statement) ?? START;
      if (statement.kind === "while") this.enter(statement, nested(), progress);
      else if (statement.kind === "if") {
        this.note(statement.condition, context, progress);
        this.walk(statement.then, nested());
        this.walk(statement.otherwise, nested());
      } else this.step(statement, context, progress);
      const assigned = assignedIn([statement]);
      for (const [name, value] of values)
        if (statement.kind === "label" || assigned.has(name) || mentions(value, assigned)) values.delete(name);
      if (statement.kind === "assign" && !mentions(statement.value, assigned))
        values.set(statement.target.name, bare(statement.value));
    }
  }

  private step(statement: Statement, context: Context, progress: Progress): void {
    if (statement.kind === "declare") context.scope.push(statement.variable);
    if (statement.kind === "assume" || statement.kind === "inhale") context.assumed.push(...factsOf(bare(statement.assertion)));
    if (statement.kind === "fold" || statement.kind === "unfold")
      this.exchange(statement.kind, statement.access, context.assumed);
    const assignment = assignmentOf(statement);
    if (!assignment) {
      for (const each of statementExpressions(statement)) this.note(each, context, progress);
      return;
    }
    const target = assignment.target.kind === "variable" ? assignment.target : atHead(assignment.target, progress);
    const [value, { loop }, { guards }] = [this.note(assignment.value, context, progress), context, progress];
    if (loop) this.updates.push({ loop, guards, target, value });
    this.expressions.push({ expr: target, loop });
    this.accesses.push(
      ...cellsIn(target).map((cell, index) => ({ ...cell, loop, guards, value: index === 0 ? value : undefined })),
    );
  }

  /** Trades an instance for its body, or the other way round. */
  private exchange(kind: "fold" | "unfold", instance: Access<PredicateInstance>, assumed: Expr[]): void {
    const { predicate, args } = instance.location;
    const { parameters = [], body } = this.program.predicates.find(({ name }) => name === predicate) ?? {};
    const inside = body
      ? factsOf(replaceVariables(bare(body), new Map(parameters.map(({ name }, index) => [name, args[index]]))))
      : [];
    const [lost, gained] = kind === "fold" ? [inside, [instance]] : [[instance], inside];
    assumed.splice(0, Infinity, ...assumed.filter((each) => !lost.some((other) => shapeOf(other) === shapeOf(each))), ...gained);
  }

  private note(written: Expr, { loop }: Context, progress: Progress): Expr {
    const [expr, { guards }] = [atHead(written, progress), progress];
    this.expressions.push({ expr, loop });
    this.accesses.push(...cellsIn(expr).map((cell) => ({ ...cell, loop, guards })));
    return expr;
  }

  private enter(statement: While, context: Context, { computed }: Progress): void {
    const assigned = assignedIn(statement.body);
    const starts = new Map<string, Expr>();
    for (const [name, written] of context.values) {
      const value = replaceVariables(written, starts);
      if (assigned.has(name) && !this.varies(value, { assigned })) starts.set(name, value);
    }
    const { scope, assumed } = context;
    const { counter, companions } = countingOf(statement, scope, starts);
    const values = new Map([...context.values].filter(([name, value]) => !assigned.has(name) && !mentions(value, assigned)));
    const locals = new Map([...computed].filter(([name]) => !assigned.has(name)));
    const choices = allStatements(statement.body).filter(({ kind }) => kind === "declare" || kind === "call");
    const loop = {
      chosen: assignedIn(choices),
      constants: new Set(scope.filter(({ name }) => isSmall(values.get(name))).map((each) => shapeOf(use(each)))),
      statement,
      parent: context.loop,
      scope: [...scope],
      assigned,
      starts,
      locals,
      assumed: [...assumed],
      counter,
      companions,
    };
    this.loops.push(loop);
    const inside = { ...context, loop, values, progress: progressThrough(statement.body) };
    this.note(statement.condition, inside, START);
    assumed.push(...statement.invariants.map(bare).flatMap(factsOf));
    this.walk(statement.body, inside);
  }
}

const isSmall = (value?: Expr): boolean => value?.type.kind === "int" && Polynomial.of(value).constant !== undefined;

/** The loop and those around it, the innermost first. */
export function nestOf(loop: Loop | undefined): Loop[] {
  return loop ? [loop, ...nestOf(loop.parent)] : [];
}
