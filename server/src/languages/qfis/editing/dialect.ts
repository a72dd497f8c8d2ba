// What the editor must know of qfis beside its grammar and its checker.
import type { Dialect } from "../../../frontend/surveyor";
import { words } from "../../../frontend/tokens";
import { DECLARATIONS, formOf, KEYWORDS, LABEL, NAME, typeName, typeOfName, TYPES } from "../tokens";

const GHOSTS = words("require modify ensure invariant check axiom predicate function");

export const qfisDialect: Dialect = {
  folds: [...DECLARATIONS, "if", "loop", "conditional"],
  keywords: [
    { words: DECLARATIONS.join(" "), role: "start" },
    { words: TYPES.join(" ") },
    { words: "assert assume if from", role: "start" },
    { words: "and or implies iff", role: "infix" },
    { words: "forall exist not old true false if" },
    ...words("require modify local do ensure then elseif else invariant until loop end").map((each) => ({ words: each })),
  ],
  snippets: [
    { label: "routine", body: "routine ${1:name} (${2:A}): (${3:B})\nrequire\n\t${4:true}\ndo\n\t$0\nensure\n\t${5:true}\nend" },
    { label: "predicate", body: "predicate ${1:name}? (${2:A})\naxiom\n\tforall $2 :: $1?($2) iff $0" },
    { label: "from", body: "from\n\t${1:i := 1}\ninvariant\n\t${2:true}\nuntil\n\t${3:i > n}\nloop\n\t$0\nend" },
    { label: "if", body: "if ${1:condition} then\n\t$0\nend", beside: "from" },
  ],

  lexemeKind({ kind, text }) {
    if (kind === "path" || /^[()[\]{},;:]$/.test(text)) return undefined;
    return kind === "symbol" ? "operator" : TYPES.includes(text) ? "type" : kind;
  },

  ghostIn: (node) => (GHOSTS.includes(node.type) ? node : undefined),

  misnaming(entity, name) {
    if (entity.kind === "label" || entity.kind === "axiom")
      return new RegExp(`^${LABEL}$`).test(name) ? undefined : "A label starts with _, and goes on with letters, digits and _.";
    if (!new RegExp(`^${NAME}$`).test(name))
      return `"${name}" is not a name. A name starts with a letter, and goes on with letters, digits and _.`;
    if (KEYWORDS.has(name)) return `${name} is a keyword of qfis.`;
    const type = typeName(typeOfName(entity.name));
    return entity.kind === "method" || typeName(typeOfName(name)) === type
      ? undefined
      : `A name of the type ${type} ${formOf(type)}.`;
  },

  /** What takes arguments and what takes none are told apart, and labels may repeat. */
  wouldClash: (entity, name, other) => other.name === name && !name.startsWith("_") && !entity.parameters === !other.parameters,
};
