// While a routine runs, what it reaches through a `restrict` parameter may be reached in no other way, if either way writes it. Its
// precondition keeps that parameter apart from the globals that it names, and from the other parameters. Each use of any other pointer
// is checked where it stands:
//
//   void f(int *restrict p, int **q) { *p = 1; **q = 2; }   ~>   *p = 1; assert separated(*q, p + (..)); **q = 2;
import { encoding, spelled } from "../../core/origin";
import { conjuncts } from "../assertions";
import { and, asserting, at, because, binary, builtin, command, integer, not, old, use, wording } from "../build";
import { unsupported } from "../problems";
import {
  allExpressions,
  allStatements,
  mapChildren,
  mapStatement,
  mentions,
  rebuildBody,
  rewrite,
  substitute,
} from "../traversal";
import { type Block, type Expr, PRE, type Routine, type Statement, type Variable } from "../tree";
import { BOOLEAN, NULL, pointerTo, same } from "../types";
import type { Context } from "./context";
import { erased } from "./layout";
import { globalsUsedBy, operandsOfPlace } from "./order";
import { codeOf, pointerInto, Provenance, type Use } from "./provenance";
import { isZero, some } from "./terms";

export const NOT_SEPARATED = "arrays.not.separated";

/** All elements of the array that the pointer is in. */
export function throughout(pointer: Expr): Expr {
  const open: Expr = { kind: "null", type: NULL, span: pointer.span };
  return builtin("shift", pointer.type, pointer, builtin("interval", NULL, open, open));
}

function cellsOf(global: Variable, { span }: Variable): Expr {
  const { type } = global;
  if (type.kind !== "vector") return builtin("address", pointerTo(type), use(global, span));
  return throughout(builtin("decay", pointerTo(type.args[0]), use(global, span), integer(type.length ?? 0n, span)));
}

export function restrictGlobals(routine: Routine, context: Context): Routine {
  const restricted = routine.parameters.filter(({ restricts }) => restricts);
  if (restricted.length === 0) return routine;
  const clauses = [...globalsUsedBy(routine, context)].flatMap(([name, isWritten]) => {
    const global = context.isExposed(name) ? context.global(name)?.variable : undefined;
    return restricted.flatMap((each) => {
      const mayCollide = !!global && !global.isConstant && context.layout.overlap(global.type, each.type.args[0]);
      if (!mayCollide || (each.restricts === "reads" && !isWritten)) return [];
      const apart = at(each.span, builtin("separated", BOOLEAN, throughout(use(each)), cellsOf(global, each)));
      const text = `${spelled(each)} might point into ${spelled(global)}, which \`restrict\` forbids.`;
      return { ...because(apart, text, NOT_SEPARATED), origin: encoding() };
    });
  });
  return { ...routine, contract: { ...routine.contract, requires: [...routine.contract.requires, ...clauses] } };
}

export const startOf = (set: Expr): Expr => (set.kind === "builtin" && set.operator === "shift" ? startOf(set.args[0]) : set);
const startsAt = (set: Expr, { name }: Variable): boolean =>
  [startOf(set)].some((each) => each.kind === "variable" && each.name === name);
const isValidity = (expr: Expr): expr is Expr & { kind: "builtin" } =>
  expr.kind === "builtin" && (expr.operator === "valid" || expr.operator === "readable");

/** The sets from the parameter on that the clauses say are valid. */
export function statedReach(parameter: Variable, requires: readonly Expr[]): Expr[] {
  return requires.flatMap(conjuncts).flatMap((each) => (isValidity(each) && startsAt(each.args[0], parameter) ? each.args : []));
}

/** The first and the last pointer of a set. */
function endsOf(set: Expr): readonly [first: Expr, last: Expr, isEmpty: Expr[]] | undefined {
  const index = set.kind === "builtin" && set.operator === "shift" ? set.args[1] : undefined;
  const isInterval = (expr: Expr) => expr.kind === "builtin" && expr.operator === "interval";
  if (!allExpressions([set]).some(isInterval)) return [set, set, []];
  if (set.kind !== "builtin" || index?.kind !== "builtin" || !isInterval(index) || allExpressions([set.args[0]]).some(isInterval))
    return undefined;
  const [first, last] = index.args;
  if (first.kind === "null" || last.kind === "null") return undefined;
  return [{ ...set, args: [set.args[0], first] }, { ...set, args: [set.args[0], last] }, [binary("lt", last, first)]];
}

