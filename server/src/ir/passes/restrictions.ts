// The side conditions of the rules for threads, wands, cuts and locks. This pass changes nothing: it only reports.
import { spelled } from "../../core/origin";
import { isInspection, isPure, resourcesIn } from "../assertions";
import { unchecked, use } from "../build";
import { illTyped, inconsistent, unsupported } from "../problems";
import {
  allExpressions,
  allStatements,
  assignedIn,
  blocksOf,
  children,
  computedBy,
  expressionsIn,
  mapRoutine,
  targetsOf,
  threadsOf,
  variablesIn,
} from "../traversal";
import type { Block, Expr, Name, Routine, Statement, Threads } from "../tree";
import type { Type } from "../types";
import type { Work } from "../work";
import { transplant } from "./inline";

/** A stretch of code that no jump enters or leaves. */
interface Zone {
  readonly description: string;
  readonly labels: Set<string>;
  readonly jumps: Name[];
  readonly mayReturn: boolean;
}

interface Surroundings {
  readonly zone: Zone;
  /** The variables that must keep their values here, each with the reason. */
  readonly frozen: ReadonlyMap<string, string>;
  /** The `invariant` blocks around, and whether each is still to be had. */
  readonly invariants: ReadonlyMap<string, boolean>;
  /** The threads that a barrier here may be for. */
  readonly team?: Threads;
  /** In the proof of a wand. */
  readonly isHypothetical?: boolean;
}

export function checkRestrictions(routine: Routine, work: Work): Routine {
  const { kind, contract, definition, body } = routine;
  if (kind === "function") {
    const wand = [...contract.everywhere, ...contract.requires].flatMap(resourcesIn).find((each) => each.kind === "wand");
    if (wand) work.report(unsupported(wand.span, "A magic wand in the precondition of a pure function"));
    const resource = contract.ensures.find((each) => !isPure(each));
    if (resource)
      work.report(
        inconsistent(resource.span, "A pure function takes no permissions away, so its postcondition cannot give any."),
      );
    refuseCommitted(work, definition ? [definition, ...contract.ensures] : contract.ensures);
  }
  if (body) new Restrictions(work, body).check();
  refuseGenericPerm(routine, work);
  mapRoutine(routine, (root) => {
    if (allExpressions([root]).some(isCommitted)) refuseTests(work, root, true);
    return root;
  });
  return routine;
}

const isOpen = ({ kind, args }: Type): boolean => kind === "parameter" || args.some(isOpen);

/** A generic proof keeps `Cell<T>.item` apart from `Cell<int>.item`, though they may be one location. Only `perm` could tell. */
function refuseGenericPerm({ parameters, contract, body = [] }: Routine, work: Work): void {
  const parts = allExpressions([...contract.everywhere, ...contract.requires, ...expressionsIn(body)]);
  if (![...parameters, ...parts].some(({ type }) => isOpen(type))) return;
  for (const { span } of parts.filter(isInspection))
    work.report(unsupported(span, "In a generic member, this look at what is held"));
  for (const { location, span } of parts.filter((each) => each.kind === "perm")) {
    if (location.kind === "element" || location.owner.args.length > 0)
      work.report(
        unsupported(span, "In a generic member, `perm` of an element or of a generic class's field", "Assert a `Perm`."),
      );
  }
}

const isCommitted = (expr: Expr) => expr.kind === "builtin" && expr.operator === "committed";
const synchronises = (statement: Statement) => statement.kind === "synchronise" && statement.action !== "notify";

/** `committed` is one fact for all time, which is sound only as long as no value depends on it. */
function refuseCommitted(work: Work, values: readonly Expr[]): void {
  const test = allExpressions(values).some(isCommitted) ? allExpressions(values.map(unchecked)).find(isCommitted) : undefined;
  if (test)
    work.report(
      inconsistent(test.span, "`committed` can stand only in an assertion: not in code, nor in what a function returns."),
    );
}

/** Nor may an assertion say that a lock is not committed, or was so earlier: after a `commit` that would still seem to hold. */
function refuseTests(work: Work, expr: Expr, isClaimed: boolean): void {
  if (isCommitted(expr) && !isClaimed)
    work.report(
      inconsistent(expr.span, "`committed` can only be claimed: it cannot be negated, compared, a condition or under `\\old`."),
    );
  const claims = isClaimed ? claimsIn(expr) : [];
  for (const each of expr.kind === "quantifier" ? [expr.body] : children(expr))
    refuseTests(work, each, claims.includes(each) || (expr.kind === "asserting" && each === expr.assertion));
}

/** The operands whose turning true cannot make the whole false. A wand that is packaged for a committed lock waits for one. */
function claimsIn(expr: Expr): readonly Expr[] {
  if (expr.kind === "binary")
    return expr.operator === "and" || expr.operator === "or" ? children(expr) : expr.operator === "implies" ? [expr.right] : [];
  if (expr.kind === "conditional") return [expr.then, expr.otherwise];
  if (expr.kind === "wand") return children(expr);
  return "body" in expr && expr.kind !== "old" ? [expr.body] : [];
}

const GHOST_STATEMENTS: readonly Statement["kind"][] = [
  ...(["assert", "assume", "inhale", "exhale", "refute"] as const),
  ...(["fold", "unfold", "package", "apply", "block", "if", "declare", "assign"] as const),
];

/** The proof of a wand is never run, and may be replayed long after the place where it stands. */
function mayProveWand(statement: Statement): boolean {
  if (statement.kind === "assign") return statement.target.kind === "variable";
  if (statement.kind === "declare") return statement.value?.kind !== "new" && statement.value?.kind !== "newArray";
  return GHOST_STATEMENTS.includes(statement.kind);
}

