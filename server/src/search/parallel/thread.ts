// Runs one thread symbolically: which locations it touches between its barriers, and what it leaves in them.
import { conditional, eq, not, rebuild, UNPLACED, use } from "../../trees/build";
import type { Expr, FieldAccess, VariableUse } from "../../core/expressions";
import { isWritten } from "../../core/origin";
import type { Block, Statement } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, conjuncts } from "../../core/traversal";
import { Polynomial, shifted } from "../numbers/polynomial";
import { choice, decided, forThread, mentions, shortened, soleThread, solved } from "./conditions";

/** The threads of a block. */
export interface Team {
  readonly iterators: readonly { readonly variable: VariableUse; readonly from: Expr; readonly to: Expr }[];
  /** What each thread knows of its numbers. */
  readonly range: readonly Expr[];
  /** The code before, between and after the barriers. */
  readonly phases: readonly Block[];
  readonly barriers: readonly Statement[];
  /** The families that each thread may read by the method's context. */
  readonly shared: readonly string[];
}

export interface Touch {
  readonly location: FieldAccess;
  readonly phase: number;
  /** As much of the path's condition as a contract can test without a permission. */
  readonly guard: readonly Expr[];
  readonly writes: boolean;
}

/** What all threads of a team have written by the end of a phase. */
export interface Written {
  readonly team: Team;
  readonly location: FieldAccess;
  readonly guard: readonly Expr[];
  readonly value: Expr;
}

export const bare = (expr: Expr): Expr => rebuild(expr, (each) => (each.kind === "asserting" ? each.body : each));

/** An element of an array is a field of a function of the array and the index. */
export function indexOf({ receiver }: FieldAccess): Expr | undefined {
  return receiver.kind === "domainApplication" && receiver.args.length === 2 ? receiver.args[1] : undefined;
}

/** The same for all elements of an array. */
export function familyOf(location: FieldAccess): string {
  const { field, receiver } = location;
  return `${field} ${shapeOf(receiver.kind === "domainApplication" && indexOf(location) ? receiver.args[0] : receiver)}`;
}

export function samePlace(a: FieldAccess, b: FieldAccess): boolean {
  const [first, second] = [indexOf(a), indexOf(b)];
  return familyOf(a) === familyOf(b) && (!first || !second || Polynomial.of(first).minus(second).constant === 0);
}

/** Undefined for a thread that has a loop, a call or a nested block, or a barrier under a condition. */
export function teamOf(body: Block): Team | undefined {
  const iterators: Team["iterators"][number][] = [];
  let rest = body;
  for (;;) {
    const [first, second] = [rest.at(0), rest.at(1)];
    const [low, high] = second?.kind === "inhale" ? conjuncts(bare(second.assertion)) : [];
    if (first?.kind !== "declare" || second?.kind !== "inhale" || low.kind !== "binary" || high.kind !== "binary") break;
    iterators.push({ variable: use(first.variable), from: low.left, to: high.right });
    rest = rest.slice(2);
  }
  const range = body
    .slice(0, 2 * iterators.length)
    .flatMap((each) => (each.kind === "inhale" ? conjuncts(bare(each.assertion)) : []));
  const [phases, barriers]: [Statement[][], Statement[]] = [[[]], []];
  const add = (statement: Statement): void => {
    if (statement.kind !== "block") phases[barriers.length].push(statement);
    else if (!statement.body.some((each) => each.kind === "isolated" && each.lacksContract === "barrier"))
      statement.body.forEach(add);
    else phases[barriers.push(statement)] = [];
  };
  rest.forEach(add);
  const context = allExpressions(rest.flatMap((each) => (each.kind === "inhale" ? [bare(each.assertion)] : [])));
  const shared = context.flatMap((each) =>
    each.kind === "acc" && each.location.kind === "field" ? [familyOf(each.location)] : [],
  );
  return phases.every(isStraight) ? { iterators, range, phases, barriers, shared } : undefined;
}

