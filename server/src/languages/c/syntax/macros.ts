// Expands macros as gcc does (C11 6.10.3): arguments first, then the result again, and never a macro inside itself.
import type { Span } from "../../../core/span";
import { counted, staticError } from "../../../frontend/problems";
import { malformed, refuse } from "../problems";
import { broken, covering, type Dialect, isGhost, spell, type Token, tokenizeAt, words } from "./tokens";

export interface Macro {
  /** Absent if it is used without parentheses. */
  readonly parameters?: readonly string[];
  /** The last parameter takes all further arguments. */
  readonly variadic?: boolean;
  readonly body: readonly Token[];
  /** Of a standard header, or of the compiler. */
  readonly standard?: boolean;
}

/** What expansion needs to know of the preprocessor around it. */
export interface Surroundings {
  /** The value of a macro that has no body, such as `__LINE__`. */
  computed(name: Token): Token | undefined;
  /** Whether the compiler may have a macro of this name, of which Krait knows nothing. */
  isUnknown(name: string): boolean;
}

/** In a `condition`, the operand of `defined` is not expanded. */
type Mode = Dialect | "condition";

const MOST_NESTED = 200;
/** In tokens, besides a few for each token that is written. */
const MOST_EXPANDED = 500_000;
/** A macro of such a name, as `assert` is, must not swallow a clause. */
const CLAUSE_WORDS = words("assert requires ensures assigns loop invariant ghost");

/** The macro of a `#define`, from the tokens after its name. */
export function readMacro(name: Token, rest: readonly Token[]): Macro {
  const isFunction = rest.at(0)?.text === "(" && !rest[0].spaced;
  const close = isFunction ? rest.findIndex(({ text }) => text === ")") : -1;
  const body = rest.slice(close + 1);
  const paste = [body.at(0), body.at(-1)].find((each) => each?.text === "##");
  if (paste) malformed(paste.span, "`##` needs a token on each side.");
  if (!isFunction) return { body };
  const list = rest.slice(1, Math.max(close, 1));
  const shape = list.map(({ kind, text }) => (kind === "name" ? "x" : text)).join("");
  const names = list.filter(({ kind }) => kind === "name").map(({ text }) => text);
  if (close < 0 || !/^(?:(?:x,)*(?:x|x?\.\.\.))?$/.test(shape) || new Set(names).size < names.length)
    malformed(name.span, `The parameters of the macro ${name.text} must be different names with commas between them.`);
  const parameters = /(?:^|,)\.\.\.$/.test(shape) ? [...names, "__VA_ARGS__"] : names;
  const hash = body.find(({ text }, at) => text === "#" && !parameters.includes(body.at(at + 1)?.text ?? ""));
  if (hash) malformed(hash.span, "A parameter of the macro must follow `#`.");
  return { parameters, variadic: shape.endsWith("..."), body };
}

/** The tokens that are still to be expanded, and the macros that they lie inside. */
class Input {
  /** The next comes last. A macro's name marks the end of what it expanded to. */
  private readonly pending: (Token | string)[] = [];
  private at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly active: Set<string>,
  ) {}

  peek(): Token | undefined {
    for (let top = this.pending.at(-1); top !== undefined; top = this.pending.at(-1)) {
      if (typeof top !== "string") return top;
      this.active.delete(top);
      this.pending.pop();
    }
    return this.tokens.at(this.at);
  }

  next(): Token | undefined {
    const token = this.peek();
    if (this.pending.pop() === undefined) this.at++;
    return token && this.active.size > 0 && this.active.has(token.text) ? { ...token, painted: true } : token;
  }

  enter(macro: string, expansion: readonly Token[]): void {
    this.active.add(macro);
    this.pending.push(macro);
    for (let at = expansion.length - 1; at >= 0; at--) this.pending.push(expansion[at]);
  }
}

export class Macros {
  readonly defined = new Map<string, Macro>();
  private readonly active = new Set<string>();
  private allowance = MOST_EXPANDED;
  private depth = 0;

  constructor(private readonly surroundings: Surroundings) {}

