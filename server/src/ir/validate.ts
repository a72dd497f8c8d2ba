// What must hold of a routine after each pass. The tests run this; a complaint is a fault in a checker or a pass.
import { isInspection, leadingQuantifiers } from "./assertions";
import { type Construct, PASSES } from "./passes";
import { printExpression } from "./print";
import { blocksOf, boundBy, children, declaredBy, headingOf, mapRoutine, ownExpressions } from "./traversal";
import type { Block, Expr, Routine, Statement, Variable } from "./tree";
import { isFraction, isReference, spell, type Type } from "./types";

type Visible = ReadonlyMap<string, Type>;

/** Whether the two are one type in core. */
function agree(a: Type, b: Type): boolean {
  if ([a, b].some((each) => each.kind === "null" || each.ancestry)) return [a, b].every(isReference);
  if (a.kind === "int" || a.kind === "pointer") return a.kind === b.kind;
  if (isFraction(a) || isTruth(a)) return isFraction(a) ? isFraction(b) : isTruth(b);
  return a.kind === b.kind && a.name === b.name && a.args.every((each, i) => agree(each, b.args[i]));
}

const isTruth = ({ kind }: Type) => kind === "boolean" || kind === "resource";

/** The pairs of types that must agree at this node. */
function pairsAt(node: Expr | Statement): readonly (readonly [Type, Type])[] {
  if (node.kind === "assign") return [[node.target.type, node.value.type]];
  if (node.kind === "declare" || node.kind === "let") return node.value ? [[node.variable.type, node.value.type]] : [];
  if (node.kind === "conditional") return [node.then, node.otherwise].map(({ type }) => [node.type, type]);
  return node.kind === "binary" && node.operator !== "mul" && node.operator !== "fraction"
    ? [[node.left.type, node.right.type]]
    : [];
}

/** `after` is the name of the last pass that the routine has been through, if any. */
export function validate(routine: Routine, after?: string): string[] {
  const complaints: string[] = [];
  const done = PASSES.slice(0, PASSES.findIndex(({ name }) => name === after) + 1);
  const gone: ReadonlySet<string> = new Set<Construct>(done.flatMap(({ removes = [] }) => removes));

  const checkNode = (node: Expr | Statement): void => {
    const construct = node.kind === "builtin" || node.kind === "unary" ? node.operator : node.kind;
    if (gone.has(construct)) complaints.push(`A ${construct} is left.`);
    if ("condition" in node && node.condition.type.kind !== "boolean")
      complaints.push(`The condition of a ${node.kind} is no Boolean.`);
    if ("assertion" in node && !isTruth(node.assertion.type)) complaints.push(`A ${node.kind} has no assertion.`);
    for (const [a, b] of pairsAt(node)) if (!agree(a, b)) complaints.push(`A ${node.kind} mixes ${spell(a)} and ${spell(b)}.`);
  };

  const extended = (visible: Visible, variables: readonly Variable[]): Visible => {
    for (const { name } of variables) if (visible.has(name)) complaints.push(`${name} shadows another variable.`);
    return variables.length === 0 ? visible : new Map([...visible, ...variables.map(({ name, type }) => [name, type] as const)]);
  };

  const checkExpression = (expr: Expr, visible: Visible): void => {
    checkNode(expr);
    const type = expr.kind === "variable" ? visible.get(expr.name) : expr.type;
    if (!type || !agree(type, expr.type))
      complaints.push(`${printExpression(expr)} is not declared as a ${spell(expr.type)} here.`);
    // Passes look for resources only below a node that says it has some.
    const hidesResource =
      expr.type.kind !== "resource" &&
      !(expr.kind === "quantifier" && expr.body.type.kind === "boolean") &&
      expr.kind !== "asserting" &&
      expr.kind !== "unfolding" &&
      !isInspection(expr);
    if (hidesResource && children(expr).some((each) => each.type.kind === "resource"))
      complaints.push(`${printExpression(expr)} hides a resource.`);
    const inner = extended(visible, boundBy(expr));
    for (const child of children(expr)) checkExpression(child, inner);
  };

  const checkBlock = (block: Block, outer: Visible): void => {
    let visible = outer;
    for (const statement of block) {
      checkNode(statement);
      // Each team of a region has iterators of its own, and no two of them have one name.
      const inner = extended(visible, declaredBy(statement));
      for (const each of ownExpressions(statement)) checkExpression(each, inner);
      const opened = statement.kind === "cut" ? leadingQuantifiers(statement.assertion).flatMap(boundBy) : [];
      for (const each of blocksOf(statement)) checkBlock(each, extended(inner, opened));
      if (statement.kind === "declare") visible = inner;
    }
  };

  const { body = [] } = routine;
  const start = extended(new Map(), headingOf(routine));
  mapRoutine({ ...routine, body: undefined }, (root) => {
    checkExpression(root, start);
    return root;
  });
  checkBlock(body, start);
  return complaints.map((each) => `${routine.id}, after ${after ?? "checking"}: ${each}`);
}
