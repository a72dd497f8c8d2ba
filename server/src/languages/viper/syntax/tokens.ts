// Viper's tokens.
import { COMMENT, type Lexicon, words } from "../../../frontend/tokens";
import { ANNOTATION } from "./pieces";
import { COLLECTIONS, COMMANDS, CONSTANTS } from "./tree";

export const TYPES = [...words("Int Bool Perm Rational Ref"), ...COLLECTIONS];
export const RESERVED: ReadonlySet<string> = new Set([
  ...TYPES,
  ...COMMANDS,
  ...CONSTANTS,
  ...words("import define field function predicate method domain adt axiom unique returns requires ensures invariant decreases"),
  ...words("var if elseif else while label goto new package quasihavoc quasihavocall in union intersection setminus subset"),
  ...words("acc perm old let forall exists forperm unfolding applying asserting range"),
]);

export const NAME = String.raw`[A-Za-z$_][\w$']*`;
const PATH = String.raw`"[^"\r\n]*"?|<(?<=\bimport\s*<)[^<>\r\n]*>?`;
const SYMBOL = String.raw`<==>|==>|--\*|[:=!<>]=|::|\.\.|&&|\|\||\+\+|\S`;

export const LEXICON: Lexicon = {
  trivia: `${COMMENT}|${ANNOTATION}`,
  name: NAME,
  path: PATH,
  symbol: SYMBOL,
  reserved: RESERVED,
};
