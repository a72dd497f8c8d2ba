import type { Expr } from "./expressions";
import type { Type } from "./types";

/** Writes core trees in the syntax of a source language, on one line, for messages. */
export interface Printer {
  expression(expr: Expr): string;
  type(type: Type): string;
}
