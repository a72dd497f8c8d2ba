// Tries an assertion where the step stands in its function, since what a pointer is lowered to depends on the whole function.
import type { Expr, Variable } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Program } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../trees/shapes";
import type { Span } from "../../core/span";
import { allStatements } from "../../core/traversal";
import { typeKey } from "../../core/types";
import type { Probe, ProbedSource } from "../../frontend/language";
import type { StepScope } from "../../results/proof";
import { ProgramReader } from "./syntax";
import { tokenize } from "./syntax/tokens";
import type { Statement } from "./syntax/tree";

const [BEFORE, AFTER] = [" /*@ assert ", "\n; */ "];

export function cProbe({ member = "", place, variables }: StepScope, assertion: string, source?: ProbedSource): Probe {
  const site = source && place && siteOf(source, member, place);
  const isInserted = ({ file, start }: Span) =>
    file === site?.file && site.offset <= start && start < site.offset + BEFORE.length + assertion.length;
  return {
    member,
    before: BEFORE,
    after: AFTER,
    site,
    assertionIn(program): Expr | undefined {
      const asserts = statementsOf(program, member).flatMap((each) =>
        each.kind === "assert" && isInserted(each.span) ? each : [],
      );
      if (!source || new Set(asserts.map(({ span }) => span.start)).size !== 1) return undefined;
      const known = new Map(
        identities(source.program, member).map(([name, identity]) => [identity, variables.find((each) => each.name === name)]),
      );
      const meanings = new Map(identities(program, member).map(([name, identity]) => [name, known.get(identity)]));
      // A function that is inlined twice has the assertion twice.
      const own = asserts.findLast((each) => [...freeNames(each.assertion)].every((name) => meanings.get(name)))?.assertion;
      return (
        own &&
        rewrite(own, (each) => {
          const meaning = each.kind === "variable" && freeNames(own).has(each.name) ? meanings.get(each.name) : undefined;
          return meaning && { ...meaning, kind: "variable", span: each.span };
        })
      );
    },
  };
}

const statementsOf = ({ methods }: Program, member: string) =>
  allStatements(methods.find(({ name }) => name === member)?.body ?? []);

/** What tells each variable of the member from the others, whatever numbers the lowering has given to their names. */
function identities(program: Program, member: string): (readonly [name: string, identity: string])[] {
  const { parameters = [], results = [] } = program.methods.find(({ name }) => name === member) ?? {};
  const locals = statementsOf(program, member).flatMap((each) => (each.kind === "declare" ? each.variable : []));
  const counts = new Map<string, number>();
  return [...new Map([...parameters, ...results, ...locals].map((each) => [each.name, each])).values()].map((each: Variable) => {
    const earlier = each.origin?.earlier;
    const key = `${earlier ? `${earlier.spelling ?? ""} at ${earlier.label}` : spelled(each)}: ${typeKey(each.type)}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return [each.name, `${key} ${count}`];
  });
}

/** A place in the body at which all names of the step are in scope. */
function siteOf({ file, text, host }: ProbedSource, member: string, place: Span): Probe["site"] {
  const { units, texts } = new ProgramReader(file, host).read(text);
  const functions = units.flatMap(({ declarations }) => declarations.filter((each) => each.kind === "function"));
  const holds = ({ span }: { readonly span: Span }) =>
    span.file === place.file && span.start <= place.start && place.start < span.end;
  const isAround = (statement: Statement) => holds(statement) || ("clauses" in statement && statement.clauses.some(holds));
  const within = (statement: Statement): number => {
    const inner = partsOf(statement).find(isAround);
    if (inner) return within(inner);
    if (statement.kind === "block") return statement.span.end - 1;
    if (statement.kind === "declaration") return statement.span.end;
    return ("clauses" in statement ? statement.body : statement).span.start;
  };
  const owner = functions.find(({ body }) => holds(body)) ?? functions.find(({ name }) => name === member);
  if (!owner) return undefined;
  const [offset, own] = [within(owner.body), owner.body.span.file];
  // A comment cannot stand inside another.
  const comment = tokenize(own, texts.get(own) ?? "").find(
    ({ inner, span }) => inner && span.start < offset && offset < span.end,
  );
  return { file: own, offset: comment?.span.start ?? offset };
}

function partsOf(statement: Statement): readonly Statement[] {
  if (statement.kind === "if") return [statement.then, ...(statement.otherwise ? [statement.otherwise] : [])];
  if (statement.kind === "block") return statement.body;
  return statement.kind === "switch" || "clauses" in statement ? [statement.body] : [];
}
