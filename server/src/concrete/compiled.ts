// The interpreter for long runs: a method over numbers and flat arrays, translated to JavaScript. It gives up on all else, and on
// any number that a double does not hold exactly. The text that it makes holds only numbers and names of its own.
import type { Assumption } from "../core/assumptions";
import type { Binary, CollectionOperation, Expr, Unary, Variable, VariableUse } from "../core/expressions";
import { isWritten } from "../core/origin";
import type { Block, Call, Method, Program, Statement } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, conjuncts } from "../core/traversal";
import { wrapped } from "./integers";
import type { Reason, WentWrong } from "./outcome";

/** A place at which a variable gets an arbitrary value. An array has that in all its elements. */
export interface Source {
  readonly variable: Variable;
  /** Absent for a parameter or a result. */
  readonly statement?: Statement;
  /** It is in a method that has been called, which may be the first one again. */
  readonly isCalled: boolean;
}

export type Ending =
  | { readonly kind: "finished" | "discarded" | "undecided" }
  /** The run has read a variable that has not been given a value. */
  | { readonly kind: "open"; readonly sources: readonly Source[] }
  /** There is no statement if a postcondition is false. */
  | {
      readonly kind: "wrong";
      readonly outcome: WentWrong;
      readonly statement?: Statement;
      readonly variables: readonly Variable[];
    };

export interface LongRun {
  readonly ending: Ending;
  readonly steps: number;
  /** Of the variables of an ending that is `wrong`. One that has none has NaN. */
  readonly values: readonly (number | Float64Array)[];
}

/** What the translation of one method knows at one place. */
interface Context {
  readonly method: Method;
  readonly isCalled: boolean;
  readonly variables: readonly Variable[];
  readonly statement?: Statement;
  readonly site: Span;
  /** The labels that a `goto` can reach by leaving blocks. */
  readonly exits: readonly string[];
}

const LONGEST_ARRAY = 20_000_000;
const DEEPEST_CALL = 2000;
/** In units of fuel. */
const SLOW_STEP = 100;
/** A loop counts in a local variable, which is faster, and settles up after so much. */
const BATCH = 1000;
const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const COMPARISONS: Partial<Record<Binary["operator"], string>> = { eq: "===", ne: "!==", lt: "<", le: "<=", gt: ">", ge: ">=" };
const EXACT: Partial<Record<Binary["operator"], (a: bigint, b: bigint) => bigint | undefined>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  bitAnd: (a, b) => a & b,
  bitOr: (a, b) => a | b,
  bitXor: (a, b) => a ^ b,
  shiftLeft: (a, b) => (b < 0n || b > 64n ? undefined : a << b),
  shiftRight: (a, b) => (b < 0n ? undefined : a >> b),
};
const QUICK: Partial<Record<Binary["operator"], string>> = { add: "+", sub: "-", mul: "*" };

/** A method whose callers must find out from its body what it does. */
export const lacksContract = ({ body, infersInvariants, requires, ensures }: Method): boolean =>
  body !== undefined && infersInvariants === true && ![...requires, ...ensures].some(isWritten);

class Halt extends Error {
  ending: Ending = { kind: "undecided" };
}

export class CompiledMethod {
  readonly sources: Source[] = [];
  /** What the translation calls where a step is rare or ends the run. */
  private readonly helpers: ((a: number, b: number) => number)[] = [];
  private readonly functions = new Map<Method, string>();
  private readonly texts: string[] = [];
  /** It is made once, since most runs of a search end early. */
  private readonly halt = new Halt();
  private readonly start: (given: Float64Array, fuel: Float64Array, last: unknown[]) => void;
  private temporaries = 0;

  constructor(
    private readonly program: Program,
    method: Method,
    private readonly assume: readonly Assumption[] = [],
  ) {
    const own = this.functionOf(method, true);
    const text = `${this.texts.join("\n")}\n${own}(0);`;
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- closures are twenty times slower
    const made = new Function("helpers", "given", "fuel", "last", text);
    this.start = (...args) => void Reflect.apply(made, undefined, [this.helpers, ...args]);
  }

