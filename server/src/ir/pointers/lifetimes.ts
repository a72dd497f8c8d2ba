// When blocks begin and end: a local in memory with its scope, and an allocated one with `malloc` and `free`.
import { LARGEST_BLOCK, STORAGE } from "../../core/memory";
import { encoding } from "../../core/origin";
import type { Span } from "../../core/span";
import { assign, at, because, binary, command, conditional, declare, HIDDEN, integer, truth, use, wording } from "../build";
import { rangeOf } from "../passes/integers";
import { unsupported } from "../problems";
import type { Block, Expr, Routine, Statement, Variable } from "../tree";
import { BOOLEAN, INT, type Type } from "../types";
import type { Conduct, Context } from "./context";
import { exactly } from "./layout";
import { type Objects, variablesOf } from "./objects";
import { STATE, type Storage } from "./paths";
import { literalOf } from "./places";
import type { Regions } from "./regions";
import { assume, inTurn, performed, Pins, type Write } from "./steps";
import { BLOCK, blockOf, compared, every, nowhere, operation, pointerAt, some } from "./terms";
import { type Values, zeroOf } from "./values";

type Declaration = Statement & { readonly kind: "declare" };
type Builtin = Expr & { readonly kind: "builtin" };

export class Lifetimes {
  constructor(
    private readonly context: Context,
    private readonly routine: Routine,
    private readonly regions: Regions,
    private readonly values: Values,
    private readonly objects: Objects,
    /** What each statement that is made here does. */
    private readonly conducts: Map<Statement, Partial<Conduct>>,
  ) {}

  private localsOf(scope: Block): Declaration[] {
    return scope
      .filter((each) => each.kind === "declare")
      .filter(({ variable }) => this.regions.isInMemory({ kind: "variable", variable }));
  }

  /** An array whose length varies begins only at its declaration. */
  enter(scope: Block): Block {
    return this.localsOf(scope).flatMap(({ variable, lengths }) => {
      const { type, span, isConstant } = variable;
      const block = this.values.variables.blockVariable(variable);
      return lengths
        ? assign(block, nowhere(span))
        : this.begin(block, integer(type.length ?? 1n, span), STORAGE.stack, isConstant);
    });
  }

  /** Nothing looks at the locals of `main` once it has ended. */
  leave(scope: Block): Block {
    return this.routine.isMain && scope === this.routine.body ? [] : this.localsOf(scope).map((each) => this.end(each));
  }

  jump(node: Statement & { kind: "goto" }): Block {
    const { positions } = this.regions;
    const [from, to] = [positions.of(node), positions.label(node.label.text)];
    const undone = (to.scopes.findLast((each) => from.scopes.includes(each)) ?? []).filter(
      (each) => to.order < positions.of(each).order,
    );
    return [
      ...from.scopes.filter((each) => !to.scopes.includes(each)).flatMap((each) => this.leave(each)),
      ...(to.order < from.order ? this.localsOf(undone) : []).flatMap((each) => (each.lengths ? this.end(each) : [])),
      ...to.scopes.filter((each) => !from.scopes.includes(each)).flatMap((each) => this.enter(each)),
    ];
  }

  private end({ variable }: Declaration): Statement {
    return this.changeAllocations("release", use(this.values.variables.blockVariable(variable)), {});
  }

  private changeAllocations(name: "allocate" | "release", block: Expr, conduct: Partial<Conduct>): Statement {
    const { span } = block;
    const state = this.values.variables.allocations(span);
    const [statement] = inTurn([[state, operation(name, state.type, state, block)]], {
      kind: "block",
      body: [],
      span,
      origin: HIDDEN,
    });
    this.conducts.set(statement, conduct);
    return statement;
  }

  private begin(block: Variable, size: Expr, storage: bigint, isConstant = false): Block {
    const { span } = block;
    const number = operation("fresh", INT, this.values.variables.allocations(span));
    const made = operation("object", BLOCK, number, size, integer(storage, span), truth(isConstant, span));
    const name = block.origin?.around?.[0];
    return [
      assign(block, name === undefined ? made : { ...made, origin: encoding(name) }),
      this.changeAllocations("allocate", use(block), { allocates: true }),
    ];
  }

  /** What must come before the declaration of an array whose length varies. */
  varying({ variable, span }: Declaration, written: readonly Expr[]): Block {
    const { variables } = this.values;
    const lengths = written.map((each) => this.values.scalar(each, "logic"));
    const checks = written.flatMap((each, i): Block => {
      if ((rangeOf(each)?.least ?? 0n) > 0n) return [];
      const positive = because(
        at(each.span, binary("lt", integer(0, span), lengths[i])),
        "its size might not be positive.",
        "size.not.positive",
      );
      const words = wording(undefined, "declaration.failed", `Cannot declare ${this.context.work.quote(variable.span)}`);
      return [{ kind: "assert", assertion: positive, under: "allocation", span: each.span, ...words }];
    });
    const region = { kind: "variable", variable } as const;
    if (this.regions.isInMemory(region))
      return [...checks, ...this.begin(variables.blockVariable(variable), lengths[0], STORAGE.stack)];
    variables.setLengths(region, lengths);
    return checks;
  }

