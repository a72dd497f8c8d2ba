// The ghost code and the invariants that a walk has noted, each at its place in the method.
import { placed } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { append } from "../../core/maps";
import { isWritten, spelled } from "../../core/origin";
import type { Block, Method, Statement, While } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../trees/shapes";
import { allExpressions, allStatements, statementExpressions, targetsOf } from "../../core/traversal";
import { BOOL } from "../../core/types";
import type { BlockPart } from "../../results/repair";
import { BlockIndex, type BlockPosition, blocksOf, newSpan } from "../blocks";
import type { Gatherer } from "./gather";
import { clausesOf, type Invariant } from "./invariants";
import { ScriptWriter } from "./script";
import { assigned, attempt, type State, Stuck } from "./state";
import { assignment, type GhostVariables } from "./variables";

/** Paths are never joined, so a method with many branches in a row is given up. */
const MOST_PATHS = 200;

export class Outline {
  readonly invariants = new Map<While, Invariant>();
  readonly blocks: BlockIndex;
  /** Those that ghost code may name. */
  readonly variables: readonly Variable[];
  private readonly additions: { readonly position: BlockPosition; readonly statements: Block }[] = [];
  private readonly wrapped = new Map<Expr, Expr>();

  constructor(
    private readonly gatherer: Gatherer,
    private readonly ghosts: GhostVariables,
    private readonly method: Method,
    /** If not, it keeps only the invariants. */
    private readonly writes: boolean,
  ) {
    this.blocks = new BlockIndex(method);
    const locals = allStatements(method.body ?? []).flatMap((each) =>
      each.kind === "declare" && !each.span.use ? [each.variable] : [],
    );
    // A parameter that is assigned to is hidden by its own copy.
    const parameters = method.parameters.filter(({ name }) => !locals.some((each) => spelled(each) === name));
    this.variables = [...parameters, ...method.results, ...locals].filter(
      (each) => isWritten(each) && !spelled(each).startsWith("\\"),
    );
  }

  /** The method with all that was noted. `more` has further facts for a loop. */
  written(more: (loop: While) => readonly Expr[] = () => []): Method {
    const wrap = (expr: Expr): Expr =>
      allExpressions([expr]).some((each) => this.wrapped.has(each)) ? rewrite(expr, (each) => this.wrapped.get(each)) : expr;
    const visit = (block: Block, owner: Statement | undefined, part: BlockPart): Block => {
      const added = new Map<number, Statement>();
      const at = new Map<number, Statement[]>();
      for (const { position, statements } of this.additions)
        if (position.owner === owner && position.part === part) for (const each of statements) append(at, position.index, each);
      block.forEach((statement, index) => {
        const each = blocksOf(statement).reduce(
          (rebuilt, [name, inner]) => ({ ...rebuilt, [name]: visit(inner, statement, name) }),
          statement,
        );
        const invariant = statement.kind === "while" && this.invariants.get(statement);
        if (each.kind === "while" && invariant) {
          const clauses = clausesOf(invariant).map((clause) => placed(clause, newSpan()));
          const split = clauses.length - invariant.carried.length - invariant.passed.length;
          added.set(index, {
            ...each,
            condition: wrap(each.condition),
            invariants: [...each.invariants, ...clauses.toSpliced(split, 0, ...more(statement))],
          });
        } else if (each.kind === "if") added.set(index, { ...each, condition: wrap(each.condition) });
        else added.set(index, each.kind === "assign" ? { ...each, value: wrap(each.value) } : each);
      });
      return [...[...added].flatMap(([index, each]) => [...(at.get(index) ?? []), each]), ...(at.get(block.length) ?? [])];
    };
    return { ...this.method, body: visit(this.method.body ?? [], undefined, "body") };
  }

