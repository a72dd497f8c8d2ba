// Puts the body of a function with no contract in the place of each call, and the definition of a logic function in the place of each
// application, unless the solver is to see that function.
import { remember } from "../../core/maps";
import { encoding, written } from "../../core/origin";
import { at, declare, HIDDEN, use } from "../build";
import { unsupported } from "../problems";
import {
  allExpressions,
  allStatements,
  boundBy,
  declaredBy,
  mapChildren,
  mapBlock,
  mapRoutine,
  rebuild,
  rebuildBlock,
  rebuildBody,
} from "../traversal";
import { type Block, type Expr, HERE, type Name, PRE, type Routine, type Statement, type Variable } from "../tree";
import { BrokenDependency, type Work } from "../work";
import type { Context } from "./context";

const MAX_LEVELS = 64;
/** In nodes, so that a function that calls the next one twice, and so on, is refused soon. */
const COST_OF_STATEMENT = 10;

/** `prepare` takes a callee through the passes before this one. */
export function inlineCalls(routine: Routine, context: Context, prepare: (callee: Routine) => Routine): Routine {
  const { work } = context;
  const expand = (caller: Routine, level: number): Routine =>
    rebuildBody(caller, (statement) => {
      if (statement.kind !== "invoke") return statement;
      const { isMain, isInlined } = context.callee(statement.callee.routine);
      if (isMain) throw unsupported(statement.span, "A call of main");
      if (!isInlined) return statement;
      const callee = work.routine(statement.callee.routine);
      if (callee.damaged) throw new BrokenDependency();
      if (level >= MAX_LEVELS) throw unsupported(statement.span, `More than ${MAX_LEVELS} levels of calls without a contract`);
      const ready = prepare(callee);
      work.expansion.grow(COST_OF_STATEMENT * (1 + allStatements(ready.body ?? []).length), statement.span);
      return {
        kind: "block",
        body: instance(work, statement, ready, (body) => expand({ ...ready, body }, level + 1).body ?? []),
        span: statement.span,
      };
    });
  return expand(routine, 0);
}

function instance(work: Work, call: Statement & { kind: "invoke" }, callee: Routine, expand: (body: Block) => Block): Block {
  const { parameters, result, body = [], contract } = callee;
  const statements = allStatements(body);
  const twins = new Map(
    [...parameters, ...statements.flatMap(declaredBy)].map((each) => [each.name, { ...each, ...work.names.twin(each) }]),
  );
  const target = call.targets.at(0);
  if (result && target) twins.set(result.name, target);
  const labels = new Map<string, string>();
  const label = (text: string) => (text === HERE ? text : remember(labels, text, () => work.names.invent(text)));
  const relabel = (name: Name): Name => ({ ...name, text: label(name.text) });
  const renamed = (root: Expr): Expr =>
    rebuild(freshened(work, root), (expr) => {
      if (expr.kind === "old") return { ...expr, label: label(expr.label ?? PRE) };
      if (expr.kind === "application") return { ...expr, labels: expr.labels?.map(label) };
      const twin = expr.kind === "variable" ? twins.get(expr.name) : undefined;
      return twin ? use(twin, expr.span) : expr;
    });
  const copy = rebuildBlock(mapBlock(body, renamed), (each) => {
    if (each.kind === "declare") return { ...each, variable: twins.get(each.variable.name) ?? each.variable };
    if (each.kind === "label") return { ...each, name: relabel(each.name), origin: each.origin ?? written(each.name.text) };
    return each.kind === "goto" ? { ...each, label: relabel(each.label) } : each;
  });
  const passing = parameters.map((each, i) => at(call.args[i].span, declare(twins.get(each.name) ?? each, call.args[i])));
  // Of what its declaration implies, only `restrict` is not checked by the accesses themselves.
  const restrictions = contract.requires
    .filter(
      (clause) =>
        !allExpressions([clause]).some((each) => each.kind === "builtin" && ["valid", "readable"].includes(each.operator)),
    )
    .map((clause): Statement => {
      const blame = { error: "call.precondition", lead: `Cannot call ${callee.name}` };
      return { kind: "assert", assertion: at(call.span, renamed(clause)), span: call.span, origin: HIDDEN, blame };
    });
  const start = labels.get(PRE);
  const mark: Block = start
    ? [{ kind: "label", name: { text: start, span: call.span }, invariants: [], span: call.span, origin: encoding(PRE) }]
    : [];
  return [...passing, ...restrictions, ...mark, ...expand(copy)];
}

/** With new names for all that it binds. */
function freshened(work: Work, root: Expr, twins: ReadonlyMap<string, Variable> = new Map()): Expr {
  if (root.kind === "variable") {
    const twin = twins.get(root.name);
    return twin ? use(twin, root.span) : root;
  }
  const bound = boundBy(root).map((each) => [each.name, work.names.twin(each)] as const);
  const inner = bound.length > 0 ? new Map([...twins, ...bound]) : twins;
  const whole = mapChildren(root, (each) => freshened(work, each, inner));
  if (whole.kind === "quantifier") return { ...whole, variables: bound.map(([, twin]) => twin) };
  return whole.kind === "let" || whole.kind === "sum" ? { ...whole, variable: bound[0][1] } : whole;
}

