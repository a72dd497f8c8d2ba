// Whether a C file asks to be verified.
import { C_SPECIFICATION } from "../../protocol";
import type { Invitation } from "../../frontend/language";
import { isTooLarge } from "../../frontend/problems";
import { tokenize } from "./syntax/tokens";

const ACSL = /^\/[*/]@[\s@]*(requires|ensures|assigns|assert|loop|predicate|logic)\b/;
const SV_COMP = /^(__VERIFIER_\w+|reach_error|assume_abort_if_not)$/;

/** Ordinary programs have `assert` too, so that alone is only a `hint`. */
export function invitationIn(text: string): Invitation {
  if (isTooLarge(text) || !C_SPECIFICATION.test(text)) return "none";
  const tokens = tokenize("", text, { lenient: true });
  if (tokens.some((each) => (each.kind === "annotation" ? ACSL : SV_COMP).test(each.text))) return "clear";
  return tokens.some((each, at) => each.text === "assert" && tokens.at(at + 1)?.text === "(") ? "hint" : "none";
}
