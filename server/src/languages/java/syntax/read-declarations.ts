// Reads a Java file: its package, its imports, and its classes with the ghost declarations among their members.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import type { Concrete } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { attempt, isTooLarge, MAX_SYNTAX_ERRORS, staticError, tooLarge } from "../../../frontend/problems";
import { firstIndex } from "../../../frontend/tokens";
import { inconsistent, unsupported } from "../../../ir/problems";
import { Movable } from "../../../trees/moved";
import { constantsOf, MOVED_LAZILY } from "../../../vercors/syntax/read-declarations";
import type {
  Binding,
  Callable,
  Clause,
  Contract,
  Declaration,
  Field,
  Initialiser,
  Name,
  Statement,
  TypeSyntax,
} from "../../../vercors/syntax/tree";
import { Annotations, isAnnotation, joined, NO_CLAUSES } from "../../../vercors/syntax/annotations";
import { INTEGERS } from "../primitives";
import { type Hole, holesIn, type Kept, type Method } from "./kept";
import { field, type JavaNode, ofType, parseJava, part } from "./parse";
import { JavaReader } from "./read-expressions";
import { StatementReader } from "./read-statements";

export interface Grammars {
  readonly java: Grammar;
  readonly annotations: Grammar;
}

export interface Import {
  readonly path: string;
  readonly isStatic: boolean;
  /** It ends in `.*`, which is not part of the path. */
  readonly isOnDemand: boolean;
  readonly span: Span;
}

/** One file. */
export interface Unit {
  readonly file: string;
  readonly text: string;
  /** Empty for the unnamed package. */
  readonly package: string;
  readonly imports: readonly Import[];
  /** A nested class follows the one that it is in. Undefined after a syntax error outside the bodies of methods. */
  readonly declarations?: readonly Declaration[];
  /** The comments that are annotations. */
  readonly annotations: readonly Extent[];
  readonly diagnostics: readonly Diagnostic[];
  /** For the next version of the file. */
  readonly kept?: Kept;
  /** Whole only if the file was read with no earlier version. */
  readonly trees?: { readonly code: JavaNode; readonly annotations: readonly Concrete[] };
}

const OWNERS = ["class_declaration", "interface_declaration", "enum_declaration"];
export const ROUTINES = ["method_declaration", "constructor_declaration"];

export function readUnit(grammars: Grammars, file: string, text: string, earlier?: Kept, mayKeep = true): Unit {
  const nothing = { file, text, package: "", imports: [], annotations: [], kept: earlier };
  if (isTooLarge(text)) return { ...nothing, diagnostics: [tooLarge(file, text)] };
  const holes = earlier && mayKeep ? holesIn(text, earlier) : [];
  const { root, comments, problems } = parseJava(grammars.java, text, holes);
  // How the parser recovers from an error depends on all that follows.
  if (holes.length > 0 && problems.length > 0) return readUnit(grammars, file, text, earlier, false);
  const diagnostics = problems
    .slice(0, MAX_SYNTAX_ERRORS)
    .map(({ code = "parser.error", message, ...place }) => staticError(code, { file, ...place }, message));
  const extents = comments.filter(({ start, end }) => isAnnotation(text.slice(start, end)));
  const annotations = new Annotations(grammars.annotations, file, text, extents, INTEGERS);
  for (const { index: start } of text.matchAll(/(?<!\\)\\unfolding\b/g)) {
    const message = "This will not compile: even in a comment, `\\u` starts an escape. Write `\\Unfolding`.";
    diagnostics.push({ severity: "warning", code: "parser.warning", span: { file, start, end: start + 10 }, message });
  }
  const read = new JavaReader(file, text, annotations);
  const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
  const reader = new DeclarationReader(read, problems, report, holes);
  const unit = attempt(read.span({ start: 0, end: 0 }), report, () => {
    const bodies = bodiesIn(root);
    const isHidden = problems.some(({ code }) => code === "unsupported");
    if (isHidden || problems.some(({ start, end }) => !bodies.some((each) => each.start < start && end < each.end)))
      return undefined;
    const named = (node: JavaNode) => read.path(ofType(node, "identifier", "scoped_identifier")[0]);
    const imports = ofType(root, "import_declaration").map((each) => {
      return {
        path: named(each),
        isStatic: each.words.includes("static"),
        isOnDemand: ofType(each, "asterisk").length > 0,
        span: read.span(each),
      };
    });
    const name = ofType(root, "package_declaration").map(named).at(0) ?? "";
    const declarations = reader.file(root, name);
    return { package: name, imports, declarations, trees: { code: root, annotations: annotations.trees } };
  });
  if (reader.holes.size > 0) return readUnit(grammars, file, text, earlier, false);
  const all = [...diagnostics, ...annotations.diagnostics];
  const isFaultless = ({ start, end }: Extent) => !all.some(({ span }) => span.start <= end && start <= span.end);
  const fresh = reader.methods.filter(isFaultless).map((each): Method => {
    const [from, to] = [each.start, each.end].map((offset) => firstIndex(extents, ({ start }) => start >= offset));
    return { ...each, annotations: moved(extents.slice(from, to), -each.start) };
  });
  const old = holes.flatMap(({ methods }) => methods);
  return {
    ...nothing,
    ...unit,
    ...(unit && { kept: { text, methods: [...old, ...fresh].sort(byStart) } }),
    annotations: [...extents, ...old.flatMap((each) => moved(each.annotations, each.start))].sort(byStart),
    diagnostics: all,
  };
}

