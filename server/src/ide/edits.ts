// Carries places in an old text over to the text as it is now.
import type { Span } from "../core/span";
import type { Edit } from "../frontend/edit";
import type { Replacement } from "../frontend/editing";

/** Text that is typed at either end of a span stays outside it. `touched` tells whether its own text was changed. */
export function moveSpan(span: Span, edits: readonly Edit[]): { span: Span; touched: boolean } {
  let { start, end } = span;
  let touched = false;
  for (const edit of edits) {
    const growth = edit.length - (edit.end - edit.start);
    if (edit.end <= start) [start, end] = [start + growth, end + growth];
    else if (edit.start < end) {
      touched = true;
      start = Math.min(start, edit.start);
      end = Math.max(end, edit.end) + growth;
    }
  }
  return { span: { file: span.file, start, end }, touched };
}

/** The additions to a text that have the effect of `first` and then of `second`, which is to the result of the first. */
export function composeAdditions(first: readonly Replacement[], second: readonly Replacement[]): Replacement[] {
  const composed = [...first];
  // From the back, so that the offsets of the others stay true.
  for (const { start, text } of second.toReversed()) {
    let [index, at] = [0, start];
    for (; index < composed.length && at > composed[index].start + composed[index].text.length; index++)
      at -= composed[index].text.length;
    const host = composed.at(index);
    if (!host || at < host.start) composed.splice(index, 0, { start: at, end: at, text });
    else composed[index] = { ...host, text: host.text.slice(0, at - host.start) + text + host.text.slice(at - host.start) };
  }
  return composed;
}
