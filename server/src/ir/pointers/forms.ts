// One function as a method of core, with its pointer parameters in memory or as views. Its parameters are the leaves of its own, and then
// the state that it touches. Its results are the leaves of its own, and then all that it writes.
import { written } from "../../core/origin";
import type { Span } from "../../core/span";
import { assign, command, declare, HIDDEN, isTrue, old, use, wording } from "../build";
import { unsupported } from "../problems";
import { allExpressions, allStatements, boundBy, mapDecreases, rebuildRoutine, variablesIn } from "../traversal";
import { type Block, type Expr, PRE, type Routine, type Variable } from "../tree";
import type { Conduct, Context, Signature, State } from "./context";
import { Footprint } from "./footprints";
import { Frames } from "./frames";
import { addInvariants, moment } from "./invariants";
import { earlier } from "./locals";
import { atLabel, lowerMoments } from "./moments";
import { variablesOf } from "./objects";
import { isOpaque, rootsOf } from "./order";
import { type Region, Regions } from "./regions";
import { lengthOf } from "./shapes";
import { Statements } from "./statements";
import { assume } from "./steps";
import { isFalse, operandsOf, outermostBlock } from "./terms";
import { Values } from "./values";
import { validities, type Views } from "./views";

export interface Form {
  /** It is core, but for its sums. Its results are all `yields`. */
  readonly routine: Routine;
  readonly signature: Omit<Signature, "name">;
  readonly regions: Regions;
  /** For each parameter, what it stands for, and the result that has its final value. */
  readonly passing: readonly { readonly input: number | string; readonly result?: string }[];
}

const byName = (a: State, b: State): number => (a.variable.name < b.variable.name ? -1 : 1);

export function lowerForm(routine: Routine, context: Context, views?: Views): Form {
  return new FormLowering(views?.routine ?? routine, context, views).lower();
}

class FormLowering {
  private readonly regions: Regions;
  private readonly values: Values;
  private readonly statements: Statements;
  private readonly frames: Frames;
  private readonly span: Span;

  constructor(
    private readonly routine: Routine,
    private readonly context: Context,
    private readonly views?: Views,
  ) {
    this.regions = new Regions(routine, context, views);
    this.values = new Values(context, this.regions, views);
    this.statements = new Statements(context, routine, this.regions, this.values);
    this.frames = new Frames(context, this.values);
    this.span = routine.nameSpan;
  }

  private regionOf(variable: Variable): Region {
    return { kind: this.views?.has(variable.name) ? "view" : "variable", variable };
  }

  private leavesOf(variable: Variable): Variable[] {
    const { variables } = this.values;
    return variablesOf(variables.storage(this.regionOf(variable))).map(
      (each) => variables.leaves.get(each.name)?.variable ?? each,
    );
  }

  /** All leaves of a view are as long as the first was at the call. */
  private measureViews(views: Views): void {
    const rows = views.rowLengths((decay) => {
      const target = this.regions.plainTarget(decay);
      return target?.region.kind === "view" ? [target.region.variable.name, target.steps.length - 1] : undefined;
    });
    if (!rows) throw unsupported(this.span, "An array whose rows are not as long as a parameter says");
    for (const variable of views.parameters) {
      const lengths: (Expr | undefined)[] = [lengthOf(old(use(this.leavesOf(variable)[0]), PRE))];
      for (let type = variable.type.args[0]; type.kind === "vector"; type = type.args[0]) {
        const length = rows.get([variable.name, lengths.length].join());
        lengths.push(length && this.values.scalar(length, "logic"));
      }
      this.values.variables.setLengths(this.regionOf(variable), lengths);
    }
  }

