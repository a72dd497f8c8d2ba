import assert from "node:assert/strict";
import { ProgramReader } from "../../src/languages/c/syntax";
import type { Expression, WrittenType } from "../../src/languages/c/syntax/tree";
import { sizeFrom } from "../support/setup";
import { gcc, hostOf, MAIN, parse, problemsOf, seededDice, withGcc } from "./support";

const CASES = sizeFrom("KRAIT_MACRO_CASES", 150);

/** With all the parentheses that the tree implies. */
function enclosed(node: Expression): string {
  switch (node.kind) {
    case "integer":
      return `${node.value}${node.unsigned ? "u" : ""}`;
    case "character":
      return `(${node.value})`;
    case "name":
      return node.name;
    case "unary":
      return `(${node.operator} ${enclosed(node.operand)})`;
    case "binary":
      return `(${enclosed(node.left)} ${node.operator} ${enclosed(node.right)})`;
    case "conditional":
      return `(${enclosed(node.condition)} ? ${enclosed(node.then)} : ${enclosed(node.otherwise)})`;
    case "cast":
      return `((${typeOf(node.type)}) ${enclosed(node.operand)})`;
    case "sizeof":
      return `(sizeof ${enclosed(node.operand)})`;
    case "chain":
      return `[${node.operands
        .map((each, i) => `${enclosed(each)} ${node.relations.at(i) ?? ""}`)
        .join(" ")
        .trim()}]`;
    case "binder":
      return `(${node.binder} ${node.variables.map(({ name }) => name).join()}; ${enclosed(node.body)})`;
    default:
      return node.kind;
  }
}

/** With no declarator that nests. */
function typeOf(type: WrittenType): string {
  switch (type.kind) {
    case "basic":
    case "named":
      return [...type.qualifiers, type.name].join(" ");
    case "pointer":
      return `typeof(${typeOf(type.target)}) * ${type.qualifiers.join(" ")}`;
    case "array":
      return `typeof(${typeOf(type.element)}) [${type.size ? enclosed(type.size) : ""}]`;
    case "function":
      return `typeof(${typeOf(type.result)}) (${type.parameters.map((each) => typeOf(each.type)).join()})`;
    default:
      return type.kind;
  }
}

function declarators(text: string) {
  const program = parse(text);
  assert.deepEqual(problemsOf(program), []);
  return program.units[0].declarations.flatMap((each) => (each.kind === "declaration" ? each.declarators : []));
}

const SAMPLE = `typedef struct node { int key; struct node *next; unsigned char tag[4]; } node;
enum { A = 1, B };
/*@ predicate Sorted{L}(int *a, integer n) = \\forall integer i, j; 0 <= i < j < n ==> a[i] <= a[j];
    lemma none{L}: \\forall int *a; Sorted(a, 0); */
/*@ requires \\valid(p) && \\separated(p, a + (0 .. n - 1));
    assigns a[0 .. n - 1] \\from p->key;
    behavior some: assumes n > 0; ensures \\result == \\old(p->key);
    complete behaviors; */
int f(node *p, int *a, int n) {
  //@ loop invariant 0 <= i <= n; loop variant n - i;
  for (int i = 0; i < n; i++) { if (i & 1) continue; a[i] = (int) sizeof *p; }
  switch (n) { case A: goto out; default: do n--; while (n > 0); }
  //@ ghost int seen = n;
  node q = { .key = 'x', .tag = "abc" };
out: return p->key;
}
`;

