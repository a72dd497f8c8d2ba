import type { Remark } from "../results/proof";

/** A line that lists pieces of code. With none, it says `otherwise` or is left out. */
export function listed(label: string, texts: readonly string[], otherwise?: string): Remark[] {
  if (texts.length === 0) return otherwise === undefined ? [] : [{ text: `${label}: ${otherwise}` }];
  return [{ text: `${label}: ${[...new Set(texts)].map((each) => `\`${each}\``).join(", ")}` }];
}
