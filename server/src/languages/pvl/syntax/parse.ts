// Parses the successive versions of one file, and says what is wrong with one that does not parse.
import type { Diagnostic } from "../../../core/diagnostics";
import { describeCharacter } from "../../../frontend/characters";
import { treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar, Parsed } from "../../../frontend/parsing/grammar";
import { endsTooDeep, TOO_DEEP } from "../../../frontend/problems";
import type { ParsedFile } from "../../../frontend/sources";
import { COMMENT } from "../../../frontend/tokens";
import { attempt, staticError } from "../problems";
import { readDeclaration } from "./read-declarations";
import { ExpressionReader, skipTrivia } from "./read-expressions";
import type { Declaration } from "./tree";

const LEAVES = ["identifier", "integer", "text", "builtin_name", "trigger_start", "star", "assumed", "library_path"];
const MAX_SYNTAX_ERRORS = 10;

/** An example of each thing that a message may ask for. Where the first of a line fits, the others go without saying. */
const EXPECTATIONS: readonly (readonly (readonly [example: string, description: string])[])[] = [
  [[";", "`;`"]],
  [[")", "`)`"]],
  [["]", "`]`"]],
  [[",", "`,`"]],
  [
    ["goto x; goto x;", "a statement"],
    ["pure int x(", "a declaration"],
    ["1", "an expression"],
    ["int[] x", "a type"],
    ["==>", "an operator"],
    ["x", "a name"],
    ["(", "`(`"],
    ["{", "`{`"],
    ["<krait/all>;", "a file of the library, such as `<krait/all.pvl>`"],
    ["<int>", "`<` and a type"],
  ],
  [["}", "`}`"]],
];

export class FileParser {
  private last?: Parsed;
  private readonly copy;

  constructor(
    private readonly grammar: Grammar,
    private readonly file: string,
  ) {
    this.copy = treeCopier(grammar.language, LEAVES);
  }

  /** There are no declarations after an error that is not confined to the body of a method. */
  read(text: string): ParsedFile<Declaration> {
    const diagnostics: Diagnostic[] = [];
    const lost = new Set<number>();
    let parsed = this.reparse(upToOpenComment(text));
    while (parsed.tree.rootNode.hasError) {
      const error = this.describe(parsed);
      diagnostics.push(error);
      const body = diagnostics.length < MAX_SYNTAX_ERRORS ? bodyAround(parsed.text, error.span.start) : undefined;
      if (!body) return { declarations: [], imports: [], diagnostics };
      lost.add(body.end - 1);
      const blank = parsed.text.slice(body.start, body.end - 1).replace(/[^\r\n]/g, " ");
      parsed = this.reparse(`${parsed.text.slice(0, body.start)}${blank};${parsed.text.slice(body.end)}`);
    }
    const read = new ExpressionReader(this.file, text);
    const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
    const { children } = this.copy(parsed.tree);
    const imports = children
      .filter(({ type }) => type === "import")
      .map(({ children: [path] }) => ({ path: text.slice(path.start + 1, path.end - 1), library: true, span: read.span(path) }));
    const groups = children
      .filter(({ type }) => type !== "import")
      .map((node) => attempt(read.span(node), report, () => readDeclaration(read, node, lost)));
    diagnostics.push(...read.diagnostics.values());
    return { declarations: groups.includes(undefined) ? [] : groups.flatMap((each) => each ?? []), imports, diagnostics };
  }

  dispose(): void {
    this.last?.tree.delete();
    this.last = undefined;
  }

  private reparse(text: string): Parsed {
    const parsed = this.grammar.parse(text, this.last);
    this.dispose();
    return (this.last = parsed);
  }

  private describe(parsed: Parsed): Diagnostic {
    const { text } = parsed;
    const offset = this.grammar.rejection(text, parsed)?.offset ?? 0;
    const start = skipTrivia(text, offset);
    const token = /^(?:\\?\w+|\/\*|[^])/u.exec(text.slice(start, start + 40))?.[0];
    const error = (from: number, end: number, message: string) =>
      staticError("parser.error", { file: this.file, start: from, end }, message);
    if (endsTooDeep(text.slice(0, offset))) return error(offset - 1, offset, TOO_DEEP);
    if (token === "/*") return error(start, start + 2, "This comment is never closed: `*/` is missing.");
    const stray = token && describeCharacter(token, "PVL");
    if (stray) return error(start, start + token.length, stray);

    const fits = (example: string) =>
      (this.grammar.rejection(`${text.slice(0, offset)}\n${example} `, parsed)?.offset ?? Infinity) > offset + example.length;
    const options = EXPECTATIONS.flatMap((line) => line.find(([example]) => fits(example))?.[1] ?? []);
    const expected = [options.slice(0, -1).join(", "), options.at(-1) ?? "something else"].filter(Boolean).join(" or ");
    if (token === undefined) return error(Math.max(offset - 1, 0), offset, `Expected ${expected}, but the file ends here.`);
    return error(start, start + token.length, `Expected ${expected}, but found \`${token}\`.`);
  }
}

/** The parser would search for the end of a comment that is never closed again at every `/*` inside it. */
export function upToOpenComment(text: string): string {
  for (const { 0: found, index } of text.matchAll(new RegExp(String.raw`${COMMENT}|"(?:[^"\\\r\n]|\\.)*"`, "g"))) {
    if (found.startsWith("/*") && !found.slice(2).endsWith("*/")) return text.slice(0, index + 2);
  }
  return text;
}

/** The outermost braces around the offset that follow a parameter list or `run`. */
function bodyAround(text: string, offset: number): { start: number; end: number } | undefined {
  const code = text.replace(/\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g, (comment) => " ".repeat(comment.length));
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of code.matchAll(/(?:\)|\brun)\s*\{|[{}]/g)) {
    if (depth > 0) depth += token === "}" ? -1 : 1;
    else if (token.length > 1) [start, depth] = [index + token.length - 1, 1];
    else continue;
    if (depth === 0 && index >= offset) return start < offset ? { start, end: index + 1 } : undefined;
  }
  return undefined;
}
