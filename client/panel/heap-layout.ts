// Places the boxes and arrows of a heap's drawing. Sizes follow from the length of texts, since their font is monospaced.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { HeapNode, Picture, Slot } from "../../server/src/protocol";

export const ROW = 20;
export const PADDING = 8;
/** The width of a character at the drawing's font size. */
const CHARACTER = 7.3;
const LONGEST_TEXT = 32;
/** Beyond this a drawing is slow to lay out, and no help to read. */
const MOST_NODES = 40;
/** How far arrows that lead back keep from the boxes. They take turns, so that one can be told from the next. */
const DETOURS = [10, 15, 20];

export interface Box extends Point {
  readonly node: HeapNode;
  readonly width: number;
  readonly height: number;
}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  /** SVG paths, each with the kind of node that it starts from. */
  readonly arrows: readonly { readonly path: string; readonly kind: HeapNode["kind"] }[];
  readonly omitted: number;
}

export function clip(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
}

export function slotText({ name, value }: Slot): string {
  return name === "" || value === "" ? name + value : `${name} = ${value}`;
}

export function drawingOf(picture: Picture): Drawing {
  const drawn = picture.nodes.slice(0, MOST_NODES);
  const ids = new Set<string | undefined>(drawn.map(({ id }) => id));
  // An arrow stands for the value of a field.
  const brief = (slot: Slot): Slot => (slot.name !== "" && ids.has(slot.target) ? { ...slot, value: "" } : slot);
  const nodes = drawn.map((node) => ({ ...node, slots: node.slots.map(brief) }));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const margin = Math.max(...DETOURS) + 2;
  graph.setGraph({ rankdir: "LR", nodesep: margin + PADDING, ranksep: 2 * margin, marginx: margin, marginy: margin });
  for (const node of nodes) graph.setNode(node.id, sizeOf(node));
  const links = nodes.flatMap((node) =>
    node.slots.flatMap(({ target }, row) => (target !== undefined && graph.hasNode(target) ? [{ node, row, target }] : [])),
  );
  for (const { node, target } of links) if (target !== node.id) graph.setEdge(node.id, target, {});
  layout(graph);

  const boxOf = (id: string) => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  let turn = 0;
  const arrows = links.map(({ node, row, target }) => {
    const [from, to] = [boxOf(node.id), boxOf(target)];
    const start = { x: from.x + from.width, y: from.y + (row + 1.5) * ROW };
    if (to.x <= from.x)
      return { kind: node.kind, path: backwards(start, Math.min(from.y, to.y), to, DETOURS[turn++ % DETOURS.length]) };
    // The layout's first and last bends lie next to the boxes. Those between them lead around other boxes.
    const bends = graph.edge(node.id, target).points?.slice(2, -2) ?? [];
    return { kind: node.kind, path: curve([start, ...bends, { x: to.x, y: to.y + ROW / 2 }]) };
  });
  const { width = 0, height = 0 } = graph.graph();
  const boxes = nodes.map((node) => ({ node, ...boxOf(node.id) }));
  return { width, height, boxes, arrows, omitted: picture.nodes.length - nodes.length };
}

function sizeOf({ title, amount, slots }: HeapNode): NodeLabel {
  const length = (text: string, share?: string) => text.length + (share === undefined ? 0 : clip(share).length + 2);
  const longest = Math.max(4, length(clip(title), amount), ...slots.map((slot) => length(clip(slotText(slot)), slot.amount)));
  return { width: longest * CHARACTER + 2 * PADDING, height: (slots.length + 1) * ROW };
}

/** Level at each point. */
function curve([first, ...rest]: readonly Point[]): string {
  const pieces = rest.map(({ x, y }, index) => {
    const before = index === 0 ? first : rest[index - 1];
    const middle = (before.x + x) / 2;
    return `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${first.x} ${first.y}${pieces.join("")}`;
}

/** Out to the right, back above `top`, and down onto the box. */
function backwards(start: Point, top: number, to: Omit<Box, "node">, detour: number): string {
  const [right, above, end, bend] = [start.x + detour, top - detour, to.x + to.width / 2 - detour, 4];
  return (
    `M${start.x} ${start.y}H${right - bend}q${bend} 0 ${bend} ${-bend}V${above + bend}q0 ${-bend} ${-bend} ${-bend}` +
    `H${end + bend}q${-bend} 0 ${-bend} ${bend}V${to.y}`
  );
}
