// The text of `krait.json`: what it says, what is wrong with it, and how a file is added to a group.
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Assumption, ASSUMPTIONS, isAssumption } from "../core/assumptions";
import type { Diagnostic } from "../core/diagnostics";
import type { Span } from "../core/span";
import type { Replacement } from "../frontend/editing";
import type { CompilerOptions } from "../frontend/language";
import { DEFINITION_FORM, macroFrom } from "./compiler-flags";

export const PROJECT_FILE = "krait.json";
export const PROJECT_ERROR = "project.error";

/** A string of the file, with its place. */
export interface Entry {
  readonly text: string;
  readonly span: Span;
}

export interface Project {
  readonly file: string;
  readonly text: string;
  /** Paths and patterns, which start at the file's directory. */
  readonly groups: readonly (readonly Entry[])[];
  readonly assume: readonly Assumption[];
  /** Directories of C's headers, which start at the file's directory. */
  readonly include: readonly string[];
  readonly define: CompilerOptions["macros"];
  /** The path of the compilation database, or false if none is to be looked for. */
  readonly compileCommands?: Entry | false;
  readonly errors: readonly Diagnostic[];
}

const KEYS = ["together", "assume", "include", "define", "compileCommands", "$schema"];

export const isPattern = ({ text }: Entry): boolean => /^!|[*?{]/.test(text);

export function projectError(span: Span, message: string): Diagnostic {
  return { severity: "error", code: PROJECT_ERROR, message, span };
}

export function parseProject(file: string, text: string): Project {
  const errors: Diagnostic[] = [];
  const spanOf = ({ offset, length }: Pick<Node, "offset" | "length">) => ({ file, start: offset, end: offset + length });
  const refuse = (span: Span, message: string): [] => {
    errors.push(projectError(span, message));
    return [];
  };
  const items = (node: Node, message: string) => (node.type === "array" ? (node.children ?? []) : refuse(spanOf(node), message));
  const strings = (list: Node, message: string): Entry[] =>
    items(list, message).flatMap((node) =>
      node.type === "string" ? { text: String(node.value), span: spanOf(node) } : refuse(spanOf(node), message),
    );

  const faults: ParseError[] = [];
  const root = parseTree(text, faults, { disallowComments: true });
  const values = new Map<string, Node>();
  if (faults.length > 0) {
    const words = printParseErrorCode(faults[0].error).replace(/\B[A-Z]/g, " $&");
    refuse(spanOf(faults[0]), `This is not valid JSON: ${words.toLowerCase()}.`);
  } else if (root?.type === "object") {
    for (const [key, value] of root.children?.map(({ children = [] }) => children) ?? []) {
      const name = String(key.value);
      if (!KEYS.includes(name)) refuse(spanOf(key), `There is no key "${name}". The keys are ${KEYS.join(", ")}.`);
      else if (values.has(name)) refuse(spanOf(key), `The key "${name}" is given twice.`);
      else values.set(name, value);
    }
  } else refuse({ file, start: 0, end: text.length }, 'A project is an object, such as { "together": [["a.pvl", "b.pvl"]] }.');

  const [together, assumed] = [values.get("together"), values.get("assume")];
  const wanted = '"together" is a list of groups, each a list of paths and patterns, such as [["main.pvl", "lists/*.pvl"]].';
  const groups = together ? items(together, wanted).map((group) => strings(group, wanted)) : [];
  for (const entry of groups.flat()) {
    if (isPattern(entry) && /^!?\/|\.\.\/|\\/.test(entry.text))
      refuse(entry.span, `A pattern has / between its parts, and stays within the folder of ${PROJECT_FILE}.`);
  }
  const assume = (assumed ? strings(assumed, '"assume" is a list of names, such as ["termination"].') : []).flatMap((each) =>
    isAssumption(each.text)
      ? each.text
      : refuse(each.span, `There is no assumption "${each.text}". The names are: ${Object.keys(ASSUMPTIONS).join(", ")}.`),
  );
  const [included, defined, database] = [values.get("include"), values.get("define"), values.get("compileCommands")];
  const include = (included ? strings(included, '"include" is a list of directories, such as ["include"].') : []).map(
    ({ text }) => text,
  );
  const define = (defined ? strings(defined, '"define" is a list of macros, such as ["NDEBUG", "SIZE=8"].') : []).flatMap(
    (each) => macroFrom(each.text) ?? refuse(each.span, `A macro is written as ${DEFINITION_FORM}.`),
  );
  const named = database?.type === "string" ? { text: String(database.value), span: spanOf(database) } : undefined;
  const compileCommands = database?.value === false ? false : named;
  if (database && compileCommands === undefined)
    refuse(spanOf(database), '"compileCommands" is a path, such as "build/compile_commands.json", or false.');
  return { file, text, groups, assume, include, define, compileCommands, errors };
}

/** The addition to a valid text that puts the paths at the end of the group, or else in a new one. */
export function additionOf(text: string, paths: readonly string[], group?: readonly Entry[]): Replacement {
  const insert = (at: number, added: string) => ({ start: at, end: at, text: added });
  const append = ({ children, offset }: Node, item: string) => {
    const last = children?.at(-1);
    return last ? insert(last.offset + last.length, `, ${item}`) : insert(offset + 1, item);
  };
  const listed = paths.map((each) => JSON.stringify(each)).join(", ");
  const last = group?.at(-1);
  if (last) return insert(last.span.end, `, ${listed}`);
  const root = parseTree(text) ?? { type: "object", offset: 0, length: 0 };
  const together = root.children?.find(({ children }) => children?.[0].value === "together")?.children?.[1];
  return together ? append(together, `[${listed}]`) : append(root, `"together": [[${listed}]]`);
}
