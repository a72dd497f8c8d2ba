// Generic walks over the IR. Only `children`, `withChildren` and `mapStatement` know the parts of each node.
import { remember } from "../core/maps";
import type {
  Assigns,
  Block,
  Contract,
  Decreases,
  Expr,
  Region,
  Routine,
  Statement,
  Threads,
  Variable,
  VariableUse,
} from "./tree";

type Change = (expr: Expr) => Expr;
type OfKind<Kind> = Expr & { readonly kind: Kind };

const hasKind = <Kind extends Expr["kind"]>(expr: Expr, kinds: readonly Kind[]): expr is OfKind<Kind> =>
  kinds.some((kind) => kind === expr.kind);

/** For a place in the tree that only some kinds of expression can take. */
export function expect<Kind extends Expr["kind"]>(expr: Expr, ...kinds: Kind[]): OfKind<Kind> {
  if (hasKind(expr, kinds)) return expr;
  throw new Error(`The IR has a ${expr.kind} in the place of a ${kinds.join(" or ")}.`);
}

/** The operands, in the order in which they are evaluated. */
export function children(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "integer":
    case "boolean":
    case "null":
    case "amount":
    case "variable":
    case "new":
      return [];
    case "unary":
      return [expr.operand];
    case "binary":
    case "wand":
      return [expr.left, expr.right];
    case "conditional":
      return [expr.condition, expr.then, expr.otherwise];
    case "let":
      return [expr.value, expr.body];
    case "collection":
    case "builtin":
    case "memory":
    case "application":
    case "predicate":
      return expr.args;
    case "call":
      return [...expr.args, ...expr.yields.map(({ target }) => target)];
    case "field":
      return expr.receiver ? [expr.receiver] : [];
    case "element":
      return [expr.array, expr.index];
    case "pointee":
      return [expr.pointer];
    case "member":
      return [expr.record];
    case "update":
      return [expr.target, expr.value];
    case "newArray":
      return expr.sizes;
    case "quantifier":
      return [...expr.triggers.flat(), expr.body];
    case "sum":
      return [...(expr.range ?? []), expr.condition, expr.term];
    case "old":
      return [expr.body];
    case "unfolding":
      return expr.amount ? [expr.instance, expr.amount, expr.body] : [expr.instance, expr.body];
    case "asserting":
      return [expr.assertion, expr.body];
    case "perm":
      return [expr.location];
    case "permission":
      return expr.amount ? [expr.location, expr.amount] : [expr.location];
    case "elements":
      return [expr.array, expr.amount];
    case "token":
      return [expr.object];
    case "scaled":
      return [expr.amount, expr.body];
  }
}

/** With other operands, in the order of `children`. */
export function withChildren(expr: Expr, parts: readonly Expr[]): Expr {
  const [first, second, third] = parts;
  const last = parts[parts.length - 1];
  switch (expr.kind) {
    case "integer":
    case "boolean":
    case "null":
    case "amount":
    case "variable":
    case "new":
      return expr;
    case "unary":
      return { ...expr, operand: first };
    case "binary":
    case "wand":
      return { ...expr, left: first, right: second };
    case "conditional":
      return { ...expr, condition: first, then: second, otherwise: third };
    case "let":
      return { ...expr, value: first, body: second };
    case "collection":
    case "builtin":
    case "memory":
    case "application":
    case "predicate":
      return { ...expr, args: parts };
    case "call": {
      const yields = expr.yields.map(({ index }, i) => ({ index, target: parts[expr.args.length + i] }));
      return { ...expr, args: parts.slice(0, expr.args.length), yields };
    }
    case "field":
      return { ...expr, receiver: expr.receiver && first };
    case "element":
      return { ...expr, array: first, index: second };
    case "pointee":
      return { ...expr, pointer: first };
    case "member":
      return { ...expr, record: first };
    case "update":
      return { ...expr, target: expect(first, "variable", "pointee", "member"), value: second };
    case "newArray":
      return { ...expr, sizes: parts };
    case "quantifier": {
      let next = 0;
      return { ...expr, triggers: expr.triggers.map((terms) => terms.map(() => parts[next++])), body: last };
    }
    case "sum":
      return { ...expr, range: expr.range && [first, second], condition: parts[parts.length - 2], term: last };
    case "old":
      return { ...expr, body: first };
    case "unfolding":
      return { ...expr, instance: expect(first, "predicate"), amount: expr.amount && second, body: last };
    case "asserting":
      return { ...expr, assertion: first, body: second };
    case "perm":
      return { ...expr, location: expect(first, "field", "element") };
    case "permission":
      return { ...expr, location: expect(first, "field", "element"), amount: expr.amount && second };
    case "elements":
      return { ...expr, array: first, amount: second };
    case "token":
      return { ...expr, object: first };
    case "scaled":
      return { ...expr, amount: first, body: second };
  }
}

