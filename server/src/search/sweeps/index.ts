// Proves loops that sweep over a stretch of arrays, from their own accesses. It needs
// neither a contract that names the arrays nor sample runs.
//
//     for (int i = r; i < n; i++) { b[i] = a[i - k]; }
//
// The loop holds all of b[r..n), and a part of a[r - k..n - k) and of the fields that it reads. All else stays in the frame, which so
// keeps every value that the loop does not write. The guesses, from which Houdini picks, are the bounds of the counter and of the
// indices, and that b[j] == a[j - k] for each j that it has passed.
import { placed } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Method, While } from "../../core/program";
import { allStatements, isPure } from "../../core/traversal";
import { newSpan, replaceStatements } from "../blocks";
import { UNCHANGED, withMember } from "../draft";
import { type Clauses, Houdini } from "../houdini";
import { withOpenPredicates } from "../numbers/opened";
import type { DraftVerifier } from "../trial";
import { invariantOf } from "./invariant";
import { type Sweep, sweepOf } from "./sweep";

/** Nothing, unless each loop is a sweep that holds no permission yet. */
export function sweepsOf(method: Method): Sweep[] {
  const loops = allStatements(method.body ?? []).filter((each) => each.kind === "while");
  const sweeps = loops.flatMap((loop) => (loop.invariants.every(isPure) ? (sweepOf(method, loop) ?? []) : []));
  return sweeps.length === loops.length ? sweeps : [];
}

/** Whether it writes to an array that is in a variable of the method's own. */
export function fillsOwnArray({ parameters }: Method, { touches }: Sweep): boolean {
  const isLocal = (array: Expr): boolean => array.kind === "variable" && !parameters.some(({ name }) => name === array.name);
  return touches.some(({ writes, index }) => writes && index && isLocal(index.array));
}

/** The method with invariants, and with the predicates of its contract open throughout, if that verifies. */
export function sweepProof(verifier: DraftVerifier, method: Method, sweeps: readonly Sweep[]): Method | undefined {
  if (sweeps.length === 0) return undefined;
  const slice = verifier.slice(UNCHANGED, method.name);
  const hasGhosts = allStatements(method.body ?? []).some(({ kind }) => kind === "fold" || kind === "unfold");
  const open = (hasGhosts ? undefined : withOpenPredicates(slice, method)?.closed) ?? method;
  const guesses = new Map<While, readonly Expr[]>(sweeps.map((each) => [each.loop, invariantOf(slice, method, each)]));
  const build = (clauses: Clauses): Method => {
    const built = replaceStatements(open, (original, rebuilt) => {
      if (original.kind !== "while" || rebuilt.kind !== "while") return undefined;
      const own = (guesses.get(original) ?? []).flatMap((each) => clauses(each, placed(each, newSpan())));
      return [{ ...rebuilt, invariants: [...rebuilt.invariants, ...own] }];
    });
    return built.kind === "method" ? built : method;
  };
  const houdini = new Houdini(slice, { candidates: [...guesses.values()].flat(), build }, verifier.options);
  if (houdini.broken || houdini.prove()) return undefined;
  houdini.minimise();
  const needed = houdini.needed();
  const proved = build((each, form = each) => (needed.has(each) || !isPure(each) ? [form] : []));
  return verifier.try(withMember(UNCHANGED, proved), method.name).kind === "verified" ? proved : undefined;
}
