// Which functions of a file are verified, and the core program that they make.
import type { Diagnostic } from "../../../core/diagnostics";
import { remember } from "../../../core/maps";
import type { Method } from "../../../core/program";
import { declareSums } from "../../../trees/sums";
import { allStatements } from "../../../core/traversal";
import type { Analysis } from "../../../frontend/language";
import { attempt, inOrder } from "../../../frontend/problems";
import type { Sources } from "../../../frontend/sources";
import { illTyped } from "../problems";
import type { Declaration, Definition, Enumerator, FunctionDeclaration, VariableDeclaration } from "../syntax/tree";
import { isSpecification } from "./builtins";
import { Budget } from "./code";
import type { Lowerings } from "./reuse";
import { type Effects, type File, Unit } from "./unit";

type WholeFile = File & { readonly functions: ReadonlyMap<string, FunctionDeclaration> };
type Report = (diagnostic: Diagnostic) => void;

function fileOf({ declarations, texts }: Sources<Declaration>, report: Report): WholeFile {
  const globals = new Map<string, VariableDeclaration | Enumerator>();
  const [functions, contracts] = [new Map<string, FunctionDeclaration>(), new Map<string, FunctionDeclaration>()];
  const definitions = new Map<string, Definition>();
  const effects = new Map<string, Effects>();
  const add = (each: Declaration): void => {
    const { name, nameSpan } = each;
    const twice = (): never => illTyped(nameSpan, `${name} is defined twice.`);
    const [global, routine] = [globals.get(name), functions.get(name)];
    if (each.kind === "definition") definitions.set(name, definitions.has(name) ? twice() : each);
    else if (each.kind === "function") {
      if (global || (routine?.body && each.body)) twice();
      if (each.contract.length > 0 && contracts.has(name)) illTyped(nameSpan, `${name} has two contracts. Join them into one.`);
      if (each.contract.length > 0) contracts.set(name, each);
      if (each.body || (!routine?.body && (!routine || each.contract.length > 0))) functions.set(name, each);
    } else {
      if (routine || (global && (global.kind !== each.kind || (global.value && each.value)))) twice();
      // In files that are verified together, these would be two variables.
      if (global && each.kind === "variable" && each.storage === "static") twice();
      if (!global || each.value || (global.kind === "variable" && global.storage === "extern" && !global.value))
        globals.set(name, each);
    }
  };
  for (const each of declarations) attempt(each.span, report, () => add(each));
  const effectsOf = (name: string): Effects => remember(effects, name, () => ({ globals: new Set(), written: new Set() }));
  const length = [...texts.values()].reduce((sum, text) => sum + text.length, 0);
  return { texts, budget: new Budget(4 * length), globals, functions, contracts, definitions, effectsOf };
}

/** The functions that are inlined into this one, directly or not. */
function inlinedIn({ functions, contracts }: File, start: FunctionDeclaration): FunctionDeclaration[] {
  const found = new Set([start]);
  for (const { calls } of found)
    for (const name of calls) {
      const callee = isSpecification(name) || contracts.has(name) ? undefined : functions.get(name);
      if (callee?.body) found.add(callee);
    }
  return [...found].slice(1);
}

/** `main`, those with a contract, and of the rest enough that every body is verified on its own or inlined somewhere. */
function rootsOf(file: WholeFile, entries: readonly string[]): FunctionDeclaration[] {
  const { functions, contracts } = file;
  const candidates = [...functions.values()].filter(({ name, body }) => !isSpecification(name) && (body ?? contracts.has(name)));
  const called = new Set(candidates.flatMap(({ calls, name }) => [...calls].filter((each) => each !== name)));
  const roots = candidates.filter(
    ({ name }) => name === "main" || entries.includes(name) || contracts.has(name) || !called.has(name),
  );
  const reached = new Set(roots.flatMap((each) => [each, ...inlinedIn(file, each)]));
  for (const each of candidates) {
    if (reached.has(each)) continue;
    roots.push(each);
    for (const callee of inlinedIn(file, each)) reached.add(callee);
  }
  const files = [...file.texts.keys()];
  return roots.sort((a, b) => files.indexOf(a.span.file) - files.indexOf(b.span.file) || a.span.start - b.span.start);
}

interface Lowered {
  readonly method?: Method;
  readonly problems: readonly Diagnostic[];
}

/** What a function writes decides its signature and how it is called, so all are lowered again until that is settled. */
function lowerAll(
  file: File,
  roots: readonly FunctionDeclaration[],
  entries: readonly string[],
  lowerings: Lowerings,
): Lowered[] {
  lowerings.begin(file);
  const known = (): number =>
    roots.map(({ name }) => file.effectsOf(name)).reduce((count, { globals, written }) => count + globals.size + written.size, 0);
  for (;;) {
    const before = known();
    const lowered = roots.map((root) => {
      const problems: Diagnostic[] = [];
      const method = attempt(
        root.nameSpan,
        (each) => problems.push(each),
        () => lowerings.lower(file, root, entries.includes(root.name)),
      );
      return { method, problems };
    });
    if (known() === before) return lowered;
  }
}

export function lowerProgram(
  sources: Sources<Declaration>,
  lowerings: Lowerings,
  entries: readonly string[] = [],
): Omit<Analysis, "sources"> {
  const diagnostics = [...sources.diagnostics];
  const report: Report = (each) => diagnostics.push(each);
  const file = fileOf(sources, report);
  const isSound = diagnostics.length === 0;
  for (const each of file.globals.values())
    if (each.kind === "enumerator" || each.storage !== "extern")
      attempt(each.nameSpan, report, () => new Unit(file, file.effectsOf(""), true).bindingOf(each));
  const roots = rootsOf(file, entries);
  const lowered = isSound ? lowerAll(file, roots, entries, lowerings) : [];
  diagnostics.push(...lowered.flatMap(({ problems }) => problems));
  for (const { name, problem } of file.functions.values()) if (problem && !isSpecification(name)) report(problem);

  // What a broken function writes is not known, so its callers cannot be verified either.
  const methods = new Map(lowered.flatMap(({ method }) => (method ? [[method.name, method] as const] : [])));
  for (let count = -1; count !== methods.size;) {
    count = methods.size;
    for (const { name, body = [] } of methods.values())
      if (allStatements(body).some((each) => each.kind === "call" && !methods.has(each.method))) methods.delete(name);
  }
  const distinct = new Map(diagnostics.map((each) => [`${each.span.file}:${each.span.start} ${each.message}`, each]));
  return {
    diagnostics: inOrder([...distinct.values()], sources.texts),
    program: declareSums({ domains: [], fields: [], predicates: [], functions: [], methods: [...methods.values()] }),
    members: roots.map((root) => {
      const { name, span, nameSpan } = root;
      return {
        name,
        kind: "method",
        span,
        nameSpan,
        inlined: inlinedIn(file, root).map((each) => each.span),
        valid: methods.has(name),
      };
    }),
  };
}
