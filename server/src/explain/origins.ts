// A term has no origin. Those that spell a member of a struct, a global or a logic function are taken from the member's own text.
import type { Application, DomainApplication, Expr } from "../core/expressions";
import { remember } from "../core/maps";
import type { Origin } from "../core/origin";
import type { Member } from "../core/program";
import { allExpressions, bodyExpressions, contractExpressions } from "../core/traversal";

const known = new WeakMap<Member, ReadonlyMap<string, Origin | undefined>>();

/** The operand that names a block. */
const NAMES: Partial<Record<string, number>> = { object: 0, member: 2 };

function naming(expr: Expr): { readonly key: string; readonly node: Expr } | undefined {
  if (expr.kind === "application") return { key: `function ${expr.name}`, node: expr };
  if (expr.kind !== "domainApplication") return undefined;
  const place = NAMES[expr.memory ?? ""];
  const node = place === undefined ? undefined : expr.args[place];
  return node?.kind === "integer" ? { key: `${expr.name} ${node.value}`, node } : undefined;
}

export function withOrigin(member: Member, expr: Application | DomainApplication): Expr {
  const own = naming(expr);
  const origins = remember(known, member, () => {
    const all = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]).flatMap(
      (each) => naming(each) ?? [],
    );
    return new Map(
      all.filter(({ node }) => node.origin?.around ?? node.origin?.moments).map(({ key, node }) => [key, node.origin]),
    );
  });
  const origin = own && origins.get(own.key);
  if (!origin) return expr;
  return own.node === expr
    ? { ...expr, origin }
    : { ...expr, args: expr.args.map((each) => (each === own.node ? { ...each, origin } : each)) };
}
