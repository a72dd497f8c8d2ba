// What may be written at a place in a Viper program.
import { type Extent, type Snippet, type Suggestions, type SymbolKind, touches } from "../../../frontend/editing";
import { isInTrivia } from "../../../frontend/tokens";
import { DISCRIMINATOR, isDestructor, type Names } from "./names";
import { type ScannedFile, scanUpTo } from "./scan-declarations";
import type { Draft, Ending, Expectation } from "./scanner";
import { DECLARATIONS, OPERANDS, STATEMENTS, TYPES, WORD_OPERATORS, words } from "./vocabulary";

const KEYWORDS: Readonly<Record<Expectation, readonly string[]>> = {
  declaration: DECLARATIONS,
  domainMember: words("function axiom unique"),
  derives: ["derives"],
  returns: ["returns"],
  contract: words("requires ensures decreases"),
  loopClause: words("invariant decreases"),
  statement: STATEMENTS,
  else: words("else elseif"),
  expression: OPERANDS.filter((each) => each !== "epsilon"),
  operator: WORD_OPERATORS,
  predicate: ["acc"],
  type: TYPES,
  label: [],
  member: [],
  field: [],
  newName: [],
  brace: [],
};

const STARTS: readonly Expectation[] = ["statement", "declaration"];

const snippets = (bodies: Record<string, string>): Snippet[] => Object.entries(bodies).map(([label, body]) => ({ label, body }));

const SNIPPETS: Readonly<Partial<Record<Expectation, readonly Snippet[]>>> = {
  declaration: snippets({
    method: "method ${1:name}($2)\n\trequires ${3:true}\n\tensures ${4:true}\n{\n\t$0\n}",
    function: "function ${1:name}($2): ${3:Int}\n\trequires ${4:true}\n{\n\t$0\n}",
    predicate: "predicate ${1:name}(${2:this}: Ref) {\n\t$0\n}",
    field: "field ${1:name}: ${2:Int}",
    domain: "domain ${1:Name} {\n\t$0\n}",
    adt: "adt ${1:Name} {\n\t${2:Constructor}($3)\n}",
  }),
  domainMember: snippets({ function: "function ${1:name}($2): ${3:Int}", axiom: "axiom ${1:name} {\n\t$0\n}" }),
  statement: snippets({
    var: "var ${1:name}: ${2:Int} := $0",
    if: "if (${1:condition}) {\n\t$0\n}",
    while: "while (${1:condition})\n\tinvariant ${2:true}\n{\n\t$0\n}",
    package: "package ${1:left} --* ${2:right} {\n\t$0\n}",
  }),
  expression: snippets({
    forall: "forall ${1:i}: ${2:Int} :: ${3:condition} ==> $0",
    exists: "exists ${1:i}: ${2:Int} :: $0",
    let: "let ${1:name} == ($2) in $0",
    unfolding: "unfolding ${1:instance} in $0",
  }),
};

export function suggest(names: Names, scanned: ScannedFile, offset: number): Suggestions {
  const { tokens, text, file } = scanned;
  const typed = tokens.find((each) => each.kind !== "symbol" && touches(each, offset));
  const word: Extent = { start: typed?.start ?? offset, end: typed?.end ?? offset };
  if (typed?.kind === "number" || typed?.kind === "path" || isInTrivia(scanned, text, offset))
    return { word, entities: [], keywords: [], snippets: [] };

  const ending = scanUpTo(scanned, word.start);
  const previous = tokens.findLast(({ end }) => end <= word.start);
  const startsLine = /[\r\n]/.test(text.slice(previous?.end, word.start));
  // After an operand, a word on the same line goes on with the expression, and one on a new line starts something else.
  const expected = new Set(ending.expected);
  if (startsLine) expected.delete("operator");
  else if (expected.has("operator") && previous?.text !== "}") for (const each of STARTS) expected.delete(each);

  const locals = names.localsAround(file, Math.max(word.start - 1, 0));
  const visible = [...locals.filter(({ scope }) => scope && touches(scope, word.start)), ...[...names.globals.values()].flat()];
  const fitting = [...expected].flatMap((each) => entitiesFor(each, visible, names, ending));
  const keywords = new Set([...expected].flatMap((each) => KEYWORDS[each]));
  if (ending.owner?.kind !== "function") keywords.delete("result");
  if (previous?.text !== ":=") keywords.delete("new");
  else fitting.push(...visible.filter(({ kind }) => kind === "method"));
  if (expected.has("label") && previous?.text === "[") keywords.add("lhs");
  return { word, entities: fitting, keywords: [...keywords], snippets: [...expected].flatMap((each) => SNIPPETS[each] ?? []) };
}

function entitiesFor(expectation: Expectation, visible: readonly Draft[], names: Names, { receiver }: Ending): Draft[] {
  const ofKind = (...kinds: SymbolKind[]) => visible.filter(({ kind }) => kinds.includes(kind));
  const macros = (isStatement: boolean) => ofKind("macro").filter((each) => each.isStatement === isStatement);
  switch (expectation) {
    case "member":
      return names.membersOf(receiver, visible).map((each) => (each.kind === "constructor" ? discriminator(each) : each));
    case "field":
      return ofKind("field").filter((each) => !isDestructor(each));
    case "type":
      return ofKind("type", "typeParameter");
    case "label":
      return ofKind("label");
    case "predicate":
      return [...ofKind("predicate"), ...macros(false)];
    case "statement":
      return [...ofKind("variable", "parameter", "method", "function").filter(({ isBound }) => !isBound), ...macros(true)];
    case "expression":
      return [...ofKind("variable", "parameter", "function", "predicate", "constructor"), ...macros(false)];
    default:
      return [];
  }
}

function discriminator(constructor: Draft): Draft {
  const name = DISCRIMINATOR + constructor.name;
  return { ...constructor, name, kind: "field", signature: `${name}: Bool`, parameters: undefined };
}