  /** Of tokens as they are written. */
  expand(tokens: readonly Token[], mode: Mode = "c", done: Token[] = []): Token[] {
    this.allowance += 4 * tokens.length;
    return this.rescan(tokens, mode, done);
  }

  private rescan(tokens: readonly Token[], mode: Mode, done: Token[] = []): Token[] {
    const input = new Input(tokens, this.active);
    /** The space before a macro goes to the first token after it, even if it expands to nothing. */
    let owesSpace = false;
    for (let token = input.next(); token; token = input.next()) {
      if (owesSpace) token = { ...token, spaced: true };
      owesSpace = false;
      if (token.inner) done.push(this.expandAnnotation(token, token.inner));
      else if (token.kind !== "name" || token.painted || isExempt(token, mode, done)) done.push(token);
      else {
        const macro = this.defined.get(token.text);
        if (!macro)
          done.push((mode === "acsl" && token.text === "__COUNTER__" ? undefined : this.surroundings.computed(token)) ?? token);
        else if (macro.parameters && input.peek()?.text !== "(") done.push(token);
        else {
          input.enter(token.text, this.replace(token, macro, input, mode));
          owesSpace = token.spaced;
        }
      }
    }
    return done;
  }

  private expandAnnotation(annotation: Token, inner: readonly Token[]): Token {
    if (annotation.painted) return annotation;
    const expanded = this.expand(inner, isGhost(annotation) ? "ghost" : "acsl");
    const isSame = expanded.length === inner.length && expanded.every((each, at) => each === inner[at]);
    return isSame ? annotation : { ...annotation, inner: expanded, painted: true };
  }

  private replace(name: Token, macro: Macro, input: Input, mode: Mode): Token[] {
    const { parameters, variadic } = macro;
    if (this.depth + this.active.size >= MOST_NESTED)
      refuse(name.span, `Macros are nested too deeply here: the limit is ${MOST_NESTED} levels.`);
    if (!parameters) return this.substitute(macro, [], name.span, mode);
    const { args, span } = takeArguments(name, variadic ? parameters.length : Infinity, input);
    this.spend(
      args.reduce((sum, each) => sum + each.length, 0),
      name.span,
    );
    if (!span) return [failure(name.span, `The arguments of the macro ${name.text} have no closing parenthesis.`)];
    if (parameters.length === 0 && args.length === 1 && args[0].length === 0) args.pop();
    if (args.length === parameters.length || (variadic && args.length === parameters.length - 1))
      return this.substitute(macro, args, span, mode);
    const wanted = variadic ? `at least ${counted(parameters.length - 1, "argument")}` : counted(parameters.length, "argument");
    return [failure(span, `The macro ${name.text} takes ${wanted}, not ${args.length}.`)];
  }

  private substitute(macro: Macro, args: readonly (readonly Token[])[], span: Span, mode: Mode): Token[] {
    const { parameters = [], variadic, standard } = macro;
    const dialect = mode === "acsl" ? mode : "c";
    // A body was cut as C, which has no `==>`, `\valid` or `0..n`.
    const body = mode === "acsl" ? tokenizeAt(span, spell(macro.body), mode) : macro.body;
    const result: Token[] = [];
    const expanded: (Token[] | undefined)[] = [];
    /** Whether the left operand of a `##` has any token. */
    let hasLeft = false;
    let owesSpace = false;
    for (let at = 0; at < body.length; at++) {
      const isPasted = body[at].text === "##";
      if (isPasted) at++;
      const isQuoted = macro.parameters !== undefined && body[at].text === "#";
      let spaced: boolean = owesSpace || (at > 0 && !isPasted && body[at].spaced);
      if (isQuoted) at++;
      const place = parameters.indexOf(body[at].text);
      const written = place < 0 ? [{ ...body[at], span, standard }] : (args.at(place) ?? []);
      let part: readonly Token[] = written;
      if (isQuoted) part = [this.stringify(written, span)];
      else if (place >= 0 && !isPasted && body.at(at + 1)?.text !== "##") {
        part = expanded[place] ??= this.expandArgument(written, mode);
        spaced ||= part.at(0)?.spaced ?? false;
      }
      if (body[at].text === "__VA_OPT__")
        part = [broken(staticError("unsupported", span, "Krait does not support __VA_OPT__ in C."))];
      this.spend(part.length + 1, span);

      // In GNU C, `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
      const isGnuComma = isPasted && hasLeft && variadic && place === parameters.length - 1 && result.at(-1)?.text === ",";
      if (isGnuComma && (place >= args.length || (place === 0 && written.length === 0))) result.pop();
      const left = isPasted && hasLeft && !isGnuComma && part.length > 0 ? result.pop() : undefined;
      for (const [index, each] of part.entries()) {
        if (index > 0 || isGnuComma) result.push(each);
        else result.push(left ? this.paste(left, each, span, dialect) : each.spaced === spaced ? each : { ...each, spaced });
      }
      hasLeft = part.length > 0 || (isPasted && hasLeft);
      owesSpace = spaced && part.length === 0;
    }
    return result;
  }

