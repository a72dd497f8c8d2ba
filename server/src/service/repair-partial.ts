// What can be said of a member that no search repairs: the proof so far, and the errors that remain with it.
import type { Diagnostic, Related } from "../core/diagnostics";
import { outermost, type Span } from "../core/span";
import type { Repair } from "../results/repair";
import type { ProofSource } from "../search/partial";
import { jobOf, Unanswered } from "./inspector";
import type { Search } from "./repair-all";
import { formerPlace } from "./repair-goals";
import type { Fix, Limits, RepairChecker, Revision } from "./repairs";
import { isError, isGivingUp } from "./results";

const SOURCES: readonly ProofSource[] = ["shapes", "numbers"];

export interface PartialProof {
  readonly fix: Fix;
  /** At their places in the text without the proof. */
  readonly remaining: readonly Diagnostic[];
}

export interface Unrepaired {
  readonly member: string;
  readonly proof?: Fix;
  /** What to report in place of the errors that the member has in the last revision. */
  readonly errors?: readonly Diagnostic[];
}

/** Looks at the members for which the searches found nothing. With `adding`, the revision that comes back has their partial proofs. */
export async function examineRest(
  checker: RepairChecker,
  start: Revision,
  searches: readonly Search[],
  limits: Limits,
  adding: boolean,
): Promise<{ readonly revision: Revision; readonly unrepaired: readonly Unrepaired[] }> {
  let revision = searches.findLast(({ fix }) => fix)?.fix?.result ?? start;
  const failed = [...new Map(searches.map((each) => [each.member, each])).values()].filter(({ fix }) => !fix);
  const proofFor = (search: Search): Promise<PartialProof | undefined> => {
    // The places in a repair are those of the text that it was found for.
    const isCurrent = !searches.slice(searches.indexOf(search)).some(({ fix }) => fix) && added.size === 0;
    return findPartialProof(checker, revision, search.member, limits, isCurrent ? search.rejected : undefined);
  };
  const added = new Map<string, Fix>();
  for (const search of adding ? failed : []) {
    const found = await proofFor(search);
    if (!found) continue;
    added.set(search.member, found.fix);
    revision = found.fix.result;
  }
  const unrepaired: Unrepaired[] = [];
  for (const search of failed) {
    const { member } = search;
    const bug = await answered(checker.ask(jobOf(revision.analysis, checker.language), member, { kind: "failingRun" }, limits));
    const found = bug || adding ? undefined : await proofFor(search);
    unrepaired.push({ member, proof: found?.fix ?? added.get(member), errors: bug ? [bug] : found?.remaining });
  }
  return { revision, unrepaired };
}

async function answered<Answer>(asking: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (error instanceof Unanswered) return undefined;
    throw error;
  }
}

/**
 * The first proof of which all that it adds is verified, so that the errors are those of the program's own text. `rejected` is a
 * repair that was not enough.
 */
export async function findPartialProof(
  checker: RepairChecker,
  base: Revision,
  member: string,
  limits: Limits,
  rejected?: Repair,
): Promise<PartialProof | undefined> {
  let found = rejected?.changedContracts.length === 0 ? await checked(checker, base, member, rejected, limits) : undefined;
  for (const source of SOURCES) {
    if (found) break;
    const repair = await answered(
      checker.ask(jobOf(base.analysis, checker.language), member, { kind: "partialProof", source }, limits),
    );
    found = repair ? await checked(checker, base, member, repair, limits) : undefined;
  }
  return found;
}

async function checked(
  checker: RepairChecker,
  base: Revision,
  member: string,
  repair: Repair,
  limits: Limits,
): Promise<PartialProof | undefined> {
  for (const { writing, result } of checker.writings(base, repair)) {
    const report = (await checker.verify(result, [member], limits)).at(0);
    const errors = report?.diagnostics.filter(isError) ?? [];
    if (report?.state !== "failed" || errors.some(isGivingUp)) continue;
    const former = (span: Span) => formerPlace(outermost(span), { file: checker.file, additions: writing.additions });
    const moved = (place: Related): Related[] => [former(place.span) ?? []].flat().map((span) => ({ ...place, span }));
    const proof = repair.insertions.every(({ kind }) => kind === "statements" || kind === "unfolding")
      ? "ghost code"
      : "proof so far";
    const remaining = errors.flatMap((error): Diagnostic[] => {
      const span = former(error.span);
      const message = `With the ${proof} in place, this still fails. ${error.message}`;
      return span
        ? [{ ...error, message, span, focus: error.focus && moved(error.focus).at(0), related: error.related?.flatMap(moved) }]
        : [];
    });
    if (remaining.length === errors.length) return { fix: { ...writing, repair, result, verifies: false }, remaining };
  }
  return undefined;
}
