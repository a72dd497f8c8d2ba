// Writes the IR for people who work on Krait. Operations that have no common notation are written as calls.
import type { BinaryOperator } from "../core/expressions";
import { children } from "./traversal";
import type {
  Assigns,
  Block,
  Callee,
  Contract,
  Decreases,
  Expr,
  PointerProgram,
  Program,
  Region,
  Routine,
  Statement,
  Variable,
} from "./tree";
import { spell, spellArguments } from "./types";

const SIGNS: Readonly<Record<BinaryOperator, string>> = {
  ...{ and: "&&", or: "||", implies: "==>", eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" },
  ...{ add: "+", sub: "-", mul: "*", div: "/", mod: "%", quotient: "quot", remainder: "rem", fraction: "\\" },
  ...{ bitAnd: "&", bitOr: "|", bitXor: "^", shiftLeft: "<<", shiftRight: ">>" },
};

const quoted = (name: string) => (/^[\\\w#]+$/.test(name) ? name : `\`${name}\``);
const list = (exprs: readonly Expr[]) => exprs.map(printExpression).join(", ");
const declared = (variables: readonly Variable[]) =>
  variables.map(({ name, type }) => `${spell(type)} ${quoted(name)}`).join(", ");
const operand = (expr: Expr) =>
  ["binary", "conditional", "wand"].includes(expr.kind) ? `(${printExpression(expr)})` : printExpression(expr);
const share = (amount: Expr | undefined) => (amount ? `[${printExpression(amount)}]` : "");

function called({ routine, typeArgs }: Callee, args: readonly Expr[]): string {
  return `${routine}${typeArgs.length > 0 ? `::${spellArguments(typeArgs)}` : ""}(${list(args)})`;
}

export function printExpression(expr: Expr): string {
  return expr.marks ? `{: ${unmarked(expr)} :}` : unmarked(expr);
}

function unmarked(expr: Expr): string {
  switch (expr.kind) {
    case "integer":
    case "boolean":
      return String(expr.value);
    case "null":
      return expr.type.ancestry ? `(${spell(expr.type)}) null` : "null";
    case "amount":
      return expr.amount;
    case "variable":
      return quoted(expr.name);
    case "binary": {
      const { operator, left, right } = expr;
      const isChain = operator === "and" && left.kind === "binary" && left.operator === operator;
      return `${isChain ? printExpression(left) : operand(left)} ${SIGNS[operator]} ${operand(right)}`;
    }
    case "wand":
      return `${operand(expr.left)} -* ${operand(expr.right)}`;
    case "conditional":
      return `${operand(expr.condition)} ? ${operand(expr.then)} : ${operand(expr.otherwise)}`;
    case "let":
      return `(let ${declared([expr.variable])} = ${printExpression(expr.value)} in ${printExpression(expr.body)})`;
    // Passes tell expressions apart by this text.
    case "unary":
      return `${expr.operator === "cast" ? `(${spell(expr.type)})` : expr.operator}(${printExpression(expr.operand)})`;
    case "collection":
    case "builtin":
      return `${expr.operator}(${list(children(expr))})`;
    case "field":
      return `${expr.receiver ? operand(expr.receiver) : expr.owner.name}.${expr.field}`;
    case "element":
      return `${operand(expr.array)}[${printExpression(expr.index)}]`;
    case "memory":
      return `${expr.operation}(${list(expr.args)})`;
    case "pointee":
      return `*${operand(expr.pointer)}`;
    case "member":
      return `${expr.record.kind === "pointee" ? `${operand(expr.record.pointer)}->` : `${operand(expr.record)}.`}${expr.member}`;
    case "update": {
      const previous = expr.previous ? ` from ${quoted(expr.previous.name)}${expr.isPostfix ? ", which it gives" : ""}` : "";
      return `(${printExpression(expr.target)} = ${printExpression(expr.value)}${previous})`;
    }
    case "application":
      return `${expr.reveal ? "reveal " : ""}${called(expr.callee, expr.args)}${expr.labels ? `{${expr.labels.join(", ")}}` : ""}`;
    case "predicate":
      return called(expr.callee, expr.args);
    case "call":
      return (
        called(expr.callee, expr.args) + expr.yields.map(({ index, target }) => ` yields ${index} to ${operand(target)}`).join("")
      );
    case "new":
    case "newArray":
      return `new ${spell(expr.type)}(${list(children(expr))})`;
    case "quantifier":
      return `(${expr.quantifier} ${declared(expr.variables)} :: ${expr.triggers.map((each) => `{${list(each)}} `).join("")}${printExpression(expr.body)})`;
    case "sum":
      return `(sum ${declared([expr.variable])} :: ${expr.range?.map(operand).join(" .. ") ?? printExpression(expr.condition)}; ${printExpression(expr.term)})`;
    case "old":
      return `old${expr.label === undefined ? "" : `[${expr.label}]`}(${printExpression(expr.body)})`;
    case "unfolding":
      return `(unfolding ${share(expr.amount)}${printExpression(expr.instance)} in ${printExpression(expr.body)})`;
    case "asserting":
      return `(asserting ${printExpression(expr.assertion)} in ${printExpression(expr.body)})`;
    case "perm":
    case "permission":
    case "elements":
      return `${expr.kind}(${list(children(expr))})`;
    case "token":
      return `${expr.token}(${printExpression(expr.object)})`;
    case "scaled":
      return share(expr.amount) + operand(expr.body);
  }
}

const indented = (lines: readonly string[]) => lines.map((line) => `  ${line}`);
const clauses = (keyword: string, exprs: readonly Expr[]) => exprs.map((each) => `${keyword} ${printExpression(each)}`);
const measures = (all: readonly Decreases[]) =>
  all.map(({ kind, measure }) => `decreases ${kind === "measure" ? list(measure) : kind === "assumed" ? "_" : "*"}`);

const frames = (all: readonly Assigns[] = []) =>
  all.map(
    ({ condition, places }) =>
      `assigns {${list(places)}}${condition.kind === "boolean" ? "" : ` if ${printExpression(condition)}`}`,
  );

function contractLines({ everywhere, requires, ensures, assigns, exits = [], frees }: Contract): string[] {
  return [
    ...clauses("everywhere", everywhere),
    ...clauses("requires", requires),
    ...clauses("ensures", ensures),
    ...frames(assigns),
    ...clauses("exits", exits),
    ...(frees ? [`frees {${list(frees)}}`] : []),
  ];
}

function braced(head: string, body: Block, contract: readonly string[] = []): string[] {
  const opening = contract.length > 0 ? [head, ...indented(contract), "{"] : [`${head} {`.trimStart()];
  return [...opening, ...indented(body.flatMap(statementLines)), "}"];
}

function regionLines(region: Region): string[] {
  if (region.kind !== "threads") return [`${region.kind} {`, ...indented(region.parts.flatMap(regionLines)), "}"];
  const iterators = region.iterators.map(
    ({ variable, from, to }) => `${declared([variable])} = ${operand(from)} .. ${operand(to)}`,
  );
  return braced(`threads ${region.name ?? ""}(${iterators.join(", ")})`, region.body, contractLines(region.contract));
}

function statementLines(node: Statement): string[] {
  const names = (all: readonly { readonly text: string }[]) => all.map(({ text }) => text).join(", ");
  switch (node.kind) {
    case "declare":
      return [declared([node.variable]) + (node.value ? ` = ${printExpression(node.value)}` : "")];
    case "assign":
      return [`${printExpression(node.target)} = ${printExpression(node.value)}`];
    case "evaluate":
    case "return":
    case "throw":
      return [`${node.kind} ${node.value ? printExpression(node.value) : ""}`.trimEnd()];
    case "assert":
    case "assume":
    case "inhale":
    case "exhale":
    case "refute":
      return clauses(node.kind, [node.assertion]);
    case "fold":
    case "unfold":
      return [`${node.kind} ${share(node.amount)}${printExpression(node.instance)}`];
    case "package":
      return braced(`package ${printExpression(node.wand)}`, node.body);
    case "apply":
      return clauses("apply", [node.wand]);
    case "cut":
      return braced(`assert ${printExpression(node.assertion)} by`, node.body);
    case "block":
    case "isolated":
      return braced(node.kind === "block" ? "" : node.kind, node.body);
    case "if":
      return [
        ...braced(`if (${printExpression(node.condition)})`, node.then),
        ...(node.otherwise.length > 0 ? braced("else", node.otherwise) : []),
      ];
    case "loop":
      return braced(`while (${printExpression(node.condition)})`, node.body, [
        ...clauses("invariant", node.invariants),
        ...measures(node.decreases),
        ...frames(node.assigns),
      ]);
    case "label":
      return [`label ${node.name.text}`, ...indented(clauses("invariant", node.invariants))];
    case "goto":
      return [`goto ${node.label.text}`];
    case "frame":
      return braced(node.extracted ? "extracted frame" : "frame", node.body, contractLines(node.contract));
    case "par":
      return ["par", ...indented([...clauses("shared", node.shared), ...regionLines(node.region)])];
    case "iterations":
      return [
        `iterations ${node.counter?.name ?? ""}`.trimEnd(),
        ...indented([...clauses("shared", node.shared), ...measures(node.decreases), ...regionLines(node.threads)]),
      ];
    case "barrier":
      return braced(`barrier (${names([node.block, ...node.invariants])})`, node.body, [
        ...clauses("shared", node.shared),
        ...contractLines(node.contract),
      ]);
    case "invariant":
      return braced(`invariant ${node.name}(${printExpression(node.assertion)})`, node.body);
    case "atomic":
      return braced(`atomic (${names(node.invariants)})`, node.body);
    case "try":
      return [...braced("try", node.body), ...braced(node.caught ? `catch ${quoted(node.caught.name)}` : "finally", node.after)];
    case "monitor":
      return braced(`monitor ${printExpression(node.object)}`, node.body);
    case "synchronise":
      return clauses(node.action, [node.object]);
    case "invoke":
      return [(node.targets.length > 0 ? `${list(node.targets)} := ` : "") + called(node.callee, node.args)];
    case "allocate":
      return [`${printExpression(node.target)} := allocate(${node.fields.map(({ field }) => field).join(", ")})`];
  }
}

export function printRoutine({
  kind,
  id,
  parameters,
  result,
  yields,
  contract,
  decreases,
  body,
  definition,
  inline,
  opaque,
}: Routine): string {
  const results = declared(result ? [result, ...yields] : yields);
  const head = `${inline ? "inline " : ""}${opaque ? "opaque " : ""}${kind} ${id}(${declared(parameters)})${results && ` returns (${results})`}`;
  const promises = [...contractLines(contract), ...measures(decreases)];
  return (
    body ? braced(head, body, promises) : [head, ...indented([...promises, ...clauses("=", definition ? [definition] : [])])]
  ).join("\n");
}

export function printProgram({ classes, adts, routines }: Program): string {
  const owners = [
    ...classes.map(({ type, fields }) => [
      `class ${spell(type)}`,
      ...indented(fields.map((each) => `${each.isStatic ? "static " : ""}${each.isFinal ? "final " : ""}${declared([each])}`)),
    ]),
    ...adts.map(({ type, axioms }) => [`adt ${spell(type)}`, ...indented(clauses("axiom", axioms))]),
  ];
  return [...owners.map((lines) => lines.join("\n")), ...routines.map(printRoutine)].join("\n\n");
}

export function printPointerProgram({ structs, globals, lemmas, routines }: PointerProgram): string {
  return [
    ...structs.map(({ type, members }) => [spell(type), ...indented(members.map((each) => declared([each])))].join("\n")),
    ...globals.map(({ variable, value }) => `global ${declared([variable])}${value ? ` = ${printExpression(value)}` : ""}`),
    ...lemmas.map(({ kind, name, labels, claim }) => `${kind} ${name}{${labels.join(", ")}}: ${printExpression(claim)}`),
    ...routines.map(printRoutine),
  ].join("\n\n");
}
