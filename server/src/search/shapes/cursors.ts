// Candidates for the invariant of a loop. Each reference that the loop uses gets a role:
//
//     closed    list(cur)                                        an instance starts at it
//     open      acc(prev.val) && acc(prev.next)                  the fields of its node, and the instances below that no other has
//     none                                                       it owns nothing, or what it owns stays outside the loop
//
// A cursor that moves leaves a wand behind, from the instance at the cursor to the instance at which it started.
import { access, eq, given, implies, ne, not, NULL, or, use } from "../../trees/build";
import { spelled } from "../../core/origin";
import type { Expr, PredicateInstance, Variable, Wand } from "../../core/expressions";
import type { Predicate, While } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, assignedIn, conjuncts, isPure, statementExpressions } from "../../core/traversal";
import { BOOL } from "../../core/types";
import { newSpan } from "../blocks";
import type { Gatherer } from "./gather";
import { type Cursor, gatherCursor, guardsOf, type Invariant, ownedBy, type Passed } from "./invariants";
import { type Amount, amountKey, attempt, instancesIn, nodeOf, scaled, type State } from "./state";
import { type Assignment, type GhostVariables } from "./variables";

/** More are seldom right, and each costs a walk through the body. */
const MOST_CANDIDATES = 60;
const COST = { closed: 0, open: 1, guard: 0.5, witness: 0.6, bare: 1.5, none: 3, unmoved: 2 };

interface Choice {
  readonly cursors: readonly Cursor[];
  readonly cost: number;
  readonly states: readonly State[];
}

export class CursorCandidates {
  private readonly modified: ReadonlySet<string>;
  private readonly mentioned: readonly Expr[];

  constructor(
    private readonly gatherer: Gatherer,
    private readonly ghosts: GhostVariables,
    private readonly loop: While,
    /** Those in scope that the method reads. */
    private readonly variables: readonly Variable[],
    /** Before the loop, less what its own invariants hold. */
    private readonly entry: readonly State[],
  ) {
    this.modified = assignedIn(loop.body);
    this.mentioned = allExpressions(allStatements([loop]).flatMap(statementExpressions));
  }

  /** Those whose cursors can be had before the loop, the likeliest first. */
  *invariants(): Generator<Invariant> {
    const isGiven = (name: string): boolean => this.loop.invariants.some((each) => !isPure(each) && freeNames(each).has(name));
    let choices: Choice[] = [{ cursors: this.given(), cost: 0, states: this.entry }];
    for (const variable of this.references().filter(({ name }) =>
      this.mentioned.some((each) => each.kind === "variable" && each.name === name),
    )) {
      const moves = this.modified.has(variable.name) && !isGiven(variable.name);
      const roles = this.roles(variable);
      choices = choices
        .flatMap((choice) => [
          { ...choice, cost: choice.cost + (moves ? COST.none : 0) },
          ...roles.flatMap((cursor) => {
            const states = this.gathered(choice.states, cursor);
            return states
              ? [
                  {
                    cursors: [...choice.cursors, cursor],
                    states,
                    cost: choice.cost + costOf(cursor) + (moves ? 0 : COST.unmoved),
                  },
                ]
              : [];
          }),
        ])
        .sort((a, b) => a.cost - b.cost)
        .slice(0, MOST_CANDIDATES);
    }
    for (const { cursors, states } of choices) {
      const starts: Assignment[] = [];
      const passed = cursors.flatMap((cursor) => this.passed(cursor, states, starts));
      yield {
        cursors,
        children: cursors.flatMap((each) => this.children(each)),
        facts: this.facts(cursors),
        passed,
        carried: [],
        starts,
      };
    }
  }

