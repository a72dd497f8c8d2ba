// Carries out the directives. Standard headers are not read: Krait knows the parts of them that it supports.
import { LIBRARY_CONSTANTS, STANDARD_HEADERS } from "../library";
import { malformed, refuse, unsupported } from "../problems";
import { evaluateCondition } from "./conditions";
import { type Macro, Macros, REST } from "./macros";
import { covering, type Token } from "./tokens";

interface Conditional {
  readonly opening: Token;
  /** `waiting` for a branch to take, `taking` one, or `done` with all. */
  state: "waiting" | "taking" | "done";
}

/** Those that the standard headers define, other than the constants whose values Krait knows. */
const HEADER_MACROS =
  /^(NULL|assert|static_assert|bool|offsetof|errno|std(in|out|err)|va_[a-z]+|BUFSIZ|NAN|INFINITY|EDOM|ERANGE|CLOCKS_PER_SEC|(FLT|L?DBL|SEEK|HUGE|M)_[A-Z\d_]+|(PRI|SCN)[diouxX]\w+|(U?INT\w*|RAND|MB_\w+|PTRDIFF|WCHAR|WINT|SSIZE|FILENAME|FOPEN|TMP|PATH)_(MIN|MAX|C))$/;

class Preprocessor {
  private readonly conditionals: Conditional[] = [];
  private readonly undefinedNames = new Set(["__cplusplus"]);
  private hasHeaders = false;

  constructor(private readonly macros: Macros) {}

  run(tokens: readonly Token[]): Token[] {
    const parts: Token[][] = [];
    const startsDirective = (at: number): boolean => tokens[at].text === "#" && tokens[at].startsLine === true;
    for (let start = 0, end = 1; start < tokens.length; start = end++) {
      const isDirective = startsDirective(start);
      while (end < tokens.length && !(isDirective ? tokens[end].startsLine : startsDirective(end))) end++;
      if (isDirective) this.directive(tokens.slice(start + 1, end), tokens.slice(end + 1, end + 3));
      else if (this.active) parts.push(this.macros.expand(tokens.slice(start, end)));
    }
    const open = this.conditionals.at(-1)?.opening;
    if (open) malformed(open.span, `This #${open.text} has no #endif.`);
    return parts.flat();
  }

  private get active(): boolean {
    return (this.conditionals.at(-1)?.state ?? "taking") === "taking";
  }

  private directive(line: readonly Token[], following: readonly Token[]): void {
    if (line.length === 0) return;
    const [word, ...rest] = line;
    const span = covering(word.span, line[line.length - 1].span);
    if (["if", "ifdef", "ifndef"].includes(word.text)) {
      const state = !this.active ? "done" : this.holds(word, rest, following) ? "taking" : "waiting";
      this.conditionals.push({ opening: word, state });
    } else if (["elif", "elifdef", "elifndef", "else", "endif"].includes(word.text)) {
      const open = this.conditionals.at(-1) ?? malformed(span, `This #${word.text} has no #if.`);
      if (word.text === "endif") this.conditionals.pop();
      else if (open.state !== "waiting") open.state = "done";
      else if (word.text === "else" || this.holds(word, rest, [])) open.state = "taking";
    } else if (this.active) {
      const odd = rest.find(({ kind }) => kind === "annotation" || kind === "broken");
      if (word.text === "error") malformed(span, "The preprocessor reaches this #error.");
      else if (odd?.kind === "annotation") unsupported(odd.span, "an ACSL comment inside a directive");
      else if (odd?.text.startsWith("/*")) malformed(odd.span, "This comment has no end.");
      else if (word.text === "define" && rest.at(0)?.text === "NDEBUG")
        unsupported(span, "NDEBUG", "It checks every `assert`, and runs what stands in it.");
      else if (word.text === "define") this.macros.defined.set(nameAfter(word, rest).text, macroOf(rest));
      else if (word.text === "undef") this.undefine(nameAfter(word, rest).text);
      else if (word.text === "include") this.include(word, rest);
      else if (
        word.text === "pragma" &&
        !/^(once|GCC (diagnostic|unroll)|clang diagnostic|unroll|message|warning)\b/.test(rest.map(({ text }) => text).join(" "))
      )
        unsupported(span, "this #pragma");
      else if (word.kind !== "number" && !["pragma", "line", "warning"].includes(word.text)) unsupported(span, `#${word.text}`);
    }
  }

  private undefine(name: string): void {
    this.macros.defined.delete(name);
    this.undefinedNames.add(name);
  }

  private include(word: Token, rest: readonly Token[]): void {
    const header = rest.map(({ text }) => text).join("");
    if (!STANDARD_HEADERS.has(header.slice(1, -1)))
      unsupported(
        rest.at(0)?.span ?? word.span,
        `including ${header || "nothing"}`,
        "It reads one file, and knows the standard headers.",
      );
    this.hasHeaders = true;
  }

  private holds(word: Token, rest: readonly Token[], following: readonly Token[]): boolean {
    if (word.text.endsWith("def")) {
      const name = nameAfter(word, rest);
      const isGuard = word.text === "ifndef" && following.at(0)?.text === "define" && following.at(1)?.text === name.text;
      return this.isDefined(name, isGuard) !== word.text.endsWith("ndef");
    }
    const tested: Token[] = [];
    for (let at = 0; at < rest.length; at++) {
      if (rest[at].text !== "defined") tested.push(rest[at]);
      else {
        const enclosed = rest.at(at + 1)?.text === "(";
        const name = nameAfter(rest[at], rest.slice(at + (enclosed ? 2 : 1), at + 3));
        tested.push({ kind: "number", text: this.isDefined(name, false) ? "1" : "0", span: name.span });
        at += enclosed ? 3 : 1;
      }
    }
    return evaluateCondition(this.macros.expand(tested), word.span);
  }

  private isDefined({ text, span }: Token, isGuard: boolean): boolean {
    if (this.macros.defined.has(text)) return true;
    if (this.undefinedNames.has(text)) return false;
    const isForeign = (this.hasHeaders && (LIBRARY_CONSTANTS.has(text) || HEADER_MACROS.test(text))) || /^_[_A-Z]/.test(text);
    if (isForeign && !isGuard)
      refuse(
        span,
        `Krait cannot tell whether ${text} is defined, since that depends on the compiler. Define it or #undef it in this file.`,
      );
    return isForeign && LIBRARY_CONSTANTS.has(text);
  }
}

function nameAfter(word: Token, rest: readonly Token[]): Token {
  return rest.at(0)?.kind === "name" ? rest[0] : malformed(word.span, `A macro's name must follow ${word.text}.`);
}

function macroOf([name, ...rest]: readonly Token[]): Macro {
  if (rest.at(0)?.text !== "(" || rest[0].span.start !== name.span.end) return { body: rest };
  const close = rest.findIndex(({ text }) => text === ")");
  const list = rest.slice(1, close).map(({ text }) => (text === "..." ? REST : text));
  if (close < 0 || !/^(\w+( , \w+)*)?$/.test(list.join(" ")))
    malformed(name.span, `The parameters of the macro ${name.text} must be names with commas between them.`);
  return { parameters: list.filter((each) => each !== ","), body: rest.slice(close + 1) };
}

export function preprocess(tokens: readonly Token[]): Token[] {
  return new Preprocessor(new Macros(tokens.length)).run(tokens);
}
