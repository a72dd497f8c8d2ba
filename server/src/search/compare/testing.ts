// Runs both members on one concrete input. Only this shows that they differ.
import type { Assumption } from "../../core/assumptions";
import { all, integer, UNPLACED } from "../../trees/build";
import type { Block, Method, Program, Statement } from "../../core/program";
import { allExpressions, allStatements, bodyExpressions, conjuncts, contractExpressions, isPure } from "../../core/traversal";
import type { Type } from "../../core/types";
import { type Choices, type Question, randomChoices } from "../../concrete/choices";
import { executeScript } from "../../concrete/execute";
import { allFields, type FieldChunk, fieldKey } from "../../concrete/heap";
import { type Cell, Machine } from "../../concrete/machine";
import { catchStop, Stop, type WentWrong } from "../../concrete/outcome";
import { produce } from "../../concrete/produce";
import { START, type State, withCells } from "../../concrete/state";
import { int, ref, type Value } from "../../concrete/values";
import { withBlocks } from "../blocks";
import { Prng } from "../numbers/sampling/state";
import { NameSupply } from "../transform/rename";
import { branch, label } from "../transform/statements";
import type { Hint } from "./hints";
import { hasPointers } from "./memories";
import { asMethod, both, type Pair, type Two } from "./product";
import { keyOf, Laws, Tables } from "./tables";

/** Runs get much fuel until two have used it up, and then little. The search is over once many have. */
const FUEL = { much: 100_000, little: 3000, generous: 2, most: 30 };

/** Above the objects of the input and of the tables. */
const FIRST_OPEN_OBJECT = 1_000_000;

export interface Ending {
  readonly method: Method;
  readonly failure?: WentWrong;
  readonly results: readonly Value[];
  /** By key. Those that the member never held have their values from the start. */
  readonly fields: ReadonlyMap<string, FieldChunk>;
  readonly choices: readonly (readonly [string, Value])[];
}

export interface Observation {
  readonly args: readonly Cell[];
  readonly fields: readonly FieldChunk[];
  readonly endings: Two<Ending>;
  readonly tables: Tables;
  /** Gives a location that neither run has read a value after all. */
  readonly read: (cell: Cell) => Value | undefined;
}

/** Loops become jumps, which keep the whole heap and need no invariant; and a postcondition only gives resources back. */
function runnable(method: Method, supply: NameSupply): Method {
  const visit = (block: Block): Block =>
    block.flatMap((statement): Block => {
      if (statement.kind === "label") return [{ ...statement, invariants: [] }];
      if (statement.kind !== "while") return [withBlocks(statement, visit)];
      const { condition, span } = statement;
      const head = supply.name("head");
      const body: Statement = { kind: "block", body: visit(statement.body), span };
      return [label(head), { ...branch(condition, [body, { kind: "goto", label: head, span }]), span: condition.span }];
    });
  if (!method.body) return method;
  return { ...method, body: visit(method.body), ensures: conjuncts(all(method.ensures)).filter((each) => !isPure(each)) };
}

export class DifferentialTester {
  private readonly program: Program;
  private readonly methods: Two<Method>;
  private readonly laws: Laws;
  private exhausted = 0;
  /** The program's own numbers, near which its branches turn. */
  private readonly literals: readonly bigint[];

  constructor(
    { program, members }: Pair,
    private readonly assume?: readonly Assumption[],
  ) {
    const supply = new NameSupply();
    // What a function promises is no part of what it computes.
    const functions = program.functions.map((each) => ({ ...each, ensures: [] }));
    this.program = { ...program, functions, methods: program.methods.map((each) => runnable(each, supply)) };
    this.methods = both(members, (each) => runnable(asMethod(each), supply));
    this.laws = new Laws(program);
    const roots = [...program.functions, ...program.methods].flatMap((each) => [
      ...contractExpressions(each),
      ...bodyExpressions(each),
    ]);
    this.literals = [
      ...new Set(allExpressions([integer(0), ...roots]).flatMap((each) => (each.kind === "integer" ? [each.value] : []))),
    ];
  }

  /** Nothing if the input does not meet both preconditions, or a run cannot be trusted to be one of the program. */
  observe(seed: number, hint?: Hint): Observation | undefined {
    if (!hint && this.exhausted >= FUEL.most) return undefined;
    const fuel = this.exhausted < FUEL.generous || (hint && seed === 1) ? FUEL.much : FUEL.little;
    const observation = catchStop(() =>
      new TestRun(this.program, this.methods, this.laws, fuel, seed, this.picker(seed), hint, this.assume).run(),
    );
    if (!(observation instanceof Stop)) return observation;
    if (observation.outcome.kind === "undecided" && observation.outcome.obstacle === "fuel") this.exhausted++;
    return undefined;
  }

  /** Later seeds also try the program's own numbers. */
  private picker(seed: number): (type: Type, allocated?: number) => Value | undefined {
    const random = randomChoices(seed);
    const prng = new Prng(seed);
    let count = 0;
    const plain = (type: Type, allocated = 0): Value | undefined => {
      count++;
      if (type.kind === "domain")
        return this.laws.constrained.has(type.name) ? undefined : { kind: "abstract", name: `value ${1 + prng.between(0, 2)}` };
      const value = random.value({ unknown: { kind: "variable", name: "" }, type, allocated });
      if (value?.kind !== "int" || seed < 80 || (seed + count) % 2 === 0) return value;
      return int(this.literals[((seed >> 1) + count) % this.literals.length] + (value.value % 2n));
    };
    return (type, allocated) =>
      this.laws.datatypes.pick(
        type,
        (bound) => prng.between(0, bound - 1),
        (each) => plain(each, allocated),
      );
  }
}

