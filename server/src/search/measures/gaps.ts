// What must end although no `decreases` clause that the engine checks says so. This is trusted: see docs/soundness.md.
import { asserting, or, placed } from "../../trees/build";
import { CallGraph } from "../../core/call-graph";
import { remember } from "../../core/maps";
import { spelled } from "../../core/origin";
import type { Block, FunctionDeclaration, Method, Program, Statement } from "../../core/program";
import type { Span } from "../../core/span";
import { allStatements, statementExpressions, substatements } from "../../core/traversal";
import { cannotContradict } from "./consistent";
import { alwaysPromise, applicationsIn, callsIn, type Routine } from "./routines";
import type { MeasureSearch } from "./search";

/** Something that is not known to end. */
export interface Gap {
  readonly span: Span;
  /** Why that matters, as a sentence. */
  readonly problem: string;
  /** The way out other than an assumption, as the start of a sentence. */
  readonly remedy: string;
}

/** The statements that evaluate their expressions when the program runs. */
const EXECUTED: readonly Statement["kind"][] = ["assign", "write", "call", "if"];

const measureFor = (owner: string): string => `Give ${owner} a \`decreases\` clause`;

export class Gaps {
  private readonly routines: ReadonlyMap<string, Routine>;
  private readonly calls: CallGraph;
  private readonly ending = new Map<string, boolean>();

  /** With no search, only what the text shows is known. */
  constructor(
    program: Program,
    private readonly search?: MeasureSearch,
  ) {
    const routines = [...program.functions, ...program.methods];
    this.routines = new Map(routines.map((each) => [each.name, each]));
    this.calls = new CallGraph([...routines, ...program.predicates]);
  }

  /** The first that the verification of the routine leaves. */
  in(routine: Routine): Gap | undefined {
    return routine.kind === "function" ? this.inDefinition(routine) : this.inMethod(routine);
  }

  /** The routines that share its measure. There are none if its body does not lead back to it, even if a postcondition does. */
  groupOf(routine: Routine): Routine[] {
    const { name } = routine;
    if (!this.calls.recursive(name, name)) return [];
    const reached = new Set(callsIn(routine).map(({ callee }) => this.routines.get(callee)));
    for (const each of reached) for (const { callee } of each ? callsIn(each) : []) reached.add(this.routines.get(callee));
    if (!reached.has(routine)) return [];
    return [...this.calls.reach(name)].flatMap((each) =>
      this.calls.recursive(name, each) ? (this.routines.get(each) ?? []) : [],
    );
  }

  private inDefinition(declaration: FunctionDeclaration): Gap | undefined {
    const group = this.groupOf(declaration).filter((each) => each.kind === "function");
    if (group.length === 0 || this.promises(declaration) || cannotContradict(group) || this.search?.ofRecursion(group))
      return undefined;
    const owner = spelled(declaration);
    return {
      span: declaration.nameSpan,
      remedy: measureFor(owner),
      problem: `${owner} is not known to end, and a function that does not end can prove anything.`,
    };
  }

  /** Under a measure of the method the engine asks each callee and loop for a promise, and leaves the functions and the waiting. */
  private inMethod(method: Method): Gap | undefined {
    const { decreases, body = [] } = method;
    const measure = decreases.find(({ kind }) => kind === "measure");
    const functions = measure && this.inStatements(executed(body), `${spelled(method)} promises to end`);
    if (functions ?? (measure && !measure.condition)) return functions;
    for (const each of allStatements(body)) {
      const bound = each.kind === "while" && !alwaysPromise(decreases) && each.decreases.find(({ kind }) => kind === "measure");
      const gap = bound
        ? this.inCode(method, [{ ...each, decreases: [{ ...bound, condition: undefined }] }], "A loop with a measure must end")
        : each.kind === "package" && this.inCode(method, each.script, "A proof script must end");
      if (gap) return gap;
      const isIteration = each.kind === "isolated" && each.mustEnd && !alwaysPromise(decreases);
      const inside = isIteration && this.inCode(method, each.body, "A loop with a measure must end");
      if (inside) return inside;
    }
    return undefined;
  }

