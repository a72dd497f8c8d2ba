import type { Expr } from "./expressions";
import type { Statement } from "./program";
import type { Type } from "./types";

/** Writes core trees in the syntax of a source language, on one line, for messages. */
export interface Printer {
  expression(expr: Expr): string;
  /** Without the statements inside it. */
  statement(statement: Statement): string;
  type(type: Type): string;
}
