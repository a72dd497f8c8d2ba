// Where a node of the core language came from. Its place in its own file is its span; the rest is here.

/**
 * A node with no origin is the user's own text, and a language's printer gives it back. `spelling` is how the user would
 * write it otherwise: the whole of a statement, and the name of a variable, label or declaration.
 */
export type Origin = Placement &
  /** The user's own statement or name, in another form: say, a variable that was renamed so as to shadow none. */
  (
    | { readonly kind: "written"; readonly spelling: string }
    /** Krait's, for the construct at the span. A statement with no spelling is not shown. */
    | { readonly kind: "generated"; readonly role: Role; readonly spelling?: string }
  );

/** What a variable stands for in a language with pointers, or the literal that names a block of `core/memory.ts`. */
interface Placement {
  /** Of a sequence or a block: the text around its indices. `a` and `.x` for `a[i].x`; `x` alone for a block that is no array. */
  readonly around?: readonly string[];
  /** It is the index at which a pointer stands in an array, or in what a pointer led to at a label. */
  readonly distance?: readonly [pointer: string, array: string, label?: string];
  /** It has one value throughout its routine. */
  readonly isFixed?: true;
  /** Of a sequence that stands for what a pointer parameter leads to. It `isSingle` if that is one object, and `hasMoved` if the body changes the pointer. */
  readonly view?: { readonly isReadOnly: boolean; readonly isSingle: boolean; readonly hasMoved: boolean };
  /** It is 0 if that pointer is null, or if its block may not be freed, and else 1. */
  readonly flag?: { readonly pointer: string; readonly tells: "set" | "freeable" };
  /** Of an application whose first arguments are the state that it reads: for each of them, the place of its label. */
  readonly moments?: readonly number[];
  /** It keeps the value which another variable had at a label. */
  readonly earlier?: Earlier;
}

export interface Earlier {
  /** The other variable's name in core, its spelling and its origin. */
  readonly name: string;
  readonly spelling?: string;
  readonly origin?: Origin;
  /** As the user writes it. */
  readonly label: string;
}

export type Role =
  /** Part of a front end's translation, and trusted with it: a temporary, or the `inhale` that stands for `lock`. */
  | "encoding"
  /** From Krait's library, which its own tests verify. */
  | "library"
  /** Put in by a search. */
  | "inferred";

interface Traced {
  readonly origin?: Origin;
}

export const written = (spelling: string): Origin => ({ kind: "written", spelling });
export const encoding = (spelling?: string): Origin => ({ kind: "generated", role: "encoding", spelling });
export const inferred = (spelling?: string): Origin => ({ kind: "generated", role: "inferred", spelling });

export const isWritten = ({ origin }: Traced): boolean => origin?.kind !== "generated";
export const isHidden = ({ origin }: Traced): boolean => origin?.kind === "generated" && origin.spelling === undefined;

/** The name of a variable or declaration, as it is shown. */
export function spelled({ name, origin }: Traced & { readonly name: string }): string {
  return origin?.spelling ?? name;
}

/** Whether its name in core, put into the user's text, would mean it. */
export function isNameable(named: Traced & { readonly name: string }): boolean {
  return spelled(named) === named.name;
}

/** A name that no source language can write, for the `number`th variable or label that is renamed or invented. */
export function uniqueName(hint: string, number: number): string {
  return `${hint}#${number}`;
}
