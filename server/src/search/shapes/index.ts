// Writes the proof of a method whose loops go over linked structures: the invariants, and all ghost code.
//
//     cur := head; while (cur != null) { cur := cur.next }        with list(head) as precondition and postcondition
//
// A shape analysis walks the method over symbolic heaps, with no solver (Distefano, O'Hearn and Yang, "A Local Shape Analysis Based
// on Separation Logic", TACAS 2006). At the loop it tries roles for the variables, and list(cur) with list(cur) --* list(head) is
// the first that the body preserves. Whatever it unfolds, folds, packages and applies on the way is the ghost code.
// The analysis is hopeful, and is not trusted: its outline counts once the engine has verified it.
import { collection, eq, forall, placed, UNPLACED, use, variable } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { uniqueName } from "../../core/origin";
import type { Axiom, Method, Program, While } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, assignedIn, statementExpressions } from "../../core/traversal";
import { typeKey } from "../../core/types";
import { newSpan } from "../blocks";
import { UNCHANGED, withMember } from "../draft";
import { type Clauses, Houdini } from "../houdini";
import type { DraftVerifier } from "../trial";
import { Gatherer } from "./gather";
import { type Invariants, omissions } from "./invariants";
import type { Outline } from "./outline";
import { WandPromises } from "./promises";
import { isRecursive } from "./state";
import { HeapTerms } from "./terms";
import { hasAppend, valueCandidates } from "./values";
import { GhostVariables } from "./variables";
import { type Plan, Walk } from "./walk";

/** How many invariants that are preserved may be passed over, in all loops together. */
const MOST_SKIPPED = 3;
/** How many methods Houdini is given, and how often it may start on them in all. They bound the time of a search that fails. */
const MOST_ATTEMPTS = 5;
const MOST_TURNS = 8;
/** In the solver's resource units, for one check. A step along a sequence takes more than Houdini's usual. */
const BUDGET = 500_000;
/** With a quantifier over the sequence it takes more again. */
const ELEMENTWISE_BUDGET = 1_500_000;

export interface ShapeProof {
  readonly method: Method;
  /** If not, it is the best outline that was found. */
  readonly isVerified: boolean;
}

export function shapeProof(verifier: DraftVerifier, method: Method): ShapeProof | undefined {
  const { predicates } = verifier.program;
  const hasLoops = allStatements(method.body ?? []).some(({ kind }) => kind === "while");
  return (hasLoops ? predicates.some(isRecursive) : predicates.length > 0)
    ? new ShapeSearch(verifier, method).proof()
    : undefined;
}

/** Whether it reads a field of a node that it moves on from. No other search finds the invariant of such a loop. */
export function followsLinks({ predicates }: Program, loop: While): boolean {
  const moving = assignedIn(loop.body);
  const read = allExpressions(allStatements([loop]).flatMap(statementExpressions));
  const isAtCursor = (each: Expr): boolean =>
    each.kind === "field" && each.receiver.kind === "variable" && moving.has(each.receiver.name);
  return predicates.some(isRecursive) && read.some((each) => isAtCursor(each) && each.type.kind === "ref");
}

class ShapeSearch {
  private readonly gatherer: Gatherer;
  private readonly ghosts: GhostVariables;
  private readonly terms: HeapTerms;
  private readonly loops: readonly While[];
  private attempts = 0;
  private turns = 0;

  constructor(
    private readonly verifier: DraftVerifier,
    private readonly method: Method,
  ) {
    const { program } = verifier;
    const slice = verifier.slice(UNCHANGED, method.name);
    // A work list may need a predicate that the method does not name.
    this.gatherer = new Gatherer({ ...program, predicates: [...new Set([...slice.predicates, ...program.predicates])] });
    this.ghosts = new GhostVariables(program);
    this.terms = new HeapTerms(slice, method);
    this.loops = allStatements(method.body ?? []).filter((each) => each.kind === "while");
  }

  proof(): ShapeProof | undefined {
    let best: ShapeProof | undefined;
    for (const { found, least } of this.outlines()) {
      const outline = this.write({ given: least });
      if (!outline) continue;
      const plain = this.ghosts.declared(outline.written());
      best ??= { method: plain, isVerified: false };
      if (this.verifies(plain)) return { method: plain, isVerified: true };
      if (this.loops.length === 0) break;
      for (const variant of new WandPromises(this.terms, this.ghosts, (loop) => outline.scopeOf(loop)).variants(least)) {
        if (++this.attempts > MOST_ATTEMPTS || this.turns >= MOST_TURNS) return best;
        const method = this.withValues(variant, found, outline);
        if (method) return { method, isVerified: true };
      }
    }
    return best;
  }

  /** The invariants with which a walk gets to the end; first those that take least for granted. */
  private *outlines(): Generator<{ readonly found: Invariants; readonly least: Invariants }> {
    const doubtsWith = (given: Invariants): number | undefined => this.walk({ given }) && this.gatherer.doubts.size;
    const doubtful: { readonly found: Invariants; readonly doubts: number }[] = [];
    for (const skipped of skips(this.loops)) {
      const found = this.gatherer.isExhausted ? undefined : this.walk({ skipped })?.invariants;
      const doubts = found && doubtsWith(found);
      if (found && doubts === 0) yield { found, least: minimal(found, doubtsWith) };
      else if (found && doubts) doubtful.push({ found, doubts });
    }
    for (const { found } of doubtful.sort((a, b) => a.doubts - b.doubts)) yield { found, least: minimal(found, doubtsWith) };
  }

  private walk(plan: Plan): Outline | undefined {
    const walk = new Walk(this.gatherer, this.ghosts, this.method, plan);
    return walk.run() ? walk.outline : undefined;
  }

