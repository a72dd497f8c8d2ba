// A method as Horn clauses: one unknown relation for each loop's head, and two for each callee whose contract is sought.
import { element, size, use, variable } from "../../../trees/build";
import type { Expr, Variable } from "../../../core/expressions";
import { append, remember } from "../../../core/maps";
import type { Block, Call, Method, Program, Statement, While } from "../../../core/program";
import { assignedIn, conjuncts } from "../../../core/traversal";
import type { Type } from "../../../core/types";
import type { EngineOptions } from "../../../engine";
import { Inapplicable } from "../../transform/rename";
import { roleOf } from "../../transform/statements";
import { LoopAnalysis } from "../analysis";
import { lookaheadsOf } from "../goals";
import { type Constant, isNumeral, sortOf, type Symbolic, type SymbolicStore, termOf, Translator } from "./terms";

/** Of each array it has only the size, and the element at its indices, which stand for any. */
export interface Relation {
  readonly name: string;
  readonly indices: readonly Variable[];
  readonly terms: readonly Expr[];
}

/** A fact about all indices, for some of them. */
type Universal = (indices: readonly string[]) => string;

/** The runs that have come here from one point. */
interface Flow {
  /** The relations that held there. */
  readonly origin: readonly Universal[];
  readonly universals: readonly Universal[];
  readonly reach: string;
  readonly store: SymbolicStore;
}

const HIGHEST_RANK = 2;
const MOST_INSTANCES = 4;
const MOST_CLAUSES = 300;

const rankOf = (type: Type): number =>
  type.kind === "seq" ? 1 + rankOf(type.element) : type.kind === "int" || type.kind === "bool" ? 0 : Infinity;

export class HornSystem {
  readonly relations: Relation[] = [];
  readonly clauses: string[] = [];
  readonly heads = new Map<While, Relation>();
  readonly contracts = new Map<string, { readonly requires: Relation; readonly ensures: Relation }>();
  private readonly translator: Translator;
  private readonly jumps = new Map<string, Flow[]>();
  private readonly visible = new Map<While, readonly Variable[]>();
  private spare: readonly string[] = [];

  /** `known` are invariants that have been proved. The contracts of `callees` are sought. */
  constructor(
    private readonly program: Program,
    method: Method,
    private readonly assume: EngineOptions["assume"],
    private readonly known: ReadonlyMap<While, readonly Expr[]>,
    callees: readonly Method[],
  ) {
    this.translator = new Translator(!assume?.includes("no-overflow"));
    const analyses = [method, ...callees].map((each) => new LoopAnalysis(program, each));
    for (const { method: callee, spare } of analyses.slice(1)) {
      this.spare = spare;
      const { name, parameters, results } = callee;
      this.contracts.set(name, { requires: this.relation(parameters), ensures: this.relation([...parameters, ...results]) });
    }
    for (const [place, analysis] of analyses.entries()) this.method(analysis, place > 0);
  }

  private method(analysis: LoopAnalysis, isCallee: boolean): void {
    const { name, parameters, results, requires, ensures, body = [] } = analysis.method;
    const contract = isCallee ? this.contracts.get(name) : undefined;
    const lookaheads = lookaheadsOf(analysis);
    this.spare = analysis.spare;
    for (const { statement, scope } of analysis.loops) {
      const isPassed = (each: Variable): boolean => contract !== undefined && [...parameters, ...results].includes(each);
      this.visible.set(
        statement,
        scope.filter((each) => isPassed(each) || lookaheads.get(statement)?.live.has(each.name)),
      );
    }
    const start = this.start([...parameters, ...results], contract?.requires);
    for (const flow of this.block(body, [this.assumed(start, requires)])) {
      this.asserted(flow, ensures);
      if (contract) this.arrive(flow, contract.ensures);
    }
  }

  private relation(variables: readonly Variable[]): Relation {
    const kept = variables.filter(({ type }) => rankOf(type) <= HIGHEST_RANK).map(use);
    const indices = this.spare.slice(0, Math.max(0, ...kept.map(({ type }) => rankOf(type)))).map((name) => variable(name));
    const cell = (array: Expr): Expr =>
      indices.slice(0, rankOf(array.type)).reduce((row, index) => ({ ...element(row, use(index)), total: true }), array);
    const terms = [
      ...indices.map(use),
      ...kept.flatMap((each) => (each.type.kind === "seq" ? [size(each), cell(each)] : [each])),
    ];
    const relation = { name: `R${this.relations.length}`, indices, terms };
    this.relations.push(relation);
    return relation;
  }

  private applied({ name, indices, terms }: Relation, store: SymbolicStore): Universal {
    return (places) => {
      const at = new Map([...store, ...indices.map(({ name: index }, place) => [index, places[place]] as const)]);
      return terms.length === 0 ? name : `(${name} ${terms.map((each) => this.translator.term(each, { store: at })).join(" ")})`;
    };
  }