  /** The instances that the loop's own invariants hold at a reference that moves. They may lack their wands. */
  private given(): Cursor[] {
    return this.loop.invariants.flatMap(conjuncts).flatMap((clause): Cursor[] => {
      const held = clause.kind === "binary" && clause.operator === "implies" ? clause.right : clause;
      if (held.kind !== "acc" || held.location.kind !== "predicate") return [];
      const { location, amount } = held;
      const root = location.args.at(nodeOf(this.gatherer.predicate(location.predicate)).root);
      const variable = this.variables.find(
        ({ name }) => root?.kind === "variable" && root.name === name && this.modified.has(name),
      );
      const cursor = variable && { variable, instance: access(location, amount), isGuarded: held !== clause, isGiven: true };
      return cursor && shapeOf(ownedBy(cursor)) === shapeOf(clause) ? [cursor] : [];
    });
  }

  private references(): Variable[] {
    return this.variables.filter(({ type }) => type.kind === "ref");
  }

  private gathered(states: readonly State[], cursor: Cursor): State[] | undefined {
    return attempt(() => states.flatMap((each) => gatherCursor(this.gatherer, each, cursor)));
  }

  private holds(fact: Expr, states = this.entry): boolean {
    return states.every((each) => this.gatherer.assume(each, fact, each.store, false).length === 0);
  }

  private roles(variable: Variable): Cursor[] {
    const node = use(variable);
    const held = this.entry.flatMap(({ heap }) => heap).flatMap((each) => (each.kind === "wand" ? [] : [each.amount]));
    const amounts = [...new Map([undefined, ...held].map((each) => [amountKey(each), each])).values()];
    const mayBeNull = !this.holds(ne(node, NULL));
    const feasible = (role: (amount: Amount) => Cursor): Cursor[] => {
      const possible = amounts.map(role).filter((each) => this.gathered(this.entry, each));
      // Nothing is held at null, so that does not tell the amount.
      return this.holds(eq(node, NULL)) ? possible : possible.slice(0, 1);
    };
    const ofPredicates = this.gatherer.program.predicates.flatMap((predicate) =>
      this.instancesAt(predicate, variable).flatMap(({ location, witness }) => {
        const closed = (isGuarded: boolean) => (amount: Amount) => ({
          variable,
          instance: access(location, amount),
          isGuarded,
          witness,
        });
        const open = (isGuarded: boolean) => (amount: Amount) => ({
          ...closed(isGuarded)(amount),
          fields: nodeOf(predicate).fields.flatMap((each) =>
            each.kind === "acc" && each.location.kind === "field"
              ? [access({ ...each.location, receiver: node }, scaled(each.amount, amount))]
              : [],
          ),
        });
        const excludesNull =
          predicate.body?.kind === "acc" || (predicate.body?.kind === "binary" && predicate.body.operator === "and");
        const isMoving = this.modified.has(variable.name) && !witness;
        return [
          closed(false),
          ...(excludesNull ? [closed(true)] : []),
          ...(isMoving ? [open(false)] : []),
          ...(isMoving && mayBeNull ? [open(true)] : []),
        ].flatMap(feasible);
      }),
    );
    const touched = this.mentioned.flatMap((each) =>
      each.kind === "field" && shapeOf(each.receiver) === shapeOf(node) ? [each] : [],
    );
    const bare = (amount: Amount): Cursor => ({
      variable,
      fields: distinct(touched).map((each) => access(each, amount)),
      isGuarded: false,
    });
    return [...ofPredicates, ...(touched.length > 0 ? feasible(bare) : [])];
  }

  /** With the variable as its node, and other variables for the other arguments. */
  private instancesAt(predicate: Predicate, variable: Variable): { location: PredicateInstance; witness?: Variable }[] {
    const { root } = nodeOf(predicate);
    if (root < 0) return [];
    const recursive = instancesIn(predicate.body ? [predicate.body] : []).filter((each) => each.predicate === predicate.name);
    const varying = predicate.parameters.find(
      (parameter, index) => index !== root && recursive.some(({ args }) => shapeOf(args[index]) !== shapeOf(use(parameter))),
    );
    const witness =
      varying && this.modified.has(variable.name)
        ? this.ghosts.at(this.loop, spelled(varying), varying.type, variable.name)
        : undefined;
    const lists = predicate.parameters.reduce<Expr[][]>(
      (starts, parameter, index) => {
        const { type } = parameter;
        const others = this.variables.filter((each) => each !== variable && each.type.kind === type.kind).map(use);
        const options =
          index === root
            ? [use(variable)]
            : [...others, ...(type.kind === "ref" ? [NULL] : []), ...(witness && parameter === varying ? [use(witness)] : [])];
        return starts.flatMap((start) => options.map((each) => [...start, each]));
      },
      [[]],
    );
    return lists.map((args) => ({
      location: { kind: "predicate", type: BOOL, span: newSpan(), predicate: predicate.name, args },
      witness: args.some((each) => each.kind === "variable" && each.name === witness?.name) ? witness : undefined,
    }));
  }