function isStraight(block: Block): boolean {
  return block.every((each) => {
    if (each.kind === "if") return isStraight(each.then) && isStraight(each.otherwise);
    if (each.kind === "inhale" || each.kind === "exhale") return !isWritten(each);
    return each.kind === "block" ? isStraight(each.body) : ["declare", "assign", "write", "assert"].includes(each.kind);
  });
}

/** The condition under which some thread of the team has `location` in the place of `pattern`, and what it makes of expressions. */
export function whoHas({ iterators, range }: Team, pattern: FieldAccess, guard: readonly Expr[], location: FieldAccess) {
  if (iterators.length !== 1) return undefined;
  const [{ variable, from: first }] = iterators;
  const [from, to] = [indexOf(pattern), indexOf(location)];
  const sole = soleThread(guard, variable) ?? (mentions(pattern, variable) ? undefined : first);
  const other = sole ?? (from && to && solved(from, variable, to));
  if (!other) return undefined;
  const theirs = (expr: Expr) => forThread(expr, variable, other);
  const tests = [...range, ...guard].map(theirs);
  return { tests: sole && from && to ? [eq(to, theirs(from)), ...tests] : tests, theirs };
}

/** What a location holds after these writes, in terms of the method's start. */
export function valueAfter(history: readonly Written[], location: FieldAccess, facts: readonly Expr[]): Expr {
  const start: Expr = { kind: "old", type: location.type, span: UNPLACED, body: location };
  return history.reduce<Expr>((before, { team, location: pattern, guard, value }) => {
    if (familyOf(pattern) !== familyOf(location)) return before;
    const writer = whoHas(team, pattern, guard, location);
    if (writer) return choice(shortened(writer.tests, facts), writer.theirs(value), before);
    return samePlace(pattern, location) ? choice(shortened(guard, facts), value, before) : before;
  }, start);
}

interface State {
  readonly locals: Map<string, Expr>;
  readonly cells: Map<FieldAccess, Expr>;
}

export class ThreadRun {
  readonly touches: Touch[] = [];
  /** The reads that gave a value from `valueAfter`, which a contract must tell the thread. */
  readonly told: (Touch & { readonly value: Expr })[] = [];
  /** At the start of each phase, and at the end. */
  readonly histories: (readonly Written[])[];
  private phase = 0;

  /** A location that `stays` as it is from a phase on stands for its own value. */
  constructor(
    private readonly team: Team,
    history: readonly Written[],
    private readonly stays: (location: FieldAccess, phase: number) => boolean,
  ) {
    this.histories = [history];
    let locals = new Map<string, Expr>();
    for (const block of team.phases) {
      const state = this.run(block, { locals, cells: new Map() }, []);
      const written = [...state.cells].map(([location, value]) => {
        const guard = guardOf(this.touches.filter((each) => each.phase === this.phase && samePlace(each.location, location)));
        return { team, location, guard, value: decided(value, [...team.range, ...guard]) };
      });
      this.histories.push([...this.histories[this.phase++], ...written]);
      locals = state.locals;
    }
  }

  private run(block: Block, start: State, path: readonly Expr[]): State {
    let state = { locals: new Map(start.locals), cells: new Map(start.cells) };
    for (const each of block) {
      if (each.kind === "block") state = this.run(each.body, state, path);
      else if (each.kind === "assign") state.locals.set(each.target.name, this.value(each.value, state, path));
      else if (each.kind === "assert" && isWritten(each)) this.value(each.assertion, state, path);
      else if (each.kind === "write") {
        const value = this.value(each.value, state, path);
        state.cells.set(this.touch(each.target, state, path, true).location, value);
      } else if (each.kind === "if") {
        const condition = this.value(each.condition, state, path);
        const branches = [
          this.run(each.then, state, [...path, ...conjuncts(condition)]),
          this.run(each.otherwise, state, [...path, not(condition)]),
        ];
        state = this.joined(condition, branches, path);
      }
    }
    return state;
  }