  private forgetting(variables: readonly Variable[], store: SymbolicStore = new Map()): SymbolicStore {
    return new Map([...store, ...variables.map((each) => [each.name, this.translator.arbitrary(each)] as const)]);
  }

  private start(variables: readonly Variable[], relation?: Relation, constants?: SymbolicStore): Flow {
    const store = this.forgetting(variables, constants);
    return { origin: relation ? [this.applied(relation, store)] : [], universals: [], reach: "true", store };
  }

  private block(statements: Block, entering: readonly Flow[]): readonly Flow[] {
    return statements.reduce((flows, each) => this.statement(each, flows), entering);
  }

  private statement(statement: Statement, flows: readonly Flow[]): readonly Flow[] {
    switch (statement.kind) {
      case "block":
        return this.block(statement.body, flows);
      case "if": {
        const [then, otherwise] = this.tested(flows, statement.condition);
        return this.merged([...this.block(statement.then, then), ...this.block(statement.otherwise, otherwise)]);
      }
      case "while":
        return this.loop(statement, flows);
      case "goto":
        for (const flow of flows) append(this.jumps, statement.label, flow);
        return [];
      case "label":
        return this.merged([...flows, ...(this.jumps.get(statement.name)?.splice(0) ?? [])]);
      default:
        return flows.map((each) => this.step(statement, each));
    }
  }

  private step(statement: Statement, flow: Flow): Flow {
    switch (statement.kind) {
      case "declare":
        return { ...flow, store: this.forgetting([statement.variable], flow.store) };
      case "assign":
        return { ...flow, store: new Map(flow.store).set(statement.target.name, this.evaluated(flow, statement.value)) };
      case "call":
        return this.call(statement, flow);
      case "assume":
      case "inhale":
      case "assert":
      case "exhale": {
        const role = roleOf(statement, this.assume);
        if (role === "assumed") return this.assumed(flow, [statement.assertion]);
        return role ? this.asserted(flow, [statement.assertion]) : flow;
      }
      default:
        return flow;
    }
  }

  private loop(statement: While, entering: readonly Flow[]): readonly Flow[] {
    const { condition, invariants, body } = statement;
    const variables = this.visible.get(statement) ?? [];
    const assigned = assignedIn(body);
    // A number that is known stays so, and keeps a product or a quotient with it linear.
    const constants = new Map(
      [...(entering.at(0)?.store ?? [])].filter(
        ([name, value]) => isNumeral(value) && !assigned.has(name) && entering.every(({ store }) => store.get(name) === value),
      ),
    );
    const changing = variables.filter(({ name }) => !constants.has(name));
    const relation = remember(this.heads, statement, () => this.relation(changing));
    const head = this.assumed(this.start(changing, relation, constants), [...invariants, ...(this.known.get(statement) ?? [])]);
    const [inside, leaving] = this.tested([head], condition);
    for (const flow of [...entering, ...this.block(body, inside)]) this.arrive(this.asserted(flow, invariants), relation);
    return leaving;
  }

  private call({ method, args, targets }: Call, flow: Flow): Flow {
    const callee = this.program.methods.find(({ name }) => name === method);
    if (!callee) throw new Inapplicable(`${method} is not declared`);
    const passed = new Map(callee.parameters.map(({ name }, place) => [name, this.evaluated(flow, args[place])]));
    const store = this.forgetting(callee.results, passed);
    const contract = this.contracts.get(method);
    const before = this.asserted({ ...flow, store }, callee.requires);
    if (contract) this.arrive(before, contract.requires);
    const results = callee.results.flatMap(({ name }, place) => {
      const value = store.get(name);
      return value ? [[targets[place].name, value] as const] : [];
    });
    return {
      ...this.assumed(before, callee.ensures),
      origin: contract ? [...flow.origin, this.applied(contract.ensures, store)] : flow.origin,
      store: new Map([...flow.store, ...results]),
    };
  }

  private evaluated(flow: Flow, expr: Expr): Symbolic {
    const check = (condition: string): void => this.clause(flow, `(not ${condition})`, "false");
    return this.translator.named(this.translator.value(expr, { store: flow.store, check }), sortOf(expr.type));
  }

  private narrowed(flow: Flow, fact: string): Flow {
    return { ...flow, reach: this.translator.shortened(`(and ${flow.reach} ${fact})`, "Bool") };
  }

