// What can be told of a whole program before any of it is lowered: who names whom, what is inlined, and which globals have pointers to them.
import { memoized, remember } from "../../core/maps";
import type { Span } from "../../core/span";
import { allExpressions, allStatements, computedBy, variablesIn } from "../traversal";
import type { Expr, Global, Lemma, PointerProgram, Routine } from "../tree";
import { spell } from "../types";
import type { Access, Called, Summary } from "./context";
import { addressed, rootsOf, summaryOf } from "./order";

/** Where a declaration stands: in a file that is verified, in a header that it includes, or in one of Krait's own. */
export type Home = (span: Span) => "source" | "header" | "library";

interface Mentions {
  readonly routines: ReadonlySet<string>;
  readonly addresses: readonly string[];
}

const mentionsOf = memoized((declaration: Routine | Lemma): Mentions => {
  const roots: Expr[] = "claim" in declaration ? [declaration.claim] : rootsOf(declaration);
  const callees = allExpressions(roots).flatMap((each) =>
    each.kind === "call" || each.kind === "application" ? each.callee.routine : [],
  );
  return { routines: new Set(callees), addresses: addressed(roots) };
});

/** Equal digests stand for answers that no pass can tell apart. */
type Digested<Answer> = Answer & { readonly digest: string };

const distinctSummary = memoized((routine: Routine) => {
  const { accesses, callees } = summaryOf(routine);
  const distinct = new Map<string, Access>();
  for (const each of accesses)
    remember(distinct, JSON.stringify([each.variable?.name, each.type && spell(each.type), each.isWrite, each.life]), () => each);
  const addresses = addressed(allStatements(routine.body ?? []).flatMap(computedBy));
  return { accesses: [...distinct], callees: [...new Set(callees)], addresses: [...new Set(addresses)] };
});

export class Census {
  readonly routines: ReadonlyMap<string, Routine>;
  readonly globals: ReadonlyMap<string, Global>;
  readonly numbers: ReadonlyMap<string, number>;
  /** The globals that the initial value of another points to. */
  readonly anchored: ReadonlySet<string>;
  private readonly pointedTo: ReadonlySet<string>;
  private readonly subjectsOfLemmas: ReadonlySet<string>;
  private readonly inlined = new Map<Routine, boolean>();
  private readonly called = new Map<Routine, Digested<Called>>();
  private readonly summaries = new Map<Routine, Digested<Summary>>();
  private readonly applied = new Map<Lemma, Set<string>>();

  constructor(
    readonly program: PointerProgram,
    readonly home: Home,
  ) {
    const { routines, globals, lemmas } = program;
    this.routines = new Map(routines.map((each) => [each.id, each]));
    this.globals = new Map(globals.map((each) => [each.variable.name, each]));
    this.numbers = new Map(globals.map((each, i) => [each.variable.name, i]));
    this.anchored = variablesIn(globals.flatMap(({ value }) => value ?? []));
    this.pointedTo = new Set([...routines, ...lemmas].flatMap((each) => mentionsOf(each).addresses));
    this.subjectsOfLemmas = new Set(lemmas.flatMap((each) => (each.kind === "lemma" ? [...this.functionsOf(each)] : [])));
  }

  isExposed(name: string): boolean {
    const global = this.globals.get(name);
    return !!global && (global.isExported || this.pointedTo.has(name) || this.anchored.has(name));
  }

  callee(id: string): Digested<Called> | undefined {
    const routine = this.routines.get(id);
    return (
      routine &&
      remember(this.called, routine, () => {
        const [{ name, isMain }, isInlined] = [routine, this.isInlined(routine)];
        return { name, isMain, isInlined, digest: [name, isMain, isInlined].join() };
      })
    );
  }

  summary(id: string): Digested<Summary> | undefined {
    const routine = this.routines.get(id);
    return (
      routine &&
      remember(this.summaries, routine, () => {
        const { accesses, callees, addresses: all } = distinctSummary(routine);
        const addresses = all.filter((name) => this.globals.has(name));
        const shared = accesses.filter(([, { variable }]) => !variable || this.globals.has(variable.name));
        const digest = shared.map(([key]) => key).join() + JSON.stringify([callees, addresses]);
        return { accesses: shared.map(([, each]) => each), callees, addresses, digest };
      })
    );
  }

  /** In core, where lemmas have no name space of their own. */
  nameOf(lemma: Lemma): string {
    const { lemmas } = this.program;
    const isUnique = !this.routines.has(lemma.name) && lemmas.find(({ name }) => name === lemma.name) === lemma;
    return isUnique ? lemma.name : `${lemma.name} (${lemma.kind} ${lemmas.indexOf(lemma) + 1})`;
  }

  /** The functions that it applies, and those that their definitions do. */
  functionsOf(lemma: Lemma): ReadonlySet<string> {
    return remember(this.applied, lemma, () => this.reach(lemma, () => true));
  }

  /** A logic function that a lemma speaks of stays, as a trigger for that lemma. */
  private isInlined(routine: Routine): boolean {
    return remember(this.inlined, routine, () => {
      const isKept = this.subjectsOfLemmas.has(routine.id) && ["int", "boolean"].includes(routine.result?.type.kind ?? "");
      return mayBeInlined(routine) && !isKept && !this.reach(routine, mayBeInlined).has(routine.id);
    });
  }

  /** The methods whose bodies stand in this one. */
  inlinedIn(routine: Routine): Routine[] {
    const isPart = (each: Routine) => each.kind === "method" && this.isInlined(each);
    return [...this.reach(routine, isPart)].flatMap((id) => this.routines.get(id) ?? []).filter(isPart);
  }

  /** Those that are members: enough that every body of the sources is verified on its own, or inlined somewhere. */
  roots(entries: readonly string[]): Routine[] {
    const own = this.program.routines.filter(({ span }) => this.home(span) !== "library");
    // A header's function with no contract is left alone unless it is called, so its calls count only then.
    const callers = new Set(
      own.filter(({ id, span, inline }) => !inline || this.home(span) === "source" || entries.includes(id)),
    );
    const called = new Set<string>();
    for (const caller of callers)
      for (const id of mentionsOf(caller).routines) {
        called.add(id);
        const callee = this.routines.get(id);
        if (callee && this.home(callee.span) !== "library") callers.add(callee);
      }
    return own.filter((routine) => {
      const { id, kind, body, definition, contract, span } = routine;
      const isInSource = this.home(span) === "source";
      if (kind === "function") return !!definition && !this.isInlined(routine);
      if (!body)
        return (
          isInSource &&
          (!!contract.assigns || [...contract.requires, ...contract.ensures].some(({ origin }) => origin?.kind !== "generated"))
        );
      return (
        entries.includes(id) ||
        (this.isInlined(routine) ? isInSource && !called.has(id) : isInSource || !routine.inline || called.has(id))
      );
    });
  }

  /** The routines that it names, directly or through those that `passes` lets through. */
  private reach(start: Routine | Lemma, passes: (routine: Routine) => boolean): Set<string> {
    const found = new Set(mentionsOf(start).routines);
    for (const id of found) {
      const routine = this.routines.get(id);
      if (routine && passes(routine)) for (const each of mentionsOf(routine).routines) found.add(each);
    }
    return found;
  }
}

function mayBeInlined({ kind, inline, body, definition, isMain }: Routine): boolean {
  return kind === "function" ? !!definition : inline && !!body && !isMain;
}
