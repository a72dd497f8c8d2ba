// For `--format html`: every condition of every member, with its result and time.
import type { Condition } from "../results/proof";
import { Unanswered } from "../service/inspector";
import type { MemberReport } from "../service/results";
import { askerFor, type ExplainOptions, isCutShort } from "./explain";

/** The conditions of a member, or why they cannot be listed. */
export type Conditions = readonly Condition[] | { readonly problem: string };

/** Each member is run once more, since neither its verification nor the cache keeps the conditions. */
export async function audit(
  members: readonly MemberReport[],
  options: Omit<ExplainOptions, "extent">,
): Promise<Map<string, Conditions>> {
  const found = new Map<string, Conditions>();
  for (const member of members) {
    const { name } = member.outline;
    try {
      found.set(
        name,
        isCutShort(member) ? { problem: "It was not run to its end." } : await askerFor(name, options)({ kind: "conditions" }),
      );
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      found.set(name, { problem: error.message });
    }
  }
  return found;
}
