// Random bodies of `static long NAME(int x, boolean flag)`, which `javac` accepts. They mix Java's integers, its order of evaluation,
// jumps, exceptions, overloads and casts.
import { createHash } from "node:crypto";

/** The classes that the bodies use. Krait verifies them with each program. */
export const PRELUDE = String.raw`
class Odd extends RuntimeException {}
class Odder extends Odd {}
class Other extends RuntimeException {}
interface Marked {}
enum Colour { RED, GREEN, BLUE }
class Cell {
  int n = 3;
  //@ context Perm(n, write);
  //@ ensures n == (byte) (\old(n) + by) && \result == \old(n);
  int bump(byte by) { int before = n; n = (byte) ((long) n + by); return before; }
}
class SubCell extends Cell implements Marked {
  int bump(byte by) { return super.bump(by); }
}
class Help {
  //@ ensures \result == v && v % 4 != 1 && v % 4 != 2 && v % 4 != -1;
  //@ signals (Odd e) e instanceof Odder ? v % 4 == -1 : v % 4 == 1;
  //@ signals (Other e) v % 4 == 2;
  static int check(int v) {
    if (v % 4 == 1) throw new Odd();
    if (v % 4 == -1) throw new Odder();
    if (v % 4 == 2) throw new Other();
    return v;
  }
  static /*@ pure @*/ int kind(short v) { return 1; }
  static /*@ pure @*/ int kind(char v) { return 2; }
  static /*@ pure @*/ int kind(int v) { return 3; }
  static /*@ pure @*/ int kind(long v) { return 4; }
}
`;

const LITERALS = [
  "0",
  "1",
  "2",
  "3",
  "-1",
  "-7",
  "5",
  "33",
  "'a'",
  "0x7f",
  "010",
  "200",
  "-129",
  "65536",
  "0xFFFFFFFE",
  "2147483647",
];
const INPUTS = [0, 1, 2, 3, 4, -1, -5, 7, 128, 2147483647, -2147483648];
const INVARIANT = "/*@ loop_invariant Perm(a[*], write) ** Perm(cell.n, write); @*/";

export interface Program {
  /** The value of `x`. */
  readonly input: number;
  readonly body: string;
  /** Its invariant says nothing of the values, so a true claim need not be provable. */
  readonly hasLoop: boolean;
}

class Generator {
  hasLoop = false;
  /** It keeps to variables, with no object, array or exception. Only there can Krait's interpreter confirm a failure. */
  readonly isPlain: boolean;
  private draws = 0;
  private names = 0;

  constructor(private readonly seed: string) {
    this.isPlain = this.below(4) === 0;
  }