  private children(cursor: Cursor): Expr[] {
    const { variable, instance, fields } = cursor;
    const { predicates } = this.gatherer.program;
    if (!fields) return [];
    // Below a node of no predicate there may be whatever some predicate has at such a field.
    return distinct(
      (instance ? [this.gatherer.predicate(instance.location.predicate)] : predicates).flatMap((predicate) => {
        const { parameters, body } = predicate;
        const values = new Map(parameters.map(({ name }, index) => [name, instance?.location.args[index] ?? use(variable)]));
        const isHeld = (expr: Expr): boolean =>
          expr.kind !== "field" || fields.some(({ location }) => shapeOf(location) === shapeOf(expr));
        return body
          ? guardedInstances(replaceVariables(body, values), instance?.amount ?? fields[0].amount).filter((each) =>
              allExpressions([each]).every(isHeld),
            )
          : [];
      }),
    ).map((each) => given(guardsOf(cursor), each));
  }

  private passed(cursor: Cursor, states: readonly State[], starts: Assignment[]): Passed[] {
    const { variable, instance, fields, isGuarded, witness } = cursor;
    if (!instance || !this.modified.has(variable.name)) return [];
    const wand = (left: Expr, right: Expr): Wand => ({ kind: "wand", type: BOOL, span: newSpan(), left, right });
    const { location } = instance;
    const unmoved = this.variables.filter(({ name }) => !this.modified.has(name));
    const atStart = (arg: Expr): Expr => {
      if (arg.kind !== "variable" || !(this.modified.has(arg.name) || arg.name === witness?.name)) return arg;
      const same = unmoved.find((each) => each.type.kind === arg.type.kind && this.holds(eq(use(each), arg), states));
      if (same || this.holds(eq(arg, NULL), states)) return same ? use(same) : NULL;
      const target = this.ghosts.at(this.loop, `${this.ghosts.hintOf(arg)}AtEntry`, arg.type);
      if (!starts.some((each) => each.target === target)) starts.push({ target, value: arg });
      return use(target);
    };
    const from = (start: Expr): Expr => ({
      ...instance,
      location: {
        ...location,
        args: location.args.map((each) => (shapeOf(each) === shapeOf(use(variable)) ? start : atStart(each))),
      },
    });
    // A cursor that trails another, or the last node of a list that is being built, has no node at first.
    if (this.holds(eq(use(variable), NULL))) {
      const heads = new Set([...unmoved, ...this.variables].filter((each) => each !== variable && each.type.kind === "ref"));
      return fields
        ? [...heads].map((head) => ({ cursor, wand: wand(instance, from(use(head))), guards: guardsOf(cursor) }))
        : [];
    }
    const start = atStart(use(variable));
    if (fields || !isGuarded) return [{ cursor, wand: wand(instance, from(start)), guards: guardsOf(cursor) }];
    const whole = given(this.holds(ne(use(variable), NULL)) ? [] : [ne(start, NULL)], from(start));
    return [{ cursor, wand: wand(ownedBy(cursor), whole), guards: [] }];
  }

