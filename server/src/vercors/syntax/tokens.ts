// PVL's words, by the place that they stand in, and its tokens.
import { COMMENT, type Lexicon, words } from "../../frontend/tokens";

/** The nodes of the grammar that never have children. */
export const LEAVES = words("identifier integer text builtin_name trigger_start star assumed library_path operator");

export const MODIFIERS = words("pure inline static final thread_local opaque ghost public private");
export const CONTRACT = words("requires ensures context context_everywhere given yields decreases");
const CLAUSES = [...CONTRACT, ...words("loop_invariant lock_invariant kernel_invariant")];
export const COLLECTIONS = words("seq set bag map option tuple either pointer");
export const TYPES = [...words("int boolean bool void resource frac zfrac rational string char"), ...COLLECTIONS];
export const GHOST_COMMANDS = words("assert assume inhale exhale refute fold unfold apply package commit");
const COMMANDS = words("return lock unlock wait notify fork join");
/** Each is followed by a header in parentheses, by a statement, or by both. */
const COMPOUNDS = words("if else while for par vec barrier invariant atomic parallel sequential frame extract");
export const STATEMENTS = [...COMPOUNDS, ...COMMANDS, ...GHOST_COMMANDS, ...words("goto label ghost send recv")];
export const CONSTANTS = words("true false null this none write read None");
/** The parser takes these for ordinary calls. */
export const BUILT_IN = words("Perm PointsTo Value AutoValue perm held committed idle running Some");

/** These are names wherever they do not start what they stand for. */
const CONTEXTUAL = words("vec parallel sequential frame extract send recv");

export const RESERVED: ReadonlySet<string> = new Set(
  [
    ...MODIFIERS,
    ...CLAUSES,
    ...STATEMENTS,
    ...TYPES,
    ...CONSTANTS,
    ...words("class adt enum axiom constructor new in unfolding"),
  ].filter((each) => !CONTEXTUAL.includes(each)),
);

export const NAME = String.raw`[A-Za-z_]\w*|\x60[^\x60\r\n]+\x60`;

export const LEXICON: Lexicon = {
  trivia: String.raw`${COMMENT}|\[/(?:expect[^\]\r\n]*|end)\]`,
  name: `(?!b\\{)(?:${NAME})`,
  path: String.raw`"[^"\r\n]*"?|'(?:[^'\\\r\n]|\\.)'`,
  symbol: String.raw`\\forall\*|\\[A-Za-z_]+|∀\*|(?:\[|b?\{)t:|b\{|\{:<*(?:\d*:)?|:\}|==>|-[*>]|\*\*|[-+*=!<>]=|::|\.\.|\?\.|&&|\|\||\+\+|--|\S`,
  reserved: RESERVED,
};
