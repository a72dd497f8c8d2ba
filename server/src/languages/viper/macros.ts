// Expands macros on the syntax tree. Variables and labels that a macro binds get fresh names, so they capture nothing.
import type { Related } from "../../core/diagnostics";
import type { MacroUse, Span } from "../../core/span";
import { counted, type Expansion, MAX_DEPTH, tooDeep } from "../../frontend/problems";
import type { ScopeIndex } from "../../frontend/scope-index";
import type { Binding, Block, Call, Contract, Decreases, Expr, Macro, Name, New, Statement, TypeSyntax } from "./syntax/tree";
import { ASCRIPTION, labelsOf, localsOf } from "./syntax/tree";

export interface MacroEnvironment {
  readonly hasMacros: boolean;
  readonly expansion: Expansion;
  /** For the editor. It is told of the names that expansion takes away: those of macros and of their parameters. */
  readonly index?: ScopeIndex;
  macro(name: string): Macro | undefined;
  isGlobal(name: string): boolean;
  /** A name that is new in the declaration. */
  fresh(name: string): string;
  report(span: Span, message: string, related?: Related): void;
}

/** One expansion in progress; the text of the declaration itself is the outermost, and has no `use`. */
interface Frame {
  readonly use?: MacroUse;
  readonly args: ReadonlyMap<string, Argument>;
  readonly renamed: ReadonlyMap<string, string>;
}

/** An argument is expanded where it is used, but in the frame that it was written in. */
interface Argument {
  readonly parameter: Name;
  readonly expr: Expr;
  readonly frame: Frame;
}

const OUTERMOST: Frame = { args: new Map(), renamed: new Map() };

function at(span: Span, { use }: Frame): Span {
  return use ? { file: span.file, start: span.start, end: span.end, use } : span;
}

function frameOf(macro: string, span: Span, parameters: readonly Name[], given: readonly Expr[], frame: Frame): Frame {
  const args = new Map(parameters.map((parameter, i) => [parameter.text, { parameter, expr: given[i], frame }]));
  return { use: { macro, span }, args, renamed: OUTERMOST.renamed };
}

type Kind = "an expression" | "a statement";

/** The uses that lead from the macro to one more use of it in this frame. */
function cycleThrough(macro: string, frame: Frame): string[] | undefined {
  const chain = [macro];
  for (let use = frame.use; use; use = use.span.use) {
    chain.push(use.macro);
    if (use.macro === macro) return chain.reverse();
  }
  return undefined;
}

function mismatch({ body, parameters }: Macro, given: number, needed: Kind): string | undefined {
  const offered = body.kind === "block" ? "a statement" : "an expression";
  if (offered !== needed) return `stands for ${offered}, but ${needed} is needed here`;
  return given === parameters.length ? undefined : `takes ${counted(parameters.length, "argument")}, but is given ${given}`;
}

export class Expander {
  private depth = 0;
  /** Nodes are counted from the first use of a macro. */
  private isExpanding = false;
  /** The macros that have been reported as recursive. */
  private readonly recursive = new Set<string>();
  /** For the editor, each argument that has been passed, and those that have been put in. */
  private readonly passed = new Map<Expr, Frame>();
  private readonly used = new Set<Expr>();

  constructor(private readonly environment: MacroEnvironment) {}

  /** The body with a missing name for each parameter. */
  alone({ name, parameters, body }: Macro): Macro["body"] {
    const args = parameters.map((each): Name => ({ ...each, text: "", span: { ...each.span, end: each.span.start } }));
    const frame = frameOf(name.text, name.span, parameters, args, OUTERMOST);
    return body.kind === "block"
      ? { ...body, body: this.block(body.body, this.bind(labelsOf(body.body), frame)) }
      : this.expression(body, frame);
  }

  *unusedArguments(): Generator<Expr> {
    for (const [expr, frame] of this.passed) if (!this.used.has(expr)) yield this.expression(expr, frame);
  }

  contract({ requires, ensures, decreases }: Contract): Contract {
    return {
      requires: this.expressions(requires, OUTERMOST),
      ensures: this.expressions(ensures, OUTERMOST),
      decreases: this.decreases(decreases, OUTERMOST),
    };
  }

