import type { Expr } from "./expressions";
import type { Program, Statement } from "./program";
import type { Type } from "./types";

/** Writes core trees in the syntax of a source language, on one line, for messages. */
export interface Printer {
  expression(expr: Expr): string;
  /** Without the statements inside it. */
  statement(statement: Statement): string;
  type(type: Type): string;
  /** Whether the language could read the expression back. Absent if it can write all of core. */
  canWrite?(expr: Expr, program: Program): boolean;
  /** As a `requires` clause has it. Undefined if the language cannot say it there. */
  precondition?(expr: Expr): string | undefined;
  /** For a language whose fields are not those of core. */
  readonly fields?: {
    /** Undefined for a field that holds the elements of arrays. */
    name(field: string): string | undefined;
    /** Whether the domain function gives the place of an element, from an array and an index. */
    isSubscript(domainFunction: string): boolean;
  };
}
