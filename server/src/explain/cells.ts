// The cells of arrays and of memory that a function with pointers names, and their values: `s->top = \old(s->top) + 1`.
import { element, eq, rebuild } from "../trees/build";
import type { Expr } from "../core/expressions";
import { remember } from "../core/maps";
import type { Member } from "../core/program";
import { shapeOf } from "../trees/shapes";
import { allExpressions, bodyExpressions, contractExpressions } from "../core/traversal";
import type { Term } from "../logic/term";
import { aliasOf } from "./facts";
import type { Viewpoint } from "./viewpoint";

/** Each may take the solver. */
const MOST_CELLS = 10;

const known = new WeakMap<Member, Expr[]>();

/** Those that it writes, as reads with no checks. */
function cellsOf(member: Member): Expr[] {
  const parts = allExpressions([...bodyExpressions(member), ...contractExpressions(member)]);
  const operations = parts.filter((each) => each.kind === "domainApplication");
  const cells = parts.flatMap((each): Expr[] => {
    if (each.kind === "collection" && each.operator === "update" && each.args[2].type.kind !== "seq")
      return [element(each.args[0], each.args[1])];
    if (each.kind !== "domainApplication" || each.memory !== "store") return [];
    const load = operations.find(({ memory, domain }) => memory === "load" && domain === each.domain);
    return load ? [{ ...load, args: each.args.slice(0, -1) }] : [];
  });
  const unchecked = (cell: Expr) =>
    rebuild(cell, (each) => {
      if (each.kind === "asserting") return each.body;
      if ("machine" in each && each.machine?.overflow === "fails") return { ...each, machine: undefined };
      return each.kind === "collection" ? { ...each, total: true } : each;
    });
  return [...new Map(cells.map(unchecked).map((each) => [shapeOf(each), each])).values()];
}

/** Each of them whose value can be said there, with that value. */
export function cellValues(at: Viewpoint): { readonly cell: Expr; readonly value: Expr }[] {
  const { member } = at.run;
  if (member.kind !== "method" || !member.infersInvariants) return [];
  const cells = remember(known, member, () => cellsOf(member)).filter((each) => at.canWrite(each));
  return cells.slice(0, MOST_CELLS).flatMap((cell) => {
    const term = lastWritten(at, at.context.history.resolve(at.run.evaluate(cell, at.state, at.path)));
    const value = term && aliasOf(at, term, cell);
    return value && at.accepts(eq(cell, value)) ? [{ cell, value }] : [];
  });
}

/** Follows a read back through the writes to other cells. */
function lastWritten(at: Viewpoint, read: Term): Term | undefined {
  const { t, vocabulary } = at.run;
  const keys = read.args.slice(1);
  for (let whole = read.args.at(0); whole?.kind === "application"; whole = at.context.history.resolve(whole.args[0])) {
    if (whole.symbol.role !== "update" && vocabulary.domainFunctions.get(whole.symbol)?.memory !== "store") return undefined;
    const { args } = whole;
    const isSame = t.all(keys.map((each, i) => t.eq(each, args[i + 1])));
    if (isSame === t.true || at.proves(isSame)) return args.at(-1);
    if (!at.proves(t.not(isSame))) return undefined;
  }
  return undefined;
}