/** A use of cells by a statement. `around` has the elements that they are in, as the base sees them, and is absent if that is not known. */
interface Touch extends Use {
  readonly cells: Expr;
  readonly around?: Expr;
}

/** Its callees with no contract have been inlined. */
export function checkRestricted(routine: Routine, context: Context): Routine {
  return routine.body && routine.parameters.some(({ restricts }) => restricts)
    ? new Restrictions(routine, context).check()
    : routine;
}

class Restrictions {
  private readonly provenance: Provenance;
  private readonly uses: readonly Use[];
  /** The parameters that a callee may use beyond what the precondition says is valid. */
  private readonly unbounded = new Set<string>();

  constructor(
    private readonly routine: Routine,
    private readonly context: Context,
  ) {
    this.provenance = new Provenance(routine, context);
    this.uses = this.provenance.uses();
    for (const node of allStatements(routine.body ?? []))
      for (const { base, around } of this.touchesBy(node)) if (!around) this.unbounded.add(base);
  }

  check(): Routine {
    return rebuildBody(this.routine, (node): Block => {
      const code = codeOf(node);
      const inner = mapStatement(
        node,
        (root) => (code.includes(root) ? this.checked(root, node.kind === "assign" && root === node.target) : root),
        (block) => block,
      );
      const words =
        node.kind === "assign"
          ? wording(undefined, "assignment.failed", "Cannot assign")
          : wording(undefined, "call.failed", "Cannot make the call");
      return [
        ...command(
          "assert",
          and(
            node.span,
            this.touchesBy(node).flatMap((each) => this.claims(each)),
          ),
          words,
        ),
        inner,
      ];
    });
  }

  /** With a check at each read. The address of a member or a row is checked where it is made, since no pointer leaves either. */
  private checked(expr: Expr, isTarget = false): Expr {
    const isAddress = expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay");
    const place = isAddress ? expr.args[0] : expr;
    if (place.kind !== "pointee" && place.kind !== "member") return mapChildren(expr, (each) => this.checked(each));
    const operands = operandsOfPlace(place);
    const inner = rewrite(expr, (each) => (operands.includes(each) ? this.checked(each) : undefined));
    const isElement =
      isAddress && expr.operator === "address" && place.kind === "pointee" && pointerInto(place) === place.pointer;
    const touches = isTarget || isElement ? [] : this.touchesOf(place, false);
    const claims = touches.flatMap((each) => (isAddress ? this.staysInReach(each) : this.claims(each)));
    return claims.length > 0 ? asserting(and(expr.span, claims), inner) : inner;
  }

  private touchesOf(place: Expr, isWrite: boolean): Touch[] {
    const { type, span } = place;
    const cells = at(span, place.kind === "pointee" ? place.pointer : builtin("address", pointerTo(type), place));
    const pointer = pointerInto(place);
    return this.provenance.ofPlace(place).map((base) => ({ base, type, isWrite, cells, around: pointer && at(span, pointer) }));
  }

  /** All but the reads in its expressions. */
  private touchesBy(node: Statement): Touch[] {
    if (node.kind === "assign") return this.touchesOf(node.target, true);
    if (node.kind === "evaluate" && node.value.kind === "builtin" && node.value.operator === "release") {
      const [pointer] = node.value.args;
      return this.provenance
        .of(pointer)
        .map((base) => ({ base, type: pointer.type.args[0], isWrite: true, cells: throughout(pointer) }));
    }
    if (node.kind !== "invoke") return [];
    return this.provenance.usesByCall(node.callee.routine, node.args).flatMap(({ argument, ...used }) => {
      if (argument !== undefined) {
        const around = this.reachOfCall(node, argument);
        return { ...used, cells: around ?? throughout(node.args[argument]), around };
      }
      const rival = this.rivalsOf(used).find(({ restricts }) => restricts);
      if (!rival) return [];
      const what = `While ${spelled(rival)} is \`restrict\`, a call that follows a pointer from elsewhere to cells of its type`;
      throw unsupported(node.span, what, "Pass that pointer as an argument, or drop `restrict`.");
    });
  }

