// One top-level declaration as tokens and as a tree. tree-sitter does not know which names are types, so it is shown only the
// shape of the tokens, in which that is plain: `(a[i]) - 1` can then not be taken for a cast.
import type { Tree } from "web-tree-sitter";
import type { Span } from "../../../core/span";
import { describeCharacter } from "../../../frontend/characters";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { MAX_DEPTH } from "../../../frontend/problems";
import { malformed, tooDeep, unsupported } from "../problems";
import type { CType } from "../types";
import { covering, KEYWORDS, partnerOf, type Token, TYPE_WORDS } from "./tokens";

/** They do not change what a program does. */
const HARMLESS_ATTRIBUTES =
  /^_*(noreturn|nothrow|leaf|unused|maybe_unused|used|const|pure|malloc|nonnull|returns_nonnull|warn_unused_result|nodiscard|deprecated|format|alloc_size|alloc_align|aligned|always_inline|noinline|cold|hot|fallthrough|visibility|access|gnu_inline|artificial|weak)_*$/;
const GNU_SPELLINGS = /^__(const|restrict|inline|signed|volatile)(__)?$/;

export class Source {
  readonly tokens: Token[] = [];
  /** The ACSL comments that nothing has taken yet, by the place of the token that follows them. */
  readonly annotations = new Map<number, Token[]>();
  /** An attribute that may change the meaning. */
  attribute?: Token;
  readonly shape: string;
  private readonly places = new Map<number, number>();
  private depth = 0;

  constructor(
    written: readonly Token[],
    /** The names of types. Reading a `typedef` adds to them. */
    public types: Map<string, CType>,
  ) {
    for (let at = 0; at < written.length; at++) {
      const token = written[at];
      const isStandard = token.text === "[" && written.at(at + 1)?.text === "[";
      // Old programs leave out the `int` before `main`.
      if (token.text === "main" && this.tokens.length === 0) this.tokens.push({ ...token, text: "int" });
      if (token.kind === "annotation")
        this.annotations.set(this.tokens.length, [...(this.annotations.get(this.tokens.length) ?? []), token]);
      else if (isStandard || /^__attribute(__)?$/.test(token.text)) at = this.skipAttribute(written, isStandard ? at : at + 1);
      else if (token.text !== "__extension__")
        this.tokens.push(GNU_SPELLINGS.test(token.text) ? { ...token, text: token.text.replaceAll("_", "") } : token);
    }
    const shapes = shapesOf(this.tokens, types);
    let offset = 0;
    for (const [place, shape] of shapes.entries()) {
      this.places.set(offset, place).set(offset + shape.length, place);
      offset += shape.length + 1;
    }
    this.shape = shapes.join(" ");
  }

  private skipAttribute(written: readonly Token[], open: number): number {
    const close = partnerOf(written, open);
    for (let at = open + 2; at < close - 1; at++) {
      if (written[at].text === "(") at = partnerOf(written, at);
      else if (written[at].text !== "," && !HARMLESS_ATTRIBUTES.test(written[at].text)) this.attribute ??= written[at];
    }
    return close;
  }

  first({ start }: Concrete): number {
    return this.places.get(start) ?? 0;
  }

  last({ end }: Concrete): number {
    return this.places.get(end) ?? this.tokens.length - 1;
  }

  token(node: Concrete): Token {
    return this.tokens[this.first(node)];
  }

  span(node: Concrete): Span {
    return covering(this.token(node).span, this.tokens[this.last(node)].span);
  }

  takeAnnotations(place: number): Token[] {
    const taken = this.annotations.get(place) ?? [];
    this.annotations.delete(place);
    return taken;
  }

  nested<T>(node: Concrete, read: () => T): T {
    if (++this.depth > MAX_DEPTH) tooDeep(this.token(node).span);
    const result = read();
    this.depth--;
    return result;
  }

  /** Recovery from errors is slow, so what is evidently wrong is not parsed at all. */
  checkTokens(): void {
    const open: Token[] = [];
    for (const token of this.tokens) {
      const { kind, text, span } = token;
      if (kind === "broken")
        malformed({ ...span, end: span.start + 1 }, `This ${text.startsWith("/") ? "comment" : "quotation"} has no end.`);
      if (kind !== "symbol") continue;
      if (!/^[-+*/%&|^<>=!~?:;,.()[\]{}]+$/.test(text))
        malformed(span, describeCharacter(text, "C") ?? `The character ${text} cannot stand here.`);
      if ("([{".includes(text) && open.push(token) > MAX_DEPTH) tooDeep(span);
      if (")]}".includes(text) && !["()", "[]", "{}"].includes(`${open.pop()?.text ?? ""}${text}`))
        malformed(span, `This \`${text}\` closes nothing, or an earlier bracket is still open.`);
    }
    const unclosed = open.pop();
    if (unclosed) malformed(unclosed.span, `This \`${unclosed.text}\` is never closed.`);
  }

  /** Reports the first place where the parser had to recover. */
  reject({ rootNode }: Tree): never {
    let node = rootNode;
    for (let next = node.children.find((each) => each.hasError); next; next = node.children.find((each) => each.hasError))
      node = next;
    const place = this.places.get(node.startIndex) ?? this.tokens.length - 1;
    const odd = this.tokens.find(({ text }) =>
      /^(_Complex|_Static_assert|static_assert|_Thread_local|_*typeof_*|__int128)$/.test(text),
    );
    if (odd) unsupported(odd.span, odd.text);
    const { span, text } = this.tokens[place];
    return malformed(
      span,
      node.isMissing
        ? `Expected ${node.isNamed ? "a name or an expression" : `\`${node.type}\``} after \`${text}\`.`
        : `This is not valid C, at or just after \`${text.slice(0, 40)}\`.`,
    );
  }
}

function shapesOf(tokens: readonly Token[], known: ReadonlyMap<string, CType>): string[] {
  const declared = new Set<string>();
  const shapes: string[] = [];
  /** How many braces and square brackets are open, and how many were at the `typedef` that is being read. */
  let [depth, typedefDepth, inValue] = [0, -1, false];
  for (const [at, { kind, text }] of tokens.entries()) {
    const [before, after] = [shapes.at(-1) ?? "", tokens.at(at + 1)];
    if (text === "{" || text === "[") depth++;
    else if (text === "}" || text === "]") depth--;
    else if (text === "=") inValue = true;
    else if (text === "typedef") typedefDepth = depth;
    else if (text === ";" && depth === typedefDepth) typedefDepth = -1;
    if (kind !== "name") shapes.push(kind === "symbol" ? text : kind === "string" ? '""' : "0");
    else if (KEYWORDS.has(text)) shapes.push(text === "_Bool" ? "int" : text);
    else if (depth === typedefDepth && /^[;,[]$/.test(after?.text ?? "")) {
      declared.add(text);
      shapes.push("x");
    } else if ((known.has(text) || declared.has(text)) && !TYPE_WORDS.has(before) && !/^(struct|union|enum|\.|->)$/.test(before))
      shapes.push("int");
    else shapes.push(before === "(" && (depth > 0 || inValue) && /^[()[*]$/.test(after?.text ?? "") ? "0" : "x");
  }
  return shapes;
}
