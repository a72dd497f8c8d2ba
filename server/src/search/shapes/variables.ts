// Ghost variables. One is assigned wherever a value might be wanted later, and those that nothing reads are taken out again.
import { use, variable } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { remember } from "../../core/maps";
import { spelled, uniqueName } from "../../core/origin";
import type { Block, Method, Program, Statement } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions, allStatements, statementExpressions, substatements } from "../../core/traversal";
import type { Type } from "../../core/types";
import { isNew, newSpan, replaceLeaves, withBlocks } from "../blocks";

export interface Assignment {
  readonly target: Variable;
  readonly value: Expr;
}

export const assignment = ({ target, value }: Assignment): Statement => ({
  kind: "assign",
  span: newSpan(),
  target: use(target),
  value,
});

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export class GhostVariables {
  readonly all: Variable[] = [];
  private readonly bySite = new Map<object, Map<string, Variable>>();
  private readonly hints = new Map<string, string>();

  constructor(private readonly program: Program) {}

  /** The same for the same site and hint. Variants are different variables that would have one name. */
  at(site: object, hint: string, type: Type, variant = ""): Variable {
    return remember(
      remember(this.bySite, site, () => new Map<string, Variable>()),
      `${hint} ${variant}`,
      () => {
        const made = variable(uniqueName("ghost", this.all.length), type);
        this.all.push(made);
        this.hints.set(made.name, hint.replace(/\W/g, ""));
        return made;
      },
    );
  }

  hintOf(named: Variable): string {
    return this.hints.get(named.name) ?? spelled(named);
  }

  /** The method with only those that are read, each declared under a name that is free. */
  declared(method: Method): Method {
    let body = method.body ?? [];
    const isGhost = (statement: Statement): boolean => statement.kind === "assign" && this.hints.has(statement.target.name);
    const used = namesIn(allStatements(body).flatMap((each) => (isGhost(each) ? [] : statementExpressions(each))));
    for (const name of used)
      for (const each of allStatements(body))
        if (each.kind === "assign" && each.target.name === name) for (const read of namesIn([each.value])) used.add(read);
    body = replaceLeaves(body, (each) => (each.kind === "assign" && isGhost(each) && !used.has(each.target.name) ? [] : [each]));

    const { fields, predicates, functions, methods, domains } = this.program;
    const locals = allStatements(body).flatMap((each) => (each.kind === "declare" ? [each.variable] : []));
    const bound = allExpressions([
      ...method.requires,
      ...method.ensures,
      ...allStatements(body).flatMap(statementExpressions),
    ]).flatMap((each) => ("variables" in each ? each.variables : []));
    const globals = [
      ...fields,
      ...predicates,
      ...functions,
      ...methods,
      ...domains,
      ...domains.flatMap((each) => each.functions),
    ];
    const taken = new Set([...globals, ...method.parameters, ...method.results, ...locals, ...bound].map(spelled));
    const names = new Map<string, Expr>();
    for (const ghost of this.all.filter(({ name }) => used.has(name))) {
      let name = this.hintOf(ghost);
      for (let number = 2; taken.has(name); number++) name = `${this.hintOf(ghost)}${number}`;
      taken.add(name);
      names.set(ghost.name, use({ name, type: ghost.type }));
      body = withDeclaration(body, ghost.name, { kind: "declare", span: newSpan(), variable: variable(name, ghost.type) });
    }
    return { ...method, body: renamed(body, names) };
  }
}

function namesIn(exprs: readonly Expr[]): Set<string> {
  return new Set(allExpressions(exprs).flatMap((each) => (each.kind === "variable" ? [each.name] : [])));
}

/** In the innermost block that has all its uses. */
function withDeclaration(block: Block, name: string, declaration: Statement): Block {
  const mentions = (statements: Block): boolean => namesIn(allStatements(statements).flatMap(statementExpressions)).has(name);
  const users = block.filter((each) => mentions([each]));
  const [first] = users;
  const isInBoth = first.kind === "if" && mentions(first.then) && mentions(first.otherwise);
  if (users.length > 1 || isInBoth || namesIn(statementExpressions(first)).has(name) || !mentions(substatements(first)))
    return block.toSpliced(block.indexOf(first), 0, declaration);
  return block.with(
    block.indexOf(first),
    withBlocks(first, (inner) => (mentions(inner) ? withDeclaration(inner, name, declaration) : inner)),
  );
}

function renamed(block: Block, names: ReadonlyMap<string, Expr>): Block {
  const rename = (expr: Expr): Expr =>
    [...namesIn([expr])].some((each) => names.has(each)) ? replaceVariables(expr, names) : expr;
  return block.map((original): Statement => {
    const each = withBlocks(original, (inner) => renamed(inner, names));
    if (each.kind === "while") return { ...each, condition: rename(each.condition), invariants: each.invariants.map(rename) };
    if (each.kind === "if") return { ...each, condition: rename(each.condition) };
    if (each.kind === "assign") {
      const target = rename(each.target);
      return { ...each, target: target.kind === "variable" ? target : each.target, value: rename(each.value) };
    }
    if (!isNew(each)) return each;
    if (each.kind === "assert") return { ...each, assertion: rename(each.assertion) };
    if (each.kind === "package" || each.kind === "apply")
      return { ...each, wand: { ...each.wand, left: rename(each.wand.left), right: rename(each.wand.right) } };
    if (each.kind !== "fold" && each.kind !== "unfold") return each;
    const { location } = each.access;
    return { ...each, access: { ...each.access, location: { ...location, args: location.args.map(rename) } } };
  });
}
