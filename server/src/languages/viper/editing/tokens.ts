// Cuts any text into Viper's tokens.
import { tokenizeBy, type Tokens } from "../../../frontend/tokens";
import { ANNOTATION, COMMENT } from "../syntax/pieces";
import { RESERVED } from "./vocabulary";

export const NAME = String.raw`[A-Za-z$_][\w$']*`;
const PATH = String.raw`"[^"\r\n]*"?|<(?<=\bimport\s*<)[^<>\r\n]*>?`;
const SYMBOL = String.raw`<==>|==>|--\*|[:=!<>]=|::|\.\.|&&|\|\||\+\+|\S`;

export function tokenize(text: string): Tokens {
  return tokenizeBy({ trivia: `${COMMENT}|${ANNOTATION}`, name: NAME, path: PATH, symbol: SYMBOL, reserved: RESERVED }, text);
}
