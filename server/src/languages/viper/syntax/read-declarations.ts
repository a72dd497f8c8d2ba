// From concrete trees to the syntax of statements and declarations.
import type { Span } from "../../../core/span";
import { childOf, childrenOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import { type ExpressionReader, variant } from "./read-expressions";
import type { Adt, Block, Contract, Declaration, Decreases, Domain, DomainFunction, Expr, Macro, New, Statement } from "./tree";
import { COMMANDS } from "./tree";

/** Takes the macros that are defined among statements, or says why there can be none. */
type MacroHome = Macro[] | string;

export function readDeclarations(read: ExpressionReader, root: Concrete): Declaration[] {
  const annotations = childrenOf(root, "annotation");
  const opaque = annotations.some((each) => read.isAnnotation(each, "opaque"));
  return root.children.flatMap((node) => (["annotation", "import"].includes(node.type) ? [] : declaration(read, node, opaque)));
}

function declaration(read: ExpressionReader, node: Concrete, opaque: boolean): Declaration | Declaration[] {
  const span = read.span(node, node);
  const [first] = node.children;
  const head = () => ({ name: read.name(first), parameters: read.bindings(childOf(node, "parameters")), span });
  switch (node.type) {
    case "macro":
      return macro(read, node);
    case "field":
      return read.bindings(node).map((binding) => ({ kind: "field", ...binding, span }));
    case "predicate":
      return { kind: "predicate", ...head(), body: wrapped(read, node, "body") };
    case "function": {
      const type = read.type(node.children[2]);
      return { kind: "function", ...head(), type, ...contract(read, node), body: wrapped(read, node, "body"), opaque };
    }
    case "method": {
      const macros: Macro[] = [];
      const results = read.bindings(childOf(node, "results"));
      const body = childOf(node, "block");
      return { kind: "method", ...head(), results, ...contract(read, node), body: body && block(read, body, macros), macros };
    }
    case "domain":
      return domain(read, node, span);
    default:
      return adt(read, node, span);
  }
}

/** The expression inside the child of the given type. */
function wrapped(read: ExpressionReader, node: Concrete, type: string): Expr | undefined {
  const wrapper = childOf(node, type);
  return wrapper && read.expression(wrapper.children[0]);
}

function clauses(read: ExpressionReader, node: Concrete | undefined, type: string): Expr[] {
  return childrenOf(node, type).map((clause) => read.expression(clause.children[0]));
}

function contract(read: ExpressionReader, member: Concrete): Contract {
  const node = childOf(member, "contract");
  return { requires: clauses(read, node, "requires"), ensures: clauses(read, node, "ensures"), decreases: decreases(read, node) };
}

function decreases(read: ExpressionReader, parent: Concrete | undefined): Decreases[] {
  return childrenOf(parent, "decreases").map((node) => {
    const kind = childOf(node, "star") ? "never" : childOf(node, "underscore") ? "assumed" : "measure";
    const measure = kind === "measure" ? read.expressions(node.children.filter(({ type }) => type !== "condition")) : [];
    return { kind, measure, condition: wrapped(read, node, "condition"), span: read.span(node, node) };
  });
}

function checkDistinct(read: ExpressionReader, names: readonly Concrete[] = []): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(read.text(name))) read.error(name, `${read.text(name)} is listed twice.`);
    seen.add(read.text(name));
  }
}

function macro(read: ExpressionReader, node: Concrete): Macro {
  checkDistinct(read, childOf(node, "macro_parameters")?.children);
  const body = lastChild(node);
  return {
    kind: "macro",
    name: read.name(node.children[0]),
    parameters: read.names(childOf(node, "macro_parameters")),
    body:
      body.type === "block"
        ? { kind: "block", body: block(read, body, "another macro"), span: read.span(body, body) }
        : read.expression(body),
    span: read.span(node, node),
  };
}

function domain(read: ExpressionReader, node: Concrete, span: Span): Domain {
  const entries = childOf(node, "sorts")?.children;
  checkDistinct(
    read,
    entries?.map(({ children }) => children[0]),
  );
  const sorts = entries?.map(({ children: [name, sort] }) => [read.text(name), read.quoted(sort)] as const);
  return {
    kind: "domain",
    name: read.name(node.children[0]),
    typeParameters: read.names(childOf(node, "type_parameters")),
    functions: childrenOf(node, "domain_function").map((each) => domainFunction(read, each)),
    axioms: childrenOf(node, "axiom").map((each) => ({
      kind: "axiom",
      name: read.names(each).at(0),
      body: read.expression(lastChild(each).children[0]),
      span: read.span(each, each),
    })),
    sorts: sorts && new Map(sorts),
    span,
  };
}

function domainFunction(read: ExpressionReader, node: Concrete): DomainFunction {
  const [name, signature, type] = node.children;
  const interpretation = childOf(node, "string");
  return {
    kind: "domainFunction",
    name: read.name(name),
    parameters: signature.children.map((each) => (each.type === "binding" ? read.binding(each) : { type: read.type(each) })),
    type: read.type(type),
    unique: node.word === "unique",
    interpretation: interpretation && read.quoted(interpretation),
    span: read.span(node, node),
  };
}

