// A call by contract. Views and the state of the program go in by value, and what the callee writes comes back as results.
import { conditional, declare, HIDDEN, integer, use, wording } from "../build";
import { expect } from "../traversal";
import type { Block, Expr, Statement, Variable, VariableUse } from "../tree";
import { typeOf, vectorOf } from "../types";
import type { Signature, View } from "./context";
import { element } from "./places";
import type { Statements } from "./statements";
import { inTurn, Pins } from "./steps";

type Invoke = Statement & { readonly kind: "invoke" };

export function lowerCall(statements: Statements, node: Invoke): Block {
  const { context, regions } = statements;
  const id = node.callee.routine;
  const signature = (regions.viewCalls.has(node) ? context.viewSignature(id) : undefined) ?? context.signature(id);
  return new Call(statements, node, signature).lower();
}

class Call {
  private readonly pins: Pins;
  private readonly afterwards: Statement[] = [];

  constructor(
    private readonly statements: Statements,
    private readonly node: Invoke,
    private readonly signature: Signature,
  ) {
    this.pins = new Pins(statements.context.work.names);
  }

  lower(): Block {
    const { statements, node, signature } = this;
    const { values, conducts, context } = statements;
    const { name, inputs, outputs, views, conduct } = signature;
    const { span } = node;
    const results = node.targets.flatMap((each) => this.result(each));
    const args = node.args.flatMap((each, i) => {
      const view = views.at(i);
      return view ? this.view(each, view, results) : values.leaves(each, "code");
    });
    const shared = (state: Signature["outputs"]) => state.map((each) => expect(values.variables.shared(each, span), "variable"));
    const call: Invoke = {
      ...node,
      callee: { routine: name, typeArgs: [] },
      args: [...args, ...shared(inputs)],
      targets: [...results, ...shared(outputs)],
    };
    conducts.set(call, conduct);
    return [
      ...(conduct.exits ? statements.mayExit(node) : []),
      ...(conduct.isOpaque ? statements.mayWriteAll(node, context.callee(node.callee.routine).name) : []),
      ...this.pins.statements,
      call,
      ...this.afterwards,
    ];
  }

  private temporary(type: Variable["type"]): VariableUse {
    const variable = { ...this.statements.context.work.names.temporary("result", type, this.node.span), origin: HIDDEN };
    this.pins.statements.push(declare(variable));
    return use(variable);
  }

  private result(target: VariableUse): VariableUse[] {
    const { places } = this.statements.values;
    const path = places.variable(target, target.span);
    if (path.root.kind === "storage") return path.root.leaves.map(({ value }) => expect(value, "variable"));
    const leaves = places.read(path, "logic", target.span).map(({ type }) => this.temporary(type));
    this.afterwards.push(...this.statements.store(target, leaves, { ...this.node, origin: HIDDEN }));
    return leaves;
  }

  /** A pointer to one object stands for a sequence of one element, and one that is null for an empty one. */
  private view(pointer: Expr, { writes }: View, results: VariableUse[]): Expr[] {
    const { span } = pointer;
    const { places } = this.statements.values;
    const target = this.statements.regions.plainTarget(pointer);
    if (!target) throw new Error("A view has no region.");
    const words = wording(undefined, "call.failed", "Cannot make the call");
    const path = this.pins.path(places.plainPointer(pointer, target, "code"), words);
    const isRow = path.steps.at(-1)?.kind === "index";
    const whole = { ...path, state: undefined, ...(isRow && { steps: path.steps.slice(0, -1), type: vectorOf(path.type) }) };
    const isSet = path.state && places.isSet(path, span);
    const literal = (type: Expr["type"], args: readonly Expr[]): Expr => ({
      kind: "collection",
      operator: "literal",
      args,
      type: typeOf("seq", type),
      span,
    });
    const leaves = places.read(whole, "code", span).map((each) => (isRow ? each : literal(each.type, [each])));
    const returned = leaves.map((each, i) =>
      writes[i] ? (each.kind === "variable" && !isSet ? each : this.temporary(each.type)) : undefined,
    );
    results.push(...returned.flatMap((each) => each ?? []));
    const back = returned
      .map((each, i) => each ?? leaves[i])
      .map((each) => (isRow ? each : element(each, integer(0, span), span, false)));
    const copies = inTurn(
      places.write(whole, back, span, true).filter((_, i) => returned[i] && returned[i] !== leaves[i]),
      { ...this.node, origin: HIDDEN },
    );
    this.afterwards.push(
      ...(isSet && copies.length > 0
        ? [{ kind: "if", condition: isSet, then: copies, otherwise: [], span, origin: HIDDEN } as const]
        : copies),
    );
    return isSet ? leaves.map((each) => conditional(isSet, each, literal(each.type.args[0], []))) : leaves;
  }
}
