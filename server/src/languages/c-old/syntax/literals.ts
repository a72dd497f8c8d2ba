// The values and types of constants.
import { malformed, unsupported } from "../problems";
import { C_INT, integerType, limitsOf, MATHEMATICAL } from "../types";
import type { Token } from "./tokens";
import type { Expression, Text } from "./tree";

const ESCAPES: Readonly<Record<string, number | undefined>> = {
  a: 7,
  b: 8,
  t: 9,
  n: 10,
  v: 11,
  f: 12,
  r: 13,
  '"': 34,
  "'": 39,
  "?": 63,
  "\\": 92,
};

/** With the zero that ends a string. */
export function charactersOf({ text, span }: Text): Expression[] {
  if (text.includes("\0")) unsupported(span, "the text of a string that `#` has made");
  const characters = text.replace(/\\\r?\n/g, "").match(/\\x[\da-f]+|\\[0-7]{1,3}|\\?./gi) ?? [];
  return [...characters, "\\0"].map((each) => literalOf({ kind: "character", text: `'${each}'`, span }));
}

export function literalOf({ kind, text, span }: Token): Expression {
  if (kind === "string") return { kind, span, text: text.slice(1, -1) };
  if (kind === "character") {
    const [, hex, octal, escaped, plain] = /^'(?:\\x([\da-f]+)|\\([0-7]{1,3})|\\(.)|(.))'$/i.exec(text) ?? [];
    const code = hex ? parseInt(hex, 16) : octal ? parseInt(octal, 8) : plain ? plain.charCodeAt(0) : ESCAPES[escaped];
    if (code === undefined || code > 127) unsupported(span, "a character constant other than one ASCII character");
    return { kind: "number", span, value: BigInt(code), type: C_INT };
  }
  const match = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/.exec(text.toLowerCase());
  if (!match && /\.|^\d+e|^0x.*p/i.test(text)) unsupported(span, "floating-point numbers");
  if (!match || text.length > 200) malformed(span, `${text.slice(0, 40)} is not a number that C allows.`);
  const [, digits, suffix] = match;
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  const signs = suffix.includes("u") ? [false] : digits.startsWith("0") ? [true, false] : [true];
  const types = (suffix.includes("l") ? [64] : [32, 64]).flatMap((bits) => signs.map((signed) => integerType(bits, signed)));
  return { kind: "number", span, value, type: types.find((each) => value <= limitsOf(each).most) ?? MATHEMATICAL };
}