/** Most passes leave most expressions as they are, and then nothing is copied. */
export function mapChildren(expr: Expr, change: Change): Expr {
  const before = children(expr);
  let after: Expr[] | undefined;
  for (let i = 0; i < before.length; i++) {
    const changed = change(before[i]);
    if (changed !== before[i]) (after ??= [...before])[i] = changed;
  }
  return after ? withChildren(expr, after) : expr;
}

export function mapContract({ everywhere, requires, ensures, assigns, exits, frees }: Contract, change: Change): Contract {
  const each = (exprs: readonly Expr[]) => exprs.map((clause) => change(clause));
  return {
    everywhere: each(everywhere),
    requires: each(requires),
    ensures: each(ensures),
    ...(assigns && { assigns: mapAssigns(assigns, change) }),
    ...(exits && { exits: each(exits) }),
    ...(frees && { frees: each(frees) }),
  };
}

function mapAssigns(clauses: readonly Assigns[], change: Change): Assigns[] {
  return clauses.map((clause) => ({
    ...clause,
    condition: change(clause.condition),
    places: clause.places.map((each) => change(each)),
  }));
}

export function mapDecreases(clauses: readonly Decreases[], change: Change): Decreases[] {
  return clauses.map((clause) => ({
    ...clause,
    measure: clause.measure.map((each) => change(each)),
    ...(clause.condition && { condition: change(clause.condition) }),
  }));
}

export function mapThreads(region: Region, change: (threads: Threads) => Threads): Region {
  return region.kind === "threads" ? change(region) : { ...region, parts: region.parts.map((each) => mapThreads(each, change)) };
}

/** Changes the statement's own expressions, and the blocks that are directly inside it. */
export function mapStatement(node: Statement, change: Change, changeBlock: (block: Block) => Block): Statement {
  const each = (exprs: readonly Expr[]) => exprs.map((expr) => change(expr));
  const variable = (target: VariableUse) => expect(change(target), "variable");
  const threads = (team: Threads): Threads => ({
    ...team,
    iterators: team.iterators.map((iterator) => ({ ...iterator, from: change(iterator.from), to: change(iterator.to) })),
    contract: mapContract(team.contract, change),
    body: changeBlock(team.body),
  });
  switch (node.kind) {
    case "goto":
      return node;
    case "declare":
      return { ...node, ...(node.lengths && { lengths: each(node.lengths) }), value: node.value && change(node.value) };
    case "return":
      return { ...node, value: node.value && change(node.value) };
    case "assign":
      return {
        ...node,
        target: expect(change(node.target), "variable", "field", "element", "pointee", "member"),
        value: change(node.value),
      };
    case "evaluate":
    case "throw":
      return { ...node, value: change(node.value) };
    case "try":
      return {
        ...node,
        body: changeBlock(node.body),
        caught: node.caught && variable(node.caught),
        after: changeBlock(node.after),
      };
    case "monitor":
      return { ...node, object: variable(node.object), body: changeBlock(node.body) };
    case "assert":
    case "assume":
    case "inhale":
    case "exhale":
    case "refute":
      return { ...node, assertion: change(node.assertion) };
    case "fold":
    case "unfold":
      return { ...node, instance: expect(change(node.instance), "predicate"), amount: node.amount && change(node.amount) };
    case "package":
      return { ...node, wand: change(node.wand), body: changeBlock(node.body) };
    case "apply":
      return { ...node, wand: change(node.wand) };
    case "cut":
    case "invariant":
      return { ...node, assertion: change(node.assertion), body: changeBlock(node.body) };
    case "block":
    case "atomic":
    case "isolated":
      return { ...node, body: changeBlock(node.body) };
    case "if":
      return { ...node, condition: change(node.condition), then: changeBlock(node.then), otherwise: changeBlock(node.otherwise) };
    case "loop":
      return {
        ...node,
        condition: change(node.condition),
        invariants: each(node.invariants),
        decreases: mapDecreases(node.decreases, change),
        ...(node.assigns && { assigns: mapAssigns(node.assigns, change) }),
        body: changeBlock(node.body),
      };
    case "label":
      return { ...node, invariants: each(node.invariants) };
    case "frame":
      return { ...node, contract: mapContract(node.contract, change), body: changeBlock(node.body) };
    case "par":
      return { ...node, shared: each(node.shared), region: mapThreads(node.region, threads) };
    case "iterations":
      return {
        ...node,
        shared: each(node.shared),
        threads: threads(node.threads),
        decreases: mapDecreases(node.decreases, change),
        counter: node.counter && variable(node.counter),
      };
    case "barrier":
      return { ...node, shared: each(node.shared), contract: mapContract(node.contract, change), body: changeBlock(node.body) };
    case "synchronise":
      return { ...node, object: change(node.object) };
    case "invoke":
      return { ...node, args: each(node.args), targets: node.targets.map(variable) };
    case "allocate":
      return { ...node, target: variable(node.target), fields: node.fields.map((field) => expect(change(field), "field")) };
  }
}