  /** `fuel` is about the number of statements that the run may go through. */
  run(given: ReadonlyMap<Source, number>, fuel: number): LongRun {
    const [left, last]: [Float64Array, (number | Float64Array)[][]] = [Float64Array.of(fuel), []];
    const fits = ({ variable: { bounds, type } }: Source, value: number): boolean =>
      Number.isSafeInteger(value) &&
      (type.kind !== "bool" || value === 0 || value === 1) &&
      (!bounds || (bounds.least <= value && value <= bounds.most));
    if (![...given].every((each) => fits(...each))) return { ending: { kind: "discarded" }, steps: 0, values: [] };
    let ending: Ending = { kind: "finished" };
    try {
      this.start(
        Float64Array.from(this.sources, (each) => given.get(each) ?? NaN),
        left,
        last,
      );
    } catch (error) {
      if (error !== this.halt) throw error;
      ({ ending } = this.halt);
    }
    return { ending, steps: fuel - left[0], values: last.at(0) ?? [] };
  }

  private stop(ending: Ending): never {
    this.halt.ending = ending;
    throw this.halt;
  }

  private helper(work: (a: number, b: number) => number, ...args: string[]): string {
    return `helpers[${this.helpers.push(work) - 1}](${args.join()})`;
  }

  private ends(kind: "discarded" | "undecided"): string {
    return this.helper(() => this.stop({ kind }));
  }

  private failure({ method, site, statement, variables }: Context, reason: Reason, focus: Span): Ending {
    return { kind: "wrong", outcome: { kind: "wrong", member: method.name, reason, span: site, focus }, statement, variables };
  }

  private fails(context: Context, reason: Reason, focus: Span): string {
    return this.helper(() => this.stop(this.failure(context, reason, focus)));
  }

  private nameOf({ variables }: Context, { name }: Pick<Variable, "name">): string {
    return `v${variables.findIndex((each) => each.name === name)}`;
  }

  private temporary(): string {
    return `t${this.temporaries++}`;
  }

  private arbitrary({ statement, isCalled }: Context, variable: Variable): string {
    return `given[${this.sources.push({ variable, statement, isCalled }) - 1}]`;
  }

  private functionOf(method: Method, isStart = false): string {
    const known = this.functions.get(method);
    if (known) return known;
    const name = `m${this.texts.push("") - 1}`;
    if (!isStart) this.functions.set(method, name);
    const [place, first] = [this.texts.length - 1, this.temporaries];
    const { parameters, results, requires, ensures, body = [], span } = method;
    const locals = allStatements(body).flatMap((each) => (each.kind === "declare" ? [each.variable] : []));
    const variables = [...new Map([...parameters, ...results, ...locals].map((each) => [each.name, each])).values()];
    const context: Context = { method, isCalled: !isStart, variables, site: span, exits: [] };
    const names = (some: readonly Variable[]): string[] => some.map((each) => this.nameOf(context, each));
    const text = [
      `if (depth > ${DEEPEST_CALL} || (fuel[0] -= ${allStatements(body).length}) < 0) ${this.ends("undecided")};`,
      ...(isStart ? [...parameters, ...results] : results).map(
        (each) => `${this.nameOf(context, each)} = ${this.arbitrary(context, each)};`,
      ),
      ...requires.map((each) => this.claim({ ...context, site: each.span }, each, isStart)),
      this.block(context, body),
      ...ensures.map((each) => this.claim({ ...context, site: each.span }, each, false)),
    ];
    const passed = isStart ? [] : names(parameters);
    const temporaries = Array.from({ length: this.temporaries - first }, (_, offset) => `t${first + offset}`);
    const own = ["unused", ...names(variables).slice(passed.length), ...temporaries].map((each) => `${each} = NaN`);
    this.texts[place] = `function ${name}(${["depth", ...passed].join()}) { let spent = 0, ${own.join()};
      try { ${text.join("\n")} } catch (halt) { last.push([${names(variables).join()}]); throw halt; } finally { fuel[0] -= spent; }
      return [${names(results).join()}]; }`;
    return name;
  }

