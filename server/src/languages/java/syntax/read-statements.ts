// Reads Java's statements, with the ghost code between them. Each `break` and `continue` is tied here to the place that it leads to.
import type { Span } from "../../../core/span";
import { inconsistent } from "../../../ir/problems";
import type { Contract, Exit, Expression, Loop, Statement, Switch } from "../../../vercors/syntax/tree";
import { joined, NO_CLAUSES } from "../../../vercors/syntax/annotations";
import { skipTrivia } from "../../../vercors/syntax/read-expressions";
import { field, type JavaNode, ofType, part } from "./parse";
import type { JavaReader } from "./read-expressions";

/** A statement around the place at hand that a jump can leave. */
interface Target {
  readonly kind: "loop" | "switch" | "label";
  readonly labels: readonly string[];
  break?: Exit;
  continue?: Exit;
}

export const LOOPS = ["while_statement", "do_statement", "for_statement", "enhanced_for_statement"];

const block = (body: readonly Statement[], span: Span): Statement => ({ kind: "block", body, span });
const arrival = (exit: Exit | undefined, span: Span): Statement[] =>
  exit ? [{ kind: "exit", exit, span: { ...span, start: span.end - 1 } }] : [];
const isLoop = (node: JavaNode): boolean =>
  node.type === "labeled_statement" ? node.children.slice(1).some(isLoop) : LOOPS.includes(node.type);

/** Whether to evaluate it twice is the same as once. */
function isPlain(node: Expression): boolean {
  if (node.kind === "member") return isPlain(node.receiver);
  if (node.kind === "index") return isPlain(node.target) && isPlain(node.index);
  return node.kind === "binary" ? isPlain(node.left) && isPlain(node.right) : ["name", "constant", "integer"].includes(node.kind);
}

export class StatementReader {
  private readonly targets: Target[] = [];

  constructor(private readonly read: JavaReader) {}

  block(node: JavaNode): Statement {
    return block(this.sequence(node.children, node.start, node.end), this.read.span(node));
  }

  /** The statements, with the annotations that stand before each and before `end`. */
  private sequence(nodes: readonly JavaNode[], start: number, end: number): Statement[] {
    const statements = nodes.flatMap((node, i) => {
      const { ghosts, contract } = this.read.annotations.statements({ start: nodes[i - 1]?.end ?? start, end: node.start });
      return [...ghosts, ...this.statement(node, contract)];
    });
    const { ghosts, contract } = this.read.annotations.statements({ start: nodes.at(-1)?.end ?? start, end });
    this.refuse(contract);
    return [...statements, ...ghosts];
  }

  private refuse({ spans }: Contract): void {
    if (spans.length > 0) throw inconsistent(spans[0], "This clause must stand before a loop, or between its head and its body.");
  }

  /** The statement that an `if`, a loop or a label governs, which is absent if it is only `;`. A contract before it may be the loop's. */
  private branch(parent: JavaNode, node: JavaNode | undefined): { body: Statement; contract: Contract } {
    const before = parent.children.findLast((each) => !node || each.end <= node.start);
    const gap = { start: before?.end ?? parent.start, end: node?.start ?? parent.end };
    // An annotation before an `else` is in neither branch.
    if (node?.field === "alternative")
      this.read.annotations.expectNone({ ...gap, end: gap.start + skipTrivia(this.read.text(gap), 0) });
    const { ghosts, contract } = this.read.annotations.statements(gap);
    const isInner = node !== undefined && isLoop(node);
    const statements = [...ghosts, ...(node ? this.statement(node, isInner ? contract : NO_CLAUSES) : [])];
    const [first] = statements;
    const body = statements.length === 1 && first.kind === "block" ? first : block(statements, this.read.span(node ?? gap));
    return { body, contract: isInner ? NO_CLAUSES : contract };
  }

  private plainBranch(parent: JavaNode, name: string): Statement {
    const node = field(parent, name);
    const { body, contract } = node
      ? this.branch(parent, node)
      : { body: block([], this.read.span(parent)), contract: NO_CLAUSES };
    this.refuse(contract);
    return body;
  }

  private statement(node: JavaNode, contract: Contract, labels: readonly string[] = []): Statement[] {
    const { read } = this;
    const span = read.span(node);
    if (!isLoop(node)) this.refuse(contract);
    return read.nested(node, () => {
      if (LOOPS.includes(node.type))
        return this.leaving({ kind: "loop", labels }, span, (target) => [this.loop(node, contract, target)]);
      if (node.type !== "labeled_statement") return [this.simple(node, span)].flat();
      const [label, inner] = [node.children[0], node.children.at(1)];
      const names = [...labels, read.text(label)];
      if (!inner || !isLoop(inner))
        return this.leaving({ kind: "label", labels: names }, span, () => [this.branch(node, inner).body]);
      const more = read.annotations.statements({ start: label.end, end: inner.start });
      return [...more.ghosts, ...this.statement(inner, joined(contract, more.contract), names)];
    });
  }

  private leaving(target: Target, span: Span, read: (target: Target) => Statement[]): Statement[] {
    this.targets.push(target);
    const statements = read(target);
    this.targets.pop();
    return [...statements, ...arrival(target.break, span)];
  }

