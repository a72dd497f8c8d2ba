// Sums over a range of integers. Each form of summand is one domain function, whose arguments are the summand's fixed parts.
import {
  add,
  all,
  collection,
  conditional,
  element,
  eq,
  forall,
  given,
  integer,
  le,
  lt,
  or,
  size,
  sub,
  UNPLACED,
  use,
  variable,
} from "./build";
import type { DomainApplication, Expr, Variable } from "../core/expressions";
import type { Domain, DomainFunction, Member, Program } from "../core/program";
import { replaceVariables, rewrite } from "../core/rewriting";
import { freeNames, shapeOf } from "./shapes";
import type { Span } from "../core/span";
import { allExpressions, bodyExpressions, contractExpressions } from "../core/traversal";
import { INT, typeKey } from "../core/types";
import { positionless } from "./moved";

/** The sum of `term` for `variable` from `from` up to but without `to`. The term binds no variable and reads no heap. */
export interface Sum {
  readonly variable: Variable;
  readonly from: Expr;
  readonly to: Expr;
  readonly term: Expr;
}

const rootsOf = (member: Member): Expr[] => [...contractExpressions(member), ...bodyExpressions(member)];
const hasSum = positionless((member: Member) =>
  allExpressions(rootsOf(member)).some((each) => each.kind === "domainApplication" && each.summand),
);

const INDEX = variable("index#0");
const parameter = ({ type }: Expr, place: number): Variable => variable(`part#${place}`, type);

/** The program must go through `declareSums` before it is verified. */
export function sumOf({ variable: index, from, to, term }: Sum, span: Span = UNPLACED): Expr {
  const parts: Expr[] = [];
  const summand = rewrite(term, (expr) => {
    if (expr.kind === "variable" && expr.name === index.name) return use(INDEX);
    if (expr.kind === "integer" || freeNames(expr).has(index.name)) return undefined;
    return use(parameter(expr, parts.push(expr) - 1));
  });
  const name = `sum ${shapeOf(summand)} ${parts.map(({ type }) => typeKey(type)).join()}`;
  return {
    kind: "domainApplication",
    type: INT,
    span,
    domain: `${name} domain`,
    name,
    typeArgs: [],
    args: [...parts, from, to],
    summand,
  };
}

/** Undoes `sumOf`, with the first of the names for its index that the sum does not use otherwise. */
export function readSum({ summand, args }: DomainApplication, names = ["m", "p", "q", "r", "t"]): Sum | undefined {
  if (!summand) return undefined;
  const taken = (name: string): boolean => args.some((each) => freeNames(each).has(name));
  const index = variable(names.find((name) => !taken(name)) ?? "index");
  const parts = new Map(args.slice(0, -2).map((each, place) => [parameter(each, place).name, each]));
  const [from, to] = args.slice(-2);
  return { variable: index, from, to, term: replaceVariables(summand, parts.set(INDEX.name, use(index))) };
}

/**
 * Adds the domains of the sums that the program uses. The solver may take `depth` terms off the top of a sum that the program
 * names: more lets it add up longer ranges of a known length, and costs it time on all others.
 */
export function declareSums(program: Program, depth = 1): Program {
  const members = [...program.predicates, ...program.functions, ...program.methods];
  const domains = new Map(program.domains.map((each) => [each.name, each]));
  const declare = (roots: readonly Expr[]): void => {
    for (const expr of allExpressions(roots)) {
      if (expr.kind !== "domainApplication" || !expr.summand || domains.has(expr.domain)) continue;
      domains.set(expr.domain, domainOf(expr, expr.summand, depth));
      declare([expr.summand]);
    }
  };
  declare(members.filter(hasSum).flatMap(rootsOf));
  declare(program.domains.flatMap(({ axioms }) => axioms.map(({ body }) => body)));
  return domains.size === program.domains.length ? program : { ...program, domains: [...domains.values()] };
}

/** The term of a count, which grows with its range. */
function isNatural(term: Expr): boolean {
  return term.kind === "conditional"
    ? isNatural(term.then) && isNatural(term.otherwise)
    : term.kind === "integer" && term.value >= 0n;
}

