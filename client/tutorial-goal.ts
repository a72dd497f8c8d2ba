// When a step of the tutorial is done.
import type { Status } from "../server/src/protocol";

/** A program verifies also once its members are deleted, so those of the original must all be there. */
export function solves({ verdict, members }: Status, original: string): boolean {
  const names = [...original.matchAll(/^(?:method|function|predicate) (\w+)/gm)].map(([, name]) => name);
  return verdict === "verified" && names.every((name) => members.some((member) => member.name === name));
}