  /** The one set that a callee says is valid of a parameter. It can use no more if it has views, and with no body is trusted not to. */
  private reachOfCall({ callee, args }: Statement & { kind: "invoke" }, argument: number): Expr | undefined {
    const { id, parameters, contract, body } = this.context.work.routine(callee.routine);
    const parameter = parameters[argument];
    const sets = statedReach(parameter, contract.requires);
    const sources = allExpressions(contract.requires).filter((each) =>
      isValidity(each)
        ? startsAt(each.args[0], parameter)
        : each.kind === "application" &&
          each.type.kind === "boolean" &&
          each.args.some((one) => one.type.kind === "pointer" && mentions(one, [parameter])),
    );
    const first = sets.length === 1 && sources.length === 1 ? endsOf(sets[0])?.[0] : undefined;
    const isFromStart =
      first?.kind === "variable" || (first?.kind === "builtin" && first.args[0].kind === "variable" && isZero(first.args[1]));
    if (!first || (body && !(isFromStart && this.context.viewSignature(id)))) return undefined;
    return at(args[argument].span, substitute(sets[0], new Map(parameters.map(({ name }, i) => [name, args[i]]))));
  }

  /** The parameters whose cells this use must keep away from. */
  private rivalsOf({ base, type, isWrite }: Use): Variable[] {
    const collides = (other: Use) => (isWrite || other.isWrite) && this.context.layout.overlap(type, other.type);
    return this.routine.parameters.filter(
      ({ name, restricts }) => restricts && name !== base && this.uses.some((each) => each.base === name && collides(each)),
    );
  }

  /** Empty if it may be all of its array. */
  private boundsOf(parameter: Variable): Expr[] {
    return this.unbounded.has(parameter.name) ? [] : statedReach(parameter, this.routine.contract.requires);
  }

  private isKeptApart(pair: readonly Variable[]): boolean {
    const { requires } = this.routine.contract;
    const clauses = allExpressions(requires.filter(({ reason }) => reason?.code === NOT_SEPARATED));
    return (
      pair.every((each) => !this.unbounded.has(each.name) || statedReach(each, requires).length === 0) &&
      clauses.some(
        (each) =>
          each.kind === "builtin" &&
          each.operator === "separated" &&
          pair.every((one) => each.args.some((set) => startsAt(set, one))),
      )
    );
  }

  private parameterOf({ base }: Use): Variable | undefined {
    return this.routine.parameters.find(({ name }) => name === base);
  }

  private claims(touch: Touch): Expr[] {
    const { cells } = touch;
    const own = this.parameterOf(touch);
    const apart = this.rivalsOf(touch).flatMap((rival) => {
      if (own && this.isKeptApart([own, rival])) return [];
      const bounds = this.boundsOf(rival);
      const text = `${this.context.work.quote(cells.span)} might reach the cells of the \`restrict\` pointer ${spelled(rival)}, and is not evidently made from it.`;
      return (bounds.length > 0 ? bounds : [throughout(use(rival))]).map((set) =>
        because(builtin("separated", BOOLEAN, cells, old(set, PRE)), text, NOT_SEPARATED),
      );
    });
    return [...this.staysInReach(touch), ...apart];
  }

  /** Others are kept only from what the precondition says is valid of a parameter, so it must use no more. */
  private staysInReach(touch: Touch): Expr[] {
    const { around } = touch;
    const own = this.parameterOf(touch);
    const bounds = own ? this.boundsOf(own) : [];
    const ends = around && endsOf(around);
    if (!own || !ends || bounds.length === 0 || !same(erased(around.type), erased(own.type))) return [];
    const matters = this.uses.some((each) => {
      const rivals = this.rivalsOf(each);
      return each.base === own.name ? rivals.length > 0 : rivals.includes(own);
    });
    if (!matters) return [];
    const [first, last, isEmpty] = ends;
    const { span } = around;
    const has = (set: Expr) =>
      and(
        span,
        [...new Set([first, last])].map((end) => not(builtin("separated", BOOLEAN, end, old(set, PRE)))),
      );
    const text = `${this.context.work.quote(span)} might be outside what the precondition says is valid of ${spelled(own)}.`;
    return [because(some(span, [...isEmpty, ...bounds.map(has)]), text, "index.out.of.bounds")];
  }
}
