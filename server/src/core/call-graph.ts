// Who calls whom, and the recursive groups that this makes.
import { remember } from "./maps";
import type { Member } from "./program";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "./traversal";

export class CallGraph {
  private readonly members: ReadonlyMap<string, Member>;
  private readonly callees = new Map<string, readonly string[]>();
  private readonly reached = new Map<string, ReadonlySet<string>>();

  constructor(members: readonly Member[]) {
    this.members = new Map(members.map((each) => [each.name, each]));
  }

  /** Of a method, the methods that it calls, and the one whose proof is its own; otherwise the functions applied and the predicates unfolded, in the contract too. */
  uses(name: string): readonly string[] {
    return remember(this.callees, name, () => {
      const member = this.members.get(name);
      if (!member) return [];
      if (member.kind === "method")
        return [
          ...allStatements(member.body ?? []).flatMap((each) => (each.kind === "call" ? [each.method] : [])),
          ...(member.provedAs === undefined ? [] : [member.provedAs]),
        ];
      const names = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]).flatMap((each) =>
        each.kind === "application" ? [each.name] : each.kind === "unfolding" ? [each.access.location.predicate] : [],
      );
      return [...new Set(names)];
    });
  }

  /** The functions or methods to which one or more calls lead. */
  reach(name: string): ReadonlySet<string> {
    return remember(this.reached, name, () => {
      const calls = (caller: string) => this.uses(caller).filter((each) => this.members.get(each)?.kind !== "predicate");
      const seen = new Set(calls(name));
      for (const each of seen) for (const next of calls(each)) seen.add(next);
      return seen;
    });
  }

  /** Whether two functions, or two methods, call each other. With the same name twice: whether it is recursive. */
  recursive(a: string, b: string): boolean {
    return this.reach(a).has(b) && this.reach(b).has(a);
  }
}