const unchanged = <Value>(value: Value): Value => value;

/** Changes the blocks that are directly inside the statement. */
export function mapBlocks(node: Statement, change: (block: Block) => Block): Statement {
  if ("body" in node && node.kind !== "try") return { ...node, body: change(node.body) };
  return blocksOf(node).length > 0 ? mapStatement(node, unchanged, change) : node;
}

/** What `map` visits. */
function visited<Part>(map: (visit: (part: Part) => Part) => unknown): Part[] {
  const found: Part[] = [];
  map((part) => {
    found.push(part);
    return part;
  });
  return found;
}

export const ownExpressions = (statement: Statement): Expr[] => visited((visit) => mapStatement(statement, visit, unchanged));
export function blocksOf(statement: Statement): readonly Block[] {
  if (statement.kind === "if") return [statement.then, statement.otherwise];
  if (statement.kind === "try") return [statement.body, statement.after];
  return "body" in statement ? [statement.body] : teamsOf(statement).map(({ body }) => body);
}

function teamsOf(statement: Statement): Threads[] {
  return statement.kind === "par" ? threadsOf(statement.region) : statement.kind === "iterations" ? [statement.threads] : [];
}

export const threadsOf = (region: Region): Threads[] => visited((visit) => mapThreads(region, visit));

/** The roots and all that lies below them, parents first and from left to right. */
function descendants<Node>(roots: readonly Node[], below: (node: Node) => readonly Node[]): Node[] {
  const found: Node[] = [];
  const pending = roots.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    const nodes = below(next);
    for (let i = nodes.length - 1; i >= 0; i--) pending.push(nodes[i]);
  }
  return found;
}

export const allExpressions = (roots: readonly Expr[]): Expr[] => descendants(roots, children);
export const allStatements = (block: Block): Statement[] => descendants(block, (statement) => blocksOf(statement).flat());
export const expressionsIn = (block: Block): Expr[] => allExpressions(allStatements(block).flatMap(ownExpressions));

/** Rewrites from the leaves up. */
export function rebuild(root: Expr, change: Change): Expr {
  const visit = (expr: Expr): Expr => change(mapChildren(expr, visit));
  return visit(root);
}

/** Replaces the outermost subexpressions for which there is a replacement. */
export function rewrite(root: Expr, replacement: (expr: Expr) => Expr | undefined): Expr {
  const visit = (expr: Expr): Expr => replacement(expr) ?? mapChildren(expr, visit);
  return visit(root);
}

/** Rewrites the statements of a block from the inside out. */
export function rebuildBlock(root: Block, change: (statement: Statement) => Statement | Block): Block {
  const visit = (block: Block): Block => block.flatMap((each) => change(mapBlocks(each, visit)));
  return visit(root);
}

export function rebuildBody(routine: Routine, change: (statement: Statement) => Statement | Block): Routine {
  return { ...routine, body: routine.body && rebuildBlock(routine.body, change) };
}

