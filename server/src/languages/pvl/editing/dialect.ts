// What the editor must know of PVL beside its grammar and its checker.
import { lastChild } from "../../../frontend/parsing/concrete";
import type { Dialect } from "../../../frontend/surveyor";
import { words } from "../../../frontend/tokens";
import {
  BUILT_IN,
  COLLECTIONS,
  CONSTANTS,
  CONTRACT,
  GHOST_COMMANDS,
  MODIFIERS,
  NAME,
  RESERVED,
  STATEMENTS,
  TYPES,
} from "../../../vercors/syntax/tokens";

const OPERATORS = words(String.raw`==> -* ⇒ ⟹ || ∨ && ** ∧ ∗ == != ≠ < <= > >= ≤ ≥ in ∈ + - * / % \ :: ++ ? !`);
const GHOSTS = words("adt axiom global_axiom clause ghost_parameter decreases ghost_arguments cut package ghost");

export const pvlDialect: Dialect = {
  folds: words("class_body adt enum block region"),
  keywords: [
    { words: "else" },
    { words: `pure ${[...CONTRACT, ...MODIFIERS].join(" ")}`, role: "start" },
    { words: "constructor run", role: "start" },
    { words: "class adt enum lock_invariant import", role: "start" },
    { words: `if ${STATEMENTS.join(" ")} loop_invariant requires ensures context decreases`, role: "start" },
    { words: [...CONSTANTS, ...COLLECTIONS, String.raw`new \old \result \unfolding`].join(" ") },
    { words: TYPES.join(" ") },
    { words: "\\in", role: "infix" },
  ],
  snippets: [
    { label: "method", body: "requires ${3:true};\nensures ${4:true};\nvoid ${1:name}($2) {\n\t$0\n}", beside: "pure" },
    { label: "pure", body: "pure ${3:int} ${1:name}($2) = $0;" },
    { label: "resource", body: "resource ${1:name}($2) = $0;", beside: "pure" },
    { label: "if", body: "if (${1:condition}) {\n\t$0\n}" },
    { label: "while", body: "loop_invariant ${2:true};\nwhile (${1:condition}) {\n\t$0\n}" },
    { label: "for", body: "loop_invariant ${3:true};\nfor (int ${1:i} = 0; $1 < ${2:n}; $1++) {\n\t$0\n}" },
    { label: "par", body: "par ${1:name}(int ${2:i} = 0 .. ${3:n})\n\tcontext ${4:true};\n{\n\t$0\n}" },
    { label: "forall", body: "(\\\\forall int ${1:i} = 0 .. ${2:n}; $0)", beside: "true" },
    { label: "forall*", body: "(\\\\forall* int ${1:i} = 0 .. ${2:n}; Perm($0, write))", beside: "true" },
    { label: "exists", body: "(\\\\exists int ${1:i} = 0 .. ${2:n}; $0)", beside: "true" },
  ],

  lexemeKind({ kind, text }) {
    if (kind === "path") return undefined;
    if (kind !== "symbol") return TYPES.includes(text) ? "type" : BUILT_IN.includes(text) ? "keyword" : kind;
    if (/^(?:\\\w|[∀∃∑])/.test(text)) return "keyword";
    return OPERATORS.includes(text) ? "operator" : undefined;
  },

  ghostIn(node) {
    if (node.type === "unfolding") return { start: node.start, end: lastChild(node).start };
    const isPredicate =
      node.type === "method" && node.children.some(({ type, word }) => type === "primitive_type" && word === "resource");
    const isGhostCommand = node.type === "command" && GHOST_COMMANDS.includes(node.word);
    return isPredicate || isGhostCommand || GHOSTS.includes(node.type) ? node : undefined;
  },

  misnaming(_entity, name) {
    if (!new RegExp(`^(?:${NAME})$`).test(name))
      return `"${name}" is not a name. A name starts with a letter or _, and goes on with these and digits.`;
    return RESERVED.has(name) || BUILT_IN.includes(name) ? `${name} is a keyword of PVL.` : undefined;
  },

  /** A local may hide a field, and routines may share a name if their parameters differ. */
  wouldClash(entity, name, other) {
    if (other.name !== name) return false;
    const isLocal = [entity, other].map(({ kind, scope }) => scope !== undefined || kind === "parameter");
    if (isLocal.some(Boolean)) return isLocal.every(Boolean) && entity.container === other.container;
    const types = [entity, other].map(({ parameters }) => parameters?.map((each) => each.slice(0, each.lastIndexOf(" "))).join());
    return entity.container === other.container && types[0] === types[1];
  },
};
