// Gives each loop, one made of `goto`s too, the invariants that need no writing: its frame, and what C's types imply. They are checked
// like any others, so a mistake here could make a proof fail but not succeed.
import { encoding, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { binary, old, use } from "../build";
import { allStatements, mapBlocks } from "../traversal";
import { type Assigns, type Block, type Expr, PRE, type Routine, type Statement } from "../tree";
import { Footprint } from "./footprints";
import type { Frames } from "./frames";
import { Positions } from "./scopes";
import { implied } from "./shapes";
import type { Statements } from "./statements";
import { blockOf } from "./terms";

const LOOP_ENTRY = "LoopEntry";

export function moment(text: string, spelling: string, span: Span): Statement {
  return { kind: "label", name: { text, span }, invariants: [], span, origin: encoding(spelling) };
}

/** Whether the user has left some frame for Krait to find. */
export function lacksFrames({ contract, body = [], isMain }: Routine): boolean {
  const isFramed = (each: Statement) => each.kind !== "loop" || !!each.assigns;
  return (!contract.assigns && !isMain) || new Positions(body).jumpsBack || !allStatements(body).every(isFramed);
}

export function addInvariants(body: Block, routine: Routine, statements: Statements, frames: Frames): Block {
  const { context, conducts, values } = statements;
  const positions = new Positions(body);
  const infers = lacksFrames(routine);
  const { assigns: promised = [], frees: freed } = routine.contract;
  const jumps = [...positions.all.keys()].filter((each) => each.kind === "goto");
  const allocates = [...conducts.values()].some((each) => each.allocates);

  const invariantsOf = (footprint: Footprint, span: Span, assigns?: readonly Assigns[]): Expr[] => {
    const { label, conduct, changed: all } = footprint;
    const changed = all.filter(
      ({ name }) => !routine.result || values.variables.leaves.get(name)?.region.variable.name !== routine.result.name,
    );
    const memories = changed.filter(({ type }) => type.kind === "memory");
    const moved = changed.filter((each) => each.type.kind === "pointer" && footprint.staysInBlock(each));
    const hasLifetimes = changed.some(({ type }) => type.kind === "allocations");
    return [
      ...all.flatMap((each) => values.variables.shapeOf(each, span)),
      ...moved.map((each) =>
        implied(
          binary("eq", blockOf(use(each, span)), blockOf(old(use(each, span), label))),
          `${spelled(each)} stays in its block`,
          "a pointer might leave its block.",
        ),
      ),
      ...(hasLifetimes ? [frames.stillAlive(label, conduct.frees, span)] : []),
      ...(conduct.frees && freed ? [frames.stillAlive(PRE, true, span, freed)] : []),
      ...(infers ? frames.inferred(footprint, memories, span) : []),
      ...(assigns
        ? assigns.flatMap((each) =>
            frames.written(
              each,
              changed.filter((variable) => frames.isListable(variable)),
              label,
              conduct,
            ),
          )
        : promised
            .flatMap((each) => frames.written(each, memories, PRE, { allocates, frees: false }))
            .map((each) => ({ ...each, origin: encoding() }))),
    ];
  };

  /** A jump into a loop passes the moment of its entry too. */
  const entries = new Map<Statement, Statement[]>();
  const heads = new Map<Statement, readonly [Block, Statement]>();
  for (const [node, { scopes }] of positions.all) {
    const inside =
      node.kind === "loop" ? allStatements(node.body) : node.kind === "label" ? positions.cycleFrom(node.name.text) : [];
    if (node.kind !== "loop" && (node.kind !== "label" || inside.length === 0)) continue;
    const scope = scopes[scopes.length - 1];
    const previous = scope.slice(0, scope.indexOf(node)).at(-1);
    const labels = new Set([node, ...inside].flatMap((each) => (each.kind === "label" ? each.name.text : [])));
    const entering = jumps.filter((each) => labels.has(each.label.text) && !inside.includes(each));
    const own =
      previous?.kind === "label" && previous.origin?.spelling === LOOP_ENTRY && entering.length === 0
        ? previous.name.text
        : undefined;
    const label = own ?? context.work.names.invent(LOOP_ENTRY);
    const mark = moment(label, LOOP_ENTRY, node.span);
    const footprint = new Footprint(inside, label, conducts, positions.jumpsBack);
    const invariants = [
      ...invariantsOf(footprint, node.span, node.kind === "loop" ? node.assigns : undefined),
      ...node.invariants,
    ];
    heads.set(node, [own ? [] : [mark], { ...node, invariants, ...(node.kind === "loop" && { assigns: undefined }) }]);
    for (const each of entering) entries.set(each, [...(entries.get(each) ?? []), mark]);
  }
  const visit = (block: Block): Block =>
    block.flatMap((each) => {
      const [before, head] = heads.get(each) ?? [entries.get(each) ?? [], each];
      return [...before, mapBlocks(head, visit)];
    });
  return visit(body);
}
