// Whether a C file asks to be verified.
import { C_SPECIFICATION } from "../../protocol";
import { isTooLarge } from "../../frontend/problems";
import { tokenize } from "./syntax/tokens";

const ACSL = /^\/[*/]@[\s@]*(requires|ensures|assigns|assert|loop|predicate|logic)\b/;
const SV_COMP = /^(__VERIFIER_\w+|reach_error|assume_abort_if_not)$/;

/** Ordinary programs have `assert` too, so that does not count. */
export function asksForProof(text: string): boolean {
  if (isTooLarge(text) || !C_SPECIFICATION.test(text)) return false;
  const tokens = tokenize("", text, { lenient: true });
  return tokens.some((each) => (each.kind === "annotation" ? ACSL : SV_COMP).test(each.text));
}
