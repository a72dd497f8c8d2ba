// Expands macros as the C standard does: arguments first, then the body again, and never a macro inside itself.
import type { Span } from "../../../core/span";
import { counted } from "../../../frontend/problems";
import { malformed, refuse } from "../problems";
import { covering, type Token, tokenize, tokenizeAnnotation } from "./tokens";

export interface Macro {
  /** Absent if it is used without parentheses. The last may be `__VA_ARGS__`. */
  readonly parameters?: readonly string[];
  readonly body: readonly Token[];
}

export const REST = "__VA_ARGS__";
const MOST_NESTED = 200;
/** In tokens, besides a few for each token of the file. */
const MOST_EXPANDED = 50_000;

export class Macros {
  readonly defined = new Map<string, Macro>();
  private readonly limit: number;
  private spent = 0;

  constructor(tokens: number) {
    this.limit = MOST_EXPANDED + 4 * tokens;
  }

  expand(tokens: readonly Token[], depth = 0): Token[] {
    const done: Token[] = [];
    const pending = tokens.toReversed();
    for (let token = pending.pop(); token; token = pending.pop()) {
      const macro = token.kind === "name" && !token.origins?.has(token.text) ? this.defined.get(token.text) : undefined;
      if (token.kind === "annotation" && !token.inner)
        done.push({ ...token, inner: this.expand(tokenizeAnnotation(token), depth) });
      else if (!macro || (macro.parameters && pending.at(-1)?.text !== "(")) done.push(token);
      else {
        const { args, span } = macro.parameters
          ? takeArguments(token, macro.parameters, pending)
          : { args: [], span: token.span };
        const origins = new Set(token.origins).add(token.text);
        if (Math.max(depth, origins.size) > MOST_NESTED)
          refuse(span, `Macros are nested too deeply here: the limit is ${MOST_NESTED} levels.`);
        this.spend(args.flat().length + 1, span);
        for (const each of this.substitute(macro, args, span, depth).reverse())
          pending.push({
            ...each,
            origins: each.origins && each.kind === "name" ? new Set([...each.origins, ...origins]) : origins,
          });
      }
    }
    return done;
  }

  private spend(tokens: number, span: Span): void {
    this.spent += tokens;
    if (this.spent > this.limit)
      refuse(span, `This file expands to more than ${this.limit} tokens from macros, which is the limit.`);
  }

  private substitute({ parameters = [], body }: Macro, args: readonly Token[][], span: Span, depth: number): Token[] {
    const result: Token[] = [];
    const expanded: (Token[] | undefined)[] = [];
    /** Whether the left operand of a `##` has any token. */
    let glues = false;
    for (const [at, token] of body.entries()) {
      if (token.text === "##" || token.text === "#") continue;
      const place = parameters.indexOf(token.text);
      const before = at > 0 ? body[at - 1].text : "";
      let part: readonly Token[];
      if (before === "#") part = [{ kind: "string", text: '"\0"', span }];
      else if (place < 0) part = [{ ...token, span }];
      else if (before === "##" || body.at(at + 1)?.text === "##") part = args[place];
      else part = expanded[place] ??= this.expand(args[place], depth + 1);
      this.spend(part.length, span);
      const left = before === "##" && glues && part.length > 0 ? result.pop() : undefined;
      if (left) part = [...tokenize(span.file, left.text + part[0].text).map((each) => ({ ...each, span })), ...part.slice(1)];
      if (left) this.spend(left.text.length, span);
      glues = part.length > 0 || (before === "##" && glues);
      for (const each of part) result.push(each);
    }
    return result;
  }
}

function takeArguments(name: Token, parameters: readonly string[], pending: Token[]): { args: Token[][]; span: Span } {
  const args: Token[][] = [[]];
  let depth = 0;
  pending.pop();
  for (let token = pending.pop(); token; token = pending.pop()) {
    if (token.text === ")" && depth === 0) {
      if (parameters.length === 0 && args.length === 1 && args[0].length === 0) args.pop();
      if (parameters[args.length] === REST) args.push([]);
      const span = covering(name.span, token.span);
      if (args.length === parameters.length) return { args, span };
      malformed(span, `The macro ${name.text} takes ${counted(parameters.length, "argument")}, not ${args.length}.`);
    }
    if (token.text === "," && depth === 0 && parameters[args.length - 1] !== REST) args.push([]);
    else args[args.length - 1].push(token);
    depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
  }
  return malformed(name.span, `The arguments of the macro ${name.text} have no closing parenthesis.`);
}