  lower(): Form {
    const { routine, values, frames, span, views, context } = this;
    const { contract, isMain } = routine;
    const { variables } = values;
    if (views) this.measureViews(views);
    const own = routine.parameters.map((each) => this.leavesOf(each));
    const results = routine.result ? this.leavesOf(routine.result) : [];
    const requires = values.clauses(contract.requires, "precondition");
    const ensures = values.clauses(contract.ensures, "logic");
    const decreases = mapDecreases(routine.decreases, (each) => values.scalar(each, "precondition"));
    const code = routine.body && this.code(routine.body);
    const footprint = code && new Footprint(allStatements(code), PRE, this.statements.conducts, this.regions.positions.jumpsBack);
    const written = new Set((footprint?.changed ?? this.assumedWrites()).map(({ name }) => name));
    const behaviour = code ? this.conductOfBody() : this.assumedConduct(written);

    const isWritten = ({ name }: Variable) => written.has(name);
    const outputs = [...variables.state.values()].filter(({ variable }) => isWritten(variable)).sort(byName);
    const changed = [...own.flat().filter(isWritten), ...outputs.map(({ variable }) => variable)];
    const lifetimes =
      changed.some(({ type }) => type.kind === "allocations") &&
      (code ?? contract.frees ?? (routine.damaged || !behaviour.frees));
    const kept = [
      ...(lifetimes && !isMain ? [frames.stillAlive(PRE, behaviour.frees, span, contract.frees)] : []),
      ...(footprint && !contract.assigns && !isMain ? frames.inferred(footprint, changed, span) : []),
    ];
    const listable = changed.filter((each) => frames.isListable(each));
    const framing = (contract.assigns ?? []).flatMap((each) => frames.written(each, listable, PRE, behaviour));
    const body = code && addInvariants(code, routine, this.statements, frames);
    const conduct = { ...behaviour, strays: this.strays(changed, footprint) };
    const shapes = (leaves: readonly Variable[]) => leaves.flatMap((each) => variables.shapeOf(each, each.span));
    const viewsOf = own.map((leaves, i) => {
      const { name } = routine.parameters[i];
      return views?.has(name) ? { mustBeWritable: views.mustBeWritable(name), writes: leaves.map(isWritten) } : undefined;
    });
    const place = (name: string) => routine.parameters.findIndex((each) => each.name === name);
    const [apart, related] = [views?.pairs() ?? [], this.regions.outside.related].map((pairs) =>
      pairs.map(([a, b]) => [place(a), place(b)] as const),
    );

    if (isMain && body) {
      const whole = this.program(
        { ...routine, parameters: own.flat(), result: undefined, yields: results, decreases, body },
        requires,
        [...ensures, ...framing],
      );
      const signature = { inputs: [...variables.state.values()], outputs: [], views: [], apart, related, conduct };
      return { routine: lowerMoments(whole, new Map(), context.work), signature, regions: this.regions, passing: [] };
    }
    const inputs = [...variables.state.values()].sort(byName);
    const received = [...own.flat(), ...inputs.map(({ variable }) => variable)];
    const entries = new Map(changed.map((each) => [each.name, earlier(context.work, each, PRE)]));
    const atEntry = (expr: Expr) => atLabel(expr, PRE);
    const firsts = new Set((views?.parameters ?? []).map((each) => this.leavesOf(each)[0].name));
    const given = received.flatMap((each) => variables.shapeOf(each, each.span).slice(firsts.has(each.name) ? 1 : 0));
    const method: Routine = {
      ...routine,
      parameters: received.map((each) => entries.get(each.name) ?? each),
      result: undefined,
      yields: [...results, ...changed],
      contract: {
        everywhere: [],
        requires: [...given, ...requires].map(atEntry),
        ensures: [...shapes([...results, ...changed]), ...kept, ...ensures, ...framing],
      },
      decreases: mapDecreases(decreases, atEntry),
      body: body && [
        ...changed.map((each) => assign(each, old(use(each), PRE))),
        ...shapes(results).flatMap((each) => assume(each)),
        ...body,
      ],
    };
    const passing = [
      ...own.flatMap((leaves, i) => leaves.map((leaf, k) => [k === 0 ? i : `${i}.${k}`, leaf] as const)),
      ...inputs.map(({ variable }) => [variable.name, variable] as const),
    ].map(([input, variable]) => ({ input, result: isWritten(variable) ? variable.name : undefined }));
    return {
      routine: this.withFixed(lowerMoments(method, entries, context.work)),
      signature: { inputs, outputs, views: viewsOf, apart, related, conduct },
      regions: this.regions,
      passing,
    };
  }

  /** Tells the printer which variables need no `\at`. */
  private withFixed(routine: Routine): Routine {
    const fixed = [...routine.parameters, ...allExpressions(rootsOf(routine)).flatMap(boundBy)];
    const names = new Set(fixed.flatMap(({ name, origin }) => (origin?.earlier ? [] : name)));
    const marked = <Named extends Variable>(each: Named): Named =>
      names.has(each.name) ? { ...each, origin: { ...(each.origin ?? written(each.name)), isFixed: true } } : each;
    const mark = (each: Expr): Expr =>
      each.kind === "quantifier"
        ? { ...each, variables: each.variables.map(marked) }
        : each.kind === "variable"
          ? marked(each)
          : each;
    return { ...rebuildRoutine(routine, mark), parameters: routine.parameters.map(marked) };
  }

  private code(body: Block): Block {
    const { statements, values, span } = this;
    const inside = statements.block(body);
    const clauses = rootsOf({ ...this.routine, body: undefined });
    return [
      ...values.variables.declaredBlocks().map((each) => declare(each)),
      ...[...values.variables.allocated.values()].flatMap((each) => statements.lifetimes.empty(each, span)),
      ...statements.objects.constants(clauses, span),
      ...inside,
      ...statements.objects.constants(this.routine.contract.ensures, span),
    ];
  }

  private conductOfBody(): Omit<Conduct, "strays"> {
    const does = (what: keyof Conduct) => [...this.statements.conducts.values()].some((each) => each[what]);
    const exits = does("exits") && !this.routine.contract.exits?.some(isFalse);
    return { allocates: does("allocates"), frees: does("frees"), exits, isOpen: does("isOpen"), isOpaque: does("isOpaque") };
  }

