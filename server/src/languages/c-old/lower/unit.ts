// A file's declarations, and its globals as one verified function sees them.
import { element, eq } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import { spelled } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { nameAt } from "../printer";
import { illTyped, unsupported } from "../problems";
import type { Definition, Enumerator, FunctionDeclaration, VariableDeclaration } from "../syntax/tree";
import { cellType } from "../types";
import { asInteger, constantOf, dimensionsOf, everywhere, number, useAt } from "./build";
import { type Budget, Code } from "./code";
import { declaredSizes, enumeratorValue, initialise, makeStorage } from "./declarations";
import { lowerValue } from "./expressions";
import { convert } from "./operators";
import { type Binding, Names, type Scope, type Storage, whole } from "./scope";

/** A parameter by its place, or a variable with static storage. */
export type Input = number | VariableDeclaration;

/** What a function does to the world outside it, with all that it calls. */
export interface Effects {
  readonly globals: Set<VariableDeclaration>;
  readonly written: Set<Input>;
}

type Table = Pick<ReadonlyMap<string, FunctionDeclaration>, "get" | "has">;

export interface File {
  readonly texts: ReadonlyMap<string, string>;
  readonly budget: Budget;
  readonly globals: ReadonlyMap<string, VariableDeclaration | Enumerator>;
  /** The definition of each function, or else a prototype. */
  readonly functions: Table;
  /** The declaration that has the contract, whose parameters may have other names. */
  readonly contracts: Table;
  readonly definitions: ReadonlyMap<string, Definition>;
  /** As far as they are known yet. */
  readonly effectsOf: (name: string) => Effects;
}

/** An input with the declared size of each dimension. */
export interface Received {
  readonly input: Input;
  readonly storage: Storage;
  readonly sizes: readonly (Expr | undefined)[];
}

export class Unit {
  readonly code: Code;
  readonly received: Received[] = [];
  /** Makes the globals that this function starts itself. */
  readonly prologue: Statement[] = [];
  /** The pointers that `alloca` is assigned to. Such a block ends with its function, and cannot be freed. */
  readonly onStack = new Set<Storage>();
  readonly scope: Scope;
  private readonly bindings = new Map<VariableDeclaration | Enumerator, Binding>();
  private readonly pending = new Set<VariableDeclaration | Enumerator>();

  constructor(
    readonly file: File,
    readonly effects: Effects,
    /** Globals start with their initial values, and not with any. */
    private readonly isMain: boolean,
  ) {
    this.code = new Code(file.texts);
    this.scope = { unit: this, code: this.code, names: new Names(), moments: {} };
  }

  global(name: string, span: Span): Binding | undefined {
    const declaration = this.file.globals.get(name);
    if (declaration?.kind === "variable" && cellType(declaration.type).kind === "foreign" && declaration.storage === "extern")
      unsupported(span, `the type of ${name}`);
    return declaration && this.bindingOf(declaration);
  }

  bindingOf(declaration: VariableDeclaration | Enumerator): Binding {
    return remember(this.bindings, declaration, () => {
      if (this.pending.has(declaration)) illTyped(declaration.nameSpan, `${declaration.name} is defined by itself.`);
      this.pending.add(declaration);
      if (declaration.kind === "enumerator") return enumeratorValue(this.scope, declaration);
      const [statements, binding] = this.code.capture(() => this.makeGlobal(declaration));
      for (const each of statements) this.prologue.push(each);
      return binding;
    });
  }

  /** A constant is the same everywhere, so it is never an input. */
  private makeGlobal(declaration: VariableDeclaration): Binding {
    const { scope } = this;
    const { type, value, nameSpan, name } = declaration;
    const cells = cellType(type);
    const isDefined = declaration.storage !== "extern" || value !== undefined;
    const constant = (expr: Expr): bigint =>
      constantOf(expr) ?? illTyped(expr.span, `This must be a constant, since ${name} is static or global.`);
    if (type.kind === "integer" && value && value.kind !== "list") {
      const [, initial] = this.code.capture(() => constant(asInteger(convert(scope, lowerValue(scope, value), type))));
      if (type.constant) return { kind: "value", value: { expr: number(initial, nameSpan), type } };
    }
    const sizes = declaredSizes(scope, declaration);
    for (const each of sizes) if (each) constant(each);
    const made = { ...makeStorage(scope, declaration, sizes), age: 0 };
    if (this.isMain) {
      initialise(scope, made, declaration, sizes, isDefined);
      return { kind: "place", place: whole(made) };
    }
    this.effects.globals.add(declaration);
    const storage = this.receive(declaration, made, sizes);
    if (cells.kind === "integer" && cells.constant && type.kind === "array" && value) {
      const copy = makeStorage(scope, declaration, sizes);
      initialise(scope, copy, declaration, sizes, true);
      this.code.assume(sameCells(storage, copy, nameSpan));
    }
    return { kind: "place", place: whole(storage) };
  }

  /** An input that is written gets a second variable, for its value at the start. */
  receive(input: Input, made: Storage, sizes: readonly (Expr | undefined)[]): Storage {
    const { variable } = made;
    const entry = this.effects.written.has(input)
      ? this.code.variable(nameAt(spelled(variable), "Pre"), variable.type, variable.span)
      : variable;
    const storage = { ...made, entry, lent: true };
    this.received.push({ input, storage, sizes });
    return storage;
  }

  noteWritten(storage: Storage): void {
    const input = storage.entry && this.received.find((each) => each.storage === storage)?.input;
    if (input !== undefined) this.effects.written.add(input);
  }
}

function sameCells({ variable }: Storage, other: Storage, span: Span): Expr {
  const copy: Expr = useAt(other.variable, span);
  return everywhere(useAt(variable, span), dimensionsOf(variable.type), (cell, indices) =>
    eq(cell, indices.reduce(element, copy)),
  );
}
