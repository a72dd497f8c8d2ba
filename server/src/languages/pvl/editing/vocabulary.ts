// PVL's words, by the place that they stand in, and its tokens.
import { COMMENT, type Lexicon } from "../../../frontend/tokens";

export const words = (text: string) => text.split(" ");

export const MODIFIERS = words("pure inline static final thread_local opaque ghost public private");
export const CONTRACT = words("requires ensures context context_everywhere given yields decreases");
export const CLAUSES = [...CONTRACT, ...words("loop_invariant lock_invariant kernel_invariant")];
export const COLLECTIONS = words("seq set bag map option tuple either pointer");
export const TYPES = [...words("int boolean bool void resource frac zfrac rational string char"), ...COLLECTIONS];
export const GHOST_COMMANDS = words("assert assume inhale exhale refute fold unfold apply package commit");
export const COMMANDS = words("return lock unlock wait notify fork join");
/** Each is followed by a header in parentheses, by a statement, or by both. */
export const COMPOUNDS = words("if else while for par vec barrier invariant atomic parallel sequential frame extract");
export const STATEMENTS = [...COMPOUNDS, ...COMMANDS, ...GHOST_COMMANDS, ...words("goto label ghost send recv")];
export const CONSTANTS = words("true false null this none write read None");
export const BINDERS = words(String.raw`\forall \forall* \exists \sum \product \let ∀ ∀* ∃ ∑`);
export const UNFOLDINGS = words(String.raw`\unfolding \Unfolding unfolding`);
/** The parser takes these for ordinary calls. */
export const BUILT_IN = words("Perm PointsTo Value AutoValue perm held committed idle running Some");
export const PREFIXES = words("! - ¬");
export const INFIX: ReadonlySet<string> = new Set(
  words(String.raw`==> -* ⇒ ⟹ || ∨ && ** ∧ ∗ == != ≠ < <= > >= ≤ ≥ in \in \memberof ∈ + - * / % \ :: ++ ?`),
);

/** These are names wherever they do not start what they stand for. */
const CONTEXTUAL = words("vec parallel sequential frame extract send recv");

/** No expression holds one of these, so each ends an unfinished one. */
export const BOUNDARIES: ReadonlySet<string> = new Set(
  [...MODIFIERS, ...CLAUSES, ...STATEMENTS, ...words("class adt enum axiom constructor")].filter(
    (each) => !CONTEXTUAL.includes(each),
  ),
);

export const RESERVED: ReadonlySet<string> = new Set([...BOUNDARIES, ...TYPES, ...CONSTANTS, ...words("new in unfolding")]);

export const NAME = String.raw`[A-Za-z_]\w*|\x60[^\x60\r\n]+\x60`;

export const LEXICON: Lexicon = {
  trivia: String.raw`${COMMENT}|\[/(?:expect[^\]\r\n]*|end)\]`,
  name: `(?!b\\{)(?:${NAME})`,
  path: String.raw`"[^"\r\n]*"?|'(?:[^'\\\r\n]|\\.)'`,
  symbol: String.raw`\\forall\*|\\[A-Za-z_]+|∀\*|(?:\[|b?\{)t:|b\{|\{:<*(?:\d*:)?|:\}|==>|-[*>]|\*\*|[-+*=!<>]=|::|\.\.|\?\.|&&|\|\||\+\+|--|\S`,
  reserved: RESERVED,
};
