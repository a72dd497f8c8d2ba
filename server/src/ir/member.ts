// Takes one routine, or the axioms of one ADT, through the passes to core.
import type { Diagnostic } from "../core/diagnostics";
import type { Member } from "../core/program";
import type { Span } from "../core/span";
import { attempt, Expansion } from "../frontend/problems";
import { readsHeap } from "./assertions";
import { NO_CONTRACT } from "./build";
import { Encoder } from "./core/encode";
import { type Part, Theories } from "./core/theories";
import type { Declarations } from "./declarations";
import { GENERICS, PASSES } from "./passes";
import { instantiate, instantiateExpression } from "./passes/generics";
import { illTyped } from "./problems";
import { allExpressions } from "./traversal";
import type { Callee, Expr, Routine } from "./tree";
import { spell, type Type } from "./types";
import { BrokenDependency, quote, Work } from "./work";

/** Is shown each instance after each pass, with the instance's name as its `id`. */
export type Observer = (pass: string, routine: Routine) => void;

export interface Setting {
  readonly declarations: Declarations;
  readonly texts: ReadonlyMap<string, string>;
  readonly start: Span;
  readonly observe?: Observer;
  /** How many nodes inline definitions have made in the members so far. */
  expanded: number;
}

export interface Unit {
  /** A method with an error in its body is here without the body. */
  readonly member?: Member;
  readonly isSound: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly parts: readonly Part[];
  /** The instances of routines and ADTs that it names. */
  readonly wanted: ReadonlyMap<string, Callee | Type>;
  readonly consulted: ReadonlyMap<string, Routine | undefined>;
  readonly nodes: number;
}

export const adtKey = (type: Type): string => `$adt ${spell(type)}`;

interface Tools {
  readonly work: Work;
  readonly theories: Theories;
  readonly encoder: Encoder;
}

function unitOf(
  { declarations, texts, start, expanded }: Setting,
  span: Span,
  make: (tools: Tools) => Pick<Unit, "member"> | undefined,
): Unit {
  const [work, theories] = [new Work(declarations, (each) => quote(texts, each), new Expansion(expanded)), new Theories(start)];
  const encoder = new Encoder(work, theories);
  const { diagnostics, consulted } = work;
  let made: ReturnType<typeof make>;
  try {
    made = attempt(
      span,
      (each) => diagnostics.push(each),
      () => make({ work, theories, encoder }),
    );
  } catch (error) {
    if (!(error instanceof BrokenDependency)) throw error;
  }
  const outcome = { diagnostics, consulted, nodes: work.expansion.nodes };
  if (!made || diagnostics.length > 0) return { ...outcome, isSound: false, parts: [], wanted: new Map() };
  const adts = [...theories.adts.values()].map((each) => [adtKey(each), each] as const);
  return {
    ...outcome,
    ...made,
    isSound: true,
    parts: theories.parts(),
    wanted: new Map<string, Callee | Type>([...encoder.callees, ...adts]),
  };
}

/** The passes go on after an error, so that a member's errors are all reported at once. */
function throughPasses(work: Work, routine: Routine, observe?: Observer): Routine {
  work.enter(routine);
  let tree = routine;
  for (const { name, run } of PASSES) {
    tree = run(tree, work);
    if (work.diagnostics.length === 0) observe?.(name, tree);
  }
  return tree;
}

export function lowerRoutine(setting: Setting, routine: Routine, typeArgs: readonly Type[], name: string): Unit {
  const lower = (source: Routine, observe?: Observer) =>
    unitOf(setting, routine.span, ({ work, encoder }) => {
      const instance = instantiate(source, typeArgs);
      const watch: Observer | undefined = observe && ((pass, tree) => observe(pass, { ...tree, id: name }));
      watch?.(GENERICS, instance);
      return { member: encoder.member(throughPasses(work, instance, watch), name) };
    });
  // Even a damaged body is lowered, for the errors that only the passes find.
  const whole = lower(routine, routine.damaged ? undefined : setting.observe);
  if ((whole.isSound && !routine.damaged) || !routine.body) return { ...whole, isSound: whole.isSound && !routine.damaged };
  return { ...lower({ ...routine, body: undefined }), isSound: false, diagnostics: whole.diagnostics, nodes: whole.nodes };
}

/** An axiom goes through the passes as the definition of a function. */
export function lowerAdt(setting: Setting, type: Type): Unit {
  const adt = setting.declarations.adts.get(type.name);
  return unitOf(setting, adt?.span ?? setting.start, ({ work, theories, encoder }) => {
    theories.type(type);
    if (!adt || adt.damaged) return undefined;
    for (const axiom of adt.axioms) {
      const law = throughPasses(work, asFunction(instantiateExpression(axiom, adt.type.args, type.args))).definition;
      if (!law) continue;
      const stray = allExpressions([law]).find((each) => each.kind === "field" || readsHeap(each));
      if (stray) work.report(illTyped(stray.span, "An axiom may use only the functions of ADTs, and no field or element."));
      else theories.datatype(type).axioms.push({ kind: "axiom", body: encoder.expression(law), span: axiom.span });
    }
    return {};
  });
}

function asFunction(definition: Expr): Routine {
  const { span } = definition;
  const heading = { id: "", name: "", overload: "", span, nameSpan: span, typeParameters: [], parameters: [], yields: [] };
  const flags = { hasReceiver: false, inline: false, opaque: false, damaged: false };
  return { kind: "function", ...heading, ...flags, contract: NO_CONTRACT, decreases: [], definition };
}