  /** A label ends a block of JavaScript that starts with the block that it is in. A jump may skip a declaration. */
  private block(outer: Context, statements: Block): string {
    const labelsFrom = (place: number): string[] =>
      statements.slice(place).flatMap((each) => (each.kind === "label" ? [each.name] : []));
    const skippable = labelsFrom(0).length > 0 ? statements.filter((each) => each.kind === "declare") : [];
    const text = statements.reduce((before, statement, place) => {
      const context = { ...outer, statement, site: statement.span, exits: [...outer.exits, ...labelsFrom(place + 1).reverse()] };
      return `${statement.kind === "label" ? `l${context.exits.length}: { ${before} }` : before}\n${this.statement(context, statement)}`;
    }, "");
    return `${skippable.map(({ variable }) => `${this.nameOf(outer, variable)} = NaN;`).join("")}${text}`;
  }

  private statement(context: Context, statement: Statement): string {
    const invariants = (clauses: readonly Expr[]): string =>
      clauses.map((each) => this.claim({ ...context, site: each.span }, each, false)).join("");
    switch (statement.kind) {
      case "declare":
        return `${this.nameOf(context, statement.variable)} = ${this.arbitrary(context, statement.variable)};`;
      case "assign":
        return this.assignment(context, statement.target, statement.value);
      case "assert":
      case "assume": {
        const { kind, under, assertion } = statement;
        const assumed = under ? this.assume.includes(under) : kind === "assume";
        return assumed || kind === "assert" ? this.claim(context, assertion, assumed) : "";
      }
      case "call":
        return this.call(context, statement);
      case "block":
        return this.block(context, statement.body);
      case "if":
        return `if (${this.number(context, statement.condition)}) { ${this.block(context, statement.then)} } else { ${this.block(context, statement.otherwise)} }`;
      case "while": {
        const { condition, body, decreases } = statement;
        if (decreases.length > 0) return `${this.ends("undecided")};`;
        const cost = 1 + allStatements(body).filter(({ kind }) => kind === "assign" || kind === "assert").length;
        return `for (;;) { if ((spent += ${cost}) > ${BATCH}) { if ((fuel[0] -= spent) < 0) ${this.ends("undecided")}; spent = 0; } ${invariants(statement.invariants)}
          if (!${this.number({ ...context, site: condition.span }, condition)}) break; ${this.block(context, body)} }`;
      }
      case "label":
        return invariants(statement.invariants);
      case "goto":
        return context.exits.includes(statement.label)
          ? `break l${context.exits.indexOf(statement.label)};`
          : `${this.ends("undecided")};`;
      default:
        return `${this.ends("undecided")};`;
    }
  }

  /** Until an assumption gives it a size, an array is just the number that it is to be filled with. */
  private claim(context: Context, assertion: Expr, assumed: boolean): string {
    const texts = conjuncts(assertion).map((fact) => {
      const otherwise = assumed ? this.ends("discarded") : this.fails(context, "assertion.false", fact.span);
      const test = `if (!${this.number(context, fact)}) ${otherwise};`;
      const { left, right } = assumed && fact.kind === "binary" && fact.operator === "eq" ? fact : { left: fact, right: fact };
      if (left.kind !== "collection" || left.operator !== "size" || !isFlatArray(left.args[0])) return test;
      const [array, size] = [this.nameOf(context, left.args[0]), this.temporary()];
      return `if (typeof ${array} === "number") { ${size} = ${this.number(context, right)}; if (${size} < 0) ${otherwise};
        if (${size} > ${LONGEST_ARRAY} || (fuel[0] -= ${size}) < 0) ${this.ends("undecided")};
        ${array} = new Float64Array(${size}).fill(${array}); } ${test}`;
    });
    return texts.join("");
  }