describe("C's parser", () => {
  withGcc("groups random expressions as gcc does", () => {
    const dice = seededDice();
    const operand = () =>
      dice.pick(["", "", "- ", "~", "!", "(char) ", "(T) -", "sizeof "]) +
      dice.pick(["3", "7u", "0x15", "011", "'\\377'", "0", "1"]);
    const operator = () =>
      dice.pick([..."+ - * & | ^ < <= > >= == != && ||".split(" "), "/ 3 +", "% 5 *", ">> 1 <", `? ${operand()} :`]);
    const texts = Array.from(
      { length: CASES },
      () => Array.from({ length: 5 }, () => `${operand()} ${operator()} `).join("") + operand(),
    );
    const trees = declarators(`typedef short T;\n${texts.map((each, i) => `long x${i} = ${each};`).join("\n")}`).slice(1);
    const claims = trees.map(
      ({ initializer }, i) =>
        `_Static_assert((${texts[i]}) == ${initializer?.kind === "list" || !initializer ? "" : enclosed(initializer)}, "");`,
    );
    assert.equal(claims.length, CASES);
    const { status, stderr } = gcc(["-fsyntax-only"], `typedef short T;\n${claims.join("\n")}`);
    assert.equal(status, 0, stderr);
  });

  withGcc("gives random declarators the types that gcc does", () => {
    const dice = seededDice();
    const forms = [
      (d: string) => `*${d}`,
      (d: string) => `*const ${d}`,
      (d: string) => `(${d})[2]`,
      (d: string) => `*(*${d})(int, char *[3])`,
    ];
    const texts = Array.from({ length: CASES }, (_, i) => {
      const declarator = Array.from({ length: dice.below(5) }).reduce<string>((inner) => dice.pick(forms)(inner), `t${i}`);
      return `typedef ${dice.pick(["long unsigned", "char signed", "int long long", "const short", "unsigned"])} ${declarator};`;
    });
    const claims = declarators(texts.join("\n")).map(
      ({ name, type }) => `_Static_assert(__builtin_types_compatible_p(${name} *, typeof(${typeOf(type)}) *), "");`,
    );
    assert.equal(claims.length, CASES);
    const { status, stderr } = gcc(["-fsyntax-only"], [...texts, ...claims].join("\n"));
    assert.equal(status, 0, stderr);
  });

  for (const [term, tree] of [
    ["a ==> b ==> c || d && e", "(a ==> (b ==> (c || (d && e))))"],
    ["a <==> b ==> c", "(a <==> (b ==> c))"],
    ["0 <= k < n + 1 && k", "([0 <= k < (n + 1)] && k)"],
    ["a && \\forall integer i, j; b ==> c", "(a && (forall i,j; (b ==> c)))"],
    ["∀ ℤ i; i ≥ 0 ∧ a", "(forall i; ((i >= 0) && a))"],
  ]) {
    it(`groups the term ${term}`, () => {
      const [lemma] = parse(`//@ lemma l: ${term};`).units[0].declarations;
      assert.equal(lemma.kind === "lemma" && enclosed(lemma.term), tree);
    });
  }

  it("keeps an error inside its function", () => {
    const text = "int f(void) { return 1 +; }\n//@ requires x >;\nint g(int x) { return x; }\nint h(void) { return 0; }\n";
    const program = parse(text);
    assert.deepEqual([program.diagnostics, program.units[0].declarations.length], [[], 3]);
    assert.deepEqual(
      problemsOf(program).map(({ span }) => span.start),
      [text.indexOf("+;") + 1, text.indexOf(">;") + 1],
    );
  });

  it("refuses a chain that goes both ways, and nesting past the limit", () => {
    assert.equal(problemsOf(parse("//@ lemma l: 1 < 2 > 0;")).length, 1);
    for (const text of [
      `int x = ${"(".repeat(50_000)}1${")".repeat(50_000)};`,
      `void f(void) ${"{".repeat(50_000)}${"}".repeat(50_000)}`,
    ])
      assert.match(problemsOf(parse(text))[0].message, /nested too deeply/);
  });

  it("places every error of a damaged text, and reads it after an edit as it does afresh", () => {
    assert.deepEqual(problemsOf(parse(SAMPLE)), []);
    const dice = seededDice();
    const reader = new ProgramReader(MAIN, hostOf());
    for (let i = 0; i < CASES; i++) {
      const at = dice.below(SAMPLE.length);
      const text =
        SAMPLE.slice(0, at) +
        dice.pick(["", "(", "}", ";", "@", "\\", '"', "#", "*/", "node ", "\0"]) +
        SAMPLE.slice(at + dice.below(9));
      const program = parse(text);
      for (const { span, code } of problemsOf(program))
        assert.ok(span.file === MAIN && span.end <= text.length && code !== "internal.error", text);
      const { units, relocation } = reader.read(text);
      assert.deepEqual(relocation.copy(units), program.units, text);
    }
  });
});