  private simple(node: JavaNode, span: Span): Statement | Statement[] {
    const { read } = this;
    const { children } = node;
    switch (node.type) {
      case "block":
        return this.block(node);
      case "local_variable_declaration":
        return ofType(node, "variable_declarator").map((declarator) => {
          const [binding, value] = [read.binding(part(node, "type"), declarator), field(declarator, "value")];
          const isFinal = ofType(node, "modifiers").some(({ words }) => words.includes("final"));
          return {
            kind: "declaration",
            binding: { ...binding, isFinal },
            value: value && read.initialiser(value, binding.type),
            span,
          };
        });
      case "expression_statement":
        return this.effect(children[0], span);
      case "explicit_constructor_invocation":
        if (field(node, "object") ?? field(node, "type_arguments")) return read.foreign(node, "This call of a constructor");
        return { kind: "construct", isSuper: part(node, "constructor").type === "super", ...read.arguments(node), span };
      case "if_statement": {
        const [condition, then] = [read.expression(part(node, "condition")), this.plainBranch(node, "consequence")];
        return {
          kind: "if",
          condition,
          then,
          otherwise: field(node, "alternative") && this.plainBranch(node, "alternative"),
          span,
        };
      }
      case "assert_statement":
      case "throw_statement":
        return { kind: "command", keyword: node.words[0], operand: read.expression(children[0]), span };
      case "return_statement":
        if (children.length === 0) return { kind: "return", span };
        return { kind: "return", value: read.expression(children[0]), then: read.annotations.then(children[0].end), span };
      case "break_statement":
      case "continue_statement":
        return this.jump(
          node.type === "break_statement" ? "break" : "continue",
          children.map((each) => read.text(each)).at(0),
          span,
        );
      case "switch_expression":
        return this.leaving({ kind: "switch", labels: [] }, span, () => [this.switch(node, span)]);
      case "synchronized_statement":
        return { kind: "synchronized", object: read.expression(children[0]), body: this.block(part(node, "body")), span };
      case "try_statement": {
        const body = this.block(part(node, "body"));
        const handlers = ofType(node, "catch_clause").map((clause) => {
          const [parameter] = clause.children;
          const types = ofType(parameter, "catch_type")[0].children.map((each) => read.type(each));
          return { name: read.name(part(parameter, "name")), types, body: this.block(part(clause, "body")) };
        });
        return {
          kind: "try",
          body,
          handlers,
          cleanup: ofType(node, "finally_clause").map((each) => this.block(each.children[0]))[0],
          span,
        };
      }
      default:
        return read.foreign(
          node,
          node.type.endsWith("declaration")
            ? "A local class"
            : node.type.startsWith("try")
              ? "`try` with resources"
              : "This statement",
        );
    }
  }

  private effect(node: JavaNode, span: Span): Statement {
    const value = this.read.expression(node);
    if (value.kind !== "store" || (value.operator && !isPlain(value.target))) return { kind: "evaluation", value, span };
    const { target, operator } = value;
    const stored: Expression = operator
      ? { kind: "binary", operator, left: target, right: value.value, span: value.span }
      : value.value;
    return { kind: "assignment", target, value: stored, span };
  }

  private jump(word: "break" | "continue", label: string | undefined, span: Span): Statement {
    const target = this.targets.findLast(({ kind, labels }) =>
      label === undefined ? kind === "loop" || (kind === "switch" && word === "break") : labels.includes(label),
    );
    if (!target || (word === "continue" && target.kind !== "loop"))
      throw inconsistent(span, `There is no statement around this \`${word}\` for it to leave.`);
    return { kind: "leave", exit: (target[word] ??= { hint: word }), span };
  }

  private loop(node: JavaNode, above: Contract, target: Target): Statement {
    const { read } = this;
    const span = read.span(node);
    const parts = (name: string) => node.children.filter((each) => each.field === name);
    const start = parts("init").flatMap((each) =>
      each.type === "local_variable_declaration" ? this.simple(each, read.span(each)) : this.effect(each, read.span(each)),
    );
    const [condition, array] = ["condition", "value"].map((name) =>
      parts(name)
        .map((each) => read.expression(each))
        .at(0),
    );
    const step = parts("update").map((each) => this.effect(each, read.span(each)));
    const { body: written, contract } = this.branch(node, field(node, "body"));
    // The condition of a `do` is tested at the end of the body, and its invariant holds at the start.
    const isLate = node.type === "do_statement" && condition !== undefined;
    const test: Statement[] = isLate
      ? [
          {
            kind: "if",
            condition,
            then: block([], condition.span),
            otherwise: this.jump("break", undefined, condition.span),
            span: condition.span,
          },
        ]
      : [];
    const rest = [...arrival(target.continue, written.span), ...test];
    const body = rest.length > 0 ? block([written, ...rest], written.span) : written;
    const loop: Loop = {
      kind: "loop",
      contract: joined(above, contract),
      start,
      condition: isLate ? undefined : condition,
      step,
      body,
      span,
    };
    return array ? { kind: "forEach", binding: read.binding(part(node, "type"), node), array, loop, span } : loop;
  }

  private switch(node: JavaNode, span: Span): Statement {
    const { read } = this;
    const body = part(node, "body");
    if (body.children.some((each) => ofType(each, "switch_label").some((label) => ofType(label, "pattern", "guard").length > 0)))
      return read.foreign(node, "A pattern");
    const subject = read.expression(part(node, "condition"));
    const cases = body.children.map((group, i): Switch["cases"][number] => {
      const labels = ofType(group, "switch_label");
      const [place, end] = [read.span(labels[0]), body.children.at(i + 1)?.start ?? body.end];
      const statements = this.sequence(group.children.slice(labels.length), labels[labels.length - 1].end, end);
      return {
        labels: labels.flatMap(({ children }) =>
          children.length === 0 ? ["default" as const] : children.map((each): Expression | "default" => read.expression(each)),
        ),
        body: group.type === "switch_rule" ? [...statements, this.jump("break", undefined, place)] : statements,
        span: place,
      };
    });
    return { kind: "switch", subject, cases, span };
  }
}