const byStart = (a: Extent, b: Extent): number => a.start - b.start;
const moved = (all: readonly Extent[], by: number): Extent[] =>
  all.map(({ start, end }) => ({ start: start + by, end: end + by }));

function bodiesIn(node: JavaNode): JavaNode[] {
  return ROUTINES.includes(node.type)
    ? [field(node, "body") ?? []].flat()
    : /^(program|(class|interface|enum)_)/.test(node.type)
      ? node.children.flatMap(bodiesIn)
      : [];
}

/** What stands before a declaration's type or name. */
interface Heading {
  readonly contract: Contract;
  readonly modifiers: readonly string[];
  /** The end of the member before it, unless a ghost declaration stands between them. */
  readonly after?: number;
}

class DeclarationReader {
  /** Those that were read, and may be kept. */
  readonly methods: Omit<Method, "annotations">[] = [];
  /** By their starts, those that have not been met in their places. */
  readonly holes: Map<number, Hole>;
  private readonly declarations: Declaration[] = [];

  constructor(
    private readonly read: JavaReader,
    private readonly problems: readonly Extent[],
    private readonly report: (diagnostic: Diagnostic) => void,
    holes: readonly Hole[],
  ) {
    this.holes = new Map(holes.map((each) => [each.start, each]));
  }

  file(root: JavaNode, name: string): Declaration[] {
    const ghosts = this.members(root.children, root, (node, heading) => {
      if (OWNERS.includes(node.type)) return this.owner(node, heading, name);
      this.refuse(heading);
      if (node.type !== "package_declaration" && node.type !== "import_declaration") this.other(node);
    });
    this.read.annotations.expectNone(root);
    return [...this.declarations, ...ghosts];
  }

  /** Visits each declaration of Java's, and returns those in the annotations between them. */
  private members(
    nodes: readonly JavaNode[],
    { start, end }: Extent,
    visit: (node: JavaNode, heading: Heading) => void,
  ): Declaration[] {
    const { annotations } = this.read;
    const ghosts = nodes.flatMap((node, i) => {
      const first = node.type === "block" ? node : (node.children.find(({ type }) => type !== "modifiers") ?? node);
      const {
        ghosts: found,
        contract,
        modifiers,
      } = annotations.declarations({ start: nodes[i - 1]?.end ?? start, end: first.start });
      visit(node, {
        contract,
        after: i > 0 && found.length === 0 ? nodes[i - 1].end : undefined,
        modifiers: [
          ...modifiers.filter((each) => ["pure", "opaque"].includes(each)),
          ...(ofType(node, "modifiers").at(0)?.words ?? []),
        ],
      });
      return found;
    });
    const last = annotations.declarations({ start: nodes.at(-1)?.end ?? start, end });
    this.refuse(last);
    return [...ghosts, ...last.ghosts].filter((each) => {
      const isForeign = each.kind === "class" || each.kind === "enum";
      if (isForeign) this.report(unsupported(each.name.span, "A class in an annotation").diagnostic);
      return !isForeign;
    });
  }

  private refuse({ contract: { spans } }: Pick<Heading, "contract">): void {
    if (spans.length > 0)
      this.report(inconsistent(spans[0], "This clause must stand before a method, a constructor or a class.").diagnostic);
  }

  /** The declaration of a kind of annotation has no code, if it has only elements. */
  private other(node: JavaNode): void {
    const foreign = this.read.foreign(node, node.type === "record_declaration" ? "A record" : "This declaration");
    const parts = node.type === "annotation_type_declaration" ? part(node, "body").children : [node];
    if (parts.some(({ type }) => type !== "annotation_type_element_declaration")) this.declarations.push(foreign);
  }

