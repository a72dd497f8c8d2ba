// How a routine is called depends on what it touches, and so on those that it calls, and on which globals are in memory. One *round*
// lowers what is asked for, callees first. Where it meets a recursion it goes by the last round, and it has settled if that was right.
import type { Assumption } from "../../core/assumptions";
import { remember } from "../../core/maps";
import type { Span } from "../../core/span";
import { Expansion } from "../../frontend/problems";
import { Declarations } from "../declarations";
import type { Observer } from "../member";
import type { Callee, Lemma, Routine } from "../tree";
import { spell, type Type } from "../types";
import { type Quote, Work } from "../work";
import { Answers, digest, type Oracle } from "./answers";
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
  readonly answers: Answers;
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

const twinName = (id: string): string => `$another form of ${id}`;

export class Round implements Oracle {
  readonly census: Census;
  readonly assume: readonly Assumption[];
  readonly inMemory: ReadonlySet<string>;
  isSettled = true;
  /** By the name in core. */
  readonly units = new Map<string, Unit>();
  private readonly signatures = new Map<string, Signature | undefined>();
  private readonly guesses = new Map<string, Signature | undefined>();
  private readonly pending = new Set<string>();
  private readonly declarations: Declarations;
  private readonly memories: readonly Type[];
  private isOpen = false;
  private expanded = 0;

  constructor(
    private readonly setting: Setting,
    private readonly findings: Findings,
  ) {
    this.census = setting.census;
    this.assume = setting.assume;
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
    const name = this.census.nameOf(lemma);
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

  general(routine: Routine): Signature | undefined {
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
  withViews(routine: Routine): Signature | undefined {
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

  readByAxioms(id: string): State[] {
    const { census } = this;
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
    let found = this.setting.observe ? undefined : earlier.find(({ answers }) => answers.holdIn(this));
    if (!found) {
      const work = new LinkedWork(this.declarations, this.setting.quote, new Expansion(this.expanded));
      const answers = new Answers(this.census.program.globals, work.consulted);
      found = { ...lower(answers.context(this, work, this.setting.layout)), answers, nodes: work.expansion.nodes };
      // An error can come of the size of the whole program.
      if (found.diagnostics.length === 0) forms.set(form, [found, ...earlier].slice(0, KEPT_ROUNDS));
    }
    this.expanded += found.nodes;
    return found;
  }

  allMemories(): readonly Type[] {
    this.isOpen = true;
    return this.memories;
  }
}
