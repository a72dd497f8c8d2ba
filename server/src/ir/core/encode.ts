// The last step: what the passes have left is core, node for node.
import * as core from "../../trees/build";
import type {
  Access,
  Expr as CoreExpr,
  FieldAccess as CoreField,
  Machine,
  PredicateInstance,
  Variable as CoreVariable,
  VariableUse as CoreUse,
  Wand,
} from "../../core/expressions";
import type { Block as CoreBlock, Decreases as CoreDecreases, Member, Statement as CoreStatement } from "../../core/program";
import { BOOL, type Bounds, PERM, REF } from "../../core/types";
import { checkCut } from "../../frontend/cuts";
import { sumOf } from "../../trees/sums";
import { and, HIDDEN, unchecked, use } from "../build";
import { rangeOf } from "../passes/fractions";
import { expect } from "../traversal";
import type {
  Application,
  Block,
  Callee,
  Decreases,
  Expr,
  FieldAccess,
  Instance,
  Location,
  Routine,
  Statement,
  Variable,
} from "../tree";
import { hasRange, type Type } from "../types";
import { Names, type Work } from "../work";
import { builtinOf, elementField, fieldOf, limitLengths, tokenOf } from "./builtins";
import { constantOf, typeTest } from "./classes";
import { comprehensionOf } from "./comprehensions";
import { memoryOperation } from "./memory";
import type { Theories } from "./theories";

function unlowered({ kind }: Expr | Statement): never {
  throw new Error(`No pass has lowered this ${kind}.`);
}

/** Of an integer, or of the cells of a sequence or a memory. */
function boundsOf({ kind, args, bounds }: Type): Bounds | undefined {
  return kind === "seq" || kind === "memory" ? boundsOf(args[0]) : bounds;
}

/** The pass `integers` has left a type of the machine only on those operations that may leave its range. */
function machineOf(expr: Expr): { readonly machine?: Machine } {
  const { bounds, name } = expr.type;
  if (!bounds) return {};
  const wraps = expr.kind === "unary" && expr.operator !== "negate" ? expr.operator === "cast" : bounds.least === 0n;
  return { machine: { ...bounds, name, overflow: wraps ? "wraps" : "fails" } };
}

export class Encoder {
  /** The instances that the member names. */
  readonly callees = new Map<string, Callee>();
  /** The variable that stands for the result of a function. */
  private result?: string;

  constructor(
    private readonly work: Work,
    private readonly theories: Theories,
  ) {}

  member(routine: Routine, name: string): Member {
    const { kind, span, nameSpan, contract, result, definition } = routine;
    if (kind === "function") this.result = result?.name;
    const parameters = routine.parameters.map((each) => this.variable(each));
    const heading = { name, span, nameSpan, parameters, ...(routine.origin && { origin: routine.origin }) };
    const body = definition && this.expression(definition);
    if (kind === "predicate") return { kind, ...heading, body };
    const clauses = {
      requires: this.all(contract.requires),
      ensures: this.all(contract.ensures),
      decreases: this.decreases(routine.decreases),
    };
    const results = [...(result ? [result] : []), ...routine.yields].map((each) => this.variable(each));
    if (kind === "function") return { kind, ...heading, ...clauses, type: results[0].type, body, opaque: routine.opaque };
    return { kind: "method", ...heading, ...clauses, results, body: routine.body && this.block(routine.body) };
  }

  private variable({ name, type, span, origin }: Variable): CoreVariable {
    const bounds = boundsOf(type);
    return { name, type: this.theories.type(type), span, ...(origin && { origin }), ...(bounds && { bounds }) };
  }

  private use({ name, type, span, origin }: Variable): CoreUse {
    return { kind: "variable", name, type: this.theories.type(type), span, ...(origin && { origin }) };
  }

  private decreases(clauses: readonly Decreases[]): CoreDecreases[] {
    return clauses.map(({ kind, measure: written, condition, span }) => {
      const measure = this.all(written);
      for (const { type } of measure) this.theories.order(type);
      return { kind, measure, span, ...(condition && { condition: this.expression(condition) }) };
    });
  }

  private block(block: Block): CoreBlock {
    return block.flatMap((each) => this.statement(each));
  }

