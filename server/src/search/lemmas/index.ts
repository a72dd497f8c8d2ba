// Proves a lemma by induction. All steps that may help are put in at once, each under the conditions that make it safe; those that
// the engine objects to are dropped; and if the rest proves the lemma, what is not needed is taken out again.
import { all, not, placed } from "../../trees/build";
import { CallGraph } from "../../core/call-graph";
import { Dependencies } from "../../trees/dependencies";
import type { Expr } from "../../core/expressions";
import { remember } from "../../core/maps";
import { isWritten } from "../../core/origin";
import type { Block, Decreases, Method, Program, Statement } from "../../core/program";
import { NOWHERE } from "../../core/span";
import { allExpressions, allStatements, contractExpressions, isPure } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { newSpan } from "../blocks";
import { Candidates } from "../measures/candidates";
import { isWritable, lacksMeasure } from "../measures/clauses";
import { Gaps } from "../measures/gaps";
import { measure, MeasureSearch, withRoutines } from "../measures/search";
import { type Step, Steps } from "./steps";
import { isApplied } from "./terms";

/** Runs of the engine, for a lemma and those that it would use. What is found is then made small with as many again. */
const MOST_RUNS = 40;
/** What a run counts for besides if it exhausts the solver. */
const EXHAUSTED_RUN = 4;
/** For a lemma that states none. */
const MOST_MEASURES = 3;

const GHOST: readonly Statement["kind"][] = ["call", "if", "assert", "block"];

/** A method that gives and changes nothing, and says something of functions. */
export function isLemma(method: Method): boolean {
  const contract = contractExpressions(method);
  return (
    method.results.length === 0 &&
    contract.every(isPure) &&
    method.ensures.length > 0 &&
    allExpressions(contract).some(isApplied) &&
    allStatements(method.body ?? []).every((each) => GHOST.includes(each.kind) || !isWritten(each))
  );
}

/** The statements that go at the end of its body. A recursion among them ends, by the lemma's measure or by one that can be found. */
export function proveLemma(program: Program, lemma: Method, options: EngineOptions): Block | undefined {
  return new LemmaSearch(program, options).prove(lemma);
}

class LemmaSearch {
  private runs = 0;
  private readonly usable = new Map<string, boolean>();

  constructor(
    private readonly program: Program,
    private readonly options: EngineOptions,
  ) {}

  prove(lemma: Method): Block | undefined {
    const found = this.find(lemma);
    if (!found) return undefined;
    this.runs = 0;
    return this.minimise(found.lemma, found.steps);
  }

  /** The lemma comes back with the measure under which the steps hold. */
  private find(lemma: Method): { readonly lemma: Method; readonly steps: readonly Step[] } | undefined {
    this.usable.set(lemma.name, false);
    const source = new Steps(this.program, lemma, this.options.printer);
    const [hypotheses, further] = [source.hypotheses(), source.furtherHypotheses()];
    const measures = this.measuresOf(lemma, [...hypotheses, ...further]);
    // Without a measure that is checked, there is no induction.
    const versions = measures.length > 0 ? measures.map((decreases) => ({ ...lemma, decreases })) : [lemma];
    const own = (steps: readonly Step[]) => (measures.length > 0 ? steps : []);
    const waves = [
      () => own(hypotheses),
      () => this.uses(lemma, (other) => source.usesOf(other)),
      () => own(further),
      () => this.uses(lemma, (other) => source.furtherUsesOf(other)),
    ];
    const kept = versions.map((): readonly Step[] => []);
    for (const wave of waves) {
      const added = wave();
      for (const [at, version] of added.length > 0 ? versions.entries() : []) {
        // What other lemmas say may be what a hypothesis requires.
        const { steps, proves } = this.sift(
          version,
          [...kept[at], ...added].sort((a, b) => isHypothesis(lemma, a) - isHypothesis(lemma, b)),
        );
        if (proves) return { lemma: version, steps };
        kept[at] = steps;
      }
    }
    return undefined;
  }

  private measuresOf(lemma: Method, hypotheses: readonly Step[]): (readonly Decreases[])[] {
    if (!lacksMeasure(lemma))
      return lemma.decreases.every(({ kind, condition }) => kind === "measure" && !condition) ? [lemma.decreases] : [];
    const recursive = { ...lemma, body: hypotheses.slice(0, MOST_MEASURES).map((step) => statementOf(step, 0)) };
    const candidates = new Candidates(this.program, this.options.printer).ofRoutine(recursive, [lemma.name]);
    return candidates
      .filter(({ kind, value }) => kind !== "flag" && isWritable(value))
      .slice(0, MOST_MEASURES)
      .map(({ value }) => measure([value], lemma.nameSpan));
  }

  private uses(lemma: Method, stepsOf: (other: Method) => Step[]): Step[] {
    const calls = new CallGraph(this.program.methods);
    return this.program.methods
      .filter((other) => other.name !== lemma.name && isLemma(other) && ![...calls.reach(other.name)].includes(lemma.name))
      .flatMap((other) => {
        const steps = stepsOf(other);
        return steps.length > 0 && this.isUsable(other) ? steps : [];
      });
  }

  /** It ends, and it is proved or can be. A method that does not end verifies whatever it promises. */
  private isUsable(other: Method): boolean {
    return remember(this.usable, other.name, () => {
      if (!new Gaps(this.program, new MeasureSearch(this.program, this.options)).ends(other.name)) return false;
      return !other.body || this.objections(other, [])?.length === 0 || this.find(other) !== undefined;
    });
  }

  private sift(lemma: Method, steps: readonly Step[]): { readonly steps: readonly Step[]; readonly proves: boolean } {
    const objections = this.objections(lemma, steps);
    const rest = steps.filter((step) => !objections?.includes(step));
    return rest.length < steps.length ? this.sift(lemma, rest) : { steps, proves: objections?.length === 0 };
  }

