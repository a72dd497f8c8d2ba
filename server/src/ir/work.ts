// What a pass may ask for while it works on one member.
import type { Diagnostic } from "../core/diagnostics";
import { encoding, spelled, uniqueName, written } from "../core/origin";
import type { Span } from "../core/span";
import type { Abandoned, Expansion } from "../frontend/problems";
import { declare, use } from "./build";
import { type Declarations, instanceName } from "./declarations";
import { instantiate } from "./passes/generics";
import { allExpressions, allStatements, boundBy, declaredBy, headingOf, rebuildRoutine } from "./traversal";
import type { Callee, Class, Expr, Routine, Statement, Variable } from "./tree";
import { substituteType, type Type } from "./types";

/** The member uses a routine that has a static error, which is reported at that routine. */
export class BrokenDependency extends Error {}

/** Hands out the names of the variables of one member. */
export class Names {
  private readonly taken = new Set<string>();
  private counter = 0;

  reserve(name: string): void {
    this.taken.add(name);
  }

  /** One that no source text has. */
  invent(hint: string): string {
    let name = uniqueName(hint, ++this.counter);
    while (this.taken.has(name)) name = uniqueName(hint, ++this.counter);
    return name;
  }

  /** A variable that the user has named. It keeps that name if no other has had it. */
  named(name: string, type: Type, span: Span): Variable {
    const variable = this.taken.has(name) ? { name: this.invent(name), type, span, origin: written(name) } : { name, type, span };
    this.reserve(variable.name);
    return variable;
  }

  /** A variable of Krait's, which is shown as the hint. */
  temporary(hint: string, type: Type, span: Span): Variable {
    return { name: this.invent(hint), type, span, origin: encoding(hint) };
  }

  /** Another variable that is shown like this one. */
  twin(variable: Variable): Variable {
    const { type, span, origin } = variable;
    return { name: this.invent(spelled(variable)), type, span, origin: origin ?? written(variable.name) };
  }
}

/** The text at a span, on one line and not too long for a message. */
export type Quote = (span: Span) => string;

export function quote(texts: ReadonlyMap<string, string>, { file, start, end }: Span): string {
  const text = (texts.get(file) ?? "").slice(start, Math.min(end, start + 200)).replace(/\s+/g, " ");
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** The first word of a statement, to blame in place of all its lines. */
export function keywordOf(texts: ReadonlyMap<string, string>, span: Span): Span {
  return firstWord(span, quote(texts, span));
}

const firstWord = (span: Span, text: string): Span => ({ ...span, end: span.start + (/^\w+/.exec(text)?.[0].length ?? 1) });

export class Work {
  readonly diagnostics: Diagnostic[] = [];
  readonly names = new Names();
  /** The routines that were looked at. The member need not be lowered again while these stay the same. */
  readonly consulted = new Map<string, Routine | undefined>();

  private self?: string;

  constructor(
    readonly declarations: Declarations,
    readonly quote: Quote,
    readonly expansion: Expansion,
  ) {}

  /** Keeps new names clear of those that the routine has. */
  enter(routine: Routine): void {
    const { parameters, result, body = [] } = routine;
    this.self = routine.kind === "constructor" ? result?.name : routine.hasReceiver ? parameters[0].name : undefined;
    const variables = [...headingOf(routine), ...allStatements(body).flatMap(declaredBy)];
    for (const { name } of variables) this.names.reserve(name);
    rebuildRoutine(routine, (expr) => {
      for (const { name } of boundBy(expr)) this.names.reserve(name);
      return expr;
    });
  }

  /** Whether it is the routine's receiver, or the object that it constructs. That is never null, and never assigned to. */
  isSelf(expr: Expr | undefined): boolean {
    return expr?.kind === "variable" && expr.name === this.self;
  }

  report({ diagnostic }: Abandoned): void {
    this.diagnostics.push(diagnostic);
  }

  keyword(span: Span): Span {
    return firstWord(span, this.quote(span));
  }

  /** Keeps the present value of an expression in a variable, which goes by the expression's text. */
  remember(value: Expr): { readonly statement: Statement; readonly variable: Expr } {
    const variable = this.names.temporary(this.quote(value.span), value.type, value.span);
    return { statement: declare(variable, value), variable: use(variable) };
  }

  routine(id: string): Routine {
    const routine = this.declarations.routines.get(id);
    this.consulted.set(id, routine);
    if (!routine) throw new BrokenDependency();
    return routine;
  }

  /** At its type arguments, and without the statements of its body. */
  instance({ routine, typeArgs }: Callee): Routine {
    return instantiate({ ...this.routine(routine), body: undefined }, typeArgs);
  }

  /** At its type arguments. */
  yieldsOf({ routine, typeArgs }: Callee): Pick<Variable, "name" | "type">[] {
    const { yields, typeParameters } = this.routine(routine);
    return yields.map(({ name, type }) => ({ name, type: substituteType(type, typeParameters, typeArgs) }));
  }

  nameOf({ routine, typeArgs }: Callee): string {
    return instanceName(this.routine(routine), typeArgs);
  }

  /** With its fields at the type's arguments. */
  classOf(type: Type): Class {
    const declared = this.declarations.classes.get(type.name);
    if (!declared) throw new BrokenDependency();
    const fields = declared.fields.map((each) => ({ ...each, type: substituteType(each.type, declared.type.args, type.args) }));
    return { ...declared, type, fields };
  }
}

/** All parts of the expressions, and of what `inside` gives for each routine that they may lead to. */
export function reachedFrom(work: Work, roots: readonly Expr[], inside: (routine: Routine) => readonly Expr[]): Expr[] {
  const [found, routines] = [new Array<Expr[]>(), new Set<string>()];
  const visit = (exprs: readonly Expr[]) => {
    const parts = allExpressions(exprs);
    found.push(parts);
    for (const each of parts) if ("callee" in each) routines.add(each.callee.routine);
  };
  visit(roots);
  for (const id of routines) {
    const routine = work.routine(id);
    for (const each of routine.overriders ?? []) routines.add(each);
    visit(inside(routine));
  }
  return found.flat();
}