  expression(expr: Expr, frame = OUTERMOST): Expr {
    if (!this.environment.hasMacros) return expr;
    this.enter(expr.span, frame);
    const expanded = expr.kind === "name" || expr.kind === "call" ? this.reference(expr, frame) : this.compound(expr, frame);
    this.depth--;
    return "reveal" in expr && expr.reveal && expanded.kind === "call" ? { ...expanded, reveal: true } : expanded;
  }

  block(block: Block, outer = OUTERMOST): Block {
    if (!this.environment.hasMacros) return block;
    const frame = outer.use ? this.bind(localsOf(block), outer) : outer;
    const expanded: Statement[] = [];
    for (const statement of block) {
      this.enter(statement.span, frame);
      if (statement.kind !== "invocation") expanded.push(this.statement(statement, frame));
      else for (const each of this.invocation(statement.call, frame)) expanded.push(each);
      this.depth--;
    }
    return expanded;
  }

  private enter(span: Span, frame: Frame): void {
    if (++this.depth > MAX_DEPTH + 2) throw tooDeep(at(span, frame));
    if (this.isExpanding) this.environment.expansion.grow(1, at(span, frame));
  }

  private refer(span: Span, { text, span: declared }: Name): void {
    this.environment.index?.references.push({ span, target: { name: text, span: declared } });
  }

  /** The argument takes the place of the name at the span. */
  private take(span: Span, argument: Argument): Argument {
    this.refer(span, argument.parameter);
    if (this.environment.index) this.used.add(argument.expr);
    return argument;
  }

  private expressions(exprs: readonly Expr[], frame: Frame): Expr[] {
    const expanded: Expr[] = [];
    for (const expr of exprs) expanded.push(this.expression(expr, frame));
    return expanded;
  }

  private reference(expr: Name | Call, frame: Frame): Expr {
    const argument = expr.kind === "name" ? frame.args.get(expr.text) : undefined;
    if (argument) return this.expression(this.take(expr.span, argument).expr, argument.frame);
    const callee = this.name(expr.kind === "name" ? expr : expr.callee, frame);
    const macro = this.environment.macro(callee.text);
    if (!macro) return this.plain(expr, callee, frame);

    const inner = this.open(macro, callee, expr, frame, "an expression");
    if (!inner || macro.body.kind === "block") return { kind: "invalid", span: at(expr.span, frame) };
    const body = this.expression(macro.body, inner);
    if (expr.kind === "name" || !expr.ascribed) return body;
    if (body.kind === "call") return { ...body, ascribed: this.type(expr.ascribed, frame) };
    this.environment.report(at(expr.ascribed.span, frame), ASCRIPTION);
    return body;
  }

  private invocation(call: Name | Call, frame: Frame): Block {
    const argument = call.kind === "name" ? frame.args.get(call.text) : undefined;
    if (argument?.expr.kind === "call") return this.invocation(argument.expr, this.take(call.span, argument).frame);
    const callee = this.name(call.kind === "name" ? call : call.callee, frame);
    const macro = this.environment.macro(callee.text);
    if (!macro) return [{ kind: "invocation", call: this.plain(call, callee, frame), span: at(call.span, frame) }];

    const inner = this.open(macro, callee, call, frame, "a statement");
    if (!inner || macro.body.kind !== "block") return [{ kind: "block", body: [], span: at(call.span, frame) }];
    return this.block(macro.body.body, this.bind(labelsOf(macro.body.body), inner));
  }

  private plain(expr: Name | Call, callee: Name, frame: Frame): Name | Call {
    if (expr.kind === "name") return callee;
    const ascribed = expr.ascribed && this.type(expr.ascribed, frame);
    return {
      kind: "call",
      callee,
      args: this.expressions(expr.args, frame),
      ascribed,
      reveal: expr.reveal,
      span: at(expr.span, frame),
    };
  }

