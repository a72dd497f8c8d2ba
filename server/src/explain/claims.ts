// What hovers and the panel claim, as data, and the words for it. The tests give each claim back to the engine to judge.
import type { Expr, Resource } from "../core/expressions";
import type { Printer } from "../core/printer";
import type { Remark } from "../results/proof";
import type { Location } from "./history";
import type { Viewpoint } from "./viewpoint";

export type Amount =
  { readonly is: "exactly" | "at least"; readonly amount: Expr } | { readonly is: "positive"; readonly amount?: undefined };

/** Separate permissions. With `more`, there are others, which cannot be written. */
export interface Permissions {
  readonly permissions: readonly Expr[];
  readonly more: boolean;
}

/** The location that the cursor is on. */
interface Access {
  readonly at: Viewpoint;
  readonly resource: Resource;
  readonly location: Location;
}

interface List<Kind extends string> extends Permissions {
  readonly kind: Kind;
  readonly at: Viewpoint;
  readonly label: string;
  /** The word for an empty list. With none, the line is left out. */
  readonly empty?: string;
}

export type Claim =
  | (Access & Amount & { readonly kind: "amount"; readonly label: string; readonly branches: boolean })
  | (Access & { readonly kind: "value"; readonly value: Expr })
  /** Unfolding the instance gives some of the location, or if `nested` an instance that leads to it. */
  | (Access & { readonly kind: "inside"; readonly instance: Expr; readonly nested: boolean; readonly isAll: boolean })
  | List<"held">
  /** They may be lacking. */
  | List<"asked">
  | { readonly kind: "fact"; readonly at: Viewpoint; readonly fact: Expr }
  /** With these clauses for a precondition the body verifies, and with less of any permission among them it does not. */
  | { readonly kind: "needs"; readonly at: Viewpoint; readonly clauses: readonly Expr[]; readonly permissions: readonly Expr[] }
  /** The body verifies with only the `rest` of its precondition. */
  | { readonly kind: "unused"; readonly at: Viewpoint; readonly rest: readonly Expr[]; readonly permissions: readonly Expr[] }
  /** It quotes the program or tells its history, which no assertion can express. */
  | ({ readonly kind: "remark" } & Remark);

export const remark = (text: string, place?: Remark["place"]): Claim => ({ kind: "remark", text, ...(place && { place }) });

export function remarksOf(claim: Claim, printer: Printer): Remark[] {
  const code = (expr: Expr): string => `\`${printer.expression(expr)}\``;
  const listed = (label: string, items: readonly string[], empty?: string): Remark[] => {
    const text = items.length > 0 ? items.join(", ") : empty;
    return text === undefined ? [] : [{ text: `${label}: ${text}` }];
  };
  switch (claim.kind) {
    case "amount": {
      const amount = claim.amount ? `${claim.is === "at least" ? "at least " : ""}${code(claim.amount)}` : "a positive amount";
      return listed(claim.label, [amount, ...(claim.branches ? ["which depends on the branch taken"] : [])]);
    }
    case "value":
      return listed("Value", [code(claim.value)]);
    case "inside":
      return [{ text: `${claim.isAll ? "It" : "More of it"} is inside ${code(claim.instance)}, which is folded` }];
    case "held":
    case "asked": {
      const rest = `${claim.permissions.length > 0 ? "and more" : "something"} that cannot be written here`;
      return listed(claim.label, [...claim.permissions.map(code), ...(claim.more ? [rest] : [])], claim.empty);
    }
    case "fact":
      return [{ text: code(claim.fact) }];
    case "needs":
      return listed("The body needs", claim.permissions.map(code), "no permission");
    case "unused":
      return listed("Required but never used", claim.permissions.map(code));
    case "remark":
      return [{ text: claim.text, place: claim.place }];
  }
}
