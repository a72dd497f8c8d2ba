// What the lowering of one routine has learnt of the rest of the program. Its outcome holds in a later round as long as all of that does.
// Nothing here refers to a round, or each version of a program would keep the one before it alive.
import type { Assumption } from "../../core/assumptions";
import { remember } from "../../core/maps";
import type { Global, Routine } from "../tree";
import { spell, type Type } from "../types";
import { BrokenDependency, type Work } from "../work";
import type { Census } from "./census";
import type { Context, Signature, State } from "./context";
import type { Layout } from "./layout";

/** Who is asked. */
export interface Oracle {
  readonly census: Census;
  readonly assume: readonly Assumption[];
  readonly inMemory: ReadonlySet<string>;
  general(routine: Routine): Signature | undefined;
  withViews(routine: Routine): Signature | undefined;
  readByAxioms(id: string): State[];
  allMemories(): readonly Type[];
}

interface Question<Answer> {
  readonly of: (oracle: Oracle, name: string) => Answer;
  /** Equal for answers that no pass can tell apart. */
  readonly essence: (answer: Answer) => unknown;
}

const question = <Answer>(of: Question<Answer>["of"], essence = (answer: Answer): unknown => answer): Question<Answer> => ({
  of,
  essence,
});

const signatureIn = (form: "general" | "withViews") =>
  question((oracle, id) => {
    const routine = oracle.census.routines.get(id);
    return routine && oracle[form](routine);
  }, digest);

const ASSUMES = question(({ assume }, name) => assume.some((each) => each === name));
const CALLEE = question(
  ({ census }, id) => census.callee(id),
  (each) => each?.digest,
);
const SUMMARY = question(
  ({ census }, id) => census.summary(id),
  (each) => each?.digest,
);
const GLOBAL = question(({ census }, name) => census.globals.get(name));
const GLOBALS = question(({ census }) => census.program.globals);
const NUMBER = question(({ census }, name) => census.numbers.get(name) ?? -1);
const EXPOSED = question(({ census }, name) => census.isExposed(name));
const IN_MEMORY = question(({ inMemory }, name) => inMemory.has(name));
const MEMORIES = question(
  (oracle) => oracle.allMemories(),
  (types) => types.map(spell).join(),
);
const READ = question(
  (oracle, id) => oracle.readByAxioms(id),
  (states) => states.map(({ variable }) => variable.name).join(),
);
const [SIGNATURE, VIEW_SIGNATURE] = [signatureIn("general"), signatureIn("withViews")];

const digests = new WeakMap<Signature, string>();

export function digest(signature: Signature | undefined): string {
  if (!signature) return "";
  return remember(digests, signature, () => {
    const [inputs, outputs] = [signature.inputs, signature.outputs].map((states) =>
      states.map((each) => ({ ...each, variable: each.variable.name })),
    );
    return JSON.stringify({ ...signature, inputs, outputs });
  });
}

export class Answers {
  /** In the order in which they were given, since a question may have its own effects. */
  private readonly given: ((oracle: Oracle) => boolean)[] = [];
  /** Names that are no globals. Most that are asked about are such, so they are not recorded one by one. */
  private readonly locals = new Set<string>();

  constructor(
    private readonly globals: readonly Global[],
    /** See `Work.consulted`. */
    private readonly consulted: ReadonlyMap<string, Routine | undefined>,
  ) {}

  holdIn(oracle: Oracle): boolean {
    const { routines, globals, program } = oracle.census;
    for (const [id, each] of this.consulted) if (routines.get(id) !== each) return false;
    if (program.globals !== this.globals) for (const name of this.locals) if (globals.has(name)) return false;
    return this.given.every((holds) => holds(oracle));
  }

  /** One that records here what it is asked. */
  context(oracle: Oracle, work: Work, layout: Layout): Context {
    const asked = new Map<object, Set<string>>();
    const ask = <Answer>(question: Question<Answer>, name = ""): Answer => {
      const [answer, names] = [question.of(oracle, name), remember(asked, question, () => new Set<string>())];
      if (!names.has(name)) this.given.push(testOf(question, name, question.essence(answer)));
      names.add(name);
      return answer;
    };
    const isGlobal = (name: string) => oracle.census.globals.has(name) || !this.locals.add(name);
    return {
      work,
      layout,
      assumes: (assumption) => ask(ASSUMES, assumption),
      callee: (id) => ask(CALLEE, id) ?? broken(),
      summary: (id) => ask(SUMMARY, id) ?? broken(),
      global: (name) => (isGlobal(name) ? ask(GLOBAL, name) : undefined),
      globals: () => ask(GLOBALS),
      numberOf: (name) => ask(NUMBER, name),
      isExposed: (name) => isGlobal(name) && ask(EXPOSED, name),
      isInMemory: (name) => isGlobal(name) && ask(IN_MEMORY, name),
      memories: () => ask(MEMORIES),
      signature: (id) => ask(SIGNATURE, id) ?? broken(),
      viewSignature: (id) => ask(VIEW_SIGNATURE, id),
      readByAxioms: (id) => ask(READ, id),
    };
  }
}

function testOf<Answer>({ of, essence }: Question<Answer>, name: string, known: unknown): (oracle: Oracle) => boolean {
  return (oracle) => essence(of(oracle, name)) === known;
}

function broken(): never {
  throw new BrokenDependency();
}