/** Changes each whole expression of the block, at any depth. */
export function mapBlock(root: Block, change: Change): Block {
  const visit = (block: Block): Block => block.map((each) => mapStatement(each, change, visit));
  return visit(root);
}

/** Changes each whole expression of the routine. One that stands in several places, as a context does, is changed once. */
export function mapRoutine(routine: Routine, changeRoot: Change): Routine {
  const changed = new Map<Expr, Expr>();
  const change = (root: Expr) => remember(changed, root, () => changeRoot(root));
  const { contract, decreases, definition, body } = routine;
  return {
    ...routine,
    contract: mapContract(contract, change),
    decreases: mapDecreases(decreases, change),
    definition: definition && change(definition),
    body: body && mapBlock(body, change),
  };
}

/** Rewrites each expression of the routine from the leaves up. */
export function rebuildRoutine(routine: Routine, change: Change): Routine {
  const visit = (expr: Expr): Expr => change(mapChildren(expr, visit));
  return mapRoutine(routine, visit);
}

/** Each value takes the place in the text of the variable that it replaces. */
export function substitute(root: Expr, values: ReadonlyMap<string, Expr>): Expr {
  return rewrite(root, (expr) => {
    const value = expr.kind === "variable" ? values.get(expr.name) : undefined;
    return value && { ...value, span: expr.span, marks: expr.marks };
  });
}

export function variablesIn(exprs: readonly Expr[]): Set<string> {
  return new Set(allExpressions(exprs).flatMap((each) => (each.kind === "variable" ? each.name : [])));
}

export function mentions(expr: Expr, variables: readonly Variable[]): boolean {
  const names = variablesIn([expr]);
  return variables.some(({ name }) => names.has(name));
}

/** The variables that the expression itself binds. */
export function boundBy(expr: Expr): readonly Variable[] {
  if (expr.kind === "update") return expr.previous ? [expr.previous] : [];
  return expr.kind === "quantifier" ? expr.variables : expr.kind === "let" || expr.kind === "sum" ? [expr.variable] : [];
}

/** The variables that the routine has without declaring them. */
export function headingOf({ parameters, result, yields, thrown }: Routine): Variable[] {
  return [...parameters, ...(result ? [result] : []), ...yields, ...(thrown ? [thrown] : [])];
}

/** The variables that the statement itself declares. */
export function declaredBy(statement: Statement): Variable[] {
  if (statement.kind === "declare") return [statement.variable];
  return teamsOf(statement).flatMap(({ iterators }) => iterators.map(({ variable }) => variable));
}

/** The variables that the statement itself assigns to, once calls are statements. */
export function targetsOf(statement: Statement): readonly VariableUse[] {
  if (statement.kind === "invoke") return statement.targets;
  if (statement.kind === "iterations") return statement.counter ? [statement.counter] : [];
  return (statement.kind === "assign" || statement.kind === "allocate") && statement.target.kind === "variable"
    ? [statement.target]
    : [];
}

/** One use of each variable that is not among the `own`. */
function outside(uses: readonly Expr[], own: readonly Variable[]): VariableUse[] {
  const names = new Set(own.map(({ name }) => name));
  const outer = uses.filter((each) => each.kind === "variable").filter(({ name }) => !names.has(name));
  return [...new Map(outer.map((each) => [each.name, each])).values()];
}

/** The variables from outside the block that it assigns to. */
export function assignedIn(block: Block): VariableUse[] {
  const statements = allStatements(block);
  return outside(statements.flatMap(targetsOf), statements.flatMap(declaredBy));
}

/** The variables from outside the block that it names. */
export function usedIn(block: Block): VariableUse[] {
  const exprs = expressionsIn(block);
  return outside(exprs, [...allStatements(block).flatMap(declaredBy), ...exprs.flatMap(boundBy)]);
}

/** The expressions that a run of the statement itself computes, as opposed to those that only a proof looks at. */
export function computedBy(statement: Statement): readonly Expr[] {
  if (statement.kind === "loop") return [statement.condition];
  const isCode = ["declare", "assign", "evaluate", "if", "return", "throw", "invoke", "synchronise"].includes(statement.kind);
  return isCode ? ownExpressions(statement) : [];
}