  /** The statements that make the block, and then a pointer into memory, or the state of a cursor. */
  allocate(call: Builtin, storage: Storage | undefined): readonly [Block, Expr] {
    const { operator, type, span } = call;
    const { work } = this.context;
    const isOnStack = operator === "allocateOnStack";
    const pins = new Pins(work.names);
    const [count, ...rows] = call.args
      .map((each) => this.values.scalar(each, "code"))
      .map((each) => (each.kind === "variable" ? each : pins.value(each)));
    const { least = -1n, most = LARGEST_BLOCK + 1n } = rangeOf(call.args[0]) ?? {};
    const isNatural = least >= 0n ? truth(true, span) : at(span, compared("le", integer(0, span), count));
    const fits = every(span, [
      isNatural,
      most <= LARGEST_BLOCK ? truth(true, span) : compared("le", count, integer(LARGEST_BLOCK, span)),
    ]);
    const choice = work.names.temporary(`${work.quote(span)} succeeds`, BOOLEAN, span);
    const succeeds = isOnStack ? truth(true, span) : every(span, [use(choice), fits]);
    const words = wording(undefined, "declaration.failed", `Cannot allocate ${work.quote(span)}`);
    const start: Block = isOnStack
      ? [
          {
            kind: "assert",
            assertion: because(fits, "its size might be negative, or too large.", "size.not.positive"),
            under: "allocation",
            span,
            ...words,
          },
        ]
      : [declare(choice), ...assume(succeeds, "allocation")];
    const either = (then: Expr, otherwise: Expr) => (isOnStack ? then : conditional(succeeds, then, otherwise));
    if (!storage) {
      const [made, pointer] = this.inMemory(call, count, succeeds, type);
      return [[...pins.statements, ...start, ...made], pointer];
    }
    const { variables } = this.values;
    const { lengths = [], isLive } = storage;
    const fresh = variablesOf(storage).map((each) => ({ ...work.names.twin(each), origin: HIDDEN }));
    const made = [
      ...lengths.map((each, depth) =>
        assign(each, depth === 0 ? either(count, integer(0, span)) : (rows.at(depth - 1) ?? integer(0, span))),
      ),
      ...fresh.map((each) => declare(each)),
      ...variablesOf(storage).flatMap((each, i) => variables.shapeOf(each, span, fresh[i]).flatMap((fact) => assume(fact))),
      ...(operator === "allocateZeros"
        ? this.objects.zeroed(
            storage.leaves.map((leaf, i) => ({ ...leaf, value: use(fresh[i]) })),
            span,
          )
        : []),
      ...variablesOf(storage).map((each, i) => assign(each, use(fresh[i]))),
      ...(isLive ? [assign(isLive, integer(isOnStack ? 0 : 1, span))] : []),
    ];
    return [[...pins.statements, ...start, ...made], either(integer(STATE.set, span), integer(STATE.null, span))];
  }

  private inMemory({ operator, span }: Builtin, count: Expr, succeeds: Expr, type: Type): readonly [Block, Expr] {
    const { isMain, span: whole } = this.routine;
    const isInMain = isMain && whole.file === span.file && whole.start <= span.start && span.end <= whole.end;
    if (operator === "allocateOnStack" && !isInMain)
      throw unsupported(
        span,
        "Outside main, a block from alloca whose pointer is stored or passed on",
        "Declare an array of variable length.",
      );
    const { names } = this.context.work;
    const [block, pointer] = [names.temporary("block", BLOCK, span), names.temporary(this.context.work.quote(span), type, span)];
    const zero = integer(0, span);
    const then = [
      declare({ ...block, origin: HIDDEN }),
      ...this.begin(block, count, operator === "allocateOnStack" ? STORAGE.stack : STORAGE.heap),
      ...(operator === "allocateZeros"
        ? this.objects.cleared({ root: use(block), steps: [exactly(zero)], type: type.args[0], preludes: [] }, span)
        : []),
      assign(pointer, pointerAt(type, use(block), zero)),
    ];
    return [
      [declare(pointer, zeroOf(type, span)), { kind: "if", condition: succeeds, then, otherwise: [], span, origin: HIDDEN }],
      use(pointer),
    ];
  }

  /** At the start of the routine, nothing has been allocated to it. */
  empty(storage: Storage, span: Span): Block {
    const { lengths = [], isLive } = storage;
    const counters = [...lengths, ...(isLive ? [isLive] : [])].map((each) => declare(each, integer(0, span)));
    return [...counters, ...variablesOf(storage).map((each, i) => declare(each, literalOf(storage.leaves[i], [], span)))];
  }

  release([pointer]: readonly Expr[], node: Statement): Block {
    const { span } = node;
    if (pointer.kind === "null") return [];
    const { places } = this.values;
    const shown = this.context.work.quote(pointer.span);
    const words = wording(undefined, "pointer.invalid", `Cannot free ${shown}`);
    const path = places.pointer(pointer, "code");
    const { root, state, preludes } = path;
    const value = root.kind === "storage" ? undefined : places.packed({ ...path, preludes: [] }, pointer.type, span);
    const isNull = value
      ? binary("eq", value, zeroOf(pointer.type, span))
      : state
        ? compared("eq", state, integer(STATE.null, span))
        : truth(false, span);
    const text = "it might be neither null nor the start of a block from malloc that has not been freed.";
    const claim = because(
      at(pointer.span, some(span, [isNull, this.values.isFreeable(path, span)])),
      text,
      "block.not.allocated",
    );
    const checks = [...performed(preludes, words), ...command("assert", claim, { ...words, origin: node.origin })];
    if (root.kind !== "storage")
      return [...checks, this.changeAllocations("release", at(span, blockOf(value ?? pointer)), { frees: true })];
    const zero = integer(0, span);
    const counters = [root.lengths?.at(0), root.isLive].flatMap((each): Write[] => (each ? [[use(each, span), zero]] : []));
    const emptied = inTurn([...root.leaves.map((leaf): Write => [leaf.value, literalOf(leaf, [], span)]), ...counters], {
      ...node,
      origin: HIDDEN,
    });
    return [
      ...checks,
      ...(state
        ? [{ kind: "if", condition: places.isSet(path, span), then: emptied, otherwise: [], span, origin: HIDDEN } as const]
        : emptied),
    ];
  }
}
