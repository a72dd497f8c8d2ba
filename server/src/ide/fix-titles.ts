// What a quick fix is called.
import type { Repair } from "../results/repair";

const MOST_PHRASES = 3;
const LONGEST_PHRASE = 70;

export function isGhostOnly({ insertions }: Repair): boolean {
  return insertions.every(({ kind }) => kind !== "clause");
}

/** `phrases` are what the repair adds, as it is written. */
export function fixTitle(repair: Repair, phrases: readonly string[]): string {
  const distinct = [...new Set(phrases)];
  const quoted = distinct.map((each) => `\`${each.length > LONGEST_PHRASE ? `${each.slice(0, LONGEST_PHRASE - 1)}…` : each}\``);
  const shown =
    quoted.length > MOST_PHRASES ? [...quoted.slice(0, MOST_PHRASES - 1), `${quoted.length - MOST_PHRASES + 1} more`] : quoted;
  return `${isGhostOnly(repair) ? "Insert" : "Add"} ${enumerate(shown)}${consequences(repair)}`;
}

/** Empty, or a remark in parentheses after a space. */
export function consequences({ changedContracts, brokenCallers }: Repair): string {
  if (changedContracts.length === 0) return "";
  const broken = brokenCallers.length > 0 ? `; ${enumerate(brokenCallers)} will no longer verify` : "";
  return ` (changes the contract${changedContracts.length > 1 ? "s" : ""} of ${enumerate(changedContracts)}${broken})`;
}

function enumerate(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items[items.length - 1]}` : items.join("");
}