  private write(plan: Plan): Outline | undefined {
    return this.walk({ ...plan, writes: true, appliesEarly: true }) ?? this.walk({ ...plan, writes: true });
  }

  private verifies(method: Method): boolean {
    const { verifier } = this;
    const trial = verifier.try(withMember(UNCHANGED, method), method.name);
    return trial.kind === "verified";
  }

  /** With the facts that the engine needs besides, which Houdini picks. Those that the walk did without are among its candidates. */
  private withValues(invariants: Invariants, found: Invariants, plain: Outline): Method | undefined {
    const { verifier, ghosts } = this;
    const candidates = new Map<While, Expr[]>();
    const besideElements: Expr[] = [];
    const given = new Map(invariants);
    for (const [loop, invariant] of invariants) {
      const { facts, elementwise, conserved } = valueCandidates(this.terms, loop, invariant, plain.scopeOf(loop));
      const starts = conserved.map((value) => ({ target: ghosts.at(loop, "initially", value.type, shapeOf(value)), value }));
      const spare = found.get(loop)?.facts.filter((each) => !invariant.facts.includes(each)) ?? [];
      const kept = starts.map(({ target, value }) => eq(value, use(target)));
      const [general, ofElements] = [[...spare, ...facts, ...kept], elementwise].map((some) =>
        some.map((each) => placed(each, newSpan())),
      );
      candidates.set(loop, [...general, ...ofElements]);
      if (ofElements.length > 0) besideElements.push(...general);
      given.set(loop, { ...invariant, starts: [...invariant.starts, ...starts] });
    }
    const closed = this.write({ given });
    if (!closed) return undefined;
    const opened = this.write({ given, opensEnds: true }) ?? closed;
    const written = (outline: Outline, clauses: Clauses): Method =>
      ghosts.declared(outline.written((loop) => candidates.get(loop)?.flatMap((each) => clauses(each)) ?? []));
    const slice = verifier.slice(
      withMember(
        UNCHANGED,
        written(opened, (each) => [each]),
      ),
      this.method.name,
    );
    const template = { candidates: [...candidates.values()].flat(), build: (clauses: Clauses) => written(opened, clauses) };
    // Equations about `++` are slow to refute, and together they swamp the solver. So they take turns.
    const rivals = this.loops.length === 1 ? template.candidates.filter(hasAppend) : [];
    const turns = rivals.length > 1 ? rivals.map((each) => rivals.filter((other) => other !== each)) : [[]];
    // The facts about all elements are easily swamped too, so they first get a turn alone.
    if (besideElements.length > 0) turns.unshift(besideElements);
    const budget = rivals.length > 1 ? undefined : besideElements.length > 0 ? ELEMENTWISE_BUDGET : BUDGET;
    const houdini = new Houdini(withAssociativity(slice), template, verifier.options, budget);
    const failed = houdini.broken || turns.every((left) => ++this.turns > MOST_TURNS || houdini.proveWithout(left));
    if (failed) return undefined;
    houdini.minimise();
    const needed = houdini.needed();
    return [...new Set([closed, opened])]
      .map((outline) => written(outline, (each) => (needed.has(each) ? [each] : [])))
      .find((each) => this.verifies(each));
  }
}

/** The solver can show that `++` is associative, but not within the small budget that Houdini has for a check. */
function withAssociativity(program: Program): Program {
  const types = new Map(program.functions.flatMap(({ type }) => (type.kind === "seq" ? [[typeKey(type), type]] : [])));
  const axioms = [...types.values()].map((type): Axiom => {
    const variables = ["a", "b", "c"].map((name) => variable(name, type));
    const [a, b, c] = variables.map(use);
    const joined = (left: Expr, right: Expr): Expr => collection("append", type, left, right);
    return {
      kind: "axiom",
      span: UNPLACED,
      body: forall(variables, eq(joined(joined(a, b), c), joined(a, joined(b, c))), [joined(joined(a, b), c)]),
    };
  });
  const name = uniqueName("associativity", 0);
  return {
    ...program,
    domains: [
      ...program.domains,
      { kind: "domain", name, span: UNPLACED, nameSpan: UNPLACED, typeParameters: [], functions: [], axioms },
    ],
  };
}

/** The ways to pass over invariants, those that pass over fewest first. */
function skips(loops: readonly While[]): ReadonlyMap<While, number>[] {
  const total = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
  const lists = loops.reduce<number[][]>(
    (starts) =>
      starts.flatMap((start) => Array.from({ length: MOST_SKIPPED - total(start) + 1 }, (_, count) => [...start, count])),
    [[]],
  );
  return lists.sort((a, b) => total(a) - total(b)).map((counts) => new Map(loops.map((loop, index) => [loop, counts[index]])));
}

/** Without each part that the walk can do without, and take no more for granted. */
function minimal(found: Invariants, doubtsWith: (invariants: Invariants) => number | undefined): Invariants {
  let best = found;
  const doubts = doubtsWith(found) ?? 0;
  for (const [loop, whole] of [...found].reverse()) {
    // Most parts are needless, so they go together where they can, and else half by half.
    const omit = (some: ReturnType<typeof omissions>): void => {
      const fewer = new Map(best).set(
        loop,
        some.reduce((invariant, each) => each(invariant), best.get(loop) ?? whole),
      );
      if ((doubtsWith(fewer) ?? Infinity) <= doubts) best = fewer;
      else if (some.length > 1) [some.slice(0, some.length / 2), some.slice(some.length / 2)].forEach(omit);
    };
    omit(omissions(whole));
  }
  return best;
}