  /** Each array belongs to one variable, so it can be changed in place. */
  private assignment(context: Context, target: Variable, value: Expr): string {
    if (value.kind === "asserting")
      return `${this.claim(context, value.assertion, false)} ${this.assignment(context, target, value.body)}`;
    const name = this.nameOf(context, target);
    const isInPlace =
      value.kind === "collection" &&
      value.operator === "update" &&
      isFlatArray(value.args[0]) &&
      value.args[0].name === target.name;
    if (!isInPlace) return `${name} = ${this.copy(context, value)};`;
    const [index, stored] = [this.temporary(), this.temporary()];
    return `${index} = ${this.number(context, value.args[1])}; ${stored} = +${this.number(context, value.args[2])};
      ${this.checkIndex(context, value, index)}; ${name}[${index}] = ${stored};`;
  }

  private copy(context: Context, value: Expr): string {
    if (value.kind === "collection" && value.operator === "literal" && value.type.kind === "seq")
      return `(fuel[0] -= ${value.args.length}, new Float64Array([${value.args.map((each) => this.number(context, each)).join()}]))`;
    if (!isFlatArray(value)) return `+${this.number(context, value)}`;
    return `(fuel[0] -= ${this.array(context, value)}.length, ${this.nameOf(context, value)}.slice())`;
  }

  private call(context: Context, statement: Call): string {
    const { method: name, args, targets } = statement;
    const callee = this.program.methods.find((each) => each.name === name);
    const isFree = callee && !callee.body && callee.requires.length + callee.ensures.length === 0;
    if (!callee || !(isFree || lacksContract(callee))) return `${this.ends("undecided")};`;
    const values = args.map((each) => this.copy(context, each));
    const names = targets.map((each) => this.nameOf(context, each));
    if (!isFree) return `[${names.join()}] = ${this.functionOf(callee)}(${["depth + 1", ...values].join()});`;
    const results = targets.map(
      (each, place) => `${names[place]} = ${this.arbitrary(context, { ...each, bounds: callee.results[place].bounds })}`,
    );
    return `${[...values, ...results].join(";")};`;
  }

  private array(context: Context, expr: Expr): string {
    if (!isFlatArray(expr)) return this.ends("undecided");
    const name = this.nameOf(context, expr);
    return `(typeof ${name} === "number" ? ${this.ends("undecided")} : ${name})`;
  }

  private checkIndex(context: Context, { args, total }: CollectionOperation, index: string): string {
    const outside = (reason: Reason): string => (total ? this.ends("undecided") : this.fails(context, reason, args[1].span));
    return `(${index} < 0 && ${outside("seq.index.negative")}, ${index} >= ${this.array(context, args[0])}.length && ${outside("seq.index.length")})`;
  }

  private read({ name }: Variable, value: string): string {
    const open = this.helper(() =>
      this.stop({ kind: "open", sources: this.sources.filter(({ variable }) => variable.name === name) }),
    );
    return `(${value} === ${value} ? ${value} : ${open})`;
  }

  /** A Boolean may come as JavaScript's, or as 0 or 1. */
  private number(context: Context, expr: Expr): string {
    const inner = (part: Expr): string => this.number(context, part);
    if (expr.type.kind !== "int" && expr.type.kind !== "bool") return this.ends("undecided");
    switch (expr.kind) {
      case "integer":
        return isSafe(expr.value) ? `(${expr.value})` : this.ends("undecided");
      case "boolean":
        return String(expr.value);
      case "variable":
        return this.read(expr, this.nameOf(context, expr));
      case "unary":
        if (expr.operator === "not") return `(!${inner(expr.operand)})`;
        return this.arithmetic(context, expr, expr.operator === "cast" ? "add" : "sub", "0", inner(expr.operand));
      case "binary":
        return this.binary(context, expr);
      case "conditional":
        return `(${inner(expr.condition)} ? ${inner(expr.then)} : ${inner(expr.otherwise)})`;
      case "asserting":
        return `(${inner(expr.assertion)} ? ${inner(expr.body)} : ${this.fails(context, "assertion.false", expr.assertion.span)})`;
      case "collection": {
        const [array, place] = expr.args;
        if (expr.operator === "size") return `${this.array(context, array)}.length`;
        if (expr.operator !== "index" || !isFlatArray(array)) return this.ends("undecided");
        const index = this.temporary();
        const element = this.read(array, `${this.nameOf(context, array)}[${index}]`);
        return `(${index} = ${inner(place)}, ${this.checkIndex(context, expr, index)}, ${element})`;
      }
      default:
        return this.ends("undecided");
    }
  }

