// The axioms of `core/memory.ts`. docs/soundness.md gives a model of them.
import { add, all, and, conditional, eq, given, implies, integer, le, lt, ne, negation, or } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { ALLOCATIONS, BLOCK, LARGEST_BLOCK, MEMORY, type MemoryOperation, POINTER, STORAGE } from "../../core/memory";
import { BOOL, INT, type Type as CoreType } from "../../core/types";
import type { Expr as Source } from "../tree";
import { spell, type Type } from "../types";
import type { Theories, Theory } from "./theories";

const domain = (name: string): CoreType => ({ kind: "domain", name, args: [] });
const [B, P, A] = [BLOCK, POINTER, ALLOCATIONS].map(domain);
const [ZERO, LARGEST, STATIC] = [0n, LARGEST_BLOCK, STORAGE.static].map(integer);

type Apply = (operation: MemoryOperation, type: CoreType, ...args: Expr[]) => Expr;

/** Each memory has functions of its own, so their names end with that of its domain. */
function functionsOf(theory: Theory, suffix = ""): Apply {
  return (memory, type, ...args) => {
    const applied = theory.apply(`$${memory}${suffix}`, type, ...args);
    return applied.kind === "domainApplication" ? { ...applied, memory } : applied;
  };
}

function blocks(theories: Theories): Apply {
  const laws = (theory: Theory): void => {
    const f = functionsOf(theory);
    const [size, tag, storage] = (["size", "tag", "storage"] as const).map((name) => (b: Expr) => f(name, INT, b));
    const [root, isConstant] = [(b: Expr) => f("root", B, b), (b: Expr) => f("isConstant", BOOL, b)];
    const nowhere = f("nowhere", B);
    const fits = (n: Expr) => and(le(ZERO, n), le(n, LARGEST));
    theory.axiom([], () => [all([eq(size(nowhere), ZERO), eq(tag(nowhere), ZERO), eq(root(nowhere), nowhere)])]);
    theory.axiom([B], (b) => [fits(size(b)), [size(b)]]);
    theory.axiom([B], (b) => [and(eq(tag(root(b)), ZERO), eq(eq(tag(b), ZERO), eq(root(b), b))), [root(b)]]);
    theory.axiom([B], (b) => [or(eq(tag(b), ZERO), eq(root(b), root(f("parent", B, b)))), [f("parent", B, b)]]);
    theory.axiom([B], (b) => [eq(storage(b), storage(root(b))), [storage(b)]]);
    theory.axiom([B], (b) => [eq(isConstant(b), isConstant(root(b))), [isConstant(b)]]);
    theory.axiom([INT, INT, INT, BOOL], (number, n, where, constant) => {
      const b = f("object", B, number, n, where, constant);
      const parts = [eq(f("position", INT, b), number), eq(storage(b), where), eq(isConstant(b), constant)];
      return [all([...parts, eq(size(b), conditional(fits(n), n, ZERO)), eq(root(b), b), ne(b, nowhere)]), [b]];
    });
    theory.axiom([B, INT, INT, INT], (parent, offset, name, n) => {
      const b = f("member", B, parent, offset, name, n);
      const exists = all([le(ZERO, offset), lt(offset, size(parent)), fits(n)]);
      const parts = [eq(f("parent", B, b), parent), eq(f("position", INT, b), offset), implies(lt(ZERO, name), eq(tag(b), name))];
      return [all([...parts, eq(size(b), conditional(exists, n, ZERO)), eq(root(b), root(parent))]), [b]];
    });
  };
  return functionsOf(theories.theory(BLOCK, laws));
}

function pointers(theories: Theories): Apply {
  blocks(theories);
  const laws = (theory: Theory): void => {
    const f = functionsOf(theory);
    const [block, offset] = [(p: Expr) => f("block", B, p), (p: Expr) => f("offset", INT, p)];
    theory.axiom([B, INT], (b, o) => {
      const p = f("pointer", P, b, o);
      return [and(eq(block(p), b), eq(offset(p), o)), [p]];
    });
    theory.axiom([P], (p) => [eq(p, f("pointer", P, block(p), offset(p))), [block(p)], [offset(p)]]);
    theory.axiom([P, INT], (p, k) => {
      const q = f("shift", P, p, k);
      return [eq(q, f("pointer", P, block(p), add(offset(p), k))), [q]];
    });
  };
  return functionsOf(theories.theory(POINTER, laws));
}