  /** The frame for the macro's body, unless this use of it is wrong. */
  private open(macro: Macro, callee: Name, call: Name | Call, frame: Frame, needed: Kind): Frame | undefined {
    const name = macro.name.text;
    const span = at(call.span, frame);
    const given = call.kind === "call" ? call.args : [];
    this.refer(callee.span, macro.name);
    const { index } = this.environment;
    index?.calls.push({ callee: { name, span: macro.name.span }, span, args: given.map((each) => each.span) });
    for (const each of index ? given : []) this.passed.set(each, frame);
    if (this.recursive.has(name)) return undefined;
    const cycle = cycleThrough(name, frame);
    const fault = cycle
      ? `is recursive (${cycle.join(" uses ")}), so its expansion would never end`
      : mismatch(macro, given.length, needed);
    if (cycle) this.recursive.add(name);
    if (fault) {
      this.environment.report(span, `The macro ${name} ${fault}.`, { span: macro.name.span, message: `${name} is defined here` });
      return undefined;
    }
    this.isExpanding = true;
    return frameOf(name, span, macro.parameters, given, frame);
  }

  /** A parameter in a binding place declares the name that was passed for it, so that one is not renamed. */
  private bind(names: readonly Name[], frame: Frame): Frame {
    if (!frame.use || names.length === 0) return frame;
    const renamed = new Map(frame.renamed);
    for (const { text } of names) if (!frame.args.has(text)) renamed.set(text, this.environment.fresh(text));
    return { ...frame, renamed };
  }

  private name(name: Name, frame: Frame): Name {
    if (!frame.use) return name;
    const argument = frame.args.get(name.text);
    if (argument?.expr.kind === "name") return this.name(argument.expr, this.take(name.span, argument).frame);
    if (argument) {
      const place = { span: at(name.span, frame), message: "The macro uses it here" };
      const message = `This argument of the macro ${frame.use.macro} must be a plain name.`;
      this.environment.report(at(argument.expr.span, argument.frame), message, place);
    }
    const renamed = frame.renamed.get(name.text);
    return { kind: "name", text: renamed ?? name.text, spelling: renamed && name.text, span: at(name.span, frame) };
  }

  /** In `x.f` a parameter called `f` counts if it stands for a declaration's name, and a macro unless `f` is a destructor too. */
  private fieldName(name: Name, frame: Frame): Name {
    const argument = frame.args.get(name.text);
    const macro = this.environment.isGlobal(name.text) ? undefined : this.environment.macro(name.text);
    const meaning = argument?.expr ?? (macro?.parameters.length === 0 ? macro.body : undefined);
    if (meaning?.kind === "name") {
      const field = argument ? this.fieldName(meaning, argument.frame) : { ...meaning, span: at(name.span, frame) };
      const counts = this.environment.isGlobal(field.text) || !this.environment.isGlobal(name.text);
      if (counts && argument) this.take(name.span, argument);
      else if (counts && macro) this.refer(name.span, macro.name);
      // In a macro on its own, it is not known which of the two is meant.
      if (counts || field.text === "") return field;
    }
    return { kind: "name", text: name.text, span: at(name.span, frame) };
  }

  private type(type: TypeSyntax, frame: Frame): TypeSyntax {
    if (!frame.use) return type;
    let passed = type.name;
    for (let each = frame.args.get(passed); each?.expr.kind === "name"; each = each.frame.args.get(passed))
      passed = each.expr.text;
    const name = this.environment.isGlobal(passed) ? passed : type.name;
    const parameter = frame.args.get(type.name)?.parameter;
    if (parameter && (name !== type.name || !this.environment.isGlobal(name)))
      this.refer({ ...type.span, end: type.span.start + type.name.length }, parameter);
    return { name, args: type.args.map((each) => this.type(each, frame)), span: at(type.span, frame) };
  }

  private bindings(bindings: readonly Binding[], frame: Frame): Binding[] {
    return bindings.map(({ name, type }) => ({ name: this.name(name, frame), type: this.type(type, frame) }));
  }

  private under(bindings: readonly Binding[], frame: Frame): Frame {
    return this.bind(
      bindings.map(({ name }) => name),
      frame,
    );
  }

