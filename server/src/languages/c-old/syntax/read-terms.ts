// Reads ACSL's terms, and the conditions of directives, by precedence climbing.
import type { Span } from "../../../core/span";
import { LIBRARY_TYPES } from "../library";
import { describeCharacter } from "../../../frontend/characters";
import { MAX_DEPTH } from "../../../frontend/problems";
import { malformed, tooDeep, unsupported } from "../problems";
import { C_BOOL, type CType, MATHEMATICAL, typeOfWords } from "../types";
import { literalOf } from "./literals";
import { covering, type Token, TYPE_WORDS } from "./tokens";
import type { Expression, Parameter } from "./tree";

const LEVELS = ["<==>", "==>", "||", "^^", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, place) => level.split(" ").map((operator) => [operator, place] as const)));
const ORDER = LEVELS.indexOf("< <= > >=");
const LOGIC_TYPES = new Map<string, CType>([
  ["integer", MATHEMATICAL],
  ["boolean", C_BOOL],
  ["real", { kind: "foreign", what: "real numbers" }],
]);

export class TermReader {
  protected position = 0;
  private depth = 0;

  constructor(
    protected readonly tokens: readonly Token[],
    private readonly whole: Span,
    /** In ACSL, `a < b < c` is a chain. */
    private readonly dialect: "C" | "ACSL",
    private readonly types: ReadonlyMap<string, CType> = LIBRARY_TYPES,
  ) {}

  protected peek(ahead = 0): string {
    return this.tokens.at(this.position + ahead)?.text ?? "";
  }

  protected get here(): Span {
    return (this.tokens.at(this.position) ?? this.tokens.at(-1))?.span ?? this.whole;
  }

  protected since(start: Span): Span {
    return covering(start, this.tokens[this.position - 1].span);
  }

  protected take(text: string): boolean {
    const found = this.peek() === text;
    if (found) this.position++;
    return found;
  }

