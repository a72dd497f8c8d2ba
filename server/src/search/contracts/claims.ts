// What a contract might say of one reference: an instance of one of the file's predicates, or fields.
import { access, implies, ne, NULL, UNPLACED, use } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { Method, Predicate, Program } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, bodyExpressions, conjuncts, contractExpressions } from "../../core/traversal";
import { BOOL } from "../../core/types";
import { instancesIn, nodeOf } from "../shapes/state";

export interface Claim {
  readonly subject: Variable;
  /** `optional` is an instance unless the reference is null, and `nonempty` one that rules null out. */
  readonly kind: "nothing" | "optional" | "instance" | "nonempty" | "fields";
  /** For any amount; no amount is all of it. */
  readonly clauses: (amount?: Expr) => Expr[];
}

export const isInstance = ({ kind }: Claim): boolean => kind !== "nothing" && kind !== "fields";

const fieldsIn = (roots: readonly Expr[]): string[] =>
  allExpressions(roots).flatMap((each) => (each.kind === "field" ? [each.field] : []));

export class Claims {
  /** Those of one reference that hold a field that the method touches, or that it or a callee names. */
  readonly predicates: readonly Predicate[];

  constructor(
    program: Program,
    slice: Program,
    private readonly method: Method,
  ) {
    const stated = [...bodyExpressions(method), ...[...slice.methods, ...slice.functions].flatMap(contractExpressions)];
    const touched = fieldsIn(stated);
    const named = instancesIn(stated).map(({ predicate }) => predicate);
    this.predicates = program.predicates.filter(
      ({ name, parameters, body }) =>
        parameters.length === 1 &&
        parameters[0].type.kind === "ref" &&
        (named.includes(name) || fieldsIn(body ? [body] : []).some((each) => touched.includes(each))),
    );
  }

  /** Of a parameter at the start, the weakest first. */
  before(subject: Variable): Claim[] {
    const exists = shapeOf(ne(use(subject), NULL));
    const isKnown = this.method.requires.flatMap(conjuncts).some((each) => shapeOf(each) === exists);
    const instances = this.predicates.flatMap((each) => {
      if (isKnown) return [instance(subject, each, "instance")];
      return allowsNull(each)
        ? [instance(subject, each, "instance"), instance(subject, each, "nonempty")]
        : [instance(subject, each, "optional"), instance(subject, each, "instance")];
    });
    return [nothing(subject), ...instances, ...this.fields(subject)];
  }

  /** Of a result at the end, the strongest first. */
  after(subject: Variable): Claim[] {
    const instances = this.predicates.flatMap((each) => [
      instance(subject, each, "instance"),
      ...(allowsNull(each) ? [] : [instance(subject, each, "optional")]),
    ]);
    return [...instances, nothing(subject)];
  }

  /** Of a parameter at the end: what came in, or the instance that its fields have become. */
  back(claim: Claim): Claim[] {
    const { subject, kind } = claim;
    if (kind === "nothing") return [claim];
    if (kind === "fields") return [claim, ...this.after(subject)];
    return [kind === "nonempty" ? { ...claim, clauses: (amount) => claim.clauses(amount).slice(1) } : claim, nothing(subject)];
  }

  /** Those that the body touches, and the whole node of each predicate. */
  private fields(subject: Variable): Claim[] {
    const touched = allExpressions(bodyExpressions(this.method)).filter(
      (each) => each.kind === "field" && each.receiver.kind === "variable" && each.receiver.name === subject.name,
    );
    const nodes = this.predicates.map((each) =>
      allExpressions(
        nodeOf(each).fields.map((held) => replaceVariables(held, new Map([[each.parameters[0].name, use(subject)]]))),
      ),
    );
    const sets = [touched, ...nodes].map(
      (parts) => new Map(parts.flatMap((each) => (each.kind === "field" ? [[each.field, each]] : []))),
    );
    const distinct = new Map(sets.filter(({ size }) => size > 0).map((each) => [[...each.keys()].sort().join(), each]));
    return [...distinct.values()].map((fields) => ({
      subject,
      kind: "fields",
      clauses: (amount) => [...fields.values()].map((each) => access(each, amount)),
    }));
  }
}

function nothing(subject: Variable): Claim {
  return { subject, kind: "nothing", clauses: () => [] };
}

function instance(subject: Variable, { name }: Predicate, kind: "optional" | "instance" | "nonempty"): Claim {
  const exists = ne(use(subject), NULL);
  const clauses = (amount?: Expr): Expr[] => {
    const held = access({ kind: "predicate", type: BOOL, span: UNPLACED, predicate: name, args: [use(subject)] }, amount);
    return kind === "optional" ? [implies(exists, held)] : kind === "nonempty" ? [exists, held] : [held];
  };
  return { subject, kind, clauses };
}

/** It holds its fields only under a condition. */
function allowsNull({ body }: Predicate): boolean {
  return body !== undefined && !conjuncts(body).some((each) => each.kind === "acc" && each.location.kind === "field");
}
