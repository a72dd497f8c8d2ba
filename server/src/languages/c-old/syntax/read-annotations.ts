// Reads the clauses and definitions of an ACSL comment.
import { unsupported } from "../problems";
import type { CType } from "../types";
import { TermReader } from "./read-terms";
import type { Token } from "./tokens";
import type { Clause, Definition, Expression } from "./tree";

export const CLAUSE_KEYWORDS: readonly Clause["keyword"][] = [
  "requires",
  "ensures",
  "assigns",
  "assert",
  "loop invariant",
  "loop assigns",
  "loop variant",
];
export const OTHER_KEYWORDS =
  /^(loop|behavior|assumes|complete|disjoint|decreases|terminates|ghost|lemma|axiom|axiomatic|inductive|type|allocates|frees|exits|for|invariant|global|check|admit|breaks|continues|returns)\b/;

class AnnotationReader extends TermReader {
  all(): (Clause | Definition)[] {
    const found: (Clause | Definition)[] = [];
    while (this.peek()) {
      found.push(this.peek() === "predicate" || this.peek() === "logic" ? this.definition() : this.clause());
      this.expect(";");
    }
    return found;
  }

  private clause(): Clause {
    const start = this.here;
    const written = this.peek() === "loop" ? `loop ${this.peek(1)}` : this.peek();
    const keyword = CLAUSE_KEYWORDS.find((each) => each === written);
    if (!keyword && OTHER_KEYWORDS.test(written)) unsupported(start, `ACSL's \`${written}\``);
    if (!keyword) this.expected("an ACSL clause, such as `requires`, `ensures`, `assert` or `loop invariant`");
    this.position += keyword.split(" ").length;
    while (this.peek(1) === ":") this.position += 2;
    let terms: Expression[] = [];
    if (!keyword.endsWith("assigns")) terms = [this.term()];
    else if (!this.take("\\nothing")) terms = this.separated(() => this.term());
    if (this.peek() === "\\from") unsupported(this.here, "ACSL's `\\from`");
    return { keyword, terms, span: this.since(start) };
  }

  private definition(): Definition {
    const start = this.here;
    if (this.name().text === "logic") {
      const type = this.type();
      if (type.kind !== "integer" || (type.bits !== Infinity && type.bits !== 1))
        unsupported(this.since(start), "a logic function whose type is not `integer` or `boolean`");
    }
    const { text: name, span: nameSpan } = this.name();
    // One label only names the state in which the definition is used.
    if (this.peek() === "{" && this.peek(2) === "}") this.position += 3;
    if (this.peek() === "{") unsupported(this.here, "a definition over several states");
    const enclosed = this.take("(");
    const parameters = enclosed ? this.parameters() : [];
    if (enclosed) this.expect(")");
    this.expect("=");
    const body = this.term();
    return { kind: "definition", span: this.since(start), name, nameSpan, parameters, body };
  }
}

export function readAnnotation({ inner = [], span }: Token, types: ReadonlyMap<string, CType>): (Clause | Definition)[] {
  return new AnnotationReader(inner, span, "ACSL", types).all();
}
