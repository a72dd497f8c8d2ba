// What a member's notes say at the cursor, and what its statements gain and lose on each line.
import type { Balance, Note } from "../results/proof";
import { outermost, type Span } from "../core/span";
import type { Analysis, MemberOutline } from "../frontend/language";
import type { Position } from "../protocol";
import type { Lines } from "./lines";

/** A link to a place: its words, such as "line 12", and its target. */
export type Linker = (span: Span) => { readonly label: string; readonly href: string };

const MOST_REMARKS = 24;
const LONGEST_HINT = 80;

export function memberAt({ members }: Analysis, file: string, offset: number): MemberOutline | undefined {
  const holds = (span: Span): boolean => {
    const place = outermost(span);
    return place.file === file && place.start <= offset && offset <= place.end;
  };
  return members.findLast(({ span }) => holds(span)) ?? members.find(({ inlined }) => inlined?.some(holds));
}

/** The innermost note under the cursor, in Markdown. All notes from one use of a macro count as one. */
export function permissionHover(
  notes: readonly Note[],
  { file, offset }: { readonly file: string; readonly offset: number },
  link: Linker,
): string | undefined {
  const size = ({ span }: Note) => span.end - span.start;
  const under = notes
    .map((note) => ({ ...note, span: outermost(note.span) }))
    .filter(({ span, remarks }) => span.file === file && span.start <= offset && offset < span.end && remarks.length > 0)
    .sort((a, b) => size(a) - size(b));
  if (under.length === 0) return undefined;
  const innermost = under.filter((note) => size(note) === size(under[0])).map(({ remarks }) => remarks);
  const remarks = [...new Map(innermost.map((each) => [JSON.stringify(each), each])).values()].flat();
  const lines = remarks.map(({ text, place }) => {
    if (!place) return markdownOf(text);
    const { label, href } = link(outermost(place));
    const stop = text.endsWith(".") ? "." : "";
    return `${markdownOf(text.slice(0, text.length - stop.length))}, [${escaped(label)}](<${href}>)${stop}`;
  });
  const rest = lines.length > MOST_REMARKS ? [`and ${lines.length - MOST_REMARKS} more`] : [];
  return [...lines.slice(0, MOST_REMARKS), ...rest].join("  \n");
}

/** Code between backticks stays code, and nothing else is markup. */
function markdownOf(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 === 1 ? part : escaped(part)))
    .join("");
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>#&~|$]|^[-+=]|(?<=^\d+)[.)]/g, "\\$&");
}

export interface BalanceHint {
  readonly position: Position;
  readonly label: string;
  /** Set if the label had to be cut short. */
  readonly whole?: string;
}

/** One hint for each line, after the last statement that ends on it. */
export function balanceHints(balances: readonly Balance[], file: string, lines: Lines): BalanceHint[] {
  const byLine = new Map<number, { position: Position; changes: string[] }>();
  const placed = balances.map((each) => ({ ...each, span: outermost(each.span) })).sort((a, b) => a.span.end - b.span.end);
  for (const { span, gains, losses } of placed) {
    if (span.file !== file || gains.length + losses.length === 0) continue;
    const position = lines.positionAt(span.end);
    const changes = [...losses.map((each) => `−${each}`), ...gains.map((each) => `+${each}`)];
    byLine.set(position.line, { position, changes: [...(byLine.get(position.line)?.changes ?? []), ...changes] });
  }
  return [...byLine.values()].map(({ position, changes }) => {
    const whole = changes.join(" ");
    return whole.length > LONGEST_HINT
      ? { position, label: `${whole.slice(0, LONGEST_HINT - 1)}…`, whole }
      : { position, label: whole };
  });
}