function allocations(theories: Theories): Apply {
  const [g, h] = [blocks(theories), pointers(theories)];
  const laws = (theory: Theory): void => {
    const f = functionsOf(theory);
    const [root, nowhere] = [(b: Expr) => g("root", B, b), g("nowhere", B)];
    const alive = (state: Expr, b: Expr) => f("alive", BOOL, state, b);
    const isStatic = (b: Expr) => and(eq(g("storage", INT, b), STATIC), ne(root(b), nowhere));
    theory.axiom([A, B], (state, b) => {
      const facts = [eq(alive(state, b), alive(state, root(b))), implies(isStatic(b), alive(state, b))];
      return [all([...facts, implies(alive(state, b), ne(root(b), nowhere))]), [alive(state, b)]];
    });
    theory.axiom([A, INT, INT, BOOL], (state, n, where, constant) => {
      const b = g("object", B, f("fresh", INT, state), n, where, constant);
      return [implies(ne(where, STATIC), negation(alive(state, b))), [b]];
    });
    theory.chainLaw([A, B, B], (state, made, b) => {
      const after = alive(f("allocate", A, state, made), b);
      return [eq(after, or(alive(state, b), and(eq(root(b), made), ne(made, nowhere)))), [after]];
    });
    theory.chainLaw([A, B, B], (state, freed, b) => {
      const after = alive(f("release", A, state, freed), b);
      return [eq(after, and(alive(state, b), or(ne(root(b), freed), isStatic(b)))), [after]];
    });
    theory.axiom([A, P, P], (state, p, q) => {
      const [a, b] = [p, q].map((each) => h("block", B, each));
      const isInside = (pointer: Expr, block: Expr) => {
        const offset = h("offset", INT, pointer);
        return all([alive(state, block), le(ZERO, offset), lt(offset, g("size", INT, block))]);
      };
      const mayShare = all([a, b].flatMap((each) => [isStatic(each), g("isConstant", BOOL, each)]));
      const cases = [eq(a, b), eq(a, nowhere), eq(b, nowhere), all([isInside(p, a), isInside(q, b), negation(mayShare)])];
      const result = f("compare", BOOL, state, p, q);
      return [implies(cases.reduce(or), eq(result, eq(p, q))), [result]];
    });
  };
  return functionsOf(theories.theory(ALLOCATIONS, laws));
}

function memory(theories: Theories, cell: Type): Apply {
  const name = MEMORY + spell(cell);
  const [g, M, V] = [blocks(theories), domain(name), theories.type(cell)];
  const { bounds } = cell;
  const within = (v: Expr) => (bounds ? [le(integer(bounds.least), v), le(v, integer(bounds.most))] : []);
  const laws = (theory: Theory): void => {
    const f = functionsOf(theory, ` ${name}`);
    const load = (state: Expr, b: Expr, o: Expr) => f("load", V, state, b, o);
    const zero = bounds ? ZERO : pointers(theories)("pointer", P, g("nowhere", B), ZERO);
    if (bounds) theory.chainLaw([M, B, INT], (state, b, o) => [all(within(load(state, b, o))), [load(state, b, o)]]);
    theory.chainLaw([M, B, INT, V], (state, b, o, v) => {
      const after = f("store", M, state, b, o, v);
      return [given(within(v), eq(load(after, b, o), v)), [after]];
    });
    theory.chainLaw([M, B, INT, V, B, INT], (state, b, o, v, c, k) => {
      const after = f("store", M, state, b, o, v);
      const kept = eq(load(after, c, k), load(state, c, k));
      return [or(and(eq(b, c), eq(o, k)), kept), [load(after, c, k)], [after, load(state, c, k)]];
    });
    theory.chainLaw([M, B, INT, B, INT], (state, b, seed, c, k) => {
      const value = load(f("forget", M, state, b, seed), c, k);
      return [or(eq(g("root", B, c), b), eq(value, load(state, c, k))), [value]];
    });
    theory.chainLaw([M, B, B, INT], (state, b, c, k) => {
      const value = load(f("clear", M, state, b), c, k);
      const isCleared = all([eq(g("root", B, c), b), le(ZERO, k), lt(k, g("size", INT, c))]);
      return [eq(value, conditional(isCleared, zero, load(state, c, k))), [value]];
    });
  };
  return functionsOf(theories.theory(name, laws), ` ${name}`);
}

/** The domain of the type is thereby declared. */
export function memoryType(theories: Theories, type: Type): CoreType {
  if (type.kind === "memory") {
    memory(theories, type.args[0]);
    return domain(MEMORY + spell(type.args[0]));
  }
  (type.kind === "allocations" ? allocations : pointers)(theories);
  return type.kind === "allocations" ? A : type.kind === "block" ? B : P;
}

/** `args` are the operands in core. */
export function memoryOperation(theories: Theories, expr: Source & { kind: "memory" }, args: Expr[]): Expr {
  const first = expr.args.at(0)?.type;
  const apply =
    first?.kind === "memory"
      ? memory(theories, first.args[0])
      : first?.kind === "allocations"
        ? allocations(theories)
        : first?.kind === "pointer" || expr.type.kind === "pointer"
          ? pointers(theories)
          : blocks(theories);
  return apply(expr.operation, theories.type(expr.type), ...args);
}
