// The `decreases` clauses that a routine lacks. A written measure promises that all which runs under it ends, so one clause
// draws in others: those of inner loops, of the rest of a recursion, and of callees.
import { binary, conditional, integer, le, placed, size } from "../../trees/build";
import { Dependencies } from "../../trees/dependencies";
import type { Diagnostic } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import type { Block, Decreases, Method, Program, While } from "../../core/program";
import { allExpressions, allStatements, conjuncts } from "../../core/traversal";
import type { EngineOptions } from "../../engine";
import type { Insertion } from "../../results/repair";
import { withBlocks } from "../blocks";
import { errorKey } from "../trial";
import { Candidates, minus } from "./candidates";
import { executed, Gaps } from "./gaps";
import { callsIn, type Routine } from "./routines";
import { measure, MeasureSearch, type Tuple, withRoutines } from "./search";

export interface Measured {
  /** With the measures as guesses, which the engine checks without the orders that a front end brings in for written ones. */
  readonly program: Program;
  readonly insertions: readonly Insertion[];
  /** The routines that have got one, on themselves or on a loop. */
  readonly routines: readonly string[];
}

/** With `must`, the routine is to promise an end even if it has no clause. Undefined if a measure is not found. */
export function lackingMeasures(program: Program, name: string, options: EngineOptions, must = false): Measured | undefined {
  const clauses = new LackingClauses(program, options);
  if (!clauses.complete(name, must)) return undefined;
  const { changed, insertions } = clauses;
  return { program: withRoutines(program, [...changed.values()]), insertions, routines: [...changed.keys()] };
}

class LackingClauses {
  readonly insertions: Insertion[] = [];
  readonly changed = new Map<string, Routine>();
  private readonly visited = new Set<string>();
  private readonly gaps: Gaps;

  constructor(
    private readonly program: Program,
    private readonly options: EngineOptions,
  ) {
    this.gaps = new Gaps(program);
  }

  complete(name: string, must: boolean): boolean {
    const routine = [...this.program.functions, ...this.program.methods].find((each) => each.name === name);
    if (!routine || this.visited.has(name)) return true;
    const promises = must || hasMeasure(routine);
    const recursion = promises ? this.gaps.groupOf(routine) : [];
    const group = recursion.length > 0 ? recursion : [routine];
    for (const each of group) this.visited.add(each.name);
    if (recursion.some(lacksMeasure)) {
      const tuples = this.ofRecursion(recursion);
      if (!tuples) return false;
      for (const [at, each] of recursion.entries())
        if (lacksMeasure(each)) this.changed.set(each.name, { ...each, decreases: this.write(each, tuples[at]) });
    } else if (must && routine.decreases.length === 0) {
      // That a method with no body ends is the user's to say.
      if (!routine.body && routine.kind === "method") return false;
      this.changed.set(name, { ...routine, decreases: this.write(routine, []) });
    }
    return group.every((each) =>
      each.kind === "method"
        ? this.inMethod(each, promises)
        : !promises || callsIn(each).every(({ callee }) => this.asks(callee)),
    );
  }

  /** A callee with a clause answers for itself. */
  private asks(callee: string): boolean {
    const routine = [...this.program.functions, ...this.program.methods].find(({ name }) => name === callee);
    return routine?.decreases.length !== 0 || this.complete(callee, true);
  }

  private inMethod(method: Method, promises: boolean): boolean {
    const body = method.body ?? [];
    const code = executed(promises ? body : allStatements(body).filter((each) => each.kind === "while" && hasMeasure(each)));
    const found = new Map<While, Partial<While>>();
    for (const each of new Set(code)) {
      if (each.kind === "call" && !this.asks(each.method)) return false;
      if (each.kind !== "while" || !lacksMeasure(each)) continue;
      const bound = this.ofLoop(method, each);
      if (!bound) return false;
      const { tuple, invariant } = bound;
      if (invariant) this.insertions.push({ kind: "clause", owner: each.span, keyword: "invariant", assertion: invariant });
      found.set(each, { decreases: this.write(each, tuple), invariants: withInvariant(each, invariant) });
    }
    if (found.size === 0) return true;
    const { decreases } = this.changed.get(method.name) ?? method;
    this.changed.set(method.name, { ...method, decreases, body: withLoopClauses(body, (each) => found.get(each)) });
    return true;
  }

  private ofRecursion(group: readonly Routine[]): Tuple[] | undefined {
    if (group.some(({ decreases }) => decreases.some(({ kind, condition }) => kind !== "measure" || condition))) return undefined;
    const bare = group.map(unmeasured);
    const fixed = group.map((each) => (lacksMeasure(each) ? undefined : each.decreases[0].measure.map(asNumber)));
    return this.searchIn(bare).search.ofRecursion(bare, fixed);
  }