class Restrictions {
  constructor(
    private readonly work: Work,
    private readonly body: Block,
  ) {}

  check(): void {
    this.apart({ frozen: new Map(), invariants: new Map() }, "method", this.body, true);
  }

  private apart(outer: Omit<Surroundings, "zone">, description: string, block: Block, mayReturn = false): void {
    const zone: Zone = { description, labels: new Set(), jumps: [], mayReturn };
    for (const statement of block) this.statement({ ...outer, zone }, statement);
    for (const { text, span } of zone.jumps.filter((each) => !zone.labels.has(each.text))) {
      const exists = allStatements(this.body).some((each) => each.kind === "label" && each.name.text === text);
      const rule = exists || !mayReturn ? " A jump cannot enter or leave a block with a contract." : "";
      this.work.report(inconsistent(span, `There is no label ${text} in this ${description}.${rule}`));
    }
  }

  private statement(around: Surroundings, node: Statement): void {
    const { zone, frozen, invariants } = around;
    const freezing = (names: Iterable<string>, reason: string) =>
      new Map([...frozen, ...[...names].map((name) => [name, reason] as const)]);
    const sealed = (body: Block, reason: string) =>
      freezing(
        assignedIn(body).map(({ name }) => name),
        reason,
      );
    if (around.isHypothetical && !mayProveWand(node)) return this.refuseInWand(node);
    refuseCommitted(this.work, computedBy(node));
    for (const target of targetsOf(node)) {
      const reason = frozen.get(target.name);
      if (reason) this.work.report(inconsistent(target.span, `Cannot assign to ${spelled(target)} here: ${reason}`));
    }
    switch (node.kind) {
      case "label":
        zone.labels.add(node.name.text);
        break;
      case "goto":
        zone.jumps.push(node.label);
        break;
      case "return":
        if (!zone.mayReturn) this.work.report(inconsistent(node.span, `\`return\` cannot leave this ${zone.description}.`));
        break;
      case "package": {
        const inner = { invariants, frozen: sealed(node.body, "the proof of a wand changes nothing outside it.") };
        this.apart({ ...inner, isHypothetical: true }, "proof of a wand", node.body);
        break;
      }
      case "cut":
        this.apart({ frozen, invariants }, "argument", node.body);
        for (const step of allStatements(node.body)) this.refuseSynchronisation(step);
        break;
      case "frame":
        this.apart({ frozen, invariants }, node.extracted ? "extracted code" : "frame", node.body);
        break;
      case "par":
      case "iterations":
        for (const team of node.kind === "par" ? threadsOf(node.region) : [node.threads]) {
          refuseCommitted(
            this.work,
            team.iterators.flatMap(({ from, to }) => [from, to]),
          );
          const isPar = node.kind === "par";
          const reason = isPar
            ? "the threads share it, so this would be a data race."
            : "the iterations must be independent of each other.";
          this.apart(
            { invariants, frozen: sealed(team.body, reason), team: isPar ? team : undefined },
            isPar ? "thread" : "iteration",
            team.body,
          );
        }
        break;
      case "barrier": {
        const { text, span } = node.block;
        if (around.team?.name !== text)
          this.work.report(
            inconsistent(span, `A barrier must stand directly in the par block that it names, and ${text} is not that block.`),
          );
        const inner = {
          invariants: this.take(around, node.invariants),
          frozen: sealed(node.body, "the body of a barrier belongs to no thread."),
        };
        this.apart(inner, "barrier", node.body);
        break;
      }
      case "invariant": {
        const kept = freezing(variablesIn([node.assertion]), `the invariant ${node.name} depends on it.`);
        this.apart({ frozen: kept, invariants: new Map(invariants).set(node.name, true) }, "invariant block", node.body);
        break;
      }
      case "atomic":
        this.apart({ frozen, invariants: this.take(around, node.invariants) }, "atomic block", node.body);
        break;
      default:
        for (const each of blocksOf(node).flat()) this.statement(around, each);
    }
  }

  private refuseInWand({ kind, span }: Statement): void {
    const keyword = this.work.keyword(span);
    this.work.report(
      kind === "synchronise" || kind === "atomic"
        ? inconsistent(keyword, `The proof of a wand is never run, so it cannot use \`${this.work.quote(keyword)}\`.`)
        : inconsistent(span, "The proof of a wand may have only ghost statements, and no loop, jump or `by`."),
    );
  }

  private take(around: Surroundings, names: readonly Name[]): Map<string, boolean> {
    const invariants = new Map(around.invariants);
    for (const { text, span } of names) {
      if (!invariants.has(text)) this.work.report(illTyped(span, `There is no invariant ${text} around this place.`));
      else if (!invariants.get(text)) this.work.report(inconsistent(span, `The invariant ${text} is already taken here.`));
      else invariants.set(text, false);
    }
    return invariants;
  }

  /** A method that takes a lock may wait for ever in spite of its measure, and one that commits a lock does so only if it is run. */
  private refuseSynchronisation(step: Statement): void {
    const reached = new Set(step.kind === "invoke" ? [step.callee.routine] : []);
    for (const id of reached) {
      const callee = this.work.routine(id);
      const { body, contract, parameters } = callee;
      const promised = () =>
        contract.ensures.map((each) =>
          transplant(
            this.work,
            callee,
            each,
            parameters.map((one) => use(one)),
          ),
        );
      if (body ? allStatements(body).some(synchronises) : allExpressions(promised()).some(isCommitted)) {
        this.work.report(
          inconsistent(step.span, `The argument after \`by\` is never run, so it cannot use ${id}, which synchronises.`),
        );
        return;
      }
      for (const each of expressionsIn(body ?? [])) if (each.kind === "call") reached.add(each.callee.routine);
    }
  }
}
