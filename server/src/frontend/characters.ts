// Names the characters that come along when a program is pasted from a paper or a word processor.

const KINDS: readonly (readonly [pattern: RegExp, name: string, advice: string])[] = [
  [/[\u00A0\u2007\u202F]/, "a non-breaking space", "Replace it by an ordinary space."],
  [/[\p{Cc}\uFFFD]/u, "a control or undecodable character", "Is this a text file in UTF-8?"],
  [/\p{Cf}/u, "an invisible character", "Delete it."],
  [/\s/, "an unusual space", "Replace it by an ordinary space."],
  [/[\u2018-\u201B]/, "a curly quote", "Replace it by '."],
  [/[\u201C-\u201F]/, "a curly quote", 'Replace it by ".'],
  [/[\u2010-\u2015\u2212]/, "a dash", "Replace it by -."],
  [/[\uFB00-\uFB04]/, "a ligature", "Type its letters one by one."],
];

/** The message for a token that the language has no use for. Undefined if it starts with printable ASCII. */
export function describeCharacter(token: string, language: string): string | undefined {
  const character = /^[^ -~]/u.exec(token)?.[0];
  if (character === undefined) return undefined;
  const kind = KINDS.find(([pattern]) => pattern.test(character));
  const [, name, advice] = kind ?? [undefined, "a character outside ASCII", "It may stand only in a comment."];
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `This is ${name} (U+${code}), which ${language} does not accept. ${advice}`;
}