/** A sum unrolls once at each end, into a twin that is equal to it. That unrolls at the top into the next twin, if there is one. */
function domainOf(application: DomainApplication, summand: Expr, depth: number): Domain {
  const { name, domain, args } = application;
  const twins = Array.from({ length: depth }, (_, level) => `${name} twin ${level}`);
  const [twin] = twins;
  const parts = args.slice(0, -2).map(parameter);
  const ends = [variable("from#0"), variable("to#0")];
  const [from, to] = ends.map(use);
  const apply = (which: string, start: Expr, end: Expr, fixed: readonly Expr[] = parts.map(use)): Expr => ({
    ...application,
    span: UNPLACED,
    name: which,
    args: [...fixed, start, end],
  });
  const at = (index: Expr, term = summand): Expr => replaceVariables(term, new Map([[INDEX.name, index]]));
  const [whole, limited, one] = [apply(name, from, to), apply(twin, from, to), integer(1)];
  const unrolled = [
    eq(whole, add(apply(twin, from, sub(to, one)), at(sub(to, one)))),
    eq(whole, add(at(from), apply(twin, add(from, one), to))),
  ];
  const laws = [
    forall([...parts, ...ends], all([eq(whole, limited), given([lt(from, to)], all(unrolled))]), [whole]),
    forall([...parts, ...ends], given([le(to, from)], eq(limited, integer(0))), [limited]),
  ];
  for (const [level, next] of twins.slice(1).entries()) {
    const [own, last] = [apply(twins[level], from, to), sub(to, one)];
    const step = conditional(lt(from, to), add(apply(next, from, last), at(last)), integer(0));
    laws.push(forall([...parts, ...ends], all([eq(own, apply(next, from, to)), eq(own, step)]), [own]));
  }
  for (const part of parts.map(use)) {
    const read = allExpressions([summand]).find((each) => shapeOf(each) === shapeOf(element(part, use(INDEX))));
    if (!read || part.type.kind !== "seq") continue;
    // A part occurs once, so a write to it changes one term.
    const change = [variable("place#0"), variable("value#0", read.type)];
    const [place, value] = change.map(use);
    const updated = collection("update", part.type, part, place, value);
    const after = apply(
      twin,
      from,
      to,
      parts.map((each) => (each.name === part.name ? updated : use(each))),
    );
    const gain = sub(
      at(
        place,
        rewrite(summand, (each) => (each === read ? value : undefined)),
      ),
      at(place),
    );
    const inRange = [le(integer(0), from), le(to, size(part)), le(integer(0), place), lt(place, size(part))];
    const cases = [
      given([or(lt(place, from), le(to, place))], eq(after, limited)),
      given([le(from, place), lt(place, to)], eq(after, add(limited, gain))),
    ];
    laws.push(forall([...parts, ...ends, ...change], given(inRange, all(cases)), [after]));
  }
  if (isNatural(summand)) {
    const wider = [variable("from#1"), variable("to#1")];
    const [low, high] = wider.map(use);
    const [around, next] = [apply(name, low, high), conditional(lt(to, high), at(to), integer(0))];
    laws.push(
      forall([...parts, ...ends], le(integer(0), limited), [limited]),
      forall([...parts, ...ends, ...wider], given([le(low, from), le(from, to), le(to, high)], le(add(limited, next), around)), [
        limited,
        around,
      ]),
    );
  }
  const declare = (which: string): DomainFunction => ({
    kind: "domainFunction",
    span: UNPLACED,
    nameSpan: UNPLACED,
    name: which,
    parameters: args.map(({ type }) => type),
    type: INT,
    unique: false,
  });
  const axioms = laws.map((body) => ({ kind: "axiom" as const, span: UNPLACED, body }));
  return {
    kind: "domain",
    span: UNPLACED,
    nameSpan: UNPLACED,
    name: domain,
    typeParameters: [],
    functions: [name, ...twins].map(declare),
    axioms,
  };
}