  private joined(condition: Expr, [yes, no]: readonly State[], path: readonly Expr[]): State {
    const locals = new Map(
      [...no.locals].map(([name, value]) => [name, choice([condition], yes.locals.get(name) ?? value, value)]),
    );
    const cells = [...new Set([...yes.cells.keys(), ...no.cells.keys()])].map((location) => {
      const [a, b] = [yes, no].map(
        ({ cells }, at) => cells.get(location) ?? this.initial(location, [...path, at === 0 ? condition : not(condition)]),
      );
      return [location, choice([condition], a, b)] as const;
    });
    return { locals: new Map([...yes.locals, ...locals]), cells: new Map(cells) };
  }

  private value(expr: Expr, state: State, path: readonly Expr[]): Expr {
    return rewrite(bare(expr), (each) => {
      const under = (guard: Expr, inner: Expr) => this.value(inner, state, [...path, ...conjuncts(guard)]);
      if (each.kind === "variable") return state.locals.get(each.name);
      if (each.kind === "old") return each;
      if (each.kind === "conditional") {
        const condition = this.value(each.condition, state, path);
        return { ...each, condition, then: under(condition, each.then), otherwise: under(not(condition), each.otherwise) };
      }
      if (each.kind === "binary" && ["and", "or", "implies"].includes(each.operator)) {
        const left = this.value(each.left, state, path);
        return { ...each, left, right: under(each.operator === "or" ? not(left) : left, each.right) };
      }
      if (each.kind !== "field") return undefined;
      const cases = this.wrapped(each);
      if (cases) return this.value(cases, state, path);
      const { location } = this.touch(each, state, path, false);
      return state.cells.get(location) ?? this.initial(location, path);
    });
  }

  /** `a[(t + 1) % n]` as `t < n - 1 ? a[t + 1] : a[0]`, and likewise to the left: the solver cannot invert a remainder. */
  private wrapped(access: FieldAccess): Expr | undefined {
    const [index, { receiver }, iterator] = [indexOf(access), access, this.team.iterators.at(0)];
    if (!iterator || receiver.kind !== "domainApplication" || index?.kind !== "binary") return undefined;
    if (index.operator !== "remainder" && index.operator !== "mod") return undefined;
    const { variable, from, to } = iterator;
    const offset = Polynomial.of(index.left).minus(variable);
    const step = offset.constant ?? offset.minus(to).constant;
    if (Polynomial.of(from).constant !== 0 || (step !== 1 && step !== -1)) return undefined;
    const at = (place: Expr): Expr => ({ ...access, receiver: { ...receiver, args: [receiver.args[0], place] } });
    const [edge, across] = step > 0 ? [shifted(to, -1), from] : [from, shifted(to, -1)];
    return conditional(eq(variable, edge), at(across), at(shifted(variable, step)));
  }

  /** At the start of the phase. */
  private initial(location: FieldAccess, path: readonly Expr[]): Expr {
    if (this.stays(location, this.phase)) return location;
    const guard = heapless(path);
    const value = valueAfter(this.histories[this.phase], location, [...this.team.range, ...guard]);
    this.told.push({ location, phase: this.phase, guard, writes: false, value });
    return value;
  }

  /** Equal locations become one object. */
  private touch(access: FieldAccess, state: State, path: readonly Expr[], writes: boolean): Touch {
    const found = { ...access, receiver: this.value(access.receiver, state, path) };
    const location = this.touches.find((each) => samePlace(each.location, found))?.location ?? found;
    const touch = { location, phase: this.phase, guard: heapless(path), writes };
    this.touches.push(touch);
    return touch;
  }
}

const heapless = (path: readonly Expr[]) => path.filter((test) => allExpressions([test]).every(({ kind }) => kind !== "field"));

/** The tests that all the touches are under. */
export function guardOf([first, ...others]: readonly Touch[]): Expr[] {
  return first.guard.filter((test) => others.every(({ guard }) => guard.some((each) => shapeOf(each) === shapeOf(test))));
}
