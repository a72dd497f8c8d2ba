// What people write out of habit from other languages, and how Viper writes it.

const TYPES: ReadonlyMap<string, string> = new Map([
  ["int", "Int"],
  ["Integer", "Int"],
  ["bool", "Bool"],
  ["boolean", "Bool"],
  ["Boolean", "Bool"],
]);

/** A sentence for a word that the program does not declare, if it is such a habit. */
export function adviceOn(word: string): string | undefined {
  if (word === "return")
    return "Viper has no `return`: assign to a result that the method names after `returns`, or in a function just write the value.";
  const type = TYPES.get(word);
  return type && `Viper writes this type \`${type}\`, after the name, as in \`var x: ${type}\`.`;
}