  /** With no body, it writes what `assigns` lists, or else all that code outside the program can reach. */
  private assumedWrites(): Variable[] {
    const { routine, context, span } = this;
    const { variables } = this.values;
    const listed = (routine.contract.assigns ?? []).flatMap(({ places }) =>
      places.flatMap((each) => this.frames.extentsOf(each)),
    );
    if (!isOpaque(routine)) return listed.map(({ variable }) => variable);
    for (const each of context.memories()) variables.memory(each, span);
    for (const { variable, isExported } of context.globals())
      if ((isExported || routine.damaged) && !variable.isConstant && !context.isInMemory(variable.name))
        variables.storage({ kind: "variable", variable });
    return [...variables.state.values()].map(({ variable }) => variable).filter(({ type }) => type.kind !== "allocations");
  }

  /** A contract that denies the validity of something could contradict itself, unless what is alive may change. */
  private assumedConduct(written: Set<string>): Omit<Conduct, "strays"> {
    const { contract, result, damaged } = this.routine;
    const earlierOnes = new Set(allExpressions(contract.ensures).flatMap((each) => (each.kind === "old" ? each.body : [])));
    const denied = (clauses: readonly Expr[]) =>
      clauses.flatMap((each) => validities(each)).flatMap(([each, polarity]) => (polarity === 1 ? [] : each));
    const speaksOfLife = contract.ensures.some((each) => validities(each).length > 0);
    const frees =
      (contract.frees ? contract.frees.length > 0 : damaged) || denied(contract.ensures).some((each) => !earlierOnes.has(each));
    const allocates = speaksOfLife && denied([...contract.requires, ...contract.ensures]).length > 0;
    for (const name of frees || allocates ? variablesIn([this.values.variables.allocations(this.span)]) : []) written.add(name);
    const givesPointers = [...this.values.variables.state.values()].some(
      ({ variable: { name, type } }) => written.has(name) && this.context.layout.hasPointers(type),
    );
    return {
      allocates,
      frees,
      exits: contract.exits ? !contract.exits.some(isFalse) : damaged || isOpaque(this.routine) || contract.ensures.some(isFalse),
      isOpen: givesPointers || (!!result && this.context.layout.hasPointers(result.type)),
      isOpaque: isOpaque(this.routine),
    };
  }

  private strays(changed: readonly Variable[], footprint: Footprint | undefined): boolean {
    const { contract, parameters } = this.routine;
    const isGiven = (block: Expr | undefined) => {
      const pointer = block && operandsOf(outermostBlock(block), "block")?.[0];
      return pointer?.kind === "variable" && parameters.some(({ name }) => name === pointer.name);
    };
    const memories = changed.filter(({ type }) => type.kind === "memory");
    if (!contract.assigns)
      return !memories.every((each) => footprint?.of(each)?.every(({ block, inside }) => isGiven(block ?? inside)));
    const extents = contract.assigns
      .find(({ condition }) => isTrue(condition))
      ?.places.flatMap((each) => this.frames.extentsOf(each));
    return !extents?.every((each) => !("cells" in each) || isGiven(each.cells.block));
  }

  /** The state of `main` is its own, and starts with the values of the globals. So the clauses that speak of it move into the body. */
  private program(main: Routine, requires: readonly Expr[], ensures: readonly Expr[]): Routine {
    const { context, span } = this;
    const { variables } = this.values;
    const { objects } = this.statements;
    const hidden = { kind: "block", body: [], span, origin: HIDDEN } as const;
    const used = (name: string) => [...variables.state.values()].some(({ global }) => global === name);
    const constants = context.globals().flatMap(({ variable, value }) => (value && !variable.isConstant ? value : []));
    const start = context.globals().flatMap(({ variable, value }) => {
      const isInMemory = !!value && !variable.isConstant && this.regions.isInMemory({ kind: "variable", variable });
      const isNeeded = isInMemory && context.layout.leaves(variable.type, span).some(({ type }) => variables.hasMemory(type));
      return isNeeded || used(variable.name) ? objects.initialised(variable, value, { ...hidden, span: variable.span }) : [];
    });
    const facts = objects.constants(constants, span);
    const speaksOfState = (clause: Expr) => [...variablesIn([clause])].some((name) => variables.state.has(name));
    const speaksOfGlobals = (clause: Expr) =>
      allExpressions([clause]).some(
        (each) =>
          (each.kind === "variable" && variables.state.get(each.name)?.global !== undefined) || operandsOf(each, "object"),
      );
    const demands = requires.filter(speaksOfState).flatMap((each) => {
      return speaksOfGlobals(each)
        ? command("assert", each, wording(undefined, "call.precondition", "The precondition of main is not met"))
        : assume(each);
    });
    const promises = ensures
      .filter(speaksOfState)
      .flatMap((each) =>
        command("assert", each, wording(undefined, "postcondition.violated", "The postcondition of main might not hold")),
      );
    const shared = [...variables.state.values()]
      .filter(({ global }) => global === undefined)
      .map(({ variable }) => declare(variable));
    return {
      ...main,
      contract: {
        everywhere: [],
        requires: requires.filter((each) => !speaksOfState(each)),
        ensures: ensures.filter((each) => !speaksOfState(each)),
      },
      body: [...shared, ...start, ...facts, ...demands, moment(PRE, PRE, span), ...(main.body ?? []), ...promises],
    };
  }
}
