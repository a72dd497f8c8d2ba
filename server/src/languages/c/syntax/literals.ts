// The values of numbers, characters and strings.
import type { Span } from "../../../core/span";
import { malformed } from "../problems";
import { covering, type Token } from "./tokens";
import type { Expression, Foreign, StringLiteral } from "./tree";

const ESCAPES = new Map(
  Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, '"': 34, "'": 39, "?": 63, "\\": 92 }),
);
const INTEGER = /^(0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d*)([uU]?(?:ll?|LL?)?|(?:ll?|LL?)[uU])$/;
const FLOATING = /^(?:(?:\d*\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)|0x[\da-f.]+p[-+]?\d+)\w*$/i;
/** Reading a longer one takes long, and no proof needs it. */
const MOST_DIGITS = 200;

/** ACSL's numbers have no greatest. */
export function numberOf({ text, span }: Token, isLogic: boolean): Expression {
  const match = text.length <= MOST_DIGITS ? INTEGER.exec(text) : null;
  if (!match && text.length <= MOST_DIGITS && FLOATING.test(text))
    return { kind: "foreign", span, what: "floating-point numbers" };
  if (!match) malformed(span, `${text.slice(0, 40)} is not a number that C allows.`);
  const [, digits, suffix] = match;
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  if (!isLogic && value >> 64n > 0n) malformed(span, `${text.slice(0, 40)} is too large for any integer type.`);
  const unsigned = /u/i.test(suffix);
  return { kind: "integer", span, value, decimal: !digits.startsWith("0"), unsigned, longs: suffix.length - Number(unsigned) };
}

export function characterOf({ text, span }: Token): Expression {
  if (!text.startsWith("'")) return { kind: "foreign", span, what: "wide characters" };
  const bytes = bytesOf(text.slice(1, -1), span);
  if (bytes.length === 0) malformed(span, "A character constant cannot be empty.");
  if (bytes.length > 1) return { kind: "foreign", span, what: "a character constant of several bytes" };
  return { kind: "character", span, value: BigInt.asIntN(8, BigInt(bytes[0])) };
}

/** Of adjacent strings. What is `onlyPrinted` may have a text that Krait does not know. */
export function stringOf(tokens: readonly Token[], onlyPrinted: boolean): StringLiteral | Foreign {
  const span = covering(tokens[0].span, tokens[tokens.length - 1].span);
  const foreign = (what: string): Foreign => ({ kind: "foreign", span, what });
  if (tokens.some(({ text }) => !/^(u8)?"/.test(text))) return foreign("wide strings");
  for (const { text, unknown } of onlyPrinted ? [] : tokens) {
    if (unknown) return foreign(`${unknown}, whose text only the compiler knows, other than to print it`);
    if (/\?\?[=/'()!<>-]/.test(text)) return foreign("a string with a trigraph, which compilers read in two ways");
    // It was one byte or more in the file, and which is lost.
    if (text.includes("\uFFFD")) return foreign("a string that is not in UTF-8, other than to print it");
  }
  return {
    kind: "string",
    span,
    bytes: tokens.flatMap(({ text, span }) => bytesOf(text.slice(text.indexOf('"') + 1, -1), span)),
  };
}

function bytesOf(text: string, span: Span): number[] {
  const utf8 = (characters: string) => [...new TextEncoder().encode(characters)];
  const pieces = text.matchAll(/\\x([\da-fA-F]+)|\\([0-7]{1,3})|\\(u[\da-fA-F]{4}|U[\da-fA-F]{8})|\\(.?)|([^\\]+)/gu);
  return [...pieces].flatMap(([piece, hex, octal, universal, escaped, plain]) => {
    if (plain) return utf8(plain);
    const code = hex || universal ? parseInt(piece.slice(2), 16) : octal ? parseInt(octal, 8) : ESCAPES.get(escaped);
    if (code === undefined) malformed(span, `C has no escape ${piece}.`);
    if (code > (universal ? 0x10ffff : 0xff)) malformed(span, `The escape ${piece.slice(0, 40)} is out of range.`);
    return universal ? utf8(String.fromCodePoint(code)) : code;
  });
}
