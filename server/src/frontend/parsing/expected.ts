// Says what could have stood where the parser was stuck.
import type { Grammar, Parsed, Rejection } from "./grammar";

export interface Wording {
  /** Symbols that are named together, where the first of them is possible. */
  readonly groups: readonly (readonly [description: string, symbols: string])[];
  /** For the symbols that do not stand for themselves: an example, and what to call them. */
  readonly classes: ReadonlyMap<string, readonly [example: string, description: string]>;
  /** Those that go without saying. */
  readonly unnamed: readonly string[];
}

/** Whether the token may come after the text up to the offset. */
export function fits(grammar: Grammar, parsed: Parsed, offset: number, token: string): boolean {
  return (grammar.rejection(`${parsed.text.slice(0, offset)}\n${token} `, parsed)?.offset ?? Infinity) > offset;
}

export function expectations(grammar: Grammar, parsed: Parsed, rejection: Rejection | undefined, wording: Wording): string {
  const { groups, classes, unnamed } = wording;
  const open = new Set(rejection && grammar.lookahead(rejection.state).filter((symbol) => !unnamed.includes(symbol)));
  const offset = rejection?.offset ?? 0;
  const isPossible = (symbol: string) => fits(grammar, { ...parsed, sound: offset }, offset, classes.get(symbol)?.[0] ?? symbol);
  const grouped = groups.flatMap(([description, members]) => {
    const symbols = members.split(" ");
    if (!open.has(symbols[0]) || !isPossible(symbols[0])) return [];
    for (const symbol of symbols) open.delete(symbol);
    return description;
  });
  const isToken = (symbol: string) => classes.has(symbol) || grammar.isLiteral(symbol);
  const singles = [...open].sort().filter((symbol) => isToken(symbol) && isPossible(symbol));
  const all = [...singles.map((symbol) => classes.get(symbol)?.[1] ?? `\`${symbol}\``), ...grouped];
  return all.length > 1 ? `${all.slice(0, -1).join(", ")} or ${all[all.length - 1]}` : (all[0] ?? "something else");
}
