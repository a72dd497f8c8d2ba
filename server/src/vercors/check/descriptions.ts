// What the editor shows of each kind of declaration.
import type { SymbolKind } from "../../frontend/editing";
import type { Describe } from "../../frontend/scope-index";
import type { Binding, Callable, Field, Name, Owner } from "../syntax/tree";

export function describeVariable({ name, type }: Binding, kind: SymbolKind, hoisted = false): Describe {
  return (quote) => ({
    kind,
    signature: `${quote(type.span)} ${name.text}`,
    span: { ...type.span, end: name.span.end },
    hoisted,
  });
}

/** Of a label, a `par` block or an `invariant` block. */
export function describeLabel(keyword: string, { text }: Name): Describe {
  return () => ({ kind: "label", signature: `${keyword} ${text}`, hoisted: true });
}

export function describeTypeParameter({ text }: Name): Describe {
  return () => ({ kind: "typeParameter", signature: text, hoisted: true });
}

export function describeField({ name, head, span }: Field): Describe {
  return (quote) => ({ kind: "field", signature: `${quote(head)} ${name.text}`, span });
}

export function describeOwner({ head, contract, span }: Owner): Describe {
  return (quote) => ({ kind: "type", signature: quote(head), contract: contract.spans.map(quote), span });
}

export function describeCallable(callable: Callable): Describe {
  return (quote) => {
    const { kind, head, parameters: bindings, contract, span } = callable;
    const parameters = kind === "run" ? undefined : bindings.map(({ type, name }) => `${quote(type.span)} ${name.text}`);
    return {
      kind: kind === "run" ? "method" : kind,
      signature: quote(head) + (parameters ? `(${parameters.join(", ")})` : ""),
      parameters,
      contract: contract.spans.map(quote),
      span,
      unnamed: kind === "run" || kind === "constructor",
    };
  };
}