  /** For each error, the step that has it, if one does. Undefined once the runs are spent. */
  private objections(
    lemma: Method,
    steps: readonly Step[],
    text: Block = steps.map(statementOf),
  ): (Step | undefined)[] | undefined {
    if (this.runs++ >= MOST_RUNS) return undefined;
    const draft = { ...lemma, body: [...(lemma.body ?? []), ...text] };
    // The lemmas that it calls are known to end, and get their clauses afterwards.
    const ending = this.program.methods
      .filter(({ name, decreases }) => this.usable.get(name) && decreases.length === 0)
      .map((each): Method => ({ ...each, decreases: [{ kind: "assumed", measure: [], span: each.nameSpan }] }));
    const slice = new Dependencies(
      withRoutines(this.program, [...ending.filter(({ name }) => name !== lemma.name), draft]),
    ).slice(draft);
    const { diagnostics } = verifyMember(slice, lemma.name, {
      ...this.options,
      impatient: true,
      onDiagnostic: undefined,
      stopsAt: ({ span }) => span.file !== NOWHERE,
    });
    if (diagnostics.some(({ code }) => code === "inconclusive:resource.limit")) this.runs += EXHAUSTED_RUN;
    return diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ span }) => (span.file === NOWHERE ? steps.at(span.start) : undefined));
  }

  /** Each version is judged as it would be written, since the solver may find a proof in one layout and not in another. */
  private minimise(lemma: Method, found: readonly Step[]): Block {
    let steps = found;
    let proof: Block = found.flatMap((each) => this.written([each]));
    const adopt = (fewer: readonly Step[]): boolean => {
      const text = this.written(fewer);
      const proves = this.objections(lemma, fewer, text)?.length === 0;
      if (proves) [steps, proof] = [fewer, text];
      return proves;
    };
    const drop = (some: readonly Step[]): void => {
      const rest = steps.filter((each) => !some.includes(each));
      if ((rest.length > 0 && adopt(rest)) || some.length === 1) return;
      drop(some.slice(some.length >> 1));
      drop(some.slice(0, some.length >> 1));
    };
    // A run that fails is slow, so first all calls of a lemma go at once, which often succeeds.
    const callees = [...new Set(found.map(({ value }) => value.method))].filter((each) => each !== lemma.name);
    for (const callee of callees.reverse()) adopt(steps.filter(({ value }) => value.method !== callee));
    drop(steps);
    const text = (test: Expr) => this.options.printer.expression(test);
    const tests = () => steps.flatMap(({ guards, premises }) => [...guards, ...premises]).map(text);
    if (steps.some(({ premises }) => premises.length > 0)) {
      const bare = steps.map((step) => ({ ...step, premises: [] }));
      // A hypothesis may be what another lemma requires.
      const turned = bare.toSorted((a, b) => isHypothesis(lemma, b) - isHypothesis(lemma, a));
      if (!adopt(bare) && turned[0] !== bare[0]) adopt(turned);
    }
    for (const test of [...new Set(tests())].reverse()) {
      const without = (some: readonly Expr[]) => some.filter((each) => text(each) !== test);
      adopt(steps.map(({ guards, premises, value }) => ({ guards: without(guards), premises: without(premises), value })));
    }
    if (steps === found && found.length > 1) adopt(found);
    return proof;
  }

  private written(steps: readonly Step[]): Block {
    const text = (test: Expr) => this.options.printer.expression(test);
    const tested = steps.map(({ guards, premises, value }) => ({ tests: [...guards, ...premises], value }));
    // Steps that differed only in their tests may have become one.
    const distinct = new Map(
      tested.map((each) => [[...each.tests.map(text), this.options.printer.statement(each.value)].join(";"), each]),
    );
    return this.layOut([...distinct.values()]);
  }

  /** Neighbours that start with the same tests share an `if`, and one with the opposite test is its `else`. */
  private layOut(steps: readonly { readonly tests: readonly Expr[]; readonly value: Statement }[]): Block {
    if (steps.length === 0) return [];
    const [{ tests, value }] = steps;
    if (tests.length === 0) return [{ ...value, span: newSpan() }, ...this.layOut(steps.slice(1))];
    const text = (test: Expr | undefined) => test && this.options.printer.expression(test);
    const end = steps.findIndex((each) => text(each.tests.at(0)) !== text(tests[0]));
    const group = end < 0 ? steps : steps.slice(0, end);
    const differs = tests.findIndex((test, at) => group.some((each) => text(each.tests.at(at)) !== text(test)));
    const shared = differs < 0 ? tests : tests.slice(0, differs);
    const then = this.layOut(group.map((each) => ({ ...each, tests: each.tests.slice(shared.length) })));
    const span = newSpan();
    const condition = placed(all(shared), span);
    const rest = this.layOut(steps.slice(group.length));
    const next = rest.at(0);
    return next?.kind === "if" && next.otherwise.length === 0 && text(next.condition) === text(not(condition))
      ? [{ kind: "if", span, condition, then, otherwise: next.then }, ...rest.slice(1)]
      : [{ kind: "if", span, condition, then, otherwise: [] }, ...rest];
  }
}

const isHypothesis = ({ name }: Method, { value }: Step): number => Number(value.method === name);

/** All its parts are at the place `index`, by which an error is traced to it. */
function statementOf({ guards, premises, value }: Step, index: number): Statement {
  const span = { file: NOWHERE, start: index, end: index };
  const inner = { ...value, span, args: value.args.map((each) => placed(each, span)) };
  return { kind: "if", span, condition: placed(all([...guards, ...premises]), span), then: [inner], otherwise: [] };
}
