// Many sample runs of one method: to see what its loops do, and to find inputs on which it fails.
import type { Assumption } from "../../../core/assumptions";
import type { Expr } from "../../../core/expressions";
import { append } from "../../../core/maps";
import type { Method, Program, While } from "../../../core/program";
import { freeNames } from "../../../trees/shapes";
import { allExpressions, allStatements, bodyExpressions, conjuncts, contractExpressions } from "../../../core/traversal";
import { LARGEST_PLAIN } from "../polynomial";
import { type Plan, SampleRun } from "./execute";
import { type Definition, Prng, snapshot, type SampleState } from "./state";

/** The state at one arrival at a loop's head. */
export interface Sample {
  readonly state: SampleState;
  /** The arrival before it, in the same execution of the loop. */
  readonly previous?: SampleState;
  /** Of that execution. */
  readonly ending: { state?: SampleState };
}

const LARGEST_SIZE = 9;
const LARGE_SIZE = 400;
const SAMPLING = { runs: 64, tries: 1500, fuel: 12_000, total: 150_000, kept: 220 };

export class Runs {
  private readonly definitions: ReadonlyMap<string, Definition>;
  readonly constants: readonly number[];
  /** The large constants that bound loops. */
  readonly scaled: readonly bigint[];

  constructor(
    private readonly program: Program,
    private readonly method: Method,
    private readonly assume: readonly Assumption[] = [],
  ) {
    this.definitions = definitionsOf(program);
    const literals = integersIn([...contractExpressions(method), ...bodyExpressions(method)]);
    this.constants = literals.map(Number).filter((each) => Number.isSafeInteger(each * 1000));
    const statements = allStatements(method.body ?? []);
    const conditions = statements.flatMap((each) => (each.kind === "while" ? [each.condition] : []));
    const bounds = statements.flatMap((each) =>
      each.kind === "assign" && each.value.type.kind === "int" && conditions.some((test) => freeNames(test).has(each.target.name))
        ? [each.value]
        : [],
    );
    this.scaled = integersIn([...conditions, ...bounds].flatMap(outsideCells)).filter((each) => each > LARGEST_PLAIN);
  }

  of(variant: Method): Runs {
    return new Runs(this.program, variant, this.assume);
  }

  /** The same number gives the same plan. Sizes are at most `largest`, and with `scale` so are the large bounds. */
  plan(number: number, largest: number, fuel: number, scale = false): Plan {
    const prng = new Prng(number * 7919 + 1);
    const [low, high] = [
      [-2, 3],
      [-9, 20],
      [1, 40],
      [0, 1],
      [-50, 50],
      [-30, -1],
    ][number % 6];
    const special = (): number => this.constants[prng.between(0, this.constants.length - 1)] + prng.between(-1, 1);
    const datum = (): number =>
      this.constants.length > 0 && number % 4 === 3 && prng.oneIn(3) ? special() : prng.between(low, high);
    const pickSize = (): number => (prng.oneIn(12) ? 0 : prng.between(1, largest));
    const size = (): number => {
      if (!prng.oneIn(6)) return pickSize();
      const odd = prng.oneIn(2) && this.constants.length > 0 ? special() : prng.between(-3, 0);
      return scale && odd > LARGEST_PLAIN ? pickSize() : odd;
    };
    const literals = new Map(scale ? this.scaled.map((each) => [each, prng.between(2, largest)]) : []);
    const setting = {
      definitions: this.definitions,
      literals,
      labels: new Map(),
      tables: new Map(),
      assume: this.assume,
      pickSize,
      horizon: 1,
      calls: 0,
    };
    return { distribution: { prng, size, datum }, setting, fuel };
  }

  run(plan: Plan, method = this.method): SampleRun {
    return new SampleRun(this.program, method, plan);
  }

