// Copies of expressions and statements under other names, so that two bodies, or two copies of one, can stand in one method.
import type { Expr, Resource, Variable, Wand } from "../../core/expressions";
import { isHidden, spelled, uniqueName, written } from "../../core/origin";
import type { Block, Statement } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { withBlocks } from "../blocks";

/** A rule cannot be used on these members. The message completes "..., since". */
export class Inapplicable extends Error {}

export interface Renaming {
  /** Of every variable, bound ones too. */
  readonly variable: (name: string) => string;
  readonly label: (name: string) => string;
  /** The label that `old` with no label comes to mean. */
  readonly start?: string;
}

export const unchanged = (name: string): string => name;

const LEFT_SIDE = "lhs";
/** Front ends number their own names from 0. */
const FIRST_NUMBER = 1_000_000;
const MOST_STATEMENTS = 20_000;

/** Hands out new names, and keeps the size of one generated method in bounds. */
export class NameSupply {
  private statements = 0;

  constructor(private next = FIRST_NUMBER) {}

  name(hint: string): string {
    return uniqueName(hint, this.next++);
  }

  /** Gives each name a new one of its own, apart from those that are given. */
  renamer(given: Iterable<readonly [string, string]> = []): (name: string) => string {
    const known = new Map(given);
    return (name) => {
      const renamed = known.get(name) ?? this.name(name);
      known.set(name, renamed);
      return renamed;
    };
  }

  spend(): void {
    if (++this.statements > MOST_STATEMENTS)
      throw new Inapplicable("the code would grow too large when it is unrolled and inlined");
  }
}

export function renameVariable<Named extends Variable>(variable: Named, renaming: Renaming): Named {
  const name = renaming.variable(variable.name);
  return name === variable.name ? { ...variable } : { ...variable, name, origin: variable.origin ?? written(spelled(variable)) };
}

export function rename(root: Expr, renaming: Renaming): Expr {
  const visit = (expr: Expr) => rename(expr, renaming);
  const bind = (variable: Variable) => renameVariable(variable, renaming);
  return rewrite(root, (expr) => {
    switch (expr.kind) {
      case "variable":
        return renameVariable(expr, renaming);
      case "let":
        return { ...expr, variable: bind(expr.variable), value: visit(expr.value), body: visit(expr.body) };
      case "quantifier":
        return {
          ...expr,
          variables: expr.variables.map(bind),
          triggers: expr.triggers.map((each) => each.map(visit)),
          body: visit(expr.body),
        };
      case "old": {
        const name =
          expr.label === undefined ? renaming.start : expr.label === LEFT_SIDE ? LEFT_SIDE : renaming.label(expr.label);
        return {
          ...expr,
          label: name,
          origin: expr.origin ?? (name === expr.label ? undefined : written(expr.label ?? "call")),
          body: visit(expr.body),
        };
      }
      // Their answers depend on which frames are set aside, and that changes when code is unrolled or moved.
      // One that a front end has made only guards a fact that is true wherever the location is held.
      case "perm":
      case "forperm":
      case "inhaleExhale":
        if (isHidden(expr) && expr.kind === "perm") return undefined;
        throw new Inapplicable("the code asks how much permission is held, or has an inhale-exhale pair");
      default:
        return undefined;
    }
  });
}

/** The copy has no `decreases` clause and no `refute`, which say nothing about results. */
export function renameBlock(block: Block, renaming: Renaming): Block {
  return block
    .filter(({ kind }) => kind !== "refute")
    .map((each) => withBlocks(renameOwn(each, renaming), (inner) => renameBlock(inner, renaming)));
}

function renameOwn(statement: Statement, renaming: Renaming): Statement {
  const visit = (expr: Expr) => rename(expr, renaming);
  const named = <Named extends Variable>(variable: Named) => renameVariable(variable, renaming);
  const wand = (expr: Wand): Wand => ({ ...expr, left: visit(expr.left), right: visit(expr.right) });
  const resource = (expr: Resource): Resource =>
    expr.kind === "wand"
      ? wand(expr)
      : expr.kind === "field"
        ? { ...expr, receiver: visit(expr.receiver) }
        : { ...expr, args: expr.args.map(visit) };
  switch (statement.kind) {
    case "declare":
      return { ...statement, variable: named(statement.variable) };
    case "assign":
      return { ...statement, target: named(statement.target), value: visit(statement.value) };
    case "write":
      return {
        ...statement,
        target: { ...statement.target, receiver: visit(statement.target.receiver) },
        value: visit(statement.value),
      };
    case "new":
      return { ...statement, target: named(statement.target) };
    case "call":
      return { ...statement, args: statement.args.map(visit), targets: statement.targets.map(named) };
    case "inhale":
    case "exhale":
    case "assert":
    case "assume":
    case "refute":
    case "cut":
      return { ...statement, assertion: visit(statement.assertion) };
    case "fold":
    case "unfold": {
      const { access } = statement;
      const location = { ...access.location, args: access.location.args.map(visit) };
      return { ...statement, access: { ...access, location, amount: access.amount && visit(access.amount) } };
    }
    case "package":
    case "apply":
      return { ...statement, wand: wand(statement.wand) };
    case "havoc": {
      const { variables, condition } = statement;
      return {
        ...statement,
        variables: variables.map(named),
        condition: condition && visit(condition),
        resource: resource(statement.resource),
      };
    }
    case "block":
      return statement;
    case "isolated":
      return { ...statement, mustEnd: undefined };
    case "if":
      return { ...statement, condition: visit(statement.condition) };
    case "while":
      return { ...statement, condition: visit(statement.condition), invariants: statement.invariants.map(visit), decreases: [] };
    case "label":
      return { ...statement, name: renaming.label(statement.name), invariants: statement.invariants.map(visit) };
    case "goto":
      return { ...statement, label: renaming.label(statement.label) };
  }
}
