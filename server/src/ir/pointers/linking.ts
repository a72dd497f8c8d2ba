// How a routine is called depends on what it touches, and so on those that it calls, and on which globals are in memory. One *round*
// lowers what is asked for, callees first. Where it meets a recursion it goes by the last round, and it has settled if that was right.
import type { Assumption } from "../../core/assumptions";
import { remember } from "../../core/maps";
import type { Span } from "../../core/span";
import { Expansion } from "../../frontend/problems";
import { Declarations } from "../declarations";
import type { Observer } from "../member";
import type { Callee, Global, Lemma, Routine } from "../tree";
import { spell, type Type } from "../types";
import { BrokenDependency, type Quote, Work } from "../work";
import type { Census } from "./census";
import type { Context, Signature, State } from "./context";
import type { Layout } from "./layout";
import { lowerDefinition, lowerMethod, NO_CONDUCT, type Outcome, type Task } from "./member";
import { isOpaque } from "./order";

/** A signature has the name in core already, and nothing here yields. So neither makes a caller depend on its callee. */
class LinkedWork extends Work {
  override nameOf({ routine }: Callee): string {
    return routine;
  }

  override yieldsOf(): [] {
    return [];
  }
}

/** An outcome, with all that was asked on the way to it. It holds while the answers do. */
interface Kept extends Outcome {
  readonly answers: readonly ((round: Round) => boolean)[];
  readonly nodes: number;
}

export type Cache = WeakMap<object, Map<string, readonly Kept[]>>;

export interface Setting {
  readonly census: Census;
  readonly layout: Layout;
  readonly quote: Quote;
  readonly start: Span;
  readonly cache: Cache;
  readonly assume: readonly Assumption[];
  readonly observe?: Observer;
}

/** What the rounds have found. The sets only grow. */
export interface Findings {
  readonly inMemory: Set<string>;
  readonly memories: Map<string, Type>;
  readonly withoutViews: Set<string>;
  signatures: ReadonlyMap<string, Signature | undefined>;
}

/** Of a member with an error, `lowered` has at most the contract. */
export interface Unit extends Outcome {
  readonly isSound: boolean;
}

/** One outcome for each of so many rounds is kept. */
const KEPT_ROUNDS = 4;
const digests = new WeakMap<Signature, string>();

function digest(signature: Signature | undefined): string {
  if (!signature) return "";
  return remember(digests, signature, () => {
    const [inputs, outputs] = [signature.inputs, signature.outputs].map((states) =>
      states.map((each) => ({ ...each, variable: each.variable.name })),
    );
    return JSON.stringify({ ...signature, inputs, outputs });
  });
}

const twinName = (id: string): string => `$another form of ${id}`;

export class Round {
  isSettled = true;
  /** By the name in core. */
  readonly units = new Map<string, Unit>();
  private readonly signatures = new Map<string, Signature | undefined>();
  private readonly guesses = new Map<string, Signature | undefined>();
  private readonly pending = new Set<string>();
  private readonly declarations: Declarations;
  private readonly inMemory: ReadonlySet<string>;
  private readonly memories: readonly Type[];
  private isOpen = false;
  private expanded = 0;