  /** If the method has other errors, the measure may need an invariant that is still to be found. Then the likeliest one is taken. */
  private ofLoop(method: Method, loop: While): { readonly tuple: Tuple; readonly invariant?: Expr } | undefined {
    const bare = unmeasured(method);
    const twin = allStatements(bare.body ?? [])[allStatements(method.body ?? []).indexOf(loop)];
    const { search, fails } = this.searchIn([bare]);
    const tuple = twin.kind === "while" ? search.ofLoop(bare, twin) : undefined;
    if (tuple) return { tuple };
    // `while (i != n)` ends only if the counter stays on its side.
    const sides = conjuncts(loop.condition).flatMap((each) =>
      each.kind === "binary" && each.operator === "ne" && each.left.type.kind === "int"
        ? [
            { invariant: le(each.left, each.right), tuple: [minus(each.right, each.left)] },
            { invariant: binary("ge", each.left, each.right), tuple: [minus(each.left, each.right)] },
          ]
        : [],
    );
    const side = sides.find(({ invariant, tuple }) => {
      const clauses = { invariants: withInvariant(loop, invariant), decreases: measure(tuple, loop.span) };
      return (
        search.failures([{ ...bare, body: withLoopClauses(bare.body ?? [], (each) => (each === twin ? clauses : undefined)) }])
          ?.size === 0
      );
    });
    if (side ?? (!fails && loop.invariants.length > 0)) return side;
    const likeliest = new Candidates(this.program, this.options.printer).ofLoop(loop).find(({ value }) => isWritable(value));
    return likeliest && { tuple: [likeliest.value] };
  }

  private searchIn(routines: readonly Routine[]): { readonly search: MeasureSearch; readonly fails: boolean } {
    const whole = withRoutines(this.program, routines);
    const slice = new Dependencies(whole).slice(routines[0]);
    // A slice has only the contracts of the methods that are called.
    const program = routines.length > 1 ? whole : slice;
    const plain = new MeasureSearch(program, this.options);
    const known = new Set(routines.flatMap((each) => plain.errorsOf(each)).map(errorKey));
    const tolerates = (error: Diagnostic) => known.has(errorKey(error));
    return { search: new MeasureSearch(program, this.options, { admits: isWritable, tolerates }), fails: known.size > 0 };
  }

  private write(owner: Routine | While, tuple: Tuple): Decreases[] {
    this.insertions.push(measureInsertion(owner, tuple));
    return measure(
      tuple.map((each) => placed(each, owner.span)),
      owner.span,
    );
  }
}

function measureInsertion({ span, decreases }: Routine | While, tuple: Tuple): Insertion {
  return { kind: "measure", owner: span, bare: decreases.at(0)?.span, measure: tuple.map(asWritten) };
}

function hasMeasure({ decreases }: Routine | While): boolean {
  return decreases.some(({ kind }) => kind === "measure");
}

/** It has no clause, or the bare keyword. */
export function lacksMeasure({ decreases }: Routine | While): boolean {
  return decreases.every(({ kind, measure, condition }) => kind === "measure" && measure.length === 0 && !condition);
}

function withInvariant({ invariants, span }: While, added: Expr | undefined): readonly Expr[] {
  return added ? [...invariants, placed(added, span)] : invariants;
}

function withLoopClauses(block: Block, clauses: (loop: While) => Partial<While> | undefined): Block {
  return block.map((each) => {
    const rebuilt = withBlocks(each, (inner) => withLoopClauses(inner, clauses));
    return each.kind === "while" && rebuilt.kind === "while" ? { ...rebuilt, ...clauses(each) } : rebuilt;
  });
}

function unmeasured<Kind extends Routine>(routine: Kind): Kind {
  const body = routine.kind === "method" && routine.body && { body: withLoopClauses(routine.body, () => ({ decreases: [] })) };
  return { ...routine, decreases: [], ...body };
}

/** The value of a data type whose height this is. */
function heightOf(value: Expr): Expr | undefined {
  return value.kind === "collection" && value.operator === "size" && value.args[0].type.kind === "domain"
    ? value.args[0]
    : undefined;
}

const asWritten = (value: Expr): Expr => heightOf(value) ?? value;

function asNumber(value: Expr): Expr {
  if (value.type.kind === "bool") return conditional(value, integer(1), integer(0));
  return ["domain", "seq", "set", "multiset", "map"].includes(value.type.kind) ? size(value) : value;
}

/** A height or an instance can be a component, but not a part of one. */
export function isWritable(value: Expr): boolean {
  return allExpressions([value]).every((each) => each === value || (!heightOf(each) && each.type.kind !== "instance"));
}