  private statement(node: Statement): CoreStatement | CoreBlock {
    const { span, origin, blame, synchronises } = node;
    const place = { span, ...(origin && { origin }), ...(blame && { blame }), ...(synchronises && { synchronises }) };
    switch (node.kind) {
      case "declare": {
        const variable = this.variable(node.variable);
        if (!node.value) return { kind: "declare", variable, ...place };
        return [
          core.declare(variable, HIDDEN),
          { kind: "assign", target: this.use(node.variable), value: this.expression(node.value), ...place },
        ];
      }
      case "assign": {
        const value = this.expression(node.value);
        if (node.target.kind === "variable") return { kind: "assign", target: this.use(node.target), value, ...place };
        return { kind: "write", target: this.location(expect(node.target, "field")), value, ...place };
      }
      case "invoke":
        return {
          kind: "call",
          method: this.callee(node.callee),
          args: this.all(node.args),
          targets: node.targets.map((each) => this.use(each)),
          ...place,
        };
      case "allocate":
        return {
          kind: "new",
          target: this.use(node.target),
          fields: node.fields.map((each) => this.location(each).field),
          ...place,
        };
      case "assert":
      case "assume":
      case "inhale":
      case "exhale":
      case "refute":
        return {
          kind: node.kind,
          assertion: this.expression(node.assertion),
          ...place,
          ...(node.under && { under: node.under }),
        };
      case "fold":
      case "unfold":
        return { kind: node.kind, access: this.access(node.instance, node.amount), ...place };
      case "package":
        return { kind: "package", wand: this.wand(node.wand), script: this.block(node.body), ...place };
      case "apply":
        return { kind: "apply", wand: this.wand(node.wand), ...place };
      case "cut": {
        const cut = { kind: node.kind, assertion: this.expression(node.assertion), body: this.block(node.body), ...place };
        this.work.diagnostics.push(...checkCut(cut));
        return cut;
      }
      case "block":
        return { kind: node.kind, body: this.block(node.body), ...place };
      case "isolated":
        return {
          kind: node.kind,
          body: this.block(node.body),
          ...place,
          ...(node.mustEnd && { mustEnd: true }),
          ...(node.lacksContract && { lacksContract: node.lacksContract }),
        };
      case "if":
        return {
          kind: "if",
          condition: this.expression(node.condition),
          then: this.block(node.then),
          otherwise: this.block(node.otherwise),
          ...place,
        };
      case "loop": {
        const [condition, invariants, decreases] = [
          this.expression(node.condition),
          this.all(node.invariants),
          this.decreases(node.decreases),
        ];
        return { kind: "while", condition, invariants, decreases, body: this.block(node.body), ...place };
      }
      case "label":
        return { kind: "label", name: node.name.text, invariants: this.all(node.invariants), ...place };
      case "goto":
        return { kind: "goto", label: node.label.text, ...place };
      case "evaluate":
      case "throw":
      case "try":
      case "monitor":
      case "return":
      case "frame":
      case "par":
      case "iterations":
      case "barrier":
      case "invariant":
      case "atomic":
      case "synchronise":
        return unlowered(node);
    }
  }

  private all(exprs: readonly Expr[]): CoreExpr[] {
    return exprs.map((each) => this.expression(each));
  }

  expression(expr: Expr): CoreExpr {
    const { span, reason, total } = expr;
    const encoded = this.node(expr);
    // Whether a clause is the user's decides what a search adds to it, and what is shown.
    const origin = expr.origin?.kind === "generated" || expr.origin?.moments || expr.kind === "integer" ? expr.origin : undefined;
    if (encoded.span === span && !reason && !total && !origin) return encoded;
    return { ...encoded, span, ...(reason && { reason }), ...(total && { total }), ...(origin && { origin }) };
  }

  private node(expr: Expr): CoreExpr {
    const [type, span] = [this.theories.type(expr.type), expr.span];
    switch (expr.kind) {
      case "integer":
        return { kind: "integer", value: expr.value, type, span };
      case "boolean":
        return { kind: "boolean", value: expr.value, type, span };
      case "null":
        return { kind: "null", type: REF, span };
      case "amount":
        return core.amount(expr.amount === "read" || expr.amount === "borrowed" ? "wildcard" : expr.amount);
      case "variable":
        return expr.name === this.result ? { kind: "result", type, span } : this.use(expr);
      case "unary": {
        const [operator, operand] = [expr.operator, this.expression(expr.operand)];
        if (operator === "convert") return core.binary("fraction", operand, core.at(span, core.integer(1)));
        return { kind: "unary", operator: operator === "narrow" ? "cast" : operator, operand, type, span, ...machineOf(expr) };
      }
      case "binary":
        return {
          kind: "binary",
          operator: expr.operator,
          left: this.expression(expr.left),
          right: this.expression(expr.right),
          type,
          span,
          ...machineOf(expr),
        };
      case "conditional":
        return {
          ...core.conditional(this.expression(expr.condition), this.expression(expr.then), this.expression(expr.otherwise)),
          type,
          span,
        };
      case "let":
        return {
          kind: "let",
          variable: this.variable(expr.variable),
          value: this.expression(expr.value),
          body: this.expression(expr.body),
          type,
          span,
        };
      case "collection":
        return { kind: "collection", operator: expr.operator, args: this.all(expr.args), type, span };
      case "builtin":
        return this.builtin(expr);
      case "memory":
        return memoryOperation(this.theories, expr, this.all(expr.args));
      case "field":
        return expr.isFinal ? this.final(expr) : this.location(expr);
      case "application":
        if (expr.ofAdt) return this.adtApplication(expr);
        return {
          kind: "application",
          name: this.callee(expr.callee),
          args: this.all(expr.args),
          reveal: expr.reveal,
          type,
          span,
        };
      case "quantifier": {
        const variables = expr.variables.map((each) => this.variable(each));
        const triggers = expr.triggers.map((terms) => this.all(terms.map(unchecked)));
        return {
          kind: "quantifier",
          quantifier: expr.quantifier,
          variables,
          triggers,
          body: this.expression(expr.body),
          type,
          span,
        };
      }
      case "sum": {
        const [from, to] = this.all(expr.range ?? unlowered(expr));
        return sumOf({ variable: this.variable(expr.variable), from, to, term: this.expression(unchecked(expr.term)) }, span);
      }
      case "old":
        return { kind: "old", label: expr.label, origin: expr.origin, body: this.expression(expr.body), type, span };
      case "unfolding":
        return {
          kind: "unfolding",
          access: this.access(expr.instance, expr.amount),
          body: this.expression(expr.body),
          type,
          span,
        };
      case "asserting":
        return core.asserting(this.expression(expr.assertion), this.expression(expr.body));
      case "perm":
        return { kind: "perm", resource: this.location(expr.location), type, span };
      case "permission":
        return core.access(this.location(expr.location), expr.amount && this.expression(expr.amount));
      case "predicate":
      case "token":
        return this.access(expr, undefined);
      case "scaled":
        return this.access(expect(expr.body, "predicate", "token"), expr.amount);
      case "wand":
        return this.wand(expr);
      case "call":
      case "new":
      case "newArray":
      case "element":
      case "elements":
      case "pointee":
      case "member":
      case "update":
        return unlowered(expr);
    }
  }