  private binary(context: Context, expr: Binary): string {
    const { operator, left, right, total, machine } = expr;
    const comparison = COMPARISONS[operator];
    // Rounding a large constant does not change how it compares with an exact number.
    const operand = (own: Expr, other: Expr): string =>
      comparison && own.kind === "integer" && other.kind !== "integer" ? `(${own.value})` : this.number(context, own);
    const [a, b] = [operand(left, right), operand(right, left)];
    if (comparison) return `(+${a} ${comparison} +${b})`;
    if (operator === "and" || operator === "or") return `(${a} ${operator === "and" ? "&&" : "||"} ${b})`;
    if (operator === "implies") return `(!${a} || ${b})`;
    if (EXACT[operator]) return this.arithmetic(context, expr, operator, a, b);
    const [x, y, rest] = [this.temporary(), this.temporary(), this.temporary()];
    const byZero = total ? this.ends("undecided") : this.fails(context, "division.by.zero", right.span);
    // The one quotient that overflows is left to the ordinary interpreter.
    const overflow = machine ? `${y} === -1 && ${x} === ${machine.least} && ${this.ends("undecided")},` : "";
    const quotient = `(${x} - ${rest}) / ${y}`;
    const value =
      operator === "mod"
        ? `${rest} < 0 ? ${rest} + Math.abs(${y}) : ${rest}`
        : operator === "div"
          ? `${quotient} - (${rest} < 0 ? Math.sign(${y}) : 0)`
          : operator === "remainder"
            ? rest
            : quotient;
    return `(${x} = ${a}, ${y} = ${b}, ${y} === 0 && ${byZero}, ${overflow} ${rest} = ${x} % ${y}, ${value})`;
  }

  /** A double is exact as long as the result is small. Any other is computed again, with big integers. */
  private arithmetic(
    context: Context,
    { machine, span }: Unary | Binary,
    operator: Binary["operator"],
    a: string,
    b: string,
  ): string {
    const slowly = (x: number, y: number): number => {
      const exact = EXACT[operator]?.(BigInt(x), BigInt(y)) ?? this.stop({ kind: "undecided" });
      const value = machine ? wrapped(exact, machine) : exact;
      if (value !== exact && machine?.overflow === "fails")
        this.stop(this.assume.includes("no-overflow") ? { kind: "discarded" } : this.failure(context, "integer.overflow", span));
      return isSafe(value) ? Number(value) : this.stop({ kind: "undecided" });
    };
    const [x, y, result] = [this.temporary(), this.temporary(), this.temporary()];
    const slow = `(fuel[0] -= ${SLOW_STEP}, ${this.helper(slowly, x, y)})`;
    const [least, most] = [
      machine && isSafe(machine.least) ? machine.least : -SAFE,
      machine && isSafe(machine.most) ? machine.most : SAFE,
    ];
    const sign = QUICK[operator];
    const quick = sign && `${result} = ${x} ${sign} ${y}, ${least} <= ${result} && ${result} <= ${most} ? ${result} : ${slow}`;
    return `(${x} = ${a}, ${y} = ${b}, ${quick ?? slow})`;
  }
}

const isSafe = (value: bigint): boolean => -SAFE <= value && value <= SAFE;

function isFlatArray(expr: Expr): expr is VariableUse {
  return expr.kind === "variable" && expr.type.kind === "seq" && ["int", "bool"].includes(expr.type.element.kind);
}
