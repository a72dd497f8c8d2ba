// A heap, drawn: a box for each object and folded predicate, and an arrow for each reference.
import { useMemo } from "preact/hooks";
import type { Picture } from "../../server/src/protocol";
import { type Box, clip, drawingOf, PADDING, ROW, slotText } from "./heap-layout";

export function Heap({ picture }: { picture: Picture }) {
  const { width, height, boxes, arrows, omitted } = useMemo(() => drawingOf(picture), [picture]);
  return (
    <div class="heap" role="group" aria-label="Heap" tabIndex={0}>
      <svg viewBox={`0 0 ${width} ${height}`} style={{ "--width": `${width}px` }}>
        <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {boxes.map((box) => (
          <Node {...box} />
        ))}
        {arrows.map(({ path, kind }) => (
          <path class={`arrow ${kind}`} d={path} marker-end="url(#tip)" />
        ))}
      </svg>
      {omitted > 0 && <p class="note">{omitted} more objects and predicates are not drawn.</p>}
    </div>
  );
}

function Node({ node, x, y, width, height }: Box) {
  const line = (row: number, text: string, amount?: string) => (
    <g transform={`translate(0 ${(row + 0.5) * ROW})`}>
      <title>{amount === undefined ? text : `${text} (${amount})`}</title>
      <text class={row === 0 ? "name" : undefined} x={PADDING}>
        {clip(text)}
      </text>
      {amount !== undefined && (
        <text class="share" x={width - PADDING}>
          {clip(amount)}
        </text>
      )}
    </g>
  );
  return (
    <g class={`node ${node.kind}`} transform={`translate(${x} ${y})`}>
      <rect class="cap" width={width} height={ROW} rx="4" />
      <rect class="frame" width={width} height={height} rx="4" />
      {line(0, node.title, node.amount)}
      {node.slots.map((slot, row) => line(row + 1, slotText(slot), slot.amount))}
    </g>
  );
}