  private tested(flows: readonly Flow[], condition: Expr): [Flow[], Flow[]] {
    const tests = flows.map((flow) => ({ flow, test: termOf(this.evaluated(flow, condition)) }));
    return [
      tests.flatMap(({ flow, test }) => (test === "false" ? [] : this.narrowed(flow, test))),
      tests.flatMap(({ flow, test }) => (test === "true" ? [] : this.narrowed(flow, `(not ${test})`))),
    ];
  }

  private assumed(before: Flow, assertions: readonly Expr[]): Flow {
    const { translator } = this;
    return assertions.flatMap(conjuncts).reduce((flow, fact) => {
      if (fact.kind !== "quantifier" || fact.quantifier !== "forall" || fact.variables.length > HIGHEST_RANK)
        return this.narrowed(flow, translator.term(fact, flow));
      const instance: Universal = (places) => {
        const store = new Map([...flow.store, ...fact.variables.map(({ name }, at) => [name, places[at]] as const)]);
        return `(=> ${flow.reach} ${translator.term(fact.body, { store })})`;
      };
      return { ...flow, universals: [...flow.universals, instance] };
    }, before);
  }

  /** A claim that the clauses cannot express is left to the other guesses. */
  private asserted(flow: Flow, assertions: readonly Expr[]): Flow {
    for (const claim of assertions.flatMap(conjuncts)) {
      const { losses } = this.translator;
      const term =
        claim.kind === "quantifier" && claim.quantifier === "forall"
          ? this.translator.term(claim.body, { store: this.forgetting(claim.variables, flow.store) })
          : this.translator.term(claim, flow);
      if (this.translator.losses === losses) this.clause(flow, `(not ${term})`, "false");
    }
    return this.assumed(flow, assertions);
  }

  private merged(flows: readonly Flow[]): Flow[] {
    const { translator } = this;
    const groups = new Map<Flow["origin"], Flow[]>();
    for (const flow of flows) append(groups, flow.origin, flow);
    const join = (a: Flow, b: Flow): Flow => ({
      origin: a.origin,
      universals: [...new Set([...a.universals, ...b.universals])],
      reach: translator.shortened(`(or ${a.reach} ${b.reach})`, "Bool"),
      store: new Map([
        ...b.store,
        ...[...a.store].map(([name, value]) => [name, translator.choice(a.reach, value, b.store.get(name) ?? value)] as const),
      ]),
    });
    return [...groups.values()].map((group) => group.reduce(join));
  }

  private anyIndices(): string[] {
    return Array.from({ length: HIGHEST_RANK }, () => this.translator.fresh({ sort: "Int" }));
  }

  private arrive(flow: Flow, relation: Relation): void {
    const places = this.anyIndices();
    this.clause(flow, "true", this.applied(relation, flow.store)(places), places);
  }

  /** What is known of all elements is used at the places that the clause reads, and equal places have equal elements. */
  private clause({ origin, universals, reach }: Flow, fact: string, head: string, spare = this.anyIndices()): void {
    if (this.clauses.length >= MOST_CLAUSES) throw new Inapplicable("the method has too many paths");
    const places = this.constantsIn([reach, fact, head]).flatMap(([, { read }]) => (read ? [read.indices] : []));
    const tuples = [...new Map(places.map((each) => [each.join(), [...each, ...spare.slice(each.length)]])).values()];
    const instances = (tuples.length > 0 ? tuples.slice(0, MOST_INSTANCES) : [spare]).flatMap((tuple) =>
      [...origin, ...universals].map((each) => each(tuple)),
    );
    const used = this.constantsIn([reach, fact, head, ...instances]);
    const congruences = used.flatMap(([a, { read }], place) =>
      used.slice(0, place).flatMap(([b, { read: other }]) => {
        if (!read || read.array !== other?.array) return [];
        return `(=> (and ${read.indices.map((each, at) => `(= ${each} ${other.indices[at]})`).join(" ")}) (= ${a} ${b}))`;
      }),
    );
    const body = [...new Set(instances), ...used.flatMap(([, constant]) => constant.fact ?? []), ...congruences, reach, fact];
    const binders = used.map(([name, { sort }]) => `(${name} ${sort})`).join(" ");
    this.clauses.push(`(assert (forall ((unused Bool) ${binders}) (=> (and ${body.join(" ")}) ${head})))`);
  }

  private constantsIn(terms: readonly string[]): (readonly [string, Constant])[] {
    const namesIn = (texts: readonly string[]): string[] => texts.flatMap((each) => each.match(/\bv\d+/g) ?? []);
    const names = new Set(namesIn(terms.toReversed()));
    const found: (readonly [string, Constant])[] = [];
    for (const name of names) {
      const constant = this.translator.constants.get(name) ?? { sort: "Int" };
      found.push([name, constant]);
      for (const each of namesIn([constant.fact ?? "", ...(constant.read?.indices ?? [])])) names.add(each);
    }
    return found;
  }
}