  /** Its first token is spaced only if it follows a macro that expands to nothing. */
  private expandArgument(argument: readonly Token[], mode: Mode): Token[] {
    this.depth++;
    const result = this.rescan(argument.at(0)?.spaced ? argument.with(0, { ...argument[0], spaced: false }) : argument, mode);
    this.depth--;
    return result;
  }

  private stringify(argument: readonly Token[], span: Span): Token {
    const tokens = argument.filter(({ kind }) => kind !== "annotation");
    const inside = spell(tokens, ({ kind, text }) =>
      kind === "string" || kind === "character" ? text.replace(/["\\]/g, "\\$&") : text,
    );
    this.spend(inside.length >> 3, span);
    const isVague = tokens.some((each) => each.standard ?? each.unknown ?? this.surroundings.isUnknown(each.text));
    const unknown = isVague ? "the spelling of a standard macro" : undefined;
    return (
      tokens.find(({ problem }) => problem) ?? {
        kind: "string",
        text: `"${inside}"`,
        span,
        spaced: false,
        startsLine: false,
        unknown,
      }
    );
  }

  private paste(left: Token, right: Token, span: Span, dialect: Dialect): Token {
    this.spend(left.text.length + right.text.length, span);
    const tokens = tokenizeAt(span, left.text + right.text, dialect);
    if (tokens.length === 1) return { ...tokens[0], spaced: left.spaced, unknown: right.unknown };
    return failure(span, `Pasting \`${left.text.slice(0, 40)}\` and \`${right.text.slice(0, 40)}\` does not give one token.`);
  }

  private spend(tokens: number, span: Span): void {
    this.allowance -= tokens;
    if (this.allowance < 0)
      refuse(span, `Macros expand to too much here: the limit is ${MOST_EXPANDED} tokens, and 4 for each token that is written.`);
  }
}

/** It spoils only the declaration that it stands in. */
function failure(span: Span, message: string): Token {
  return broken(staticError("parser.error", span, message));
}

function isExempt({ text }: Token, mode: Mode, done: readonly Token[]): boolean {
  if (mode === "c") return false;
  const before = done.at(-1)?.text;
  if (mode === "condition") return before === "defined" || (before === "(" && done.at(-2)?.text === "defined");
  if (mode === "ghost") return text === "ghost" || text === "assert";
  return CLAUSE_WORDS.has(text) && (before === undefined || before === ";" || before === ":" || before === "loop");
}

/** The span is that of the whole use, and is absent if that has no end. */
function takeArguments(name: Token, most: number, input: Input): { args: Token[][]; span?: Span } {
  const args: Token[][] = [[]];
  let depth = 0;
  input.next();
  for (let token = input.next(); token; token = input.next()) {
    if (token.kind === "kept") malformed(token.span, "A declaration has become part of an argument.");
    if (token.text === ")" && depth === 0) return { args, span: covering(name.span, token.span) };
    if (token.text === "," && depth === 0 && args.length < most) args.push([]);
    else args[args.length - 1].push(token);
    depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
  }
  return { args };
}
