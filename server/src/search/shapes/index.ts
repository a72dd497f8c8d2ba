// Writes the proof of a method whose loops go over linked structures: the invariants, and all ghost code.
//
//     cur := head; while (cur != null) { cur := cur.next }        with list(head) as precondition and postcondition
//
// A shape analysis walks the method over symbolic heaps, with no solver (Distefano, O'Hearn and Yang, "A Local Shape Analysis Based
// on Separation Logic", TACAS 2006). At the loop it tries roles for the variables, and list(cur) with list(cur) --* list(head) is
// the first that the body preserves. Whatever it unfolds, folds, packages and applies on the way is the ghost code.
// The analysis is hopeful, and is not trusted: its outline counts once the engine has verified it.
import { eq, placed, use } from "../../core/build";
import type { Expr } from "../../core/expressions";
import type { Method, Predicate, While } from "../../core/program";
import { shapeOf } from "../../core/shapes";
import { allStatements } from "../../core/traversal";
import { newSpan } from "../blocks";
import { UNCHANGED, withMember } from "../draft";
import { type Clauses, Houdini } from "../houdini";
import type { DraftVerifier } from "../trial";
import { Gatherer } from "./gather";
import { omissions } from "./invariants";
import { WandPromises } from "./promises";
import { instancesIn } from "./state";
import { HeapTerms } from "./terms";
import { valueCandidates } from "./values";
import { GhostVariables } from "./variables";
import { type Invariants, type Plan, Walk } from "./walk";

/** How many invariants that are preserved may be passed over, in all loops together. */
const MOST_SKIPPED = 3;
/** How often Houdini is run. */
const MOST_ATTEMPTS = 5;

export interface ShapeProof {
  readonly method: Method;
  /** If not, it is the best outline that was found. */
  readonly isVerified: boolean;
}

export function shapeProof(verifier: DraftVerifier, method: Method): ShapeProof | undefined {
  const isLinked = ({ name, body }: Predicate): boolean =>
    instancesIn(body ? [body] : []).some(({ predicate }) => predicate === name);
  return verifier.program.predicates.some(isLinked) ? new ShapeSearch(verifier, method).proof() : undefined;
}

class ShapeSearch {
  private readonly gatherer: Gatherer;
  private readonly ghosts: GhostVariables;
  private readonly terms: HeapTerms;
  private readonly loops: readonly While[];
  private attempts = 0;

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
    let best: Method | undefined;
    for (const { found, least } of this.outlines()) {
      const outline = this.walk({ given: least, writes: true });
      if (!outline) continue;
      const plain = this.ghosts.declared(outline.written());
      best ??= plain;
      if (this.verifies(plain)) return { method: plain, isVerified: true };
      if (this.loops.length === 0) break;
      for (const variant of new WandPromises(this.terms, this.ghosts, (loop) => outline.scopeOf(loop)).variants(least)) {
        if (++this.attempts > MOST_ATTEMPTS) return { method: best, isVerified: false };
        const method = this.withValues(variant, found, outline);
        if (method && this.verifies(method)) return { method, isVerified: true };
      }
    }
    return best && { method: best, isVerified: false };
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

  private walk(plan: Plan): Walk | undefined {
    const walk = new Walk(this.gatherer, this.ghosts, this.method, plan);
    return walk.run() ? walk : undefined;
  }

  private verifies(method: Method): boolean {
    const { verifier } = this;
    const trial = verifier.try(withMember(UNCHANGED, method), method.name);
    return trial.kind === "verified";
  }

  /** With the facts that the engine needs besides, which Houdini picks. Those that the walk did without are among its candidates. */
  private withValues(invariants: Invariants, found: Invariants, outline: Walk): Method | undefined {
    const candidates = new Map<While, Expr[]>();
    const given = new Map(invariants);
    for (const [loop, invariant] of invariants) {
      const { facts, conserved } = valueCandidates(this.terms, loop, invariant, outline.scopeOf(loop));
      // The first loop starts where the contract does.
      const starts = (loop === this.loops[0] ? [] : conserved).map((value) => ({
        target: this.ghosts.at(loop, "initially", value.type, shapeOf(value)),
        value,
      }));
      const spare = found.get(loop)?.facts.filter((each) => !invariant.facts.includes(each)) ?? [];
      const kept = starts.map(({ target, value }) => eq(value, use(target)));
      candidates.set(
        loop,
        [...spare, ...facts, ...kept].map((each) => placed(each, newSpan())),
      );
      given.set(loop, { ...invariant, starts: [...invariant.starts, ...starts] });
    }
    const walk = this.walk({ given, writes: true });
    if (!walk) return undefined;
    const build = (clauses: Clauses): Method =>
      this.ghosts.declared(walk.written((loop) => candidates.get(loop)?.flatMap((each) => clauses(each)) ?? []));
    const { verifier, method } = this;
    const slice = verifier.slice(
      withMember(
        UNCHANGED,
        build((each) => [each]),
      ),
      method.name,
    );
    const houdini = new Houdini(slice, { candidates: [...candidates.values()].flat(), build }, verifier.options);
    const failed = houdini.broken || houdini.prove();
    if (failed) return undefined;
    houdini.minimise();
    const needed = houdini.needed();
    return build((each) => (needed.has(each) ? [each] : []));
  }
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
  for (const [loop, whole] of [...found].reverse())
    for (const omit of omissions(whole)) {
      const fewer = new Map(best).set(loop, omit(best.get(loop) ?? whole));
      if ((doubtsWith(fewer) ?? Infinity) <= doubts) best = fewer;
    }
  return best;
}
