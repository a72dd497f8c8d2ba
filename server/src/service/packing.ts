// A program in the form in which it goes to a worker. Structured cloning would write each key, kind and file name anew for each node and
// each worker, which can take longer than verifying. Here each is sent once, and the nodes are one array of numbers.
import { remember } from "../core/maps";
import type { Program } from "../core/program";

export interface Packed {
  /** Strings, and whatever else is no object. */
  readonly atoms: readonly unknown[];
  /** The lists of keys that objects have. */
  readonly shapes: readonly (readonly string[])[];
  /**
   * Each array or object, after its parts: its length or the complement of its shape, and then its parts. A part is a number, an atom
   * or an earlier node, as its last two bits tell. The last node is the program.
   */
  readonly nodes: Int32Array;
}

const [NUMBER, ATOM, NODE] = [0, 1, 2];
const LARGEST_NUMBER = 2 ** 28;

/** The shapes that start with the same keys. */
interface Trie {
  shape?: number;
  readonly longer: Map<string, Trie>;
}

const newTrie = (): Trie => ({ longer: new Map() });

export function pack(program: Program): Packed {
  const [atoms, shapes, nodes, parts]: [unknown[], string[][], number[], number[]] = [[], [], [], []];
  const codes = new Map<unknown, number>();
  const tries = newTrie();
  let count = 0;

  function shapeOf(keys: string[]): number {
    let trie = tries;
    for (const key of keys) trie = remember(trie.longer, key, newTrie);
    return (trie.shape ??= shapes.push(keys) - 1);
  }

  function write(node: object): number {
    const values: readonly unknown[] = Array.isArray(node) ? node : Object.values(node);
    for (const value of values) parts.push(codeOf(value));
    nodes.push(Array.isArray(node) ? node.length : ~shapeOf(Object.keys(node)));
    const first = parts.length - values.length;
    for (let at = first; at < parts.length; at++) nodes.push(parts[at]);
    parts.length = first;
    return (count++ << 2) | NODE;
  }

  function codeOf(value: unknown): number {
    if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) < LARGEST_NUMBER) return (value << 2) | NUMBER;
    let code = codes.get(value);
    if (code !== undefined) return code;
    code = isPlain(value) ? write(value) : ((atoms.push(value) - 1) << 2) | ATOM;
    codes.set(value, code);
    return code;
  }

  write(program);
  return { atoms, shapes, nodes: Int32Array.from(nodes) };
}

export function unpack({ atoms, shapes, nodes }: Packed): Program {
  const made: object[] = [];
  const valueOf = (code: number): unknown =>
    (code & 3) === NUMBER ? code >> 2 : ((code & 3) === ATOM ? atoms : made)[code >> 2];
  for (let at = 0; at < nodes.length;) {
    const head = nodes[at++];
    if (head >= 0) {
      const list: unknown[] = [];
      while (list.length < head) list.push(valueOf(nodes[at++]));
      made.push(list);
    } else {
      const node: Record<string, unknown> = {};
      for (const key of shapes[~head]) node[key] = valueOf(nodes[at++]);
      made.push(node);
    }
  }
  const program = made.at(-1);
  if (!isProgram(program)) throw new Error("what was packed is no program");
  return program;
}

const isPlain = (value: unknown): value is object =>
  typeof value === "object" && value !== null && (Array.isArray(value) || value.constructor === Object);

const isProgram = (value?: object): value is Program => value !== undefined && "methods" in value;
