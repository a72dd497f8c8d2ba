// Writes clauses into the ACSL comment of a loop or a function, or into a new one.
import { use, variable } from "../../../trees/build";
import type { Expr, Variable } from "../../../core/expressions";
import { spelled, written } from "../../../core/origin";
import { rewrite } from "../../../core/rewriting";
import type { Span } from "../../../core/span";
import type { Draft, Writing } from "../../../frontend/editing";
import { Page } from "../../../frontend/insertions/page";
import { type Addition, addition, type Clause, type Measure, type Site, writeRepair } from "../../../frontend/insertions/writer";
import type { Repair } from "../../../results/repair";
import { printClause } from "../printer";
import { originalOf } from "../printing/names";
import type { ParsedProgram } from "../syntax";
import { type Token, tokenize } from "../syntax/tokens";
import type { Contract, Declaration, FunctionDefinition, Loop, Statement, TopLevel } from "../syntax/tree";

type Keyword = Clause["keyword"] | "variant" | "decreases";

/** The order that ACSL asks for in a contract and on a loop. What is not named comes last. */
const ORDER = [
  "invariant",
  "requires",
  "terminates",
  "decreases",
  "assigns",
  "ensures",
  "allocates",
  "frees",
  "exits",
  "variant",
];
const rankOf = (kind: string): number => (ORDER.includes(kind) ? ORDER.indexOf(kind) : ORDER.length);

/** A loop or a function, in the text. */
interface Owner {
  /** Where a new comment goes. */
  readonly start: number;
  readonly clauses: readonly { readonly kind: string; readonly span: Span }[];
  /** Of a contract that stands on a prototype: its names for the parameters of the definition. */
  readonly renaming?: ReadonlyMap<string, string>;
}

interface Phrase {
  readonly keyword: Keyword;
  readonly text: string;
  readonly before?: Span;
}

export function writeClauses(
  { file, text }: Draft,
  program: ParsedProgram,
  repair: Repair,
  ownWords: boolean,
): Writing | undefined {
  const tokens = tokenize(file, text);
  const page = new Page(text);
  const declarations = program.units[0].declarations;
  const functions = declarations.filter((each) => each.kind === "function");
  const loops = functions.flatMap(({ body }) => loopsIn(body));
  const phrases = new Map<Owner["start"], Phrase[]>();

  const site = <Item>(span: Span, keyword: Keyword, term: Expr | undefined, before?: Span): Site<Item>[] => {
    const isOfLoop = keyword === "invariant" || keyword === "variant";
    const owner = span.file !== file ? undefined : isOfLoop ? loopAt(loops, span, text) : functionAt(declarations, span, tokens);
    if (!owner || !term || owner.clauses.some((each) => each.span.file !== file)) return [];
    const constants = ownWords ? constantsIn(tokens, owner.start) : new Map<bigint, string>();
    const setting = keyword === "ensures" ? "message" : isOfLoop ? "annotation" : "precondition";
    const printed = printClause(inOwnNames(term, constants, owner.renaming), setting);
    if (printed === undefined) return [];
    const phrase = { keyword, text: `${isOfLoop ? "loop " : ""}${keyword} ${printed};`, before };
    const all = phrases.get(owner.start) ?? [];
    // A function that is inlined twice has its loops twice.
    if (!all.some((each) => each.text === phrase.text)) phrases.set(owner.start, [...all, phrase]);
    const write = () => {
      const sorted = (phrases.get(owner.start) ?? []).toSorted((a, b) => rankOf(a.keyword) - rankOf(b.keyword));
      phrases.delete(owner.start);
      return { additions: layOut(page, tokens, owner, sorted), phrases: sorted.map((each) => each.text) };
    };
    return [{ key: `${owner.start}`, write }];
  };
  return writeRepair(repair, {
    clause: ({ owner, keyword, assertion, before }) => site<Clause>(owner, keyword, assertion, before),
    measure({ owner, measure }) {
      const keyword = loops.some(({ span }) => span.file === owner.file && span.start === owner.start) ? "variant" : "decreases";
      return site<Measure>(owner, keyword, measure.length === 1 ? measure[0] : undefined);
    },
  });
}

function loopsIn(statement: Statement | undefined): Loop[] {
  switch (statement?.kind) {
    case "while":
    case "do":
    case "for":
      return [statement, ...loopsIn(statement.body)];
    case "block":
      return statement.body.flatMap(loopsIn);
    case "if":
      return [statement.then, statement.otherwise].flatMap(loopsIn);
    case "switch":
      return loopsIn(statement.body);
    default:
      return [];
  }
}

/** A loop that a macro makes has no place for a comment. */
function loopAt(loops: readonly Loop[], { file, start }: Span, text: string): Owner | undefined {
  const loop = loops.find(({ span }) => span.file === file && span.start === start);
  return loop && new RegExp(`^${loop.kind}\\b`).test(text.slice(start, start + 6)) ? { start, clauses: loop.clauses } : undefined;
}

