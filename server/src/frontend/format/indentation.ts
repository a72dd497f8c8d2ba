// The column at which each line starts.
//
// Declarations, clauses and statements stand at their depth. How the further lines of one of them are indented says how its
// author reads it, so they keep their places relative to each other and to its first line.
import type { Leaf, Unit } from "./leaves";

export interface Line {
  readonly leaves: readonly Leaf[];
  /** Of each leaf, as it is written. */
  readonly columns: readonly number[];
  /** Of each leaf once the spaces between them are set, from the first. */
  readonly offsets: readonly number[];
}

const isCode = ({ type }: Leaf) => type !== "comment";
const isCloser = ({ type }: Leaf) => type === ")" || type === "]";

export function indentLines(lines: readonly Line[], step: number): number[] {
  const heads = lines.map(({ leaves }) => leaves.find(isCode));
  const firstLines = new Map<Unit, number>();
  /** The leftmost column of the further lines of each unit. */
  const margins = new Map<Unit, number>();
  for (const [i, { leaves, columns }] of lines.entries()) {
    for (const leaf of leaves) if (isCode(leaf) && !firstLines.has(leaf.unit)) firstLines.set(leaf.unit, i);
    const head = heads[i];
    if (head && head.depth === undefined && firstLines.get(head.unit) !== i && !isCloser(head))
      margins.set(head.unit, Math.min(columns[0], margins.get(head.unit) ?? Infinity));
  }

  const indents: number[] = [];
  const codeIndent = (head: Leaf, i: number): number => {
    const { unit, depth } = head;
    const first = firstLines.get(unit) ?? i;
    const [column, anchor] = [lines[i].columns[0], lines[first].columns[0]];
    const margin = margins.get(unit) ?? Infinity;
    // A body that starts a line moves as a whole, since its first line need not be its leftmost.
    if (unit.isExpression && heads[first]?.unit === unit)
      return unit.depth * step + Math.max(0, column - Math.min(anchor, margin));
    if (depth !== undefined || first === i) return (depth ?? unit.depth) * step;
    if (margin <= anchor && !(isCloser(head) && column <= anchor)) return indents[first] + step + Math.max(0, column - margin);
    return indents[first] + (offsetBelow(lines[first], column) ?? Math.max(0, column - anchor));
  };
  for (const [i, head] of heads.entries()) indents.push(head ? codeIndent(head, i) : 0);
  indentComments(lines, heads, indents, step);
  return indents;
}

/** Where the leaf will be that now starts in this column. */
function offsetBelow({ columns, offsets }: Line, column: number): number | undefined {
  const index = columns.indexOf(column);
  return index < 0 ? undefined : offsets[index];
}

/** A comment on a line of its own goes with the code below it, unless it is plainly about what is above. */
function indentComments(lines: readonly Line[], heads: readonly (Leaf | undefined)[], indents: number[], step: number): void {
  let [above, below] = [-1, 0];
  for (const [i, { columns }] of lines.entries()) {
    if (heads[i]) {
      above = i;
      continue;
    }
    while (below < lines.length && (below <= i || !heads[below])) below++;
    const [previous, next] = [i > 0 ? lines[i - 1] : undefined, heads.at(below)];
    const [indent, column] = next ? [indents[below], lines[below].columns[0]] : [0, 0];
    const isFrame = next?.depth !== undefined;
    const goesOn = previous?.leaves.at(-1)?.type === "comment" && previous.columns.at(-1) === columns[0];
    if (goesOn && (heads[i - 1] ?? indents[i - 1] > indent + step)) indents[i] = indents[i - 1] + (previous.offsets.at(-1) ?? 0);
    else if (isFrame && (next.type === "}" || (next.type === "{" && columns[0] > column))) indents[i] = indent + step;
    else if (columns[0] > column && above >= 0 && indents[above] > indent) indents[i] = indent + step;
    else indents[i] = indent;
  }
}