  /** Which references are equal or null: always, or by the loop's flags, or by whether a cursor is null. The plainest come first. */
  private facts(cursors: readonly Cursor[]): Expr[] {
    const references = this.references().map(use);
    const moving = references.filter(({ name }) => this.modified.has(name));
    const plain = moving.flatMap((a, index) =>
      [NULL, ...references.filter((b) => !moving.slice(0, index + 1).includes(b))].flatMap((b) => [ne(a, b), eq(a, b)]),
    );
    const ofFields = cursors.flatMap((cursor) => {
      const { variable, instance, fields } = cursor;
      const own = fields ?? (instance ? nodeOf(this.gatherer.predicate(instance.location.predicate)).fields : []);
      const links = own.flatMap((each) =>
        each.kind === "acc" && each.location.kind === "field" && each.location.type.kind === "ref"
          ? [{ ...each.location, receiver: use(variable) }]
          : [],
      );
      const others = references.filter(({ name }) => name !== variable.name);
      const ahead = cursors.flatMap((each) => (each.fields ? [] : [use(each.variable)]));
      return links
        .flatMap((link): Expr[] => {
          const toOthers = others.map((each) => eq(link, each));
          // A cursor that trails another down a tree is its parent on the side that the code has chosen.
          const sides =
            links.length > 1
              ? testsAt(this.loop, variable, this.variables).flatMap((test) => toOthers.map((each) => implies(test, each)))
              : [];
          if (!fields && instance)
            return [ne(link, NULL), eq(link, NULL), ...toOthers, ...sides].map((body) => ({
              kind: "unfolding",
              type: BOOL,
              span: newSpan(),
              access: instance,
              body,
            }));
          const either = ahead.flatMap((a, index) => ahead.slice(index + 1).map((b) => or(eq(link, a), eq(link, b))));
          return [ne(link, NULL), eq(link, NULL), ...toOthers, ...either];
        })
        .map((each) => given(guardsOf(cursor), each));
    });
    const flags = this.variables.filter(({ name, type }) => type.kind === "bool" && this.modified.has(name)).map(use);
    const conditions = [...flags, ...cursors.filter(({ fields }) => fields).flatMap(guardsOf)].flatMap((each) => [
      each,
      not(each),
    ]);
    return [...plain, ...ofFields, ...conditions.flatMap((condition) => plain.map((each) => implies(condition, each)))];
  }
}

/** The loop's tests of a node's numbers, made of this variable's node, and their opposites. */
export function testsAt(loop: While, variable: Variable, scope: readonly Variable[]): Expr[] {
  const conditions = allStatements(loop.body).flatMap((each) => (each.kind === "if" ? [each.condition] : []));
  const isVisible = (name: string): boolean => scope.some((each) => each.name === name);
  return distinct(
    conditions
      .filter((test) => allExpressions([test]).some((each) => each.kind === "field" && each.type.kind !== "ref"))
      .map((test) => rewrite(test, (each) => (each.kind === "variable" && each.type.kind === "ref" ? use(variable) : undefined)))
      .filter((test) => [...freeNames(test)].every(isVisible))
      .flatMap((test) => [test, not(test)]),
  );
}

function costOf({ instance, fields, isGuarded, witness }: Cursor): number {
  return (!instance ? COST.bare : fields ? COST.open : COST.closed) + (isGuarded ? COST.guard : 0) + (witness ? COST.witness : 0);
}

export function distinct<Node extends Expr>(exprs: readonly Node[]): Node[] {
  return [...new Map(exprs.map((each) => [shapeOf(each), each])).values()];
}

/** The instances of a predicate's body, each under those of its conditions that are about a field. */
function guardedInstances(body: Expr, scale: Amount): Expr[] {
  const under = (condition: Expr, part: Expr): Expr[] =>
    guardedInstances(part, scale).map((each) =>
      allExpressions([condition]).some(({ kind }) => kind === "field") ? implies(condition, each) : each,
    );
  if (instancesIn([body]).length === 0) return [];
  if (body.kind === "acc") return [access(body.location, scaled(body.amount, scale))];
  if (body.kind === "conditional") return [...under(body.condition, body.then), ...under(not(body.condition), body.otherwise)];
  if (body.kind !== "binary") return [];
  return body.operator === "and"
    ? [body.left, body.right].flatMap((each) => guardedInstances(each, scale))
    : under(body.left, body.right);
}
