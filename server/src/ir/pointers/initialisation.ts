// To read a local that has no value yet is undefined (C11 6.3.2.1), and a compiler may make even `x == x` false. This pass checks each read
// that the analysis of definite assignment cannot clear, with a flag:
//
//   int x; if (c) x = 1; return x;   ~>   set = false; int x; if (c) { x = 1; set = true; } assert set; return x;
//
// An array, or a block from malloc, has no flags: its read is an error only if no write to it can have come first. An object counts as
// written once its address is taken.
import { remember } from "../../core/maps";
import { encoding, isWritten, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { and, asserting, assign, because, command, declare, HIDDEN, isTrue, truth, use, wording } from "../build";
import { allStatements, children, mapStatement, variablesIn, withChildren } from "../traversal";
import type { Block, Expr, Routine, Statement, Variable } from "../tree";
import { BOOLEAN } from "../types";
import type { Context } from "./context";
import { isAllocation } from "./effects";
import { indicesIn, isCompound, membersIn } from "./layout";
import { addressed, holderOf, isSequenced, operandsOfPlace, rootsOf } from "./order";
import { codeOf, pointerInto } from "./provenance";
import { startOf } from "./restrict";
import { Positions } from "./scopes";

/** A leaf of a local, or of the block that a local pointer has been given. */
interface Part {
  readonly variable: Variable;
  readonly isBlock: boolean;
  readonly members: readonly string[];
  /** It is one cell, so a flag can tell. */
  readonly isSingle: boolean;
  readonly bit: bigint;
}

/** The parts that may have no value, and those that may have one. Both are empty where no run gets to. */
interface State {
  readonly unset: bigint;
  readonly set: bigint;
}

const DEAD: State = { unset: 0n, set: 0n };
const join = (a: State, b: State): State => ({ unset: a.unset | b.unset, set: a.set | b.set });
const maskOf = (parts: readonly Part[]): bigint => parts.reduce((mask, { bit }) => mask | bit, 0n);
const isFresh = (value: Expr | undefined): boolean => isAllocation(value) && value.operator !== "allocateZeros";

function membersOf(place: Expr): string[] {
  if (place.kind === "member") return [...membersOf(place.record), place.member];
  const start = place.kind === "pointee" ? startOf(place.pointer) : undefined;
  return start?.kind === "builtin" && start.operator === "decay" ? membersOf(start.args[0]) : [];
}

export function checkInitialisation(routine: Routine, context: Context): Routine {
  const { body, nameSpan: span } = routine;
  const checked = body && new Initialisation(routine, body, context).checked();
  if (!checked || !context.assumes("allocation")) return checked ? { ...routine, body: checked } : routine;
  // This says only that the result leans on the assumption.
  return {
    ...routine,
    body: [{ kind: "assume", assertion: truth(true, span), under: "allocation", span, origin: HIDDEN }, ...body],
  };
}

class Initialisation {
  private readonly parts = new Map<string, Part[]>();
  private readonly positions: Positions;
  /** Where a label or the head of a loop is reached from elsewhere. */
  private readonly arriving = new Map<string | Statement, State>();
  private readonly before = new Map<Statement, State>();
  private readonly flags = new Map<Part, Variable>();
  private grows = true;
  private hasChecks = false;

  constructor(
    private readonly routine: Routine,
    private readonly body: Block,
    private readonly context: Context,
  ) {
    this.positions = new Positions(body);
    const statements = allStatements(body);
    const pointedTo = new Set(addressed(rootsOf(routine)));
    const blocks = new Set(statements.flatMap((each) => (this.allocatedBy(each) ? (this.targetOf(each)?.name ?? []) : [])));
    let bit = 1n;
    const track = (variable: Variable, isBlock: boolean) => {
      const own = remember(this.parts, variable.name, () => []);
      for (const { steps } of context.layout.leaves(isBlock ? variable.type.args[0] : variable.type, variable.span))
        own.push({
          variable,
          isBlock,
          members: membersIn(steps),
          isSingle: !isBlock && indicesIn(steps).length === 0,
          bit: (bit <<= 1n),
        });
    };
    for (const node of statements) {
      if (node.kind !== "declare") continue;
      const { variable, value } = node;
      const isSkipped = isWritten(variable) && this.positions.isSkipped(variable.name);
      if (node.isIndeterminate ?? (isSkipped || (!!value && variablesIn([value]).has(variable.name)))) track(variable, false);
      if (blocks.has(variable.name) && !pointedTo.has(variable.name)) track(variable, true);
    }
    // A caller may use the result of a function that is not inlined.
    if (routine.result && !routine.isMain && !context.callee(routine.id).isInlined) track(routine.result, false);
  }

  /** Undefined if there is nothing to check. */
  checked(): Block | undefined {
    const { body, routine } = this;
    const all = [...this.parts.values()].flat();
    if (all.length === 0) return undefined;
    const start = {
      unset: maskOf(all.filter(({ isBlock }) => !isBlock)),
      set: maskOf(all.filter(({ isBlock }) => isBlock)) | 1n,
    };
    let end = DEAD;
    while (this.grows) {
      this.grows = false;
      end = this.flow(body, start);
    }
    const { result, name } = routine;
    const brace = { ...routine.span, start: routine.span.end - 1 };
    const ends = (result && !isCompound(result.type) ? (this.parts.get(result.name) ?? []) : []).flatMap((part) =>
      this.claim(part, end, brace, `${name} might end with no \`return\`.`),
    );
    const last = command("assert", and(brace, ends), wording(undefined, "assignment.failed", "Cannot return"));
    // The first walk finds which flags there are.
    this.instrumented(body);
    if (!this.hasChecks) return undefined;
    return [
      ...[...this.flags.values()].map((each) => declare(each, truth(false, each.span))),
      ...this.instrumented(body),
      ...last,
    ];
  }

  private targetOf(node: Statement): Variable | undefined {
    return node.kind === "declare"
      ? node.variable
      : node.kind === "assign" && node.target.kind === "variable"
        ? node.target
        : undefined;
  }

  private allocatedBy(node: Statement): boolean {
    return (node.kind === "declare" || node.kind === "assign") && isFresh(node.value);
  }

  private partsAt(place: Expr): Part[] {
    const holder = holderOf(place);
    const pointer = pointerInto(place);
    const owner = holder ?? (pointer && startOf(pointer));
    const members = membersOf(place);
    return (owner?.kind === "variable" ? (this.parts.get(owner.name) ?? []) : []).filter(
      (part) => part.isBlock === !holder && members.every((name, i) => part.members[i] === name),
    );
  }

  private blockOf(pointer: Pick<Variable, "name">): Part[] {
    return (this.parts.get(pointer.name) ?? []).filter(({ isBlock }) => isBlock);
  }

  /** The parts that other code can write from here on. To follow a pointer, or to compare it, gives nothing away. */
  private exposedBy(expr: Expr): Part[] {
    if (expr.kind === "variable") return this.blockOf(expr);
    const isAddress = expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay");
    const place = isAddress ? expr.args[0] : expr;
    const isPlace = isAddress || place.kind === "pointee" || place.kind === "member";
    const operands = isPlace ? operandsOfPlace(place) : children(expr);
    const kept = isPlace || expr.kind === "binary" ? operands.filter(({ kind }) => kind !== "variable") : operands;
    return [...(isAddress ? this.partsAt(place) : []), ...kept.flatMap((each) => this.exposedBy(each))];
  }

  /** What loses its value at the statement, and what may get one: in that order. */
  private effectsOf(node: Statement): { readonly loses: Part[]; readonly gains: Part[] } {
    const target = this.targetOf(node);
    const own = target ? this.partsAt(use(target)) : [];
    const block = target ? this.blockOf(target) : [];
    const exposed = codeOf(node).flatMap((each) =>
      node.kind === "assign" && each === node.target && target ? [] : this.exposedBy(each),
    );
    if (node.kind === "goto") {
      const [from, to] = [this.positions.of(node), this.positions.label(node.label.text)];
      const isEntered = ({ variable }: Part) =>
        this.positions
          .declaration(variable.name)
          .scopes.slice(-1)
          .some((home) => to.scopes.includes(home) && !from.scopes.includes(home));
      return { loses: [...this.parts.values()].flat().filter((each) => !each.isBlock && isEntered(each)), gains: [] };
    }
    if (node.kind === "invoke")
      return { loses: [], gains: [...exposed, ...node.targets.flatMap(({ name }) => this.parts.get(name) ?? [])] };
    if (node.kind !== "declare" && node.kind !== "assign") return { loses: [], gains: exposed };
    if (node.kind === "declare" && node.isIndeterminate) return { loses: own, gains: [] };
    const stored = node.kind === "assign" && !target ? this.partsAt(node.target) : own;
    return this.allocatedBy(node)
      ? { loses: block, gains: [...exposed, ...stored] }
      : { loses: [], gains: [...exposed, ...stored, ...block] };
  }

  private arrive(place: string | Statement, state: State): State {
    const known = this.arriving.get(place) ?? DEAD;
    const joined = join(known, state);
    this.grows ||= joined.unset !== known.unset || joined.set !== known.set;
    this.arriving.set(place, joined);
    return joined;
  }

  private flow(block: Block, start: State): State {
    return block.reduce((given, node): State => {
      const state =
        node.kind === "label" ? this.arrive(node.name.text, given) : node.kind === "loop" ? this.arrive(node, given) : given;
      this.before.set(node, state);
      const { loses, gains } = this.effectsOf(node);
      const [lost, gained] = [maskOf(loses), maskOf(gains)];
      const after = state.set === 0n ? DEAD : { unset: (state.unset | lost) & ~gained, set: (state.set & ~lost) | gained };
      if (node.kind === "if") return join(this.flow(node.then, after), this.flow(node.otherwise, after));
      if (node.kind === "block") return this.flow(node.body, after);
      if (node.kind === "loop") this.arrive(node, this.flow(node.body, after));
      if (node.kind === "goto") this.arrive(node.label.text, after);
      const exits = node.kind === "evaluate" && node.value.kind === "builtin" && node.value.operator === "exit";
      return exits || node.kind === "goto" || (node.kind === "loop" && isTrue(node.condition)) ? DEAD : after;
    }, start);
  }

  private claim(part: Part, { unset, set }: State, span: Span, text: string): Expr[] {
    const { variable, members, bit, isSingle } = part;
    if ((unset & bit) === 0n || ((set & bit) !== 0n && !isSingle)) return [];
    this.hasChecks = true;
    const flag = (): Variable => {
      const origin = encoding(`\\initialized(&${[spelled(variable), ...members].join(".")})`);
      return { name: [variable.name, ...members, "$set"].join("."), type: BOOLEAN, span: variable.span, origin };
    };
    return [
      because((set & bit) === 0n ? truth(false, span) : use(remember(this.flags, part, flag), span), text, "value.indeterminate"),
    ];
  }

  /** The claims for the reads that every evaluation makes, and the expression with those for the others. A struct may be copied half made. */
  private reads(expr: Expr, state: State, isRead = true): readonly [Expr[], Expr] {
    const isPlace = expr.kind === "variable" || expr.kind === "pointee" || expr.kind === "member";
    const text = () => `${this.context.work.quote(expr.span)} might be read before it has a value.`;
    const own =
      isPlace && isRead && !isCompound(expr.type)
        ? this.partsAt(expr).flatMap((each) => this.claim(each, state, expr.span, text()))
        : [];
    const holdsPlace =
      expr.kind === "member" || (expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay"));
    const parts = children(expr).map((child, i): readonly [Expr[], Expr] => {
      if ((expr.kind === "asserting" && i === 0) || (expr.kind === "builtin" && expr.operator === "decay" && i > 0))
        return [[], child];
      const [claims, inner] = this.reads(child, state, !holdsPlace);
      return isSequenced(expr) && i > 0 ? [[], provided(claims, inner)] : [claims, inner];
    });
    const isSame = children(expr).every((each, i) => each === parts[i][1]);
    return [
      [...parts.flatMap(([claims]) => claims), ...own],
      isSame
        ? expr
        : withChildren(
            expr,
            parts.map(([, each]) => each),
          ),
    ];
  }

  private instrumented(block: Block): Block {
    return block.flatMap((node): Block => {
      const given = this.before.get(node) ?? DEAD;
      const own = node.kind === "declare" ? maskOf(this.partsAt(use(node.variable))) : 0n;
      const state = given.set === 0n ? given : { unset: given.unset | own, set: given.set & ~own };
      const [code, claims] = [codeOf(node), new Array<Expr>()];
      const inner = mapStatement(
        node,
        (root) => {
          if (!code.includes(root)) return root;
          const [needed, checked] = this.reads(root, state, node.kind !== "assign" || root !== node.target);
          if (node.kind === "loop") return provided(needed, checked);
          claims.push(...needed);
          return checked;
        },
        (each) => this.instrumented(each),
      );
      const { loses, gains } = this.effectsOf(node);
      const marks = (parts: readonly Part[], value: boolean) =>
        [...new Set(parts)].flatMap((each) => this.flags.get(each) ?? []).map((flag) => assign(flag, truth(value, node.span)));
      const check = command("assert", and(node.span, claims), wording(undefined, "assignment.failed", "Cannot evaluate this"));
      const updates = [...marks(loses, false), ...marks(gains, true)];
      const isPlain = node.kind === "declare" || node.kind === "assign" || node.kind === "invoke";
      return isPlain ? [...check, inner, ...updates] : [...check, ...updates, inner];
    });
  }
}

const provided = (claims: readonly Expr[], body: Expr): Expr =>
  claims.length > 0 ? asserting(and(body.span, claims), body) : body;