  private spanOf(node: JavaNode, { spans }: Contract): Span {
    return this.read.span({ start: Math.min(spans.at(0)?.start ?? node.start, node.start), end: node.end });
  }

  private owner(node: JavaNode, { contract, modifiers }: Heading, prefix: string, outer?: string): void {
    const { read } = this;
    const [name, body] = [read.name(part(node, "name")), part(node, "body")];
    const [qualified, isInterface, place] = [
      prefix ? `${prefix}.${name.text}` : name.text,
      node.type === "interface_declaration",
      this.declarations.length,
    ];
    const constants = ofType(body, "enum_constant");
    const [fields, callables, initialisers] = [
      constantsOf(
        name,
        constants.map((each) => read.name(part(each, "name"))),
      ),
      new Array<Callable>(),
      new Array<Initialiser>(),
    ];
    const nodes =
      node.type === "enum_declaration" ? (ofType(body, "enum_body_declarations").at(0)?.children ?? []) : body.children;
    const ghosts = this.members(nodes, body, (member, heading) => {
      if (OWNERS.includes(member.type))
        return this.owner(
          member,
          isInterface ? { ...heading, modifiers: [...heading.modifiers, "static"] } : heading,
          qualified,
          qualified,
        );
      if (ROUTINES.includes(member.type)) return this.routines(member, heading, isInterface, callables);
      this.refuse(heading);
      if (member.type === "block" || member.type === "static_initializer") {
        const [code, span] = [member.type === "block" ? member : member.children[0], read.span(member)];
        initialisers.push({
          kind: "initialiser",
          isStatic: member.type !== "block",
          body: new StatementReader(read).block(code),
          span,
        });
      } else if (member.type === "field_declaration" || member.type === "constant_declaration") {
        const declared = this.fields(member, isInterface ? ["public", "static", "final"] : heading.modifiers);
        fields.push(...declared);
        initialisers.push(...declared.filter(({ value }) => value));
      } else this.other(member);
    });
    for (const each of ghosts) {
      if (each.kind === "field") fields.push(each);
      else if (each.kind === "method" || each.kind === "function" || each.kind === "predicate") callables.push(each);
      else this.declarations.push(each);
      if (each.kind === "field" && each.value) initialisers.push(each);
    }
    // Such a class is declared all the same, with a supertype that says why it cannot be used.
    const hasState =
      constants.some(({ children }) => children.some((each) => each.field === "arguments" || each.field === "body")) ||
      (node.type === "enum_declaration" &&
        (callables.some(({ kind }) => kind === "constructor") || [...fields, ...initialisers].some(({ isStatic }) => !isStatic)));
    for (const each of constants) read.annotations.take(each);
    const foreign = hasState ? "An enum whose constants have fields or bodies" : this.boundIn(node);
    const supertypes = (...types: string[]) =>
      ofType(node, ...types)
        .flatMap(({ children }) => children.flatMap((each) => (each.type === "type_list" ? each.children : each)))
        .map((each) => read.type(each));
    this.declarations.splice(place, 0, {
      kind: node.type === "enum_declaration" ? "enum" : "class",
      ...{ name, head: name.span, typeParameters: this.typeParameters(node), contract, fields, callables, axioms: [] },
      java: {
        ...{ qualified, outer, modifiers, isInterface },
        superclass: foreign ? { name: name.text, args: [], foreign, span: name.span } : supertypes("superclass").at(0),
        interfaces: supertypes("super_interfaces", "extends_interfaces"),
        initialisers: initialisers.sort((a, b) => a.span.start - b.span.start),
      },
      span: this.spanOf(node, contract),
    });
  }

  private typeParameters(node: JavaNode): Name[] {
    return field(node, "type_parameters")?.children.map((each) => this.read.name(ofType(each, "type_identifier")[0])) ?? [];
  }

  private boundIn(node: JavaNode): string | undefined {
    return field(node, "type_parameters")?.children.some((each) => ofType(each, "type_bound").length > 0)
      ? "A type parameter with a bound"
      : undefined;
  }

  private fields(node: JavaNode, modifiers: readonly string[]): Field[] {
    const { read } = this;
    const heading = {
      kind: "field",
      isStatic: modifiers.includes("static"),
      isFinal: modifiers.includes("final"),
      modifiers,
    } as const;
    return ofType(node, "variable_declarator").map((declarator) => {
      const [binding, value] = [read.binding(part(node, "type"), declarator), field(declarator, "value")];
      return {
        ...heading,
        ...binding,
        value: value && read.initialiser(value, binding.type),
        head: binding.type.span,
        span: read.span(declarator),
      };
    });
  }