  protected expected(what: string): never {
    return malformed(
      this.here,
      describeCharacter(this.peek(), "ACSL") ??
        `Expected ${what}, but ${this.peek() ? `found \`${this.peek().slice(0, 40)}\`` : "the text ends here"}.`,
    );
  }

  protected expect(text: string): void {
    if (!this.take(text)) this.expected(`\`${text}\``);
  }

  expectEnd(): void {
    if (this.peek()) this.expected("an operator");
  }

  protected name(): Token {
    return this.tokens.at(this.position)?.kind === "name" ? this.tokens[this.position++] : this.expected("a name");
  }

  protected separated<T>(read: () => T): T[] {
    const items = [read()];
    while (this.take(",")) items.push(read());
    return items;
  }

  term(): Expression {
    const condition = this.binary(0);
    if (!this.take("?")) return condition;
    const then = this.nested(() => this.term());
    this.expect(":");
    const otherwise = this.nested(() => this.term());
    return { kind: "conditional", span: this.since(condition.span), condition, then, otherwise };
  }

  private nested(read: () => Expression): Expression {
    if (++this.depth > MAX_DEPTH) tooDeep(this.here);
    const result = read();
    this.depth--;
    return result;
  }

  private levelOf(operator: string): number {
    return this.dialect === "ACSL" && (operator === "==" || operator === "!=") ? ORDER : (PRECEDENCE.get(operator) ?? -1);
  }

  private binary(least: number): Expression {
    const start = this.here;
    let left = this.nested(() => this.unary());
    let chain: { last: Expression; operators: string } | undefined;
    for (let level = this.levelOf(this.peek()), count = 0; level >= least; level = this.levelOf(this.peek())) {
      if (++count > MAX_DEPTH) tooDeep(this.here);
      const operator = this.tokens[this.position++].text;
      const right = this.nested(() => this.binary(operator === "==>" ? level : level + 1));
      const span = this.since(start);
      if (chain && level === ORDER) {
        chain.operators += operator;
        if (/!|<.*>|>.*</.test(chain.operators))
          malformed(span, "The comparisons of a chain must all go one way, and `!=` cannot be among them.");
        const link: Expression = {
          kind: "binary",
          span: covering(chain.last.span, right.span),
          operator,
          left: chain.last,
          right,
        };
        left = { kind: "binary", span, operator: "&&", left, right: link };
      } else left = { kind: "binary", span, operator, left, right };
      chain = level === ORDER && this.dialect === "ACSL" ? { last: right, operators: chain?.operators ?? operator } : undefined;
    }
    return left;
  }

  private unary(): Expression {
    const [start, word] = [this.here, this.peek()];
    if (["!", "-", "+", "~", "*", "&"].includes(word)) {
      this.position++;
      const operand = this.nested(() => this.unary());
      return { kind: "unary", span: this.since(start), operator: word, operand };
    }
    if (["\\forall", "\\exists", "\\lambda"].includes(word)) {
      this.position++;
      const variables = this.parameters();
      this.expect(";");
      const body = this.term();
      return { kind: "binder", span: this.since(start), binder: word, variables, body };
    }
    if (this.take("\\let")) {
      const name = this.name().text;
      this.expect("=");
      const value = this.term();
      this.expect(";");
      const body = this.term();
      return { kind: "let", span: this.since(start), name, value, body };
    }
    const isSize = this.take("sizeof");
    if (this.peek() === "(" && this.startsType(1)) {
      this.position++;
      const type = this.pointers(this.type());
      this.expect(")");
      if (isSize) return { kind: "sizeof", span: this.since(start), type };
      const operand = this.nested(() => this.unary());
      return { kind: "cast", span: this.since(start), type, operand };
    }
    let term = this.primary();
    while (this.take("[")) {
      const index = this.rangeOrTerm("]");
      term = { kind: "index", span: this.since(start), array: term, index };
    }
    if (this.peek() === "." || this.peek() === "->") unsupported(this.here, "structs and unions");
    return isSize ? { kind: "sizeof", span: this.since(start), operand: term } : term;
  }

  private primary(): Expression {
    const token = this.tokens.at(this.position);
    if (this.take("(")) return this.rangeOrTerm(")");
    if (!token || token.kind === "symbol" || token.kind === "broken") return this.expected("a term");
    this.position++;
    if (token.kind !== "name") return literalOf(token);
    if (this.peek() === "{") unsupported(this.here, "labels on an ACSL predicate or function");
    if (!this.take("(")) return { kind: "name", span: token.span, name: token.text };
    const args = this.peek() === ")" ? [] : this.separated(() => this.term());
    this.expect(")");
    return { kind: "call", span: this.since(token.span), name: token.text, args };
  }

  private rangeOrTerm(close: string): Expression {
    const start = this.here;
    let term = this.peek() === ".." ? undefined : this.term();
    if (this.take("..") || !term) {
      const to = this.peek() === close ? undefined : this.term();
      term = { kind: "range", span: this.since(start), from: term, to };
    }
    this.expect(close);
    return term;
  }

  private startsType(ahead = 0): boolean {
    const word = this.peek(ahead);
    return word === "const" || TYPE_WORDS.has(word) || LOGIC_TYPES.has(word) || this.types.has(word);
  }

  protected type(): CType {
    this.take("const");
    const words: string[] = [];
    while (TYPE_WORDS.has(this.peek())) words.push(this.name().text);
    const type = words.length > 0 ? typeOfWords(words) : (LOGIC_TYPES.get(this.peek()) ?? this.types.get(this.peek()));
    if (type && words.length === 0) this.position++;
    return type ?? this.expected("a type, such as `integer`");
  }

  private pointers(element: CType): CType {
    return this.take("*") ? this.pointers({ kind: "pointer", element }) : element;
  }

  /** A type serves the names after it until another is given. */
  protected parameters(): Parameter[] {
    let base: CType | undefined;
    return this.separated(() => {
      if (!base || this.startsType()) base = this.type();
      let type = this.pointers(base);
      const { text, span } = this.name();
      while (this.take("[")) {
        this.expect("]");
        type = { kind: "pointer", element: type };
      }
      return { name: text, nameSpan: span, type };
    });
  }
}