  /** The most iterations that each loop has made in one execution, on small and on large inputs. */
  iterations(): Map<While, number> {
    const [most, current] = [new Map<While, number>(), new Map<While, number>()];
    const listen: Plan["listen"] = (event) => {
      if (event.kind === "head" && event.first) current.set(event.statement, 0);
      if (event.kind !== "test" || event.statement.kind !== "while") return;
      const count = (current.get(event.statement) ?? 0) + Number(event.holds);
      current.set(event.statement, count);
      most.set(event.statement, Math.max(count, most.get(event.statement) ?? 0));
    };
    for (let [number, steps] = [0, 0]; number < SAMPLING.runs && steps < SAMPLING.total; number++)
      steps += this.run({
        ...this.plan(number, number % 2 ? LARGEST_SIZE : LARGE_SIZE, SAMPLING.fuel),
        listen,
        lenient: true,
      }).steps;
    return most;
  }

  /** For each loop in the order of the text, a fair selection of the states at its head, in no order. */
  samples(largest = LARGEST_SIZE): Sample[][] {
    const found = new Map<While, Sample[]>();
    const loops = allStatements(this.method.body ?? []).filter((each) => each.kind === "while");
    const reached = new Map<While, number>();
    let steps = 0;
    for (let number = 0; number < SAMPLING.tries && steps < SAMPLING.total; number++) {
      const wanted = new Set(loops.filter((each) => (reached.get(each) ?? 0) < SAMPLING.runs));
      if (wanted.size === 0) break;
      const latest = new Map<While, Sample>();
      const listen: Plan["listen"] = (event, now) => {
        if ((event.kind !== "head" && event.kind !== "exit") || !wanted.has(event.statement)) return;
        const before = latest.get(event.statement);
        if (event.kind === "exit") {
          if (before) before.ending.state = snapshot(now);
          return;
        }
        const state = snapshot(now);
        const sample = event.first || !before ? { state, ending: {} } : { state, previous: before.state, ending: before.ending };
        latest.set(event.statement, sample);
        append(found, event.statement, sample);
      };
      steps += 20 + this.run({ ...this.plan(number, largest, SAMPLING.fuel, true), listen, lenient: true }).steps;
      for (const loop of latest.keys()) reached.set(loop, (reached.get(loop) ?? 0) + 1);
    }
    return loops.map((each) => select(found.get(each) ?? []));
  }
}

/** Shuffles. The short runs, in which most corner cases lie, get as large a share as the long ones. */
function select(samples: readonly Sample[]): Sample[] {
  const prng = new Prng(samples.length);
  const counts = new Map<object, number>();
  for (const { state } of samples) counts.set(state.setting, (counts.get(state.setting) ?? 0) + 1);
  return samples
    .map((sample) => ({ sample, rank: prng.between(1, 1 << 20) * Math.sqrt(counts.get(sample.state.setting) ?? 1) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, SAMPLING.kept)
    .map(({ sample }) => sample);
}

function integersIn(roots: readonly Expr[]): bigint[] {
  return [...new Set(allExpressions(roots).flatMap((each) => (each.kind === "integer" ? [each.value] : [])))];
}

/** The conjuncts that compare no element of an array: a constant that is compared with one is data. */
function outsideCells(expr: Expr): Expr[] {
  return conjuncts(expr).filter(
    (part) => !allExpressions([part]).some((each) => each.kind === "collection" && each.operator === "index"),
  );
}

function definitionsOf({ functions, predicates, domains }: Program): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const { name, parameters, body } of [...functions, ...predicates]) if (body) definitions.set(name, { parameters, body });
  for (const axiom of domains.flatMap(({ axioms }) => axioms).flatMap(({ body }) => conjuncts(body))) {
    if (axiom.kind !== "quantifier" || axiom.quantifier !== "forall" || axiom.body.kind !== "binary") continue;
    const { operator, left, right } = axiom.body;
    if (operator !== "eq" || left.kind !== "domainApplication" || definitions.has(left.name)) continue;
    const parameters = left.args.flatMap((each) => (each.kind === "variable" ? [each] : []));
    const distinct = new Set(parameters.map(({ name }) => name)).size;
    if (distinct === left.args.length && distinct === axiom.variables.length)
      definitions.set(left.name, { parameters, body: right });
  }
  return definitions;
}