  /** Adds the one that is written there, or all of a hole. */
  private routines(node: JavaNode, heading: Heading, inInterface: boolean, callables: Callable[]): void {
    const [hole, { after }] = [this.holes.get(node.start), heading];
    if (hole?.end === node.end && after === hole.start && hole.methods.every((each) => each.inInterface === inInterface)) {
      this.holes.delete(hole.start);
      for (const { callable, start } of hole.methods) callables.push(callable.at(start, MOVED_LAZILY));
      return;
    }
    const callable = this.callable(node, heading, inInterface);
    callables.push(callable);
    if (after !== undefined && !callable.damaged)
      this.methods.push({ start: after, end: node.end, inInterface, callable: new Movable(callable, after) });
  }

  private callable(node: JavaNode, heading: Heading, inInterface: boolean): Callable {
    const { read } = this;
    const [name, list, code] = [read.name(part(node, "name")), part(node, "parameters"), field(node, "body")];
    const modifiers =
      inInterface && !heading.modifiers.includes("private") ? [...heading.modifiers, "public"] : heading.modifiers;
    const kind = node.type === "constructor_declaration" ? "constructor" : modifiers.includes("pure") ? "function" : "method";
    const below = read.annotations.declarations({ start: list.end, end: code?.start ?? node.end });
    if (below.ghosts.length > 0)
      throw inconsistent(below.ghosts[0].span, "Only a contract can stand between the head of a method and its body.");
    const throws = ofType(node, "throws").flatMap(({ children }) =>
      children.map((each): Clause => {
        const [type, span] = [read.type(each), read.span(each)];
        return {
          keyword: "signals",
          exception: { type, name: { kind: "name", text: "", span } },
          assertion: { kind: "constant", word: "true", span },
          span,
        };
      }),
    );
    const contract = joined(joined(heading.contract, below.contract), { ...NO_CLAUSES, clauses: throws });
    const bound = this.boundIn(node);
    const parameters = ofType(list, "formal_parameter", "spread_parameter").map((each): Binding => {
      const isPlain = each.type === "formal_parameter";
      const binding = isPlain
        ? read.binding(part(each, "type"), each)
        : read.binding(each, each.children[each.children.length - 1]);
      const foreign = isPlain ? bound : "A variable number of arguments";
      return foreign ? { ...binding, type: { ...binding.type, meant: undefined, foreign } } : binding;
    });
    const result: TypeSyntax =
      kind === "constructor"
        ? { name: "void", args: [], span: name.span }
        : read.type(part(node, "type"), field(node, "dimensions"));
    const body = code && this.body(node, code, modifiers);
    return {
      ...{
        kind,
        name,
        head: name.span,
        modifiers,
        contract,
        typeParameters: this.typeParameters(node),
        parameters,
        result,
        body,
      },
      damaged: code !== undefined && !body,
      code: code && read.span(code),
      span: this.spanOf(node, contract),
    };
  }

  /** An error in it costs only this body. */
  private body(node: JavaNode, code: JavaNode, modifiers: readonly string[]): Statement | undefined {
    const { read } = this;
    const span = read.span(code);
    const body = attempt(span, this.report, () => {
      if (this.problems.some(({ start }) => code.start < start && start < code.end)) return undefined;
      const statements = new StatementReader(read).block(code);
      read.annotations.expectNone(code);
      if (
        node.type === "constructor_declaration" &&
        ofType(code, "explicit_constructor_invocation").length === 0 &&
        statements.kind === "block"
      )
        return { ...statements, body: [implicitSuper(read.span(part(node, "name"))), ...statements.body] };
      if (!modifiers.includes("synchronized")) return statements;
      const start = node.start + read.text(node).search(/\bsynchronized\b/);
      const keyword = read.span({ start, end: start + "synchronized".length });
      if (modifiers.includes("static")) throw unsupported(keyword, "A static method that is synchronized");
      const locked: Statement = {
        kind: "synchronized",
        object: { kind: "constant", word: "this", span: keyword },
        body: statements,
        span: { ...span, start },
      };
      return locked;
    });
    read.annotations.take(code);
    return body;
  }
}

export const implicitSuper = (span: Span): Statement => ({
  kind: "construct",
  isSuper: true,
  args: [],
  given: [],
  yields: [],
  span,
});