class TestRun implements Choices {
  /** It draws memories, also those that a contract leaves open. So it is absent if a callee has no body. */
  readonly below: Choices["below"];
  private readonly machine: Machine;
  private readonly tables: Tables;
  private readonly args: readonly Cell[];
  /** Undefined while the input is being built. */
  private inputs?: ReadonlySet<Question | undefined>;
  private own: ReadonlySet<string> = new Set();
  private choices: [string, Value][] = [];
  private readonly asked = new Set<Question>();

  constructor(
    private readonly program: Program,
    private readonly methods: Two<Method>,
    laws: Laws,
    fuel: number,
    seed: number,
    private readonly pick: (type: Type, allocated?: number) => Value | undefined,
    private readonly hint?: Hint,
    assume?: readonly Assumption[],
  ) {
    this.below = program.methods.every(({ body }) => body) ? randomChoices(seed).below : undefined;
    this.machine = new Machine(program, this, fuel, false, undefined, assume);
    this.tables = new Tables(laws, (type, key, tries) => (tries === 0 ? hint?.values.get(key) : undefined) ?? pick(type));
    this.args = this.machine
      .openVariables(methods[0].parameters)
      .map(([, cell], index) =>
        hint?.args[index] && !hasPointers([methods[0].parameters[index]]) ? { value: hint.args[index] } : cell,
      );
  }

  domainFunction: Choices["domainFunction"] = (application, args) => this.tables.apply(application, args);

  /** Past the input, only a member's own variables may be chosen. What a contract leaves open need not be possible at all. */
  value(question: Question): Value | undefined {
    const { unknown, type, allocated } = question;
    if (unknown.kind === "cell") return this.pick(type);
    if (this.inputs && !this.inputs.has(question)) {
      if (unknown.kind !== "variable" || !this.own.has(unknown.name)) return undefined;
      // A front end allocates by declaring a reference, so it must not be one that is in use.
      if (type.kind === "ref") return ref(FIRST_OPEN_OBJECT + this.asked.add(question).size);
      const value = this.pick(type, allocated);
      if (value) this.choices.push([unknown.name, value]);
      return value;
    }
    const again = this.asked.has(question);
    this.asked.add(question);
    if (unknown.kind !== "field" || again) return this.pick(type);
    const origin = this.tables.originOf(unknown.receiver);
    const key = origin
      ? `${keyOf(origin.application.name, origin.args)}.${unknown.field}`
      : fieldKey(unknown.receiver, unknown.field);
    return this.hint?.values.get(key) ?? this.pick(type);
  }

  run(): Observation {
    const { machine, args, tables } = this;
    const fields = new Map<string, FieldChunk>();
    const starts = both(this.methods, ({ name, span, parameters, requires }): State => {
      const store = new Map(parameters.map((each, index) => [each.name, args[index]]));
      const blank: State = { machine, member: name, site: span, store, heap: [], aside: [], labels: new Map() };
      const heap = produce(blank, requires, { cellFor: (receiver, field) => fields.get(fieldKey(receiver, field))?.cell });
      for (const chunk of allFields(heap).toReversed()) if (!fields.has(chunk.key)) fields.set(chunk.key, chunk);
      return { ...blank, heap, labels: new Map([[START, heap]]) };
    });
    const cells = [...args, ...[...fields.values()].map(({ cell }) => cell)];
    this.inputs = new Set(cells.map(({ question }) => question));
    const endings = both(starts, (start, index) => this.finish(start, this.methods[index], fields));
    const read = (cell: Cell) => {
      const value = catchStop(() => machine.read(cell, UNPLACED));
      return value instanceof Stop ? undefined : value;
    };
    this.own = new Set();
    return { args, fields: [...fields.values()], endings, tables, read };
  }

  private finish(start: State, method: Method, before: ReadonlyMap<string, FieldChunk>): Ending {
    const { name, body, results, span } = method;
    if (!body) throw new Stop({ kind: "undecided", obstacle: "uninterpreted", span });
    [this.own, this.choices] = [this.ownVariables(method), []];
    const { machine, choices } = this;
    const end = catchStop(() => executeScript(withCells(start, machine.openVariables(results)), body));
    if (end instanceof Stop) {
      if (end.outcome.kind !== "wrong" || !this.isOwnFault(end.outcome, name)) throw end;
      return { method, failure: end.outcome, results: [], fields: new Map(), choices };
    }
    const held = new Set(allFields(start.heap).map(({ key }) => key));
    const untouched = [...before.values()].filter(({ key }) => !held.has(key));
    const values = results.flatMap((each) => end.store.get(each.name) ?? []).map((cell) => machine.read(cell, span));
    return {
      method,
      results: values,
      fields: new Map([...untouched, ...allFields(end.heap)].map((each) => [each.key, each])),
      choices,
    };
  }

  /** A callee that breaks its postcondition, or a lack of permission, is a fault of the specification and not a behaviour. */
  private isOwnFault({ reason, span, member }: WentWrong, name: string): boolean {
    const promises = member === name ? [] : this.program.methods.flatMap(({ ensures }) => ensures);
    return !/permission|injective|wand/.test(reason) && !promises.some((each) => each.span === span);
  }

  private ownVariables({ results, body = [] }: Method): Set<string> {
    const statements = allStatements(body);
    if (statements.some(({ kind }) => kind === "isolated")) return new Set();
    const declared = statements.flatMap((each) => (each.kind === "declare" ? [each.variable] : []));
    const promised = new Set(this.program.methods.flatMap((each) => (each.body ? [] : each.results.map(({ name }) => name))));
    return new Set([...results, ...declared].map(({ name }) => name).filter((each) => !promised.has(each)));
  }
}