  private inStatements(statements: Block, duty: string): Gap | undefined {
    const waiting = statements.find(({ synchronises }) => synchronises === "waiting");
    if (waiting) return { span: waiting.span, problem: `${duty}, but this may wait for ever.`, remedy: "Drop that promise" };
    const evaluated = statements.flatMap((each) =>
      each.kind === "while" ? [each.condition] : EXECUTED.includes(each.kind) ? statementExpressions(each) : [],
    );
    const open = applicationsIn(evaluated).find(({ callee }) => !this.ends(callee));
    return open && this.gapAt(open.span, open.callee, duty);
  }

  /** In code of the method that must end. */
  private inCode(method: Method, code: Block, duty: string): Gap | undefined {
    const statements = executed(code);
    const passed = new Set<string>();
    for (const each of statements) {
      if (each.kind === "label") passed.add(each.name);
      if (each.kind === "call" && !this.ends(each.method)) return this.gapAt(each.span, each.method, duty);
      if (each.kind === "goto" && passed.has(each.label))
        return {
          span: each.span,
          remedy: "Write it as a `while` loop with a `decreases` clause",
          problem: `${duty}, but this jump makes a loop that is not known to.`,
        };
      if (each.kind === "while" && !alwaysPromise(each.decreases) && !this.search?.ofLoop(method, each))
        return { span: each.condition.span, remedy: measureFor("it"), problem: `${duty}, but this inner loop is not known to.` };
    }
    return this.inStatements(statements, duty);
  }

  private gapAt(span: Span, callee: string, duty: string): Gap {
    const owner = spelled(this.routines.get(callee) ?? { name: callee });
    return { span, remedy: measureFor(owner), problem: `${duty}, but ${owner} is not known to.` };
  }

  /** Whether each call that meets the precondition ends, given that all members are verified. */
  ends(name: string): boolean {
    const routine = this.routines.get(name);
    if (!routine) return false;
    if (this.promises(routine)) return true;
    // A function with no body has a value by the user's word. The contract of a method says nothing of whether it returns.
    if (!routine.body) return routine.kind === "function";
    return remember(this.ending, name, () => {
      const group = this.groupOf(routine);
      if (group.length > 0 && !this.search?.ofRecursion(group)) return false;
      // The measure answers for the calls within the group.
      for (const each of group) this.ending.set(each.name, true);
      const ends = (group.length > 0 ? group : [routine]).every((each) =>
        each.kind === "method" ? !this.inCode(each, each.body ?? [], "") : callsIn(each).every(({ callee }) => this.ends(callee)),
      );
      for (const each of group) this.ending.set(each.name, ends);
      return ends;
    });
  }

  /** Whether its own clauses promise an end: for a function also if its precondition implies one of their conditions. */
  private promises(routine: Routine): boolean {
    if (alwaysPromise(routine.decreases)) return true;
    const conditions = routine.decreases.flatMap(({ kind, condition }) => (kind !== "never" && condition ? [condition] : []));
    if (routine.kind !== "function" || !routine.body || conditions.length === 0) return false;
    const body = asserting(placed(conditions.reduce(or), routine.nameSpan), routine.body);
    return this.search?.errorsOf({ ...routine, body }).length === 0;
  }
}

/** The statements in the order of the text, without proofs, which are never run, and without loops that end by the user's word. */
export function executed(block: Block): Statement[] {
  return block.flatMap((each) => {
    const isAssumed = each.kind === "while" && each.decreases.some(({ kind, condition }) => kind === "assumed" && !condition);
    return each.kind === "cut" || each.kind === "package" || isAssumed ? [] : [each, ...executed(substatements(each))];
  });
}
