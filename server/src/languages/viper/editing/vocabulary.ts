// Viper's keywords, by the place that they stand in.
import { COLLECTIONS, COMMANDS, CONSTANTS } from "../syntax/tree";

export const words = (text: string) => text.split(" ");

export const DECLARATIONS = words("import define field function predicate method domain adt");
export const CLAUSES = words("requires ensures invariant decreases");
export const GHOST_STATEMENTS = [...COMMANDS, ...words("package quasihavoc quasihavocall")];
export const STATEMENTS = [...words("var if while label goto define"), ...GHOST_STATEMENTS];
export const TYPES = [...words("Int Bool Perm Rational Ref"), ...COLLECTIONS];
export const WORD_OPERATORS = words("in union intersection setminus subset");
export const OPERANDS = [
  ...CONSTANTS,
  ...COLLECTIONS,
  ...words("acc perm old let forall exists forperm unfolding applying asserting domain range new"),
];

/** No expression holds one of these, so each ends an unfinished one. */
export const BOUNDARIES: ReadonlySet<string> = new Set([
  ...DECLARATIONS.filter((each) => each !== "domain"),
  ...CLAUSES,
  ...STATEMENTS,
  ...words("else elseif returns axiom unique"),
]);

export const RESERVED: ReadonlySet<string> = new Set([...BOUNDARIES, ...TYPES, ...WORD_OPERATORS, ...OPERANDS]);

export const INFIX: ReadonlySet<string> = new Set([
  ...words("<==> ==> --* || && == != < <= > >= + - ++ * / \\ % ?"),
  ...WORD_OPERATORS,
]);
