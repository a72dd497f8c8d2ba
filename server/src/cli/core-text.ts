// Writes a whole core program, for `--dump core`. The notation is Viper's, with every name as core has it.
import { rebuild } from "../trees/build";
import type { Expr, Variable } from "../core/expressions";
import { written } from "../core/origin";
import type { Block, Decreases, Domain, Member, Program, Statement } from "../core/program";
import { viperPrinter } from "../languages/viper/printer";

const { type } = viperPrinter;
const quoted = (name: string) => (/^[\w$\\#']+$/.test(name) ? name : `\`${name}\``);
const literally = <Named extends Pick<Variable, "name">>(named: Named): Named => ({
  ...named,
  origin: written(quoted(named.name)),
});

function text(root: Expr): string {
  const named = rebuild(root, (expr) => {
    if ("variables" in expr) return { ...expr, variables: expr.variables.map(literally) };
    if (expr.kind === "let") return { ...expr, variable: literally(expr.variable) };
    return "name" in expr ? literally(expr) : expr;
  });
  return viperPrinter.expression(named);
}

const list = (exprs: readonly Expr[]) => exprs.map(text).join(", ");
const declared = (variables: readonly Variable[]) =>
  variables.map((each) => `${quoted(each.name)}: ${type(each.type)}`).join(", ");
const indented = (lines: readonly string[]) => lines.map((line) => `  ${line}`);
const clauses = (keyword: string, exprs: readonly Expr[]) => exprs.map((each) => `${keyword} ${text(each)}`);

function measures(all: readonly Decreases[]): string[] {
  return all.map(({ kind, measure, condition }) => {
    const what = kind === "measure" ? list(measure) : kind === "assumed" ? "_" : "*";
    return `decreases ${what}${condition ? ` if ${text(condition)}` : ""}`.trimEnd();
  });
}

function braced(head: string, lines: readonly string[] | undefined, contract: readonly string[] = []): string[] {
  if (!lines) return [head, ...indented(contract)];
  return [...(contract.length > 0 ? [head, ...indented(contract), "{"] : [`${head} {`.trimStart()]), ...indented(lines), "}"];
}

const blockLines = (block: Block) => block.flatMap(statementLines);

function statementLines(node: Statement): string[] {
  switch (node.kind) {
    case "declare":
      return [`var ${declared([node.variable])}`];
    case "assign":
    case "write":
      return [`${text(node.target)} := ${text(node.value)}`];
    case "new":
      return [`${text(node.target)} := new(${node.fields.map(quoted).join(", ")})`];
    case "call":
      return [`${node.targets.length > 0 ? `${list(node.targets)} := ` : ""}${quoted(node.method)}(${list(node.args)})`];
    case "inhale":
    case "exhale":
    case "assert":
    case "assume":
    case "refute":
      return clauses(node.kind, [node.assertion]);
    case "fold":
    case "unfold":
      return clauses(node.kind, [node.access]);
    case "apply":
      return clauses(node.kind, [node.wand]);
    case "havoc":
      return [viperPrinter.statement(node)];
    case "package":
      return braced(`package ${text(node.wand)}`, blockLines(node.script));
    case "cut":
      return braced(`assert ${text(node.assertion)} by`, blockLines(node.body));
    case "block":
    case "isolated":
      return braced(node.kind === "block" ? "" : node.kind, blockLines(node.body));
    case "if": {
      const otherwise = node.otherwise.length > 0 ? braced("else", blockLines(node.otherwise)) : [];
      return [...braced(`if (${text(node.condition)})`, blockLines(node.then)), ...otherwise];
    }
    case "while":
      return braced(`while (${text(node.condition)})`, blockLines(node.body), [
        ...clauses("invariant", node.invariants),
        ...measures(node.decreases),
      ]);
    case "label":
      return braced(`label ${node.name}`, undefined, clauses("invariant", node.invariants));
    case "goto":
      return [`goto ${node.label}`];
  }
}

function memberLines(member: Member): string[] {
  const head = `${member.kind} ${quoted(member.name)}(${declared(member.parameters)})`;
  if (member.kind === "predicate") return braced(head, member.body && [text(member.body)]);
  const contract = [
    ...clauses("requires", member.requires),
    ...clauses("ensures", member.ensures),
    ...measures(member.decreases),
  ];
  if (member.kind === "function") return braced(`${head}: ${type(member.type)}`, member.body && [text(member.body)], contract);
  const results = member.results.length > 0 ? ` returns (${declared(member.results)})` : "";
  return braced(head + results, member.body && blockLines(member.body), contract);
}

function domainLines({ name, typeParameters, functions, axioms }: Domain): string[] {
  return braced(`domain ${quoted(name)}${typeParameters.length > 0 ? `[${typeParameters.join(", ")}]` : ""}`, [
    ...functions.map(
      (each) =>
        `${each.unique ? "unique " : ""}function ${quoted(each.name)}(${each.parameters.map(type).join(", ")}): ${type(each.type)}`,
    ),
    ...axioms.map(({ body }) => `axiom { ${text(body)} }`),
  ]);
}

export function coreText({ domains, fields, predicates, functions, methods }: Program): string {
  const parts = [
    ...domains.map(domainLines),
    ...fields.map((each) => [`field ${declared([each])}`]),
    ...[...predicates, ...functions, ...methods].map(memberLines),
  ];
  return parts.map((lines) => lines.join("\n")).join("\n\n");
}
