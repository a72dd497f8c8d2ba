// What has changed between two versions of a text.

/** The text from `start` to `end` was replaced by `length` characters. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly length: number;
}

/** Strings are compared much faster than their characters one by one. */
const BLOCK = 256;

/** The smallest single edit from one text to the other. */
export function editBetween(before: string, after: string): Edit {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head + BLOCK <= most && before.slice(head, head + BLOCK) === after.slice(head, head + BLOCK)) head += BLOCK;
  while (head < most && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  const endOf = (text: string) => text.slice(text.length - tail - BLOCK, text.length - tail);
  while (head + tail + BLOCK <= most && endOf(before) === endOf(after)) tail += BLOCK;
  while (head + tail < most && before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)) tail++;
  return { start: head, end: before.length - tail, length: after.length - tail - head };
}