  private compound(expr: Exclude<Expr, Name | Call>, frame: Frame): Expr {
    const span = at(expr.span, frame);
    switch (expr.kind) {
      case "integer":
        return { kind: "integer", value: expr.value, span };
      case "constant":
        return { kind: "constant", word: expr.word, span };
      case "invalid":
        return expr;
      case "operation":
        return { kind: "operation", operator: expr.operator, args: this.expressions(expr.args, frame), span };
      case "collection":
        return { ...expr, type: expr.type && this.type(expr.type, frame), args: this.expressions(expr.args, frame), span };
      case "selection":
        return {
          kind: "selection",
          receiver: this.expression(expr.receiver, frame),
          name: this.fieldName(expr.name, frame),
          span,
        };
      case "old":
        return { ...expr, label: expr.label && this.name(expr.label, frame), body: this.expression(expr.body, frame), span };
      case "let": {
        const inner = this.bind([expr.name], frame);
        const value = this.expression(expr.value, frame);
        return { ...expr, name: this.name(expr.name, inner), value, body: this.expression(expr.body, inner), span };
      }
      case "quantifier":
      case "forperm": {
        const inner = this.under(expr.variables, frame);
        const common = { variables: this.bindings(expr.variables, inner), body: this.expression(expr.body, inner), span };
        if (expr.kind === "forperm") return { ...expr, ...common, resource: this.expression(expr.resource, inner) };
        const triggers = expr.triggers.map((each) => ({
          ...each,
          terms: this.expressions(each.terms, inner),
          span: at(each.span, frame),
        }));
        return { ...expr, ...common, triggers };
      }
    }
  }

  private decreases(clauses: readonly Decreases[], frame: Frame): Decreases[] {
    return clauses.map(({ kind, measure, condition, span }) => ({
      kind,
      measure: this.expressions(measure, frame),
      condition: condition && this.expression(condition, frame),
      span: at(span, frame),
    }));
  }

  private value(value: Expr | New, frame: Frame): Expr | New {
    if (value.kind !== "new") return this.expression(value, frame);
    return { ...value, fields: value.fields?.map((each) => this.fieldName(each, frame)), span: at(value.span, frame) };
  }

  private statement(statement: Exclude<Statement, { kind: "invocation" }>, frame: Frame): Statement {
    const span = at(statement.span, frame);
    switch (statement.kind) {
      case "block":
        return { ...statement, body: this.block(statement.body, frame), span };
      case "variables":
        return { ...statement, variables: this.bindings(statement.variables, frame), span };
      case "wand":
        return { ...statement, name: this.name(statement.name, frame), wand: this.expression(statement.wand, frame), span };
      case "assignment":
        return {
          ...statement,
          targets: this.expressions(statement.targets, frame),
          value: this.value(statement.value, frame),
          span,
        };
      case "command":
        return { ...statement, operand: this.expression(statement.operand, frame), span };
      case "cut":
        return {
          ...statement,
          operand: this.expression(statement.operand, frame),
          body: this.block(statement.body, frame),
          span,
        };
      case "package":
        return { ...statement, wand: this.expression(statement.wand, frame), script: this.block(statement.script, frame), span };
      case "havoc": {
        const inner = this.under(statement.variables, frame);
        return {
          ...statement,
          variables: this.bindings(statement.variables, inner),
          body: this.expression(statement.body, inner),
          span,
        };
      }
      case "if": {
        const branches = statement.branches.map((branch) => ({
          condition: this.expression(branch.condition, frame),
          body: this.block(branch.body, frame),
          span: at(branch.span, frame),
        }));
        return { ...statement, branches, otherwise: this.block(statement.otherwise, frame), span };
      }
      case "while":
        return {
          ...statement,
          condition: this.expression(statement.condition, frame),
          invariants: this.expressions(statement.invariants, frame),
          decreases: this.decreases(statement.decreases, frame),
          body: this.block(statement.body, frame),
          span,
        };
      case "label":
        return {
          ...statement,
          name: this.name(statement.name, frame),
          invariants: this.expressions(statement.invariants, frame),
          span,
        };
      case "goto":
        return { ...statement, label: this.name(statement.label, frame), span };
    }
  }
}