/** Undefined if others see the function through a header: its contract belongs there. */
function functionAt(declarations: readonly TopLevel[], place: Span, tokens: readonly Token[]): Owner | undefined {
  const definition = declarations
    .filter((each) => each.kind === "function")
    .find(({ nameSpan }) => nameSpan.file === place.file && place.start <= nameSpan.start && nameSpan.end <= place.end);
  if (!definition) return undefined;
  const prototypes = declarations
    .filter((each) => each.kind === "declaration")
    .filter(({ declarators }) => declarators.some(({ name }) => name === definition.name));
  const holder = [definition, ...prototypes].find(({ contract }) => contract) ?? definition;
  if (!holder.contract && prototypes.some(({ span }) => span.file !== place.file)) return undefined;
  const first = tokens.find(({ span, inner }) => !inner && span.start >= holder.span.start);
  if (holder.span.file !== place.file || !first) return undefined;
  const [own, theirs] = [definition, holder].map(parametersOf);
  return {
    start: first.span.start,
    clauses: clausesOf(holder.contract),
    renaming: new Map(own.map((name, i) => [name, theirs.at(i) ?? ""])),
  };
}

function parametersOf(holder: FunctionDefinition | Declaration): string[] {
  const { type } = holder.kind === "function" ? holder : holder.declarators[0];
  return type.kind === "function" ? type.parameters.map(({ name }) => name) : [];
}

function clausesOf(contract: Contract | undefined): Owner["clauses"] {
  if (!contract) return [];
  const { clauses, behaviors, coverage } = contract;
  const general = clauses.filter(({ span }) => behaviors.every((each) => span.start < each.span.start));
  return [...general, ...behaviors, ...coverage].sort((a, b) => a.span.start - b.span.start);
}

/** The macros before a place that stand for one number each. Of 0 and 1 no one can tell whether a macro was meant. */
function constantsIn(tokens: readonly Token[], end: number): Map<bigint, string> {
  const defined = tokens.flatMap((token, at): [bigint, string][] => {
    const [word, name, value] =
      token.text === "#" && token.span.start < end ? tokens.slice(at + 1, at + 4).map(({ text }) => text) : [];
    const isWhole = word === "define" && tokens.at(at + 4)?.startsLine !== false;
    return isWhole && /^([2-9]|[1-9]\d+)$/.test(value) ? [[BigInt(value), name]] : [];
  });
  return new Map(defined.filter(([value]) => defined.filter(([other]) => other === value).length === 1));
}

function inOwnNames(term: Expr, constants: ReadonlyMap<bigint, string>, renaming: Owner["renaming"]): Expr {
  const renamed = <Named extends Pick<Variable, "name" | "origin">>(named: Named): Named => {
    const [own = spelled(named), ...rest] = named.origin?.around ?? [];
    const name = renaming?.get(own);
    if (name === undefined || name === own) return named;
    return { ...named, origin: { ...named.origin, ...written(name), ...(named.origin?.around && { around: [name, ...rest] }) } };
  };
  return rewrite(term, (each) => {
    if (each.kind === "variable") {
      const { origin } = each;
      return origin?.earlier
        ? { ...each, origin: { ...origin, earlier: { ...origin.earlier, ...renamed(originalOf(each)) } } }
        : renamed(each);
    }
    // The numbers that name a block are not the program's.
    if (each.kind === "domainApplication" && each.memory === "object") return each;
    const name = each.kind === "integer" && !each.origin ? constants.get(each.value) : undefined;
    return name === undefined ? undefined : use({ ...variable(name), origin: { ...written(name), isFixed: true } });
  });
}

function layOut(page: Page, tokens: readonly Token[], { start, clauses }: Owner, phrases: readonly Phrase[]): Addition[] {
  if (phrases.length === 0) return [];
  if (clauses.length === 0) {
    const [first, ...rest] = phrases.map(({ text }) => text);
    const others = page.startsLine(start) ? page.below(start, `${page.margin(start)}    `, rest) : ["", ...rest].join(" ");
    return [page.before(start, [`/*@ ${first}${others} */`])];
  }
  const semicolons = tokens.flatMap(({ inner = [] }) => inner).filter(({ text }) => text === ";");
  return phrases.map(({ keyword, text, before }) => {
    const named = before && clauses.find(({ span }) => span.start <= before.start && before.start < span.end);
    const previous = before
      ? undefined
      : (clauses.findLast(({ kind }) => kind === keyword) ?? clauses.findLast(({ kind }) => rankOf(kind) < rankOf(keyword)));
    const { span } = named ?? previous ?? clauses[0];
    const gap = gapAt(page, span.start);
    if (!previous) return addition(span.start, text + gap);
    return addition(semicolons.find((each) => each.span.start >= span.end)?.span.end ?? span.end, gap + text);
  });
}

/** What parts a new clause from the one at the offset: a line that starts as that one's does, if it has its own. */
function gapAt(page: Page, offset: number): string {
  const lead = page.text.slice(page.lineStart(offset), offset);
  return /^[\s@]*(\/[*/]@[\s@]*)?$/.test(lead) ? page.below(offset, lead.replace("/*@", "   "), [""]) : " ";
}
