// The result of `krait compare`, as text and as JSON.
import type { Colors } from "picocolors/types";
import { harmless } from "../ide/harmless";
import type { Behaviour, NamedValue, Caveat, Comparison, Rule } from "../results/comparison";
import { NOWHERE, outermost, type Span } from "../core/span";
import { trustPhrases } from "../protocol";
import { countsOf, type Trusted } from "../service/trust";
import { location } from "./json";
import { jsonLine } from "./reporter";
import { position } from "./text";
import type { FileReport } from "./verify-file";

export interface Compared {
  readonly report: FileReport;
  readonly first: string;
  readonly second: string;
  readonly comparison: Comparison;
  readonly trusted: readonly Trusted[];
}

const RULES: Readonly<Record<Rule, string>> = {
  contracts: "by their contracts",
  bodies: "by their bodies",
  induction: "by induction",
  lockstep: "with their loops in lock step",
  invariants: "with invariants that Krait found",
  unrolling: "by unrolling, since no run goes past the bound",
};

const placeOf = (span?: Span): Span | undefined => (span && outermost(span).file !== NOWHERE ? outermost(span) : undefined);

export function comparisonJson({ report, first, second, comparison, trusted }: Compared): string {
  const located = <Item extends { readonly span?: Span }>({ span, ...rest }: Item) => {
    const place = placeOf(span);
    return { ...rest, ...(place && location(report, place)) };
  };
  const behaviour = ({ failure, ...rest }: Behaviour) => ({ ...rest, failure: failure && located(failure) });
  const difference = comparison.verdict === "different" ? comparison.difference : undefined;
  return jsonLine({
    file: report.name,
    members: [first, second],
    verdict: comparison.verdict,
    rule: comparison.verdict === "proved" ? comparison.rule : undefined,
    bound: comparison.verdict === "bounded" ? comparison.bound : undefined,
    ms: report.ms,
    ...(difference && { confirmed: true, input: difference.input, runs: [difference.first, difference.second].map(behaviour) }),
    notes: comparison.caveats.map(located),
    assumed: comparison.assumed,
    trusts: trusted.map(located),
  });
}

export function comparisonText(result: Compared, colors: Colors): string {
  const { report, first, second, comparison, trusted } = result;
  const place = (span?: Span) => {
    const found = placeOf(span);
    return found && position(report, found);
  };
  const note = ({ span, message }: Caveat) =>
    `${place(span) ?? harmless(report.name)}: ${colors.cyan("note:")} ${harmless(message)}`;
  const trusts = trustPhrases({ assumed: comparison.assumed, trusted: countsOf(trusted) });
  const notes = [...comparison.caveats, ...trusts.map((each) => ({ message: `This ${each}.` }))];
  const lines = [
    ...notes.map(note),
    `${harmless(`${first} and ${second}`)}: ${verdictOf(result, colors)} ${colors.dim(`(${(report.ms / 1000).toFixed(2)} s)`)}`,
  ];
  if (comparison.verdict === "different") {
    const { input, ...runs } = comparison.difference;
    const listed = (bindings: readonly NamedValue[]) => bindings.map(({ name, value }) => `${name} = ${value}`).join(", ");
    const ending = ({ outputs, choices, failure }: Behaviour) =>
      (failure ? [failure.message, place(failure.span) ?? []].flat().join(" at ") : listed(outputs) || "ends normally") +
      (choices.length > 0 ? ` (where what it leaves open is ${listed(choices)})` : "");
    const rows = [
      ["input", listed(input) || "none is needed"],
      [first, ending(runs.first)],
      [second, ending(runs.second)],
    ];
    const width = Math.max(...rows.map(([label]) => label.length));
    lines.push(...rows.map(([label, text]) => `  ${colors.dim(harmless(label.padEnd(width)))}  ${harmless(text)}`));
  }
  return `${lines.join("\n")}\n`;
}

function verdictOf({ comparison }: Compared, { bold, green, red, yellow }: Colors): string {
  switch (comparison.verdict) {
    case "proved":
      return `${bold(green("proved equal"))} ${RULES[comparison.rule]}`;
    case "different":
      return `${bold(red("different"))}, confirmed by running both`;
    case "bounded":
      return `${bold(yellow(`equal up to bound ${comparison.bound}`))}, which is not a proof`;
    case "inconclusive":
      return bold(yellow("inconclusive"));
    case "invalid":
      return bold(red("cannot be compared"));
  }
}
