// The record of what a checker has declared and resolved. It is kept only for the editor.
import type { Span } from "../core/span";
import type { Shift } from "../trees/moved";
import { type Entity, touches } from "./editing";

/** What the editor shows of a declaration. The comment above `span` is found for it. */
export interface Description extends Pick<Entity, "kind" | "signature" | "parameters" | "contract"> {
  /** The whole declaration, if that is more than the name. */
  readonly span?: Span;
  /** A local name that is known in all of its scope, as a label is, and not only from its declaration on. */
  readonly hoisted?: boolean;
  /** Its name is a keyword, as a constructor's is, so that it is no occurrence and cannot be renamed. */
  readonly unnamed?: boolean;
  /** It is not written anywhere: its name is that of this earlier one after a prefix, as `isCons` is made of `Cons`. */
  readonly derivedFrom?: Target;
}

/** `quote` gives the text of a span on one line, without comments. */
export type Describe = (quote: (span: Span) => string) => Description;

export interface Declaration extends Target {
  /** Of the scope of a local name. */
  readonly extent?: Span;
  readonly container?: Target;
  readonly describe: Describe;
}

/** Enough of a declaration to find it again. */
export interface Target {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  /** Of a name that is not local. It stays the same when the declaration moves, so a reused index still finds it. */
  readonly key?: string;
}

export interface Call {
  readonly callee: Target;
  readonly span: Span;
  readonly args: readonly Span[];
}

export interface Caret {
  readonly file: string;
  readonly offset: number;
  /** What could stand there is asked for, and not what does. */
  readonly isCompleting: boolean;
}

/** Of one declaration, or of the program's global names with those of its declarations as `parts`. */
export class ScopeIndex {
  readonly declarations: Declaration[] = [];
  readonly references: { readonly span: Span; readonly target: Target }[] = [];
  readonly calls: Call[] = [];
  /** What may stand at the caret, scope by scope from the inside out. */
  readonly offers: (readonly Declaration[])[] = [];
  readonly words: string[] = [];
  readonly parts: ScopeIndex[] = [];

  /** `caret` is the one place that is asked about. */
  constructor(readonly caret?: Caret) {}

  /** Of one declaration, once its text has moved. */
  moved(shift: Shift): ScopeIndex {
    const index = new ScopeIndex();
    const target = (each: Target): Target => (each.key === undefined ? { name: each.name, span: shift.span(each.span) } : each);
    for (const { name, span, key, extent, container, describe } of this.declarations) {
      index.declarations.push({
        name,
        span: shift.span(span),
        key,
        extent: extent && shift.span(extent),
        container: container && target(container),
        describe(quote) {
          const { span: whole, derivedFrom, ...rest } = describe((each) => quote(shift.span(each)));
          return { ...rest, span: whole && shift.span(whole), derivedFrom: derivedFrom && target(derivedFrom) };
        },
      });
    }
    for (const each of this.references) index.references.push({ span: shift.span(each.span), target: target(each.target) });
    for (const { callee, span, args } of this.calls)
      index.calls.push({ callee: target(callee), span: shift.span(span), args: args.map((each) => shift.span(each)) });
    return index;
  }

  withParts(): ScopeIndex[] {
    return [this, ...this.parts.flatMap((part) => part.withParts())];
  }

  /** To tell of one place, only the declaration around it has to be checked. */
  asksFor(declaration: Span): boolean {
    return !this.caret || this.touchesCaret(declaration);
  }

  isCompleting(span: Span): boolean {
    return !!this.caret?.isCompleting && this.touchesCaret(span);
  }

  private touchesCaret(span: Span): boolean {
    return span.file === this.caret?.file && touches(span, this.caret.offset);
  }
}
