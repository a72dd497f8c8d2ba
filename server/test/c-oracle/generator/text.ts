// One text stands for two programs: «this» is only for gcc, and ‹this› only for Krait. A name that ends in $ is global, and gcc sees it
// with the number of its program.

export const gcc = (text: string): string => `«${text}»`;
export const krait = (text: string): string => `‹${text}›`;
/** Keeps gcc from folding the value into the operation around it. */
export const opaque = (text: string): string => `«V(»${text}«)»`;
/** In a specification, where arithmetic does not overflow. */
export const wide = (text: string): string => `«(wide)»${text}`;

function without(text: string, open: string, close: string): string {
  let depth = 0;
  const kept = text.split(/([«»‹›])/).filter((part) => {
    depth += part === open ? 1 : part === close ? -1 : 0;
    return depth === 0 && !"«»‹›".includes(part);
  });
  return kept.join("");
}

export const forGcc = (text: string, number: number): string => without(text, "‹", "›").replaceAll("$", `_${number}`);

export function forKrait(text: string): string {
  let depth = 0;
  const lines = without(text, "«", "»").replaceAll("$", "").split("\n");
  return lines
    .filter((line) => line.trim() !== "")
    .map((line) => {
      if (line.startsWith("}")) depth--;
      const indented = `${"  ".repeat(depth)}${line}\n`;
      if (line.endsWith("{")) depth++;
      return indented;
    })
    .join("");
}

/** It has the same value in C and in ACSL. */
export function literal(value: bigint): string {
  if (value === -(2n ** 63n)) return `(${value + 1n} - 1)`;
  return value >= 2n ** 63n ? `${value}u` : value < 0n ? `(${value})` : `${value}`;
}
