// An explanation as lines for the terminal: the path, the state, and the counterexample or the profile.
import type { Colors } from "picocolors/types";
import { harmless } from "../ide/harmless";
import type { PathView, Profile, StepView } from "../results/proof";
import type { Span } from "../core/span";
import type { HeapNode, Picture, ProofCounterexample, ProofState, Slot } from "../protocol";
import type { Explanation } from "./explain";

/** Of a longer path, state or profile, the rest is only counted. */
const MOST_LINES = 40;
const MOST_QUANTIFIERS = 5;
const INDENT = "    ";

export interface Style {
  readonly colors: Colors;
  /** A line's number, after its file's name if that is another file. */
  readonly lineOf: (span: Span) => string;
}

export function explanationLines(
  { condition, path, state, counterexample, profile, problem }: Explanation,
  style: Style,
): string[] {
  const { bold, dim } = style.colors;
  const part = (title: string, lines: readonly string[]) => [`  ${bold(title)}`, ...lines.map((line) => INDENT + line)];
  const hasNoModel = condition?.outcome === "failed" && !counterexample && problem === undefined;
  return [
    ...(path ? part("Path", pathLines(path, style)) : []),
    ...(condition && state ? part("State at the check", table([...stateRows(state), ["goal", [condition.goal]]], style)) : []),
    ...(counterexample ? part(counterexampleTitle(counterexample), table(counterexampleRows(counterexample), style)) : []),
    ...(profile ? part("Quantifier instances", profileLines(profile, style)) : []),
    ...(hasNoModel ? [dim("  The solver offers no counterexample.")] : []),
    ...(problem === undefined ? [] : [dim(`  Not explained further. ${harmless(problem)}`)]),
  ];
}

/** The steps up to the check, and the parts of those that hold it. */
function pathLines({ steps, target }: PathView, { colors, lineOf }: Style): string[] {
  const holdsTarget = (step: StepView): boolean => step.id === target || step.parts.some(holdsTarget);
  const flatten = (siblings: readonly StepView[], depth: number): { step: StepView; depth: number }[] => {
    const last = siblings.findIndex(holdsTarget);
    const rows = siblings.slice(0, last < 0 ? undefined : last + 1).map((step) => ({ step, depth }));
    return last < 0 || siblings[last].id === target ? rows : [...rows, ...flatten(siblings[last].parts, depth + 1)];
  };
  const all = flatten(steps, 0);
  const shown = all.slice(-MOST_LINES).map((row) => ({ ...row, line: harmless(lineOf(row.step.span)) }));
  const width = Math.max(0, ...shown.map(({ line }) => line.length));
  const lines = shown.map(({ step, depth, line }) => {
    const text = "  ".repeat(depth) + harmless(step.title);
    const painted = step.id === target ? colors.red(`${text}  <- here`) : step.branch ? colors.magenta(text) : text;
    return `${colors.dim(`${line.padStart(width)} |`)} ${painted}`;
  });
  return all.length > shown.length ? [colors.dim(`(${all.length - shown.length} earlier steps)`), ...lines] : lines;
}

type Row = readonly [label: string, lines: readonly string[]];

function table(rows: readonly Row[], { colors }: Style): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.flatMap(([label, lines]) => {
    const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `(${lines.length - MOST_LINES} more)`] : lines;
    return shown.map((line, index) => `${colors.dim((index === 0 ? label : "").padEnd(width))}  ${harmless(line)}`);
  });
}

function described(name: string, value: string | undefined, amount?: string): string {
  return name + (value === undefined ? "" : ` = ${value}`) + (amount === undefined ? "" : `  [${amount}]`);
}

function stateRows(state: ProofState): Row[] {
  const lines = (group: Exclude<keyof ProofState, "run">) =>
    state[group]
      // A variable of which nothing is known tells nothing.
      .filter(({ change, value }) => change !== "removed" && (group !== "variables" || value !== undefined))
      .map(({ text, value, amount }) => described(text, value, amount));
  const permissions = lines("permissions");
  return [
    ["variables", lines("variables")],
    ["permissions", permissions.length > 0 ? permissions : ["none"]],
    ["facts", lines("facts")],
  ];
}

function counterexampleTitle({ confirmed }: ProofCounterexample): string {
  return `Counterexample (${confirmed ? "confirmed: running the program on it fails here" : "possible: not reproduced by a run"})`;
}

function counterexampleRows({ start, failure }: ProofCounterexample): Row[] {
  const [first, last] = [pictureLines(start), pictureLines(failure)];
  if (String(first) === String(last)) return [["throughout", first.length > 0 ? first : ["no values are needed"]]];
  return [
    ["at the start", first],
    ["at the failure", last],
  ];
}

function pictureLines({ variables, nodes }: Picture): string[] {
  const values = variables.map((slot) => described(slot.name, valueOf(slot.name, slot)));
  return [...(values.length > 0 ? [values.join(", ")] : []), ...nodes.flatMap(nodeLines)];
}

function nodeLines({ kind, title, amount, slots }: HeapNode): string[] {
  if (kind === "predicate") return [described(`${title}(${slots.map(({ value }) => value).join(", ")})`, undefined, amount)];
  return slots.map((slot) => {
    const name = slot.path ?? slot.name;
    return described(name, valueOf(name, slot), slot.amount);
  });
}

/** An object goes by a way to reach it, and "x = x" would tell nothing. */
function valueOf(name: string, { value, target }: Slot): string {
  return target !== undefined && value === name ? "an object" : value;
}

function profileLines({ quantifiers, hint }: Profile, { colors, lineOf }: Style): string[] {
  const width = String(quantifiers.at(0)?.instances ?? 0).length;
  const lines = quantifiers.slice(0, MOST_QUANTIFIERS).map(({ label, span, instances }) => {
    return `${String(instances).padStart(width)}  ${harmless(label)}${span ? colors.dim(`  (line ${harmless(lineOf(span))})`) : ""}`;
  });
  return [...(lines.length > 0 ? lines : ["none"]), ...(hint === undefined ? [] : [harmless(hint)])];
}
