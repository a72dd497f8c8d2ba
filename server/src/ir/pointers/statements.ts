// Statements without places, structs and pointer operations.
import { encoding, isWritten, spelled } from "../../core/origin";
import { and, at, because, command, declare, HIDDEN, integer, not, truth, use, wording } from "../build";
import { mapDecreases, ownExpressions } from "../traversal";
import { type Block, type Expr, PRE, type Routine, type Statement, type Variable } from "../tree";
import { INT } from "../types";
import { lowerCall } from "./calls";
import type { Conduct, Context } from "./context";
import { isAllocation } from "./effects";
import { indicesIn, isCompound } from "./layout";
import { Lifetimes } from "./lifetimes";
import { atLabel } from "./moments";
import { Objects } from "./objects";
import { after, exactIndex, STATE } from "./paths";
import type { Regions } from "./regions";
import { assume, inTurn, performed, Pins, type Write } from "./steps";
import type { CursorParts } from "./storage";
import type { Values } from "./values";

const ASSIGNING = wording(undefined, "assignment.failed", "Cannot assign");

export class Statements {
  /** Of the statements that have been made. */
  readonly conducts = new Map<Statement, Partial<Conduct>>();
  readonly objects: Objects;
  readonly lifetimes: Lifetimes;

  constructor(
    readonly context: Context,
    private readonly routine: Routine,
    readonly regions: Regions,
    readonly values: Values,
  ) {
    this.objects = new Objects(context, values);
    this.lifetimes = new Lifetimes(context, routine, regions, values, this.objects, this.conducts);
  }

  /** A loop keeps its `assigns` as they were. */
  block(block: Block): Block {
    const inside = block.flatMap((each) => [...this.objects.constants(ownExpressions(each), each.span), ...this.statement(each)]);
    return [...this.lifetimes.enter(block), ...inside, ...(block.at(-1)?.kind === "goto" ? [] : this.lifetimes.leave(block))];
  }

  private statement(node: Statement): Block {
    const [code, logic] = (["code", "logic"] as const).map((mode) => (expr: Expr) => this.values.scalar(expr, mode));
    switch (node.kind) {
      case "declare":
        return this.declaration(this.worded(node, use(node.variable)));
      case "assign":
        return this.assignment(node.target, node.value, this.worded(node, node.target));
      case "evaluate":
        return this.evaluation(node.value, node);
      case "invoke":
        return lowerCall(this, node);
      case "assert":
      case "assume":
        return [{ ...node, assertion: (node.isComputed ? code : logic)(node.assertion) }];
      case "block":
        return [{ ...node, body: this.block(node.body) }];
      case "if":
        return [{ ...node, condition: code(node.condition), then: this.block(node.then), otherwise: this.block(node.otherwise) }];
      case "loop": {
        const clauses = {
          invariants: this.values.clauses(node.invariants, "logic"),
          decreases: mapDecreases(node.decreases, logic),
        };
        return [{ ...node, ...clauses, condition: code(node.condition), body: this.block(node.body) }];
      }
      case "label":
        return [{ ...node, invariants: this.values.clauses(node.invariants, "logic") }];
      case "goto":
        return [...this.lifetimes.jump(node), node];
      default:
        throw new Error(`A program with pointers has no ${node.kind}.`);
    }
  }

  /** Core would name the variable that it assigns, which may be a whole array or memory. */
  private worded<Node extends Statement>(node: Node, target: Expr): Node {
    const isResult = target.kind === "variable" && target.name === this.routine.result?.name;
    const place = target.kind === "variable" ? spelled(target) : this.context.work.quote(target.span);
    const isOwn = target.kind !== "variable" || isWritten(target);
    const lead = isResult
      ? "Cannot return"
      : isOwn
        ? `Cannot assign to ${place}`
        : `Cannot evaluate ${this.context.work.quote(node.span)}`;
    return { ...node, blame: node.blame ?? { error: "assignment.failed", lead } };
  }

  private declaration(node: Statement & { kind: "declare" }): Block {
    const { variable, value, lengths, span } = node;
    const cursor = this.values.variables.cursor(variable);
    if (cursor) {
      const parts = [cursor.state, ...cursor.indices].flatMap((each) => (each ? declare(each) : []));
      return [...parts, ...(value ? this.move(cursor, value, node) : [])];
    }
    const start = lengths ? this.lifetimes.varying(node, lengths) : [];
    if (isAllocation(value)) {
      const [made, pointer] = this.lifetimes.allocate(value, undefined);
      const { places } = this.values;
      const writes = places.write(places.variable(variable, span), [pointer], span, true);
      return [...this.objects.initialised(variable, undefined, { ...node, origin: HIDDEN }), ...made, ...inTurn(writes, node)];
    }
    const path = this.values.places.variable(variable, span);
    // A jump back can reach the declaration of a block that is still alive.
    const seed = { ...this.context.work.names.temporary("seed", INT, span), origin: HIDDEN };
    const forgets = !value && path.root.kind !== "storage" && this.regions.positions.jumpsBack;
    const forgetting = forgets ? [declare(seed), ...this.objects.cleared(path, span, use(seed))] : [];
    return [...start, ...forgetting, ...this.objects.initialised(variable, value, { ...node, lengths: undefined })];
  }

