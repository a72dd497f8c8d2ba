// `assigns x \from y` claims that the new value of x is a function of y. This checks it by an analysis of information flow that ignores
// the order of statements (Denning and Denning, CACM 1977), so that it may doubt a clause that holds.
import { holderOf } from "../../../ir/pointers/order";
import { allExpressions, allStatements, children, computedBy } from "../../../ir/traversal";
import type { Block, Expr, Routine } from "../../../ir/tree";
import { printExpression } from "../../../ir/print";
import { use } from "../../../ir/build";
import { same } from "../../../ir/types";
import type { Dependency } from "./contracts";
import { type Scope, textOf } from "./scope";

interface Write {
  readonly target: Expr;
  /** The places that its value, its address and its being reached depend on; and calls and effects, which depend on anything. */
  readonly inputs: readonly Expr[];
}

const isPlace = ({ kind }: Expr): boolean => kind === "variable" || kind === "member" || kind === "pointee";

/** What is read to find a place. */
function locating(place: Expr): Expr[] {
  if (place.kind === "variable") return [];
  return place.kind === "member" ? locating(place.record) : isPlace(place) ? children(place).flatMap(inputsOf) : inputsOf(place);
}

/** The inputs that serve only to find a place that is read or written. */
const addresses = new WeakSet<Expr>();

function accessing(place: Expr): Expr[] {
  const inputs = locating(place);
  for (const each of inputs) addresses.add(each);
  return inputs;
}

function inputsOf(expr: Expr): Expr[] {
  if (isPlace(expr)) return [expr, ...accessing(expr)];
  if (expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay")) return locating(expr.args[0]);
  if (expr.kind === "update") return [...inputsOf(expr.target), ...inputsOf(expr.value)];
  const isOpen = expr.kind === "builtin" && /^(arbitrary|allocate)/.test(expr.operator);
  return isOpen ? [expr] : children(expr).flatMap(inputsOf);
}

/** Each branch is taken to decide whether each write happens, which also covers jumps. */
function writesOf(body: Block, { result }: Routine): Write[] {
  const statements = allStatements(body);
  const inner = allExpressions(statements.flatMap(computedBy));
  const branches = [
    ...statements.flatMap((each) => (each.kind === "if" || each.kind === "loop" ? [each.condition] : [])),
    ...inner.flatMap((each) => {
      const mayBranch =
        each.kind === "conditional" || (each.kind === "binary" && (each.operator === "and" || each.operator === "or"));
      return mayBranch && allExpressions([each]).some(({ kind }) => kind === "update") ? [children(each)[0]] : [];
    }),
  ].flatMap(inputsOf);
  const write = (target: Expr, value: Expr): Write => ({
    target,
    inputs: [...inputsOf(value), ...accessing(target), ...branches],
  });
  return [
    ...statements.flatMap((each) => {
      if (each.kind === "assign") return [write(each.target, each.value)];
      if (each.kind === "declare" && each.value) return [write(use(each.variable), each.value)];
      return each.kind === "return" && each.value && result ? [write(use(result), each.value)] : [];
    }),
    ...inner.flatMap((each) => {
      if (each.kind === "let") return [write(use(each.variable), each.value)];
      if (each.kind !== "update") return [];
      return [write(each.target, each.value), ...(each.previous ? [write(use(each.previous), each.target)] : [])];
    }),
  ];
}

/** Why the clause might not hold, if it might not. */
export function doubtAbout(scope: Scope, routine: Routine, body: Block, { targets, sources }: Dependency): string | undefined {
  const code = allExpressions(allStatements(body).flatMap(computedBy));
  const call = code.find(({ kind }) => kind === "call");
  if (call) return `Krait does not follow \\from through the call ${textOf(scope, call.span)}.`;
  const writes = writesOf(body, routine);
  const addressed = new Set(
    code.flatMap((each) =>
      each.kind === "builtin" && /^(address|decay)$/.test(each.operator) ? [holderOf(each.args[0])?.name] : [],
    ),
  );
  const isGlobal = (name: string) => scope.symbols.globals.has(name);
  const isShared = (name: string | undefined) => name === undefined || isGlobal(name) || addressed.has(name);
  const isInput = (name: string | undefined) =>
    name === undefined || isGlobal(name) || routine.parameters.some((each) => each.name === name);
  const mayOverlap = (a: Expr, b: Expr): boolean => {
    const [one, other] = [holderOf(a)?.name, holderOf(b)?.name];
    if (one !== undefined && other !== undefined ? one !== other : !isShared(one) || !isShared(other)) return false;
    if ([a, b].some(({ type }) => type.kind === "struct" || type.kind === "vector")) return true;
    return same(a.type, b.type) && (a.kind !== "member" || b.kind !== "member" || a.member === b.member);
  };
  const listed = new Set(sources.map((each) => printExpression(each)));
  // The same text is the same place only if nothing changes what finds it.
  const isListed = (place: Expr): boolean =>
    (place.kind === "variable" && listed.has(printExpression(place))) ||
    (listed.has(printExpression(place)) &&
      !locating(place).some((each) => writes.some(({ target }) => mayOverlap(target, each)))) ||
    (place.kind === "member" && isListed(place.record)) ||
    listed.has(holderOf(place)?.name ?? "");

  for (const target of targets) {
    // The pointers with which the clause names its places need not be listed.
    const given = new Set([target, ...sources].flatMap(locating).map((each) => printExpression(each)));
    const reached = new Set(writes.filter((each) => mayOverlap(each.target, target)));
    for (const { inputs } of reached)
      for (const input of inputs) {
        const isKnown =
          isPlace(input) &&
          (!isInput(holderOf(input)?.name) ||
            isListed(input) ||
            (input.type.kind === "pointer" && addresses.has(input) && given.has(printExpression(input))));
        if (!isKnown)
          return `${textOf(scope, target.span)} might depend on ${textOf(scope, input.span)}, which \\from does not list.`;
        for (const each of writes) if (mayOverlap(each.target, input)) reached.add(each);
      }
  }
  return undefined;
}
