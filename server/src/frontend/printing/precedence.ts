// Printed text that knows how tightly it binds, and so where it needs parentheses.

/** From the loosest to the tightest. A language uses those that it has. */
export const Level = {
  open: 0,
  conditional: 1,
  iff: 2,
  implies: 3,
  wand: 4,
  or: 5,
  and: 6,
  not: 7,
  equality: 8,
  order: 9,
  member: 10,
  sum: 11,
  product: 12,
  unary: 13,
  atom: 14,
} as const;

/** The side on which an operand of the operator's own level needs no parentheses. */
export type Associativity = "left" | "right" | "both" | "none";

export interface Printed {
  readonly text: string;
  readonly level: number;
  /** The text for where an operator follows, if it ends in a form that would swallow that operator. */
  readonly followed?: string;
}

export const atom = (text: string): Printed => ({ text, level: Level.atom });

/** A form whose last operand reaches as far as it can, such as a quantifier with no parentheses of its own. */
export function greedy(text: string, level: number = Level.atom): Printed {
  return { text, level, followed: `(${text})` };
}

/** The text for a place that takes no looser level than `least`, and after which an operator may follow. */
export function enclosed({ text, level, followed = text }: Printed, least: number): string {
  return level < least ? `(${text})` : followed;
}

export function joined(left: Printed, symbol: string, right: Printed, level: number, associativity: Associativity): Printed {
  const least = (side: Associativity) => (associativity === side || associativity === "both" ? level : level + 1);
  const head = `${enclosed(left, least("left"))} ${symbol} `;
  const last = right.level < least("right") ? atom(`(${right.text})`) : right;
  return { text: head + last.text, level, followed: last.followed && head + last.followed };
}