  private builtin(expr: Extract<Expr, { kind: "builtin" }>): CoreExpr {
    const { theories } = this;
    const { hierarchy, isManaged } = this.work.declarations;
    const { operator, args, span } = expr;
    const resource = (held: Expr) =>
      held.kind === "field" ? this.location(held) : this.access(expect(held, "predicate"), undefined).location;
    if (operator === "amountOf") return { kind: "perm", resource: resource(args[0]), type: PERM, span };
    if (operator === "forperm") {
      const { variables, triggers, body } = expect(args[0], "quantifier");
      const parts = { variables: variables.map((each) => this.variable(each)), resource: resource(triggers[0][0]) };
      return { kind: "forperm", ...parts, body: this.expression(body), type: BOOL, span };
    }
    if (operator === "comprehension")
      return comprehensionOf(theories, (each) => this.expression(each), expr.type, expect(args[0], "quantifier"));
    if (operator === "polarity") {
      const [inhaled, exhaled] = this.all(args);
      return { kind: "inhaleExhale", inhaled, exhaled, type: BOOL, span, origin: expr.origin };
    }
    if (operator === "constant") return constantOf(theories, hierarchy, expr.type, Number(expect(args[0], "integer").value));
    if (operator === "instanceOf" || operator === "hasClass")
      return typeTest(theories, hierarchy, operator, args[1].type, this.expression(args[0]));
    if (operator === "extent" && isManaged) limitLengths(theories);
    return builtinOf(theories, expr, this.all(args));
  }

  private callee(callee: Callee): string {
    const name = this.work.nameOf(callee);
    this.callees.set(name, callee);
    return name;
  }

  private adtApplication({ callee, args, type }: Application): CoreExpr {
    const { owner = type } = this.work.instance(callee);
    this.theories.type(owner);
    return this.theories.datatype(owner).apply(this.work.nameOf(callee), this.theories.type(type), ...this.all(args));
  }

  private location(location: Location): CoreField {
    if (location.kind === "element" || !location.receiver) return unlowered(location);
    const { owner, field, type, span } = location;
    const name = owner.kind === "array" ? elementField(owner) : this.work.declarations.fieldName(owner, field);
    return core.at(span, fieldOf(this.theories, this.expression(location.receiver), name, type));
  }

  /** A function of the object. No permission carries the range of its type, so an axiom does. */
  private final(field: FieldAccess): CoreExpr {
    const name = `$final ${this.work.declarations.fieldName(field.owner, field.field)}`;
    const { span } = this.theories;
    const theory = this.theories.theory(`$theory of ${name}`, (made) => {
      if (!hasRange(field.type)) return;
      const names = new Names();
      const object = names.temporary("object", field.owner, span);
      const read = { ...field, receiver: use(object), span };
      const law = core.forall([this.variable(object)], this.expression(and(span, rangeOf(names, read))), [this.expression(read)]);
      made.axioms.push({ kind: "axiom", body: core.at(span, law), span, origin: HIDDEN });
    });
    return theory.apply(name, this.theories.type(field.type), this.expression(field.receiver ?? unlowered(field)));
  }

  private access(held: Instance | Extract<Expr, { kind: "token" }>, share: Expr | undefined): Access<PredicateInstance> {
    const { span } = held;
    const location: PredicateInstance =
      held.kind === "token"
        ? tokenOf(this.theories, held.token, this.expression(held.object))
        : { kind: "predicate", predicate: this.callee(held.callee), args: this.all(held.args), type: BOOL, span };
    return core.at(span, core.access(location, share && this.expression(share)));
  }

  private wand(expr: Expr): Wand {
    const { left, right, span } = expect(expr, "wand");
    return { kind: "wand", left: this.expression(left), right: this.expression(right), type: BOOL, span };
  }
}
