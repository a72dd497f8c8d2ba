// What the editor must know of Viper beside its grammar and its checker.
import type { Entity } from "../../../frontend/editing";
import { lastChild } from "../../../frontend/parsing/concrete";
import type { Dialect } from "../../../frontend/surveyor";
import { words } from "../../../frontend/tokens";
import { NAME, RESERVED, TYPES } from "../syntax/tokens";
import { COLLECTIONS, COMMANDS, discriminatorOf } from "../syntax/tree";

const OPERATORS = words("<==> ==> --* || && == != < <= > >= + - ++ * / \\ % ? !");
const GHOSTS = words("predicate domain requires ensures invariant decreases command package havoc wand_declaration");

export const viperDialect: Dialect = {
  folds: words("method function predicate domain adt macro axiom block body trigger"),
  keywords: [
    { words: "returns" },
    { words: "requires ensures" },
    { words: "invariant" },
    { words: "decreases" },
    { words: "else elseif" },
    { words: "derives" },
    { words: "import define field function predicate method domain adt", role: "start" },
    { words: "axiom function unique" },
    { words: `var if while label goto define ${COMMANDS.join(" ")} package quasihavoc quasihavocall`, role: "start" },
    { words: TYPES.join(" ") },
    { words: "in union intersection setminus subset", role: "infix" },
    { words: `true false null none write wildcard ${COLLECTIONS.join(" ")} acc perm old let forall exists forperm` },
    { words: "unfolding applying asserting domain range new" },
    { words: "acc" },
  ],
  snippets: [
    { label: "function", body: "function ${1:name}($2): ${3:Int}", beside: "axiom" },
    { label: "axiom", body: "axiom ${1:name} {\n\t$0\n}" },
    { label: "method", body: "method ${1:name}($2)\n\trequires ${3:true}\n\tensures ${4:true}\n{\n\t$0\n}" },
    { label: "function", body: "function ${1:name}($2): ${3:Int}\n\trequires ${4:true}\n{\n\t$0\n}" },
    { label: "predicate", body: "predicate ${1:name}(${2:this}: Ref) {\n\t$0\n}" },
    { label: "field", body: "field ${1:name}: ${2:Int}" },
    { label: "domain", body: "domain ${1:Name} {\n\t$0\n}", beside: "adt" },
    { label: "adt", body: "adt ${1:Name} {\n\t${2:Constructor}($3)\n}" },
    { label: "var", body: "var ${1:name}: ${2:Int} := $0" },
    { label: "if", body: "if (${1:condition}) {\n\t$0\n}" },
    { label: "while", body: "while (${1:condition})\n\tinvariant ${2:true}\n{\n\t$0\n}" },
    { label: "package", body: "package ${1:left} --* ${2:right} {\n\t$0\n}" },
    { label: "forall", body: "forall ${1:i}: ${2:Int} :: ${3:condition} ==> $0" },
    { label: "exists", body: "exists ${1:i}: ${2:Int} :: $0" },
    { label: "let", body: "let ${1:name} == ($2) in $0" },
    { label: "unfolding", body: "unfolding ${1:instance} in $0" },
  ],

  lexemeKind({ kind, text }) {
    if (kind === "symbol" || kind === "path") return OPERATORS.includes(text) ? "operator" : undefined;
    return TYPES.includes(text) ? "type" : kind;
  },

  ghostIn(node) {
    if (node.type === "ghost_operation") return { start: node.start, end: lastChild(node).start };
    return GHOSTS.includes(node.type) ? node : undefined;
  },

  misnaming({ kind }, name) {
    if (!new RegExp(`^${NAME}$`).test(name) || name === "_")
      return `"${name}" is not a name. A name starts with a letter, _ or $, and goes on with these, digits and '.`;
    return RESERVED.has(name) || (kind === "label" && name === "lhs") ? `${name} is a keyword of Viper.` : undefined;
  },

  /** Viper lets no name hide another. */
  wouldClash(entity, name, other) {
    const spellings = (each: Entity, own: string) => (each.kind === "constructor" ? [own, discriminatorOf(own)] : [own]);
    if (!spellings(entity, name).some((each) => spellings(other, other.name).includes(each))) return false;
    const pair = [entity, other];
    if (pair.every(isDestructor)) return entity.container?.container === other.container?.container;
    if (pair.some(isDestructor)) return pair.every(({ kind }) => kind === "field") || name !== other.name;
    return (
      pair.every(({ kind }) => kind !== "typeParameter") || pair.every(({ kind }) => kind === "typeParameter" || kind === "type")
    );
  },
};

function isDestructor({ kind, container }: Entity): boolean {
  return kind === "field" && container !== undefined;
}