  constructor(
    readonly setting: Setting,
    private readonly findings: Findings,
  ) {
    this.declarations = new Declarations({ routines: setting.census.program.routines, classes: [], adts: [] });
    this.inMemory = new Set(findings.inMemory);
    this.memories = [...findings.memories].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, type]) => type);
  }

  /** Hands on what has been found. */
  end(): void {
    const { findings } = this;
    const hasSpilled = findings.inMemory.size > this.inMemory.size;
    this.isSettled &&= !hasSpilled && !(this.isOpen && findings.memories.size > this.memories.length);
    findings.signatures = hasSpilled ? new Map() : this.signatures;
  }

  /** Lowers the member that has its name. */
  prove(routine: Routine): void {
    if (!this.provedWithViews(routine)) this.general(routine);
  }

  lemma(lemma: Lemma): Signature | undefined {
    const name = this.setting.census.nameOf(lemma);
    return this.settle(name, this.empty(name), () => this.add(name, this.definition(lemma)));
  }

  private empty(name: string): Signature {
    return { name, inputs: [], outputs: [], views: [], apart: [], related: [], conduct: NO_CONDUCT };
  }

  private settle(key: string, first: Signature | undefined, find: () => Signature | undefined): Signature | undefined {
    const { signatures, guesses, pending, findings } = this;
    if (signatures.has(key)) return signatures.get(key);
    if (pending.has(key)) {
      guesses.set(key, findings.signatures.has(key) ? findings.signatures.get(key) : first);
      return guesses.get(key);
    }
    pending.add(key);
    try {
      signatures.set(key, find());
    } finally {
      pending.delete(key);
    }
    this.isSettled &&= !guesses.has(key) || digest(guesses.get(key)) === digest(signatures.get(key));
    return signatures.get(key);
  }

  private add(name: string, unit: Unit): Signature | undefined {
    const { spilled = [], signature } = unit.lowered ?? {};
    this.units.set(name, unit);
    for (const each of spilled) this.findings.inMemory.add(each);
    for (const {
      variable: { type },
    } of signature?.inputs ?? [])
      if (type.kind === "memory") this.findings.memories.set(spell(type), type.args[0]);
    return signature;
  }

  private provedWithViews(routine: Routine): Signature | undefined {
    const { id, body, damaged, isMain, parameters } = routine;
    if (
      !body ||
      damaged ||
      isMain ||
      this.findings.withoutViews.has(id) ||
      !parameters.some(({ type }) => type.kind === "pointer")
    )
      return undefined;
    const views = parameters.map(({ type }) => (type.kind === "pointer" ? { mustBeWritable: false, writes: [] } : undefined));
    return this.settle(`views ${id}`, { ...this.empty(id), views }, () => {
      const outcome = this.method(routine, { name: id, withViews: true, isTwin: false, isAbstract: false });
      if (outcome.lowered) return this.add(id, { ...outcome, isSound: true });
      this.findings.withoutViews.add(id);
      return undefined;
    });
  }

  private general(routine: Routine): Signature | undefined {
    const { id, kind, damaged } = routine;
    if (kind === "function") return this.settle(`general ${id}`, this.empty(id), () => this.add(id, this.definition(routine)));
    const isTwin = !!this.provedWithViews(routine);
    const name = isTwin ? twinName(id) : id;
    return this.settle(`general ${id}`, this.empty(name), () => {
      const task = { name, withViews: false, isTwin };
      // Even a damaged body is lowered, for the errors that only the passes find.
      const whole = this.method(routine, { ...task, isAbstract: false });
      if ((whole.lowered && !damaged) || !routine.body) return this.add(name, { ...whole, isSound: !!whole.lowered && !damaged });
      const { lowered } = this.method(routine, { ...task, isAbstract: true, isDamaged: true });
      return this.add(name, { lowered, diagnostics: isTwin ? [] : whole.diagnostics, isSound: false });
    });
  }

  /** A contract that holds for all pointers holds for those to distinct arrays. */
  private withViews(routine: Routine): Signature | undefined {
    const { id } = routine;
    const proved = this.provedWithViews(routine);
    if (proved ?? isOpaque({ ...routine, body: undefined })) return proved;
    return this.settle(`special ${id}`, undefined, () => {
      const general = this.general(routine);
      if (!general || general.conduct.frees || general.conduct.isOpaque) return undefined;
      // It might store a pointer to what it is given.
      if (general.outputs.some(({ variable }) => this.setting.layout.hasPointers(variable.type))) return undefined;
      const name = twinName(id);
      const { lowered } = this.method(routine, { name, withViews: true, isTwin: true, isAbstract: true });
      const hasLifetimes = (states: readonly State[]) => states.some(({ variable }) => variable.type.kind === "allocations");
      if (!lowered || (hasLifetimes(general.outputs) && hasLifetimes(lowered.signature.inputs))) return undefined;
      const { exits, isOpen } = general.conduct;
      const signature = { ...lowered.signature, conduct: { ...lowered.signature.conduct, exits, isOpen } };
      // With a body, a run can go through the call.
      const task = { name, withViews: true, isTwin: true, isAbstract: false };
      const whole = routine.body && !routine.damaged ? this.method(routine, task).lowered : undefined;
      const isAlike =
        whole?.spilled.length === 0 && digest({ ...whole.signature, conduct: signature.conduct }) === digest(signature);
      return this.add(name, { lowered: { ...(isAlike ? whole : lowered), signature }, diagnostics: [], isSound: true });
    });
  }

  private readByAxioms(id: string): State[] {
    const { census } = this.setting;
    const axioms = census.program.lemmas.filter((each) => each.kind === "axiom" && census.functionsOf(each).has(id));
    return axioms.flatMap((each) => this.lemma(each)?.inputs ?? []);
  }

  private method(routine: Routine, task: Task): Outcome {
    const { start, observe } = this.setting;
    return this.kept(routine, JSON.stringify(task), (context) => lowerMethod(routine, task, context, start, observe));
  }

  private definition(source: Routine | Lemma): Unit {
    const { start, observe } = this.setting;
    const outcome = this.kept(source, "", (context) => lowerDefinition(source, context, start, observe));
    return "damaged" in source && source.damaged
      ? { diagnostics: outcome.diagnostics, isSound: false }
      : { ...outcome, isSound: !!outcome.lowered };
  }

  private kept(source: Routine | Lemma, form: string, lower: (context: Context) => Outcome): Outcome {
    const forms = remember(this.setting.cache, source, () => new Map<string, readonly Kept[]>());
    const earlier = forms.get(form) ?? [];
    let found = this.setting.observe ? undefined : earlier.find(({ answers }) => answers.every((holds) => holds(this)));
    if (!found) {
      const answers = new Map<string, (round: Round) => boolean>();
      const context = this.context(answers);
      const outcome = lower(context);
      const { consulted, expansion } = context.work;
      const areSame = (round: Round) => [...consulted].every(([id, each]) => round.setting.census.routines.get(id) === each);
      found = { ...outcome, answers: [areSame, ...answers.values()], nodes: expansion.nodes };
      // An error can come of the size of the whole program.
      if (found.diagnostics.length === 0) forms.set(form, [found, ...earlier].slice(0, KEPT_ROUNDS));
    }
    this.expanded += found.nodes;
    return found;
  }

  private context(answers: Map<string, (round: Round) => boolean>): Context {
    const { census, layout, quote } = this.setting;
    // Most names that are asked about are those of locals, so they share one answer.
    const locals = new Set<string>();
    answers.set("locals", areStillLocal(locals, census.program.globals));
    const isGlobal = (name: string) => census.globals.has(name) || !locals.add(name);
    const ask = <Answer>(
      key: string,
      question: (round: Round) => Answer,
      essence: (answer: Answer) => unknown = (each) => each,
    ): Answer => {
      const answer = question(this);
      remember(answers, key, () => {
        const known = essence(answer);
        return (round: Round) => essence(question(round)) === known;
      });
      return answer;
    };
    const routineOf = (round: Round, id: string) => round.setting.census.routines.get(id);
    const signatureOf = (kind: "general" | "withViews", id: string) =>
      ask(
        `${kind} ${id}`,
        (round) => {
          const routine = routineOf(round, id);
          return routine && round[kind](routine);
        },
        digest,
      );
    const work = new LinkedWork(this.declarations, quote, new Expansion(this.expanded));
    const names = (states: readonly State[]) => states.map(({ variable }) => variable.name).join();
    return {
      work,
      layout,
      assumes: (assumption) => ask(`assumes ${assumption}`, (round) => round.setting.assume.includes(assumption)),
      callee(id) {
        const found = ask(
          `callee ${id}`,
          (round) => round.setting.census.callee(id),
          (each) => each?.digest,
        );
        return found ?? broken();
      },
      summary(id) {
        const found = ask(
          `summary ${id}`,
          (round) => round.setting.census.summary(id),
          (each) => each?.digest,
        );
        return found ?? broken();
      },
      global: (name) => (isGlobal(name) ? ask(`global ${name}`, (round) => round.setting.census.globals.get(name)) : undefined),
      globals: () => ask("globals", (round) => round.setting.census.program.globals),
      numberOf: (name) => ask(`number ${name}`, (round) => round.setting.census.numbers.get(name) ?? -1),
      isExposed: (name) => isGlobal(name) && ask(`exposed ${name}`, (round) => round.setting.census.isExposed(name)),
      isInMemory: (name) => isGlobal(name) && ask(`in memory ${name}`, (round) => round.inMemory.has(name)),
      memories: () =>
        ask(
          "memories",
          (round) => round.allMemories(),
          (types) => types.map(spell).join(),
        ),
      signature: (id) => signatureOf("general", id) ?? broken(),
      viewSignature: (id) => signatureOf("withViews", id),
      readByAxioms: (id) => ask(`axioms ${id}`, (round) => round.readByAxioms(id), names),
    };
  }

  private allMemories(): readonly Type[] {
    this.isOpen = true;
    return this.memories;
  }
}

function areStillLocal(names: ReadonlySet<string>, globals: readonly Global[]): (round: Round) => boolean {
  return ({ setting: { census } }) => census.program.globals === globals || ![...names].some((name) => census.globals.has(name));
}

function broken(): never {
  throw new BrokenDependency();
}