  below(bound: number): number {
    return createHash("sha256").update(`${this.seed} ${this.draws++}`).digest().readUInt32BE() % bound;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private any(...makers: (() => string)[]): string {
    return this.pick(makers)();
  }

  private place(depth: number): string {
    const index = () => (this.below(12) === 0 ? this.int(depth - 1) : `(${this.int(depth - 1)}) & 1`);
    return depth > 0 && this.below(4) === 0 ? `a[${index()}]` : this.pick(["x", "y", "y", "s", "c", "cell.n", "a[1]"]);
  }

  /** Of the type int or a narrower one. Most have no parentheses around them, so that the parser's precedences count. */
  private int(depth: number): string {
    if (depth <= 0) return this.below(3) === 0 ? this.pick(LITERALS) : this.place(0);
    const [inner, operand] = [() => this.int(depth - 1), () => `(${this.int(depth - 1)})`];
    return this.any(
      () => `${inner()} ${this.pick(["+", "-", "+", "-", "*"])} ${inner()}`,
      () => `${inner()} ${this.pick(["/", "%"])} ${this.below(5) === 0 ? operand() : this.pick(["2", "3", "-2"])}`,
      () => `(${inner()} ${this.pick(["<<", ">>", ">>>", "&", "|", "^"])} ${this.pick(["1", "3", "31", "33", "-1"])})`,
      () => `${this.pick(["- ", "~", "+ ", "(byte) ", "(short) ", "(char) "])}${inner()}`,
      () => `(int) (${this.long(depth - 1)})`,
      () => `(${this.truth(depth - 1)} ? ${inner()} : ${inner()})`,
      () =>
        this.below(2) === 0
          ? `${this.place(depth)}${this.pick(["++", "--"])}`
          : ` ${this.pick(["++", "--"])}${this.place(depth)}`,
      () => `(${this.assignment(depth)})`,
      () => `Help.check(${inner()})`,
      () => `cell.bump((byte) ${operand()})`,
      () => `Help.kind(${this.below(4) === 0 ? this.long(depth - 1) : inner()})`,
      inner,
    );
  }

  private long(depth: number): string {
    return `w ${this.pick(["+", "-", "*"])} (${this.int(depth)}) ${this.pick(["", "<< 33", ">>> 60", "* 3000000000L"])}`;
  }

  private truth(depth: number): string {
    if (depth <= 0) return this.pick(["flag", "!flag", "x > 1", "y < x", "cell instanceof Marked", "colour == Colour.RED"]);
    return this.any(
      () => `${this.int(depth)} ${this.pick(["<", "<=", "==", "!=", ">"])} ${this.int(depth - 1)}`,
      () => `(${this.truth(depth - 1)} ${this.pick(["&&", "||", "&", "|", "^"])} ${this.truth(depth)})`,
      () => this.truth(0),
    );
  }

  private assignment(depth: number): string {
    const sign = this.pick(["=", "+=", "+=", "-=", ">>>=", "^="]);
    if (sign === "=") return `${this.pick(["x", "y", "cell.n", "a[0]"])} = ${this.int(depth - 1)}`;
    return `${this.place(depth)} ${sign} ${sign.length > 2 || sign === "^=" ? "5" : this.below(5) === 0 ? this.long(0) : this.int(depth - 1)}`;
  }

  plainBody(): string {
    const statements: string[] = [];
    while (statements.length < 3) {
      const statement = this.statement(1, []);
      if (!/a\[|: a\)|cell|colour|Help.check|throw|catch/.test(statement)) statements.push(statement);
    }
    this.hasLoop = false;
    return `int y = 6; long w = -9; byte s = 126; char c = 1; ${statements.join(" ")} return x + 3L * y + 5 * (w % 1000003) + 7 * s + 11 * c;`;
  }

  /** `jumps` are those that may stand here. Each is under a condition, so that no statement is unreachable. */
  block(depth: number, jumps: readonly string[], length = 1 + this.below(2)): string {
    return Array.from({ length }, () => this.statement(depth, jumps)).join(" ");
  }

  private statement(depth: number, jumps: readonly string[]): string {
    const exit = () =>
      this.pick([...jumps, ...jumps, `return ${this.int(1)};`, `throw new ${this.pick(["Odd", "Odder", "Other"])}();`]);
    const simple = [
      () => `${this.assignment(2)};`,
      () => `y = ${this.int(2)};`,
      () => `w = ${this.long(1)};`,
      () => `if (${this.truth(0)}) ${exit()}`,
    ];
    if (depth <= 0) return this.any(...simple);
    const [name, inner] = [`n${this.names++}`, (...more: string[]) => this.block(depth - 1, [...jumps, ...more])];
    const label = () => this.pick(["break;", "", ""]);
    const handler = (type: string) => ` catch (${type} ${name}) { ${inner()} }`;
    return this.any(
      ...simple,
      () => `if (${this.truth(1)}) { ${inner()} } else { ${inner()} }`,
      () => `${name}: { ${inner(`break ${name};`)} ${inner()} }`,
      () =>
        `try { ${inner()} ${inner()} }${this.pick([["Odd"], ["Odder", "Odd"], ["Odder | Other"], ["Other", "Odd"]])
          .map(handler)
          .join("")}`,
      () => `try { ${inner()} }${this.below(2) === 0 ? handler("Odd") : ""} finally { ${inner()} }`,
      () => `try { ${inner()} } finally { ${inner()} }`,
      () =>
        `switch ((${this.int(1)}) % 3) { case 0: ${inner("break;")} ${label()} default: ${inner()} ${label()} case 1: case -1: ${inner()} }`,
      () => `switch (colour) { case RED -> { ${inner("break;")} } case GREEN, BLUE -> { ${inner()} } }`,
      () => (this.below(3) === 0 ? `y = ((SubCell) cell).n;` : `${this.assignment(1)};`),
      () => {
        if (this.below(3) > 0) return inner();
        this.hasLoop = true;
        const body = inner("break;", "continue;", `continue ${name};`);
        return `${INVARIANT} ${name}: ${this.pick([`for (int ${name} = 0; ${name} < 2; ${name}++) { ${body} }`, `do { ${body} } while (false);`, `for (int ${name} : a) { y += ${name} % 5; ${body} }`])}`;
      },
    );
  }
}

export function programs(seed: number, count: number): Program[] {
  return Array.from({ length: count }, (_, i) => {
    const generator = new Generator(`${seed} ${i}`);
    const start =
      "int y = 6; long w = -9; byte s = 126; char c = 1; int[] a = {4, -2}; Colour colour = flag ? Colour.RED : Colour.BLUE; " +
      `Cell cell = new ${generator.pick(["Cell", "SubCell", "SubCell"])}();`;
    const end = "return x + 3L * y + 5 * (w % 1000003) + 7 * s + 11 * c + 13L * a[0] + 17L * a[1] + 19L * cell.n;";
    const body = generator.isPlain ? generator.plainBody() : `${start} ${generator.block(2, [], 2)} ${end}`;
    return { input: generator.pick(INPUTS), body, hasLoop: generator.hasLoop };
  });
}