  private assignment(target: Expr, value: Expr, node: Statement): Block {
    const cursor = target.kind === "variable" ? this.values.variables.cursor(target) : undefined;
    if (cursor) return this.move(cursor, value, node);
    if (!isAllocation(value)) return this.store(target, this.values.leaves(value, "code"), node);
    const [made, pointer] = this.lifetimes.allocate(value, undefined);
    return [...made, ...this.store(target, [pointer], node)];
  }

  /** Writes the value of each leaf to a place that is no cursor. */
  store(target: Expr, leaves: readonly Expr[], node: Statement): Block {
    const { places } = this.values;
    const path = places.place(target, "code");
    if (!isCompound(target.type)) return inTurn(places.write(path, leaves, target.span), node);
    const pins = new Pins(this.context.work.names);
    const writes = places.write(
      pins.path(path, ASSIGNING),
      leaves.map((each) => pins.value(each)),
      target.span,
    );
    return [...pins.statements, ...inTurn(writes, node)];
  }

  private move({ target, state, indices }: CursorParts, value: Expr, node: Statement): Block {
    const { span } = value;
    const written = (part: Variable | undefined, given: Expr): Write[] => (part ? [[use(part, span), given]] : []);
    if (isAllocation(value)) {
      const [made, outcome] = this.lifetimes.allocate(value, this.values.variables.storage(target.region));
      return [
        ...made,
        ...inTurn([...indices.flatMap((each) => written(each, integer(0, span))), ...written(state, outcome)], node),
      ];
    }
    const path = this.values.places.plainPointer(value, target, "code");
    const pins = new Pins(this.context.work.names);
    const writes = pins.together([
      ...indicesIn(path.steps).flatMap((each, depth) => written(indices[depth], exactIndex(each, span))),
      ...written(state, path.state ?? integer(STATE.set, span)),
    ]);
    return [...performed(path.preludes, ASSIGNING), ...pins.statements, ...inTurn(writes, node)];
  }

  private evaluation(value: Expr, node: Statement): Block {
    const { span } = node;
    if (value.kind === "builtin" && value.operator === "release") return this.lifetimes.release(value.args, node);
    if (value.kind === "builtin" && value.operator === "exit") {
      const end = assume(truth(false, span));
      this.conducts.set(end[0], { exits: true });
      return [...this.mayExit(node), ...end];
    }
    const target = value.type.kind === "pointer" ? this.regions.plainTarget(value) : undefined;
    const path = target && this.values.places.plainPointer(value, target, "code");
    const parts = path
      ? [after(path.preludes, truth(true, span)), ...indicesIn(path.steps).map((each) => exactIndex(each, span))]
      : this.values.leaves(value, "code");
    return parts.map((each) =>
      declare({ ...this.context.work.names.temporary("value", each.type, span), origin: encoding() }, each),
    );
  }

  /** Before a statement that may end the program. */
  mayExit({ span }: Statement): Block {
    const clauses = (this.routine.contract.exits ?? []).map((each) => atLabel(this.values.scalar(each, "precondition"), PRE));
    const claim = because(
      at(span, and(span, clauses)),
      "the program might end here, which the `exits` clause does not allow.",
      "exits.violated",
    );
    return clauses.length === 0
      ? []
      : command("assert", claim, wording(undefined, "postcondition.violated", "The contract might not be kept"));
  }

  /** Before a call of code that may write anything. */
  mayWriteAll({ span }: Statement, callee: string): Block {
    const clauses = (this.routine.contract.assigns ?? []).map(({ condition }) =>
      atLabel(this.values.scalar(condition, "precondition"), PRE),
    );
    const text = `${callee} might write anything, since it leads to a function with neither a body nor an \`assigns\` clause.`;
    return clauses.flatMap((condition) => {
      const claim = because(at(span, not(condition)), text, "assigns.exceeded");
      return command("assert", claim, wording(undefined, "postcondition.violated", "The `assigns` clause might not be kept"));
    });
  }
}
