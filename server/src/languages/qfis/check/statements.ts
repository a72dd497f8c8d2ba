// Checks the instructions of one routine and lowers them.
import { at, negation, use } from "../../../trees/build";
import type { VariableUse } from "../../../core/expressions";
import { written } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import { BOOL, sameType } from "../../../core/types";
import { childOf, childrenOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import { counted } from "../../../frontend/problems";
import { typeName, typeOfName } from "../tokens";
import { lowerClause } from "./clauses";
import { type Context, isVariable, type Place } from "./context";
import { Expressions } from "./expressions";
import type { Signature } from "./globals";

export class Statements {
  private readonly code: Expressions;

  /** `place` is that of an assertion in the body. */
  constructor(
    private readonly context: Context,
    private readonly routine: Signature,
    private readonly place: Place,
  ) {
    this.code = new Expressions(context, { scope: place.scope, mode: "code" });
  }

  /** The block of a node that may have one. Statements with errors are left out. */
  blockOf(owner: Concrete | undefined): Statement[] {
    return childOf(owner, "block")?.children.flatMap((each) => this.statement(each) ?? []) ?? [];
  }

  private statement(node: Concrete): Statement | Statement[] | undefined {
    const { context, code } = this;
    const { children } = node;
    const own = () => ({ span: context.span(node), origin: written(context.phrase(node)) });
    switch (node.type) {
      case "assignment":
        return this.assignment(node);
      case "element_assignment": {
        const target = this.target(children[0]);
        if (!target) code.skip(children);
        const value = target && code.access(node);
        return value && { kind: "assign", ...own(), target, value };
      }
      case "call":
        return this.call(node, node, []);
      case "check": {
        const assertion = lowerClause(context, children[0], this.place);
        if (node.word === "assert") return assertion && { kind: "assert", ...own(), assertion };
        return (
          assertion && { kind: "inhale", ...own(), assertion, blame: { error: "assume.failed", lead: "Cannot assume this" } }
        );
      }
      case "if":
        return this.conditional(node);
      case "loop":
        return this.loop(node);
      default:
        throw new Error(`the grammar has no statement ${node.type}`);
    }
  }

  private offerRoutines(node: Concrete): void {
    this.place.scope.offer(this.context.span(node), ({ kind }) => kind === "routine");
  }

  private target(node: Concrete): VariableUse | undefined {
    const { context, routine } = this;
    const name = context.text(node);
    this.offerRoutines(node);
    const role = this.place.scope.resolve(context.name(node), (each) => isVariable(each, this.place))?.meaning.kind;
    if (!role) context.reportUnknown(node, `There is no variable ${name} here. Declare it after \`local\`.`);
    else if (role === "parameter")
      context.report(node, `The argument ${name} cannot be assigned to. Copy it to a local variable.`);
    else if (role === "global" && !routine.modifies.has(name))
      context.report(node, `${routine.name} assigns to the global ${name}, so it needs \`modify ${name}\`.`, "consistency.error");
    else return { kind: "variable", name, type: typeOfName(name), span: context.span(node) };
    return undefined;
  }

  private assignment(node: Concrete): Statement | undefined {
    const { context } = this;
    const [names, source] = [node.children.slice(0, -1), lastChild(node)];
    if (source.type === "name" || source.type === "application") this.offerRoutines(source.children.at(0) ?? source);
    const callee = source.type === "application" ? context.text(source.children[0]) : "";
    if (context.globals.callable(callee)?.meaning.kind === "routine" || context.globals.has(callee, "broken"))
      return this.call(node, source, names);
    if (names.length > 1) {
      context.report(node, "Only a call of a routine can assign to several variables at once.");
      this.code.skip(node.children);
      return undefined;
    }
    const target = this.target(names[0]);
    const value = this.code.typed(source, target?.type);
    return target && value && { kind: "assign", span: context.span(node), origin: written(context.phrase(node)), target, value };
  }

  /** Every global is an argument, and those that the callee may modify are targets too. */
  private call(statement: Concrete, call: Concrete, names: readonly Concrete[]): Statement | undefined {
    const { context } = this;
    const [head, span] = [call.children[0], context.span(statement)];
    const method = context.text(head);
    const callee = this.code.callee(call);
    this.offerRoutines(head);
    if (callee?.kind !== "routine") {
      context.reportUnknown(
        head,
        callee ? `${method} is a ${callee.kind}, and only a routine can be called.` : `There is no routine ${method}.`,
      );
      this.code.skip([...names, ...call.children.slice(1)]);
      return undefined;
    }
    context.uses.add(method);
    const args = this.code.arguments(callee, call);
    const targets = this.targets(statement, callee, names);
    const globals = context.globals.variables.map((each) => at(span, use(each)));
    const modified = globals.filter(({ name }) => callee.modifies.has(name));
    for (const { name } of modified.filter(({ name }) => !this.routine.modifies.has(name)))
      context.report(
        head,
        `${method} may modify ${name}, so ${this.routine.name} needs \`modify ${name}\` too.`,
        "consistency.error",
      );
    const origin = written(context.phrase(statement));
    return (
      args && targets && { kind: "call", span, origin, method, args: [...args, ...globals], targets: [...targets, ...modified] }
    );
  }

  private targets(
    statement: Concrete,
    { name, results, modifies }: Signature,
    nodes: readonly Concrete[],
  ): VariableUse[] | undefined {
    const { context } = this;
    if (nodes.length !== results.length) {
      context.report(statement, `${name} has ${counted(results.length, "result")}, but this assigns to ${nodes.length}.`);
      this.code.skip(nodes);
      return undefined;
    }
    const seen = new Set<string>();
    const targets = nodes.map((node, i) => {
      const [text, result] = [context.text(node), results[i]];
      if (!sameType(typeOfName(text), result.type))
        context.report(node, `The result ${result.name} of ${name} has the type ${typeName(result.type)}, and ${text} does not.`);
      else if (seen.has(text)) context.report(node, `${text} is a target of this call twice.`, "consistency.error");
      else if (modifies.has(text))
        context.report(node, `${name} may modify ${text}, so its result must go to another variable.`, "consistency.error");
      seen.add(text);
      return this.target(node);
    });
    return targets.every((each) => each !== undefined) ? targets : undefined;
  }

  private conditional(node: Concrete): Statement[] {
    const { context } = this;
    const branches = childrenOf(node, "branch").map((branch, i) => ({
      span: context.span({ start: i === 0 ? node.start : branch.start, end: node.end }),
      origin: written(`${i === 0 ? "if" : "elseif"} ${context.phrase(branch.children[0])}`),
      condition: this.code.typed(branch.children[0], BOOL),
      then: this.blockOf(branch),
    }));
    return branches.reduceRight(
      (otherwise, { condition, ...branch }): Statement[] => (condition ? [{ kind: "if", ...branch, condition, otherwise }] : []),
      this.blockOf(node),
    );
  }

  private loop(node: Concrete): Statement[] {
    const { context } = this;
    const start = this.blockOf(childOf(node, "from"));
    const [until] = childrenOf(node, "until");
    const clauses = childrenOf(node, "invariant").flatMap(({ children }) => children);
    const invariants = clauses.flatMap((each) => lowerClause(context, each, this.place) ?? []);
    const exit = this.code.typed(until.children[0], BOOL);
    const body = this.blockOf(node);
    if (!exit) return [];
    const condition = at(exit.span, negation(exit));
    const span = context.span({ start: node.children[1].start, end: node.end });
    return [
      ...start,
      { kind: "while", span, origin: written(context.phrase(until)), condition, invariants, decreases: [], body },
    ];
  }
}