/**
 * Afterwards no `let` is left, and an `old` stands only around a place, or an operation that looks at memory or at what is alive.
 * Pointers and indices inside it have an `old` of their own.
 */
export function expandDefinitions(routine: Routine, context: Context): Routine {
  const { work } = context;
  interface Scope {
    /** Absent at the moment of the clause itself. */
    readonly moment?: string;
    readonly labels: ReadonlyMap<string, string | undefined>;
    readonly values: ReadonlyMap<string, Expr>;
    /** Inside a definition, the application that failures are reported at. */
    readonly use?: Expr;
  }
  const labelled = (label: string, { labels }: Scope) =>
    labels.has(label) ? labels.get(label) : label === HERE ? undefined : label;

  const isValue = (expr: Expr, scope: Scope): boolean =>
    expr.kind === "member"
      ? isValue(expr.record, scope)
      : expr.kind === "variable"
        ? scope.values.has(expr.name)
        : expr.kind !== "pointee";

  const visit = (expr: Expr, scope: Scope): Expr => {
    const { moment, values, use: place } = scope;
    if (place) work.expansion.grow(1, place.span);
    const done = (result: Expr): Expr => ({
      ...result,
      span: place?.span ?? expr.span,
      ...(expr.reason && { reason: expr.reason }),
    });
    const bind = (variable: Variable): [Variable, Scope] => {
      const twin = place ? work.names.twin(variable) : variable;
      return [twin, { ...scope, values: new Map(values).set(variable.name, use(twin)) }];
    };
    const known = expr.kind === "variable" ? values.get(expr.name) : undefined;
    if (known) {
      work.expansion.grow(allExpressions([known]).length, expr.span);
      return place ? known : at(expr.span, known);
    }
    switch (expr.kind) {
      case "old":
        return done(visit(expr.body, { ...scope, moment: labelled(expr.label ?? PRE, scope) }));
      case "let":
        return done(visit(expr.body, { ...scope, values: new Map(values).set(expr.variable.name, visit(expr.value, scope)) }));
      case "sum": {
        const [variable, inner] = bind(expr.variable);
        return done({ ...mapChildren(expr, (each) => visit(each, inner)), ...{ variable } });
      }
      case "quantifier": {
        let inner = scope;
        const variables = expr.variables.map((each) => {
          const [twin, { values: own }] = bind(each);
          inner = { ...inner, values: new Map([...inner.values, [each.name, own.get(each.name) ?? use(twin)]]) };
          return twin;
        });
        return done({ ...mapChildren(expr, (each) => visit(each, inner)), ...{ variables } });
      }
      case "application": {
        const callee = work.routine(expr.callee.routine);
        if (callee.damaged) throw new BrokenDependency();
        const args = expr.args.map((each) => visit(each, scope));
        const moments = (expr.labels ?? []).map((each) => labelled(each, scope));
        if (!callee.definition || !context.callee(callee.id).isInlined)
          return done({ ...expr, args, labels: moments.map((each) => each ?? HERE) });
        const inner: Scope = {
          labels: new Map((callee.labels ?? []).map((each, i) => [each, moments[i]])),
          values: new Map(callee.parameters.map(({ name }, i) => [name, args[i]])),
          use: place ?? expr,
        };
        const body = done(visit(callee.definition, inner));
        return place || body.reason || body.type.kind !== "boolean"
          ? body
          : {
              ...body,
              reason: {
                text: `${work.quote(expr.span)} might not hold.`,
                goal: body.kind === "binary" && body.operator === "and" ? undefined : work.quote(expr.span),
              },
            };
      }
      default: {
        if (expr.kind === "builtin" && expr.operator === "decay" && isValue(expr.args[0], scope))
          throw unsupported(
            expr.span,
            "An index into an array that is a value of another moment",
            "Put the index inside: \\old(a[i]).",
          );
        const whole = mapChildren(expr, (each) => visit(each, scope));
        const placed = place ? at(place.span, whole) : whole;
        const isTimed =
          expr.kind === "variable" || expr.kind === "pointee" || (expr.kind === "builtin" && TIMED.includes(expr.operator));
        return isTimed && moment !== undefined
          ? { kind: "old", label: moment, body: placed, type: expr.type, span: placed.span }
          : placed;
      }
    }
  };
  const start: Scope = { labels: new Map(), values: new Map() };
  return { ...mapRoutine(routine, (root) => visit(root, start)), reads: routine.reads?.map((each) => visit(each, start)) };
}

const TIMED = ["valid", "readable", "freeable", "remaining"];
