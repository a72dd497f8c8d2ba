// What the editor shows of each global declaration and macro.
import type { Span } from "../../../core/span";
import type { SymbolKind } from "../../../frontend/editing";
import type { Describe } from "../../../frontend/scope-index";
import type { Axiom, Broken, Constructor, Contract, Definition, DomainFunction, Macro, Name, TypeSyntax } from "../syntax/tree";
import { shown } from "./names";

type Quote = (span: Span) => string;
export type Describable = Definition | DomainFunction | Constructor | Axiom | Macro;

export function typed({ name, type }: { readonly name?: Name; readonly type: TypeSyntax }, quote: Quote): string {
  return name ? `${shown(name)}: ${quote(type.span)}` : quote(type.span);
}

function clauses({ requires, ensures, decreases }: Contract, quote: Quote): string[] {
  const all = [
    ...requires.map(({ span }) => ({ span, keyword: "requires " })),
    ...ensures.map(({ span }) => ({ span, keyword: "ensures " })),
    ...decreases.map(({ span }) => ({ span, keyword: "" })),
  ];
  return all.sort((a, b) => a.span.start - b.span.start).map(({ span, keyword }) => keyword + quote(span));
}

export function description(written: Describable): Describe {
  return (quote) => {
    const [name, span] = [written.name?.text ?? "", written.span];
    const callable = (kind: SymbolKind, keyword: string, inputs: DomainFunction["parameters"], outputs = "") => {
      const parameters = inputs.map((each) => typed(each, quote));
      return { kind, span, parameters, signature: `${keyword}${name}(${parameters.join(", ")})${outputs}` };
    };
    switch (written.kind) {
      case "field":
        return { kind: "field", span, signature: `field ${typed(written, quote)}` };
      case "predicate":
        return callable("predicate", "predicate ", written.parameters);
      case "function": {
        const heading = callable("function", "function ", written.parameters, `: ${quote(written.type.span)}`);
        return { ...heading, contract: clauses(written, quote) };
      }
      case "method": {
        const results = written.results.map((each) => typed(each, quote)).join(", ");
        const heading = callable("method", "method ", written.parameters, results && ` returns (${results})`);
        return { ...heading, contract: clauses(written, quote) };
      }
      case "domainFunction":
        return callable(
          "function",
          `${written.unique ? "unique " : ""}function `,
          written.parameters,
          `: ${quote(written.type.span)}`,
        );
      case "constructor":
        return callable("constructor", "", written.parameters);
      case "domain":
      case "adt": {
        const parameters = written.typeParameters.map(shown).join(", ");
        return { kind: "type", span, signature: `${written.kind} ${name}${parameters && `[${parameters}]`}` };
      }
      case "axiom":
        return { kind: "axiom", span, signature: `axiom ${name}` };
      case "macro": {
        const { body } = written;
        const parameters = written.parameters.length > 0 ? written.parameters.map(shown) : undefined;
        const signature = `define ${name}${parameters ? `(${parameters.join(", ")})` : ""}`;
        const contract = body.kind === "block" ? undefined : [quote(body.span)];
        return { kind: "macro", span, signature, parameters, contract, hoisted: true };
      }
    }
  };
}

const KINDS: readonly SymbolKind[] = ["field", "predicate", "function", "method"];

/** For text that could not even be mended. */
export function guess({ keyword, span }: Broken, name: Name): Describe {
  return () => ({ kind: KINDS.find((each) => each === keyword) ?? "type", span, signature: `${keyword} ${name.text}` });
}