  /** The variables that an invariant of the loop may name. */
  scopeOf(loop: While): Variable[] {
    const position = this.blocks.of(loop);
    const reads = allStatements(this.method.body ?? []).flatMap((each) =>
      statementExpressions(each).filter((expr) => !targetsOf(each).some((target) => target === expr)),
    );
    const read = new Set(
      allExpressions([...reads, ...this.method.requires, ...this.method.ensures]).flatMap((each) =>
        each.kind === "variable" ? [each.name] : [],
      ),
    );
    return (position ? this.blocks.scope(position) : []).filter((each) => this.variables.includes(each) && read.has(each.name));
  }

  /** In a language with `return`, the assignment of the result. */
  isReturn(statement: Statement): boolean {
    return (
      statement.kind === "assign" &&
      this.method.results.some((each) => each.name === statement.target.name && !this.variables.includes(each))
    );
  }

  /** Writes down the steps that the states have taken. */
  flush(position: BlockPosition | undefined, states: readonly State[]): State[] {
    if (states.length > MOST_PATHS) throw new Stuck();
    if (states.every(({ steps }) => steps.length === 0)) return [...states];
    if (!position) throw new Stuck();
    if (this.writes) this.additions.push({ position, statements: this.script(position, states) });
    return states.map((each) => ({ ...each, steps: [] }));
  }

  private script(position: BlockPosition | undefined, states: readonly State[]): Statement[] {
    const scope = position ? this.blocks.scope(position) : this.variables;
    const visible = this.variables.filter((each) => scope.includes(each));
    const script = new ScriptWriter(this.gatherer, visible, this.ghosts.all).write(states);
    // What goes before a `for` loop cannot name its variables.
    const named = new Set(
      allStatements(script)
        .flatMap(statementExpressions)
        .flatMap((each) => [...freeNames(each)]),
    );
    if (this.variables.some((each) => named.has(each.name) && !visible.some(({ name }) => name === each.name))) throw new Stuck();
    return script;
  }

  /** Keeps a value in a ghost variable, in case it is wanted when it has no other name. */
  keep(position: BlockPosition | undefined, states: readonly State[], target: Variable, value: Expr): State[] {
    if (!this.writes || !position) return [...states];
    const scope = [...this.blocks.scope(position), ...this.ghosts.all];
    if (value.kind === "variable" && !scope.some(({ name }) => name === value.name)) return [...states];
    this.additions.push({ position, statements: [assignment({ target, value })] });
    return states.map((each) => assigned(each, target.name, this.gatherer.value(each, value, each.store)));
  }

  /** Puts the steps that the states have taken around a condition, as `unfolding`s. */
  wrap(condition: Expr, states: readonly State[]): void {
    const steps = this.writes ? this.script(undefined, states) : [];
    const wrapped = steps.reduceRight((body: Expr, step): Expr => {
      if (step.kind !== "unfold") throw new Stuck();
      return { kind: "unfolding", type: BOOL, span: condition.span, access: step.access, body };
    }, condition);
    if (steps.length > 0) this.wrapped.set(condition, wrapped);
  }

  /** Writes the steps that an action ends with, unless they need a condition or a value that it has kept. Then it is undone. */
  ifPlain(position: BlockPosition | undefined, action: () => State[]): State[] | undefined {
    const mark = this.additions.length;
    const states = attempt(() => {
      const ends = action();
      const inside = this.additions.slice(mark).flatMap(({ statements }) => statements);
      const kept = new Set(inside.flatMap(targetsOf).map(({ name }) => name));
      const script = allStatements(this.script(position, ends));
      const isKept = (each: Expr): boolean => each.kind === "variable" && kept.has(each.name);
      const own = script.filter(({ kind }) => kind !== "assign");
      const isPlain =
        ![...inside, ...script].some(({ kind }) => kind === "if") &&
        !allExpressions(own.flatMap(statementExpressions)).some(isKept);
      return isPlain ? this.flush(position, ends) : undefined;
    });
    if (!states) this.additions.length = mark;
    return states;
  }
}
