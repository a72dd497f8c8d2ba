// Repairs a whole file, member by member.
import { Dependencies } from "../trees/dependencies";
import type { Repair } from "../results/repair";
import { jobOf, Unanswered } from "./inspector";
import type { Fix, Limits, Revision, RepairChecker } from "./repairs";
import type { MemberReport } from "./results";

/** Members that call each other could ask more of each other for ever. */
const MOST_SEARCHES = 4;

export interface RepairOptions extends Limits {
  readonly contracts: boolean;
}

/** A search that was made. It has a fix, or says why it was cut short, or neither if it found nothing. */
export interface Search {
  readonly member: string;
  readonly fix?: Fix;
  readonly excuse?: string;
  /** What it found, if that did not make the member verify. */
  readonly rejected?: Repair;
}

/**
 * Each fix is to the result of the one before. Callees go first, and a member has another turn when a contract that it uses
 * has changed. `reports` are on the text at the start.
 */
export async function repairAll(
  checker: RepairChecker,
  start: Revision,
  reports: readonly MemberReport[],
  options: RepairOptions,
): Promise<Search[]> {
  const { contracts, signal } = options;
  const latest = new Map(reports.map((report) => [report.outline.name, report]));
  const pending = new Set(reports.filter((each) => checker.canRepair(each)).map(({ outline }) => outline.name));
  const searches: Search[] = [];
  let revision = start;
  let job = jobOf(start.analysis, checker.language);
  let order: readonly string[] | undefined;
  while (pending.size > 0 && !signal?.aborted) {
    let [member] = pending;
    try {
      if (pending.size > 1) order ??= await checker.ask(job, member, { kind: "repairOrder" }, options);
      member = order?.find((name) => pending.has(name)) ?? member;
      // A hopeless search must leave time for those that wait.
      const share = { signal, limitMs: () => options.limitMs() / Math.min(pending.size, 2) };
      // A bug that a run finds needs no search, unless a new precondition may rule that run out.
      const isBuggy = !contracts && (await checker.ask(job, member, { kind: "failingRun" }, share)) !== null;
      const repair = isBuggy ? null : await checker.ask(job, member, { kind: "repairMember", contracts }, share);
      const known = [...latest.values()].flatMap(({ diagnostics }) => diagnostics);
      const fix = repair ? await checker.check(revision, repair, { member }, known, options) : undefined;
      searches.push({
        member,
        fix,
        rejected: fix ? undefined : (repair ?? undefined),
        excuse: !fix && options.limitMs() <= 0 ? new Unanswered({ why: "timeout" }).message : undefined,
      });
      pending.delete(member);
      if (!fix) continue;
      revision = fix.result;
      job = jobOf(revision.analysis, checker.language);
      for (const report of await checker.verify(revision, affectedBy(fix, member), options)) {
        const { name } = report.outline;
        latest.set(name, report);
        if (checker.canRepair(report) && searches.filter((each) => each.member === name).length < MOST_SEARCHES)
          pending.add(name);
        else pending.delete(name);
      }
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      searches.push({ member, excuse: error.message });
      pending.delete(member);
    }
  }
  return searches;
}

/** The other members that see something of what has changed. Of a method that is only its contract. */
function affectedBy({ repair, result: { analysis } }: Fix, member: string): string[] {
  const dependencies = new Dependencies(analysis.program);
  const changed = [...repair.changedContracts, ...(dependencies.declaration(member)?.kind === "method" ? [] : [member])];
  if (changed.length === 0) return [];
  return analysis.members.flatMap(({ name }) => {
    const declaration = name === member ? undefined : dependencies.declaration(name);
    return declaration && dependencies.of(declaration).some((used) => changed.includes(used.declaration.name)) ? [name] : [];
  });
}