function adt(read: ExpressionReader, node: Concrete, span: Span): Adt {
  const derivations = childrenOf(node, "derivation");
  checkDistinct(
    read,
    derivations.map(({ children }) => children[0]),
  );
  return {
    kind: "adt",
    name: read.name(node.children[0]),
    typeParameters: read.names(childOf(node, "type_parameters")),
    constructors: childrenOf(node, "adt_constructor").map((each) => ({
      kind: "constructor",
      name: read.names(each)[0],
      parameters: read.bindings(lastChild(each)),
      span: read.span(each, each),
    })),
    derivations: derivations.map((each) => {
      for (const types of childrenOf(each, "type_arguments")) read.error(types, "What is derived takes no type arguments.");
      const [name, ...without] = read.names(each);
      return { name, without };
    }),
    span,
  };
}

const MISPLACED_STEP = "`@by()` must come right after an `assert`, and `@so()` right after a statement that has one of the two.";

function block(read: ExpressionReader, node: Concrete | undefined, macros: MacroHome): Block {
  if (!node) return [];
  read.enter(node);
  const statements: Statement[] = [];
  let link: Concrete | undefined;
  let argument: Statement[] = [];
  for (const child of node.children) {
    if (child.type === "annotation") {
      if (child.children.length === 1 && ["by", "so"].some((name) => read.isAnnotation(child, name))) link = child;
      continue;
    }
    const own = statementsOf(read, child, macros);
    const last = statements.at(-1);
    const isFirst = link && read.isAnnotation(link, "by") && last?.kind === "command" && last.command === "assert";
    const isFurther = link && read.isAnnotation(link, "so") && last?.kind === "cut";
    if (isFirst || isFurther) {
      if (isFirst) argument = [];
      argument.push(...own);
      const span = { ...last.span, end: read.span(child, child).end };
      statements[statements.length - 1] = { kind: "cut", operand: last.operand, body: argument, span };
    } else {
      statements.push(...own);
      if (link) read.error(link, MISPLACED_STEP);
    }
    link = undefined;
  }
  return read.leave(statements);
}

function statementsOf(read: ExpressionReader, node: Concrete, macros: MacroHome): Statement[] {
  if (node.type === "variable_declaration") return variableDeclaration(read, node);
  if (node.type !== "macro") return [statement(read, node, macros)];
  if (typeof macros === "string") read.error(node, `A macro cannot be defined inside ${macros}.`);
  else macros.push(macro(read, node));
  return [];
}

function variableDeclaration(read: ExpressionReader, node: Concrete): Statement[] {
  const span = read.span(node, node);
  const variables = read.bindings(node);
  const declared: Statement = { kind: "variables", variables, span };
  if (lastChild(node).type === "binding") return [declared];
  return [
    declared,
    { kind: "assignment", targets: variables.map(({ name }) => name), value: value(read, lastChild(node)), span },
  ];
}

function value(read: ExpressionReader, node: Concrete): Expr | New {
  if (node.type !== "new") return read.expression(node);
  return { kind: "new", fields: childOf(node, "star") ? undefined : read.names(node), span: read.span(node, node) };
}

function statement(read: ExpressionReader, node: Concrete, macros: MacroHome): Statement {
  const span = read.span(node, node);
  const { children } = node;
  switch (node.type) {
    case "block":
      return { kind: "block", body: block(read, node, macros), span };
    case "wand_declaration":
      return { kind: "wand", name: read.name(children[0]), wand: read.expression(children[1]), span };
    case "assignment":
      return { kind: "assignment", targets: read.expressions(children.slice(0, -1)), value: value(read, lastChild(node)), span };
    case "invocation": {
      const call = read.expression(children[0]);
      return { kind: "invocation", call: call.kind === "call" ? call : read.name(children[0]), span };
    }
    case "command":
      return { kind: "command", command: variant(COMMANDS, node), operand: read.expression(children[0]), span };
    case "package":
      return { kind: "package", wand: read.expression(children[0]), script: block(read, children.at(1), "a proof script"), span };
    case "havoc":
      return { kind: "havoc", variables: read.bindings(node), body: read.expression(lastChild(node)), span };
    case "if":
      return conditional(read, node, macros);
    case "while":
      return {
        kind: "while",
        condition: read.expression(children[0]),
        invariants: clauses(read, node, "invariant"),
        decreases: decreases(read, node),
        body: block(read, lastChild(node), macros),
        span,
      };
    case "label":
      return { kind: "label", name: read.name(children[0]), invariants: clauses(read, node, "invariant"), span };
    default:
      return { kind: "goto", label: read.name(children[0]), span };
  }
}

/** The children are conditions and blocks in turn, and at the end maybe the block of `else`. */
function conditional(read: ExpressionReader, node: Concrete, macros: MacroHome): Statement {
  const { children } = node;
  const branches = [];
  // Each `elseif` becomes one more level of nesting in the core language.
  for (let i = 0; i + 1 < children.length; i += 2) {
    if (i > 0) read.enter(children[i]);
    const span = read.span(i === 0 ? node : children[i], node);
    branches.push({ condition: read.expression(children[i]), body: block(read, children[i + 1], macros), span });
  }
  const otherwise = block(read, children.at(2 * branches.length), macros);
  for (let i = 1; i < branches.length; i++) read.leave(undefined);
  return { kind: "if", branches, otherwise, span: read.span(node, node) };
}
