/** A stretch of a source file, as UTF-16 offsets into its text. */
export interface Span {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  /** Set on text from a macro's body: the use that it was expanded at, which may itself come from a macro. */
  readonly use?: MacroUse;
}

export interface MacroUse {
  readonly macro: string;
  readonly span: Span;
}

/** The place in ordinary program text that a span stands for: itself, or its outermost macro use. */
export function outermost(span: Span): Span {
  let place = span;
  while (place.use) place = place.use.span;
  return place;
}

/** The file of the nodes that stand in no text. */
export const NOWHERE = "";
