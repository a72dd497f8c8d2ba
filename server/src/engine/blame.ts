// Who is blamed when a check fails, and why.
import type { Related } from "../core/diagnostics";
import type { Expr, Resource } from "../core/expressions";
import type { Span } from "../core/span";
import type { Path } from "../logic/path";
import type { Answer } from "../solver/session";
import type { Heap, Share } from "./heap/table";
import type { Env } from "./state";
import type { Step } from "./trace";

/** Writes an expression for the user. */
export type Show = (expr: Expr) => string;

export interface Blame {
  /** The first half of the diagnostic's code. */
  readonly error: string;
  readonly span: Span;
  /** The start of the message: what could not be done. */
  readonly lead: (show: Show) => string;
  /** The arguments for the parameters that the checked assertion speaks of. */
  readonly arguments?: ReadonlyMap<string, Expr>;
  /** If set, a failure goes here and is no error. */
  readonly intercept?: (answer: Exclude<Answer, "proved">) => void;
}

/** A permission that may be missing. A read has the amount zero, and is `wild`. */
export interface Lack {
  readonly resource: Resource;
  readonly share: Share;
  readonly wild: boolean;
  /** Where it was looked for. */
  readonly heap: Heap;
  readonly path: Path;
  readonly env: Env;
  /** The step before the one that lacks it. */
  readonly after?: Step;
  /** Where it went. */
  readonly whereabouts: () => readonly Related[];
}

export interface Reason {
  /** The second half of the diagnostic's code. */
  readonly code: string;
  readonly span: Span;
  /** What may be wrong, and what has to hold. */
  readonly text: (show: Show) => string;
  readonly goal: (show: Show) => string;
  readonly lack?: Lack;
  /** The code before a front end reworded it. */
  readonly plainCode?: string;
  readonly hasOwnGoal?: boolean;
}

export function blame(error: string, span: Span, lead: string | Blame["lead"]): Blame {
  return { error, span, lead: typeof lead === "string" ? () => lead : lead };
}

export function because(code: string, culprit: Expr, text: (shown: string) => string, goal: (shown: string) => string): Reason {
  return { code, span: culprit.span, text: (show) => text(show(culprit)), goal: (show) => goal(show(culprit)) };
}

/** The reason in the words that an assertion asks for, if it does. */
export function reworded(reason: Reason, wording: Expr["reason"]): Reason {
  if (!wording) return reason;
  const { code = reason.code, text, goal } = wording;
  return { ...reason, plainCode: reason.code, code, text: () => text, goal: goal ? () => goal : reason.goal, hasOwnGoal: !!goal };
}

export function withArguments(base: Blame, parameters: readonly { readonly name: string }[], args: readonly Expr[]): Blame {
  return { ...base, arguments: new Map(parameters.map(({ name }, index) => [name, args[index]])) };
}

/** The member uses something that the engine has no sound rule for. */
export class Unsupported extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}
