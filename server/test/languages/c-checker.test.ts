// The checker of C and ACSL: its static errors, how it links files, and what it keeps between edits.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inOrder } from "../../src/frontend/problems";
import { validate } from "../../src/ir/validate";
import { Checker } from "../../src/languages/c/check";
import { ProgramReader } from "../../src/languages/c/syntax";
import { hostOf, MAIN, parse, pathOf } from "../c-syntax/support";
import { ROOT } from "../support/setup";

/** The other files are verified together with the text if they end in `.c`. */
function check(text: string, others: Readonly<Record<string, string>> = {}) {
  const together = () => Object.keys(others).flatMap((name) => (name.endsWith(".c") ? pathOf(name) : []));
  const parsed = parse(text, { ...hostOf(others), together });
  const { program, diagnostics, broken } = new Checker().check(parsed);
  const errors = inOrder(diagnostics, parsed.texts).map(
    ({ code, span, message }) => `${code} at \`${parsed.texts.get(span.file)?.slice(span.start, span.end) ?? ""}\`: ${message}`,
  );
  return { program, broken, errors };
}

const f = (body: string) => `void f(int x, int *p) { ${body} }`;
const claim = (term: string) => f(`/*@ assert ${term}; */`);
const ghost = (code: string) => f(`/*@ ghost ${code} */`);
const contract = (clauses: string) => `int g; /*@ ${clauses} */ int f(int x, int *p) { return 0; }`;

/** A program, the text that its one error is at, and a part of the message. */
type Case = readonly [program: string, place: string, message: string];

const ILL_TYPED: readonly Case[] = [
  [f("y = 1;"), "y", "y is not declared"],
  ["int f(void) { return later; } int later;", "later", "not declared yet"],
  [f("int x;"), "x", "defined twice"],
  ["int g = 1; int g = 2;", "g", "defined twice"],
  ["void f(void) {} void f(void) {}", "f", "defined twice"],
  ["struct s { int a; }; struct s { int a; };", "struct s { int a; }", "defined twice"],
  ["int f(int); long f(int x) { return 0; }", "f", "another type"],
  ["extern int g[2]; int g[3];", "g", "another type"],
  ["int a; int b = a;", "a", "must be a constant"],
  ["int a = 2147483647 + 1;", "2147483647 + 1", "must be a constant"],
  ["int n; int a[n];", "n", "must be a constant"],
  [f("static int *q = &x;"), "&x", "must be a constant"],
  [f("int a[-1];"), "-1", "cannot have -1 elements"],
  ['_Static_assert(sizeof(long) == 4, "ILP32");', '_Static_assert(sizeof(long) == 4, "ILP32");', "fails: ILP32"],
  [f("const int c = 1; c++;"), "c", "is const"],
  [f("struct { const int c; } a = {1}, b = {2}; a = b;"), "a", "is const"],
  [f("int a[2], b[2]; a = b;"), "a", "is an array"],
  [f("x + 1 = 2;"), "x + 1", "Cannot assign"],
  [f("p = &1;"), "&1", "no address"],
  [f("x[0] = 1;"), "0", "Expected a pointer"],
  [f("x = p * 2;"), "p", "Expected an integer"],
  [f("x();"), "x", "Only a function"],
  [f("struct { int a; } s; s.b = 1;"), "b", "no member b"],
  [f("struct s *q = 0; q->a = 1;"), "q", "not defined"],
  [f("struct { int a; } s; if (s) {}"), "s", "Expected a condition"],
  [f("int a[1] = {1, 2};"), "2", "more values"],
  [f('char s[2] = "abc";'), '"abc"', "more values"],
  [f("int a[x] = {1};"), "{1}", "varying length"],
  [f("f(1);"), "f(1)", "takes 2 arguments, not 1"],
  ["void f(void) { g(1); } void g(long x) {}", "1", "does not convert this int to long"],
  ["void f(void) { g(); } long g(void) { return 0; }", "g()", "to return int"],
  [f("break;"), "break;", "not inside a loop"],
  [f("switch (x) { case 1: continue; }"), "continue;", "not inside a loop"],
  [f("switch (x) { case 1: case 2 - 1:; }"), "2 - 1", "that case already"],
  [f("switch (x) { case x:; }"), "x", "must be a constant"],
  [f("goto nowhere;"), "goto nowhere;", "no label nowhere"],
  [f('printf("%s", x);'), "x", "Expected a string"],
  [f('printf("%ld", x);'), "x", "needs the type long"],
  [f('printf("%d %d", x);'), '"%d %d"', "only 1 argument"],
  [f('scanf("%hd", p);'), "p", "needs the type short *"],

  [claim("\\result == 0"), "\\result", "only in the `ensures` clause"],
  [claim("f(x, p)"), "f", "cannot be called in ACSL"],
  [claim("\\forall int k; \\valid(&k)"), "&k", "no address"],
  [f("int i; /*@ assert \\old(p[i]) == 0; */"), "i", "does not exist yet"],
  [f("/*@ assert \\at(x, L) == 0; */ L:;"), "L", "no label L"],
  [claim("\\at(x, LoopEntry) == 0"), "LoopEntry", "no label LoopEntry"],
  ["/*@ predicate p{K, L}(int *a) = *a == 0; */", "*a", "several labels"],
  ["/*@ predicate q(int *a) = *a == 0; predicate p{K, L}(int *a) = q(a); */", "q", "several labels"],
  [`/*@ predicate q{K, L} = \\true; */ ${claim("q{Here}")}`, "q", "takes 2 labels, not 1"],
  [`/*@ predicate q(char *a) = \\true; */ ${claim("q(p)")}`, "q", "takes (char *), not (int *)"],
  [`/*@ predicate q(long a) = \\true; predicate q(long long a) = \\false; */ ${claim("q(x)")}`, "q", "More than one"],
  ["/*@ predicate q = \\true; predicate q = \\false; */", "q", "defined twice"],
  ["/*@ inductive p(integer n) { case c: !p(0) ==> p(0); } */", "p(0)", "not negated"],
  ["/*@ inductive p(integer n) { case c: (p(0) ==> \\false) ==> p(0); } */", "p(0)", "not negated"],
  ["/*@ inductive p(integer n) { case c: p(0) ==> \\false; } */", "\\false", "must end in p"],
  ["/*@ predicate q = !p(0); inductive p(integer n) { case c: q ==> p(0); } */", "p", "depends on p"],
  [contract("assigns x + 1;"), "x + 1", "not a place"],
  [contract("exits g == 0;"), "g", "only of the start"],
  [contract("behavior a: ensures 1; complete behaviors b;"), "b", "no behavior b"],
  ["/*@ ensures 1; */ void f(void); /*@ ensures 2; */ void f(void) {}", "f", "two contracts"],

  [ghost("x = 1;"), "x", "only to ghost variables"],
  [ghost("int *q = p; *q = 1;"), "*q", "only to ghost variables"],
  [ghost("return;"), "return;", "may not return"],
  [ghost("f(x, p);"), "f(x, p)", "not a ghost function"],
  [ghost("abort();"), "abort()", "not a ghost function"],
  [ghost("while (1) {}"), "while (1) {}", "must end"],
  [f("for (;;) { /*@ ghost break; */ }"), "break;", "may not `break`"],
  [f("L: /*@ ghost goto L; */;"), "goto L;", "may not use `goto`"],
  [f("goto L; /*@ ghost L:; */"), "goto L;", "the compiled code"],
  [f("/*@ ghost int y; */ x = y;"), "y", "is a ghost variable"],
  ["int g; /*@ ghost /@ assigns g; @/ void h(void); */", "g", "only to ghost variables"],
  ["/*@ ghost void h(void) {} */ void f(void) { h(); }", "h()", "is a ghost function"],
];

const UNSUPPORTED: readonly Case[] = [
  [f("double d;"), "d", "floating point"],
  [f("volatile int v;"), "v", "`volatile`"],
  [f("int *restrict q = p;"), "q", "`restrict` on anything but a parameter"],
  [f("struct { int a, b : 2; } s; s.b = 1;"), "s.b", "bit-fields"],
  [f("struct { union { int a[2]; } u; int b; } s = {0, 1};"), "0", "unions"],
  [f("void *v = p;"), "p", "from int * to void *"],
  [f("x = (long)p;"), "p", "a pointer to an integer"],
  [f("p = 8;"), "8", "an integer to a pointer"],
  [f("struct { const int c; } s = {1}; p = (int *)&s.c;"), "&s.c", "const member"],
  [f("x = f != 0;"), "f", "pointers to functions"],
  [f('x = "a" == "a";'), '"a" == "a"', "string literal"],
  [f("int a[] = {};"), "{}", "no elements"],
  [f("p = (int[]){1};"), "(int[]){1}", "compound literal"],
  ["int sum(int n, ...) { return 0; }", "sum", "varying number"],
  [f("mystery();"), "mystery()", "does not know what mystery does"],
  [f("malloc(4);"), "malloc(4)", "Assign its result"],
  [f('getenv("HOME");'), 'getenv("HOME")', "the library's getenv"],
  [f("char c[4]; memcpy(p, c, 4);"), "c", "from char * to int *"],
  [f("_Bool b; memset(&b, 2, 1);"), "memset(&b, 2, 1)", "_Bool"],
  [f("struct { char c; int i; } a, b; memcmp(&a, &b, 8);"), "memcmp(&a, &b, 8)", "anything but integers"],
  [f('printf("%n", p);'), '"%n"', "%n in a format"],
  [claim("\\initialized(p)"), "\\initialized(p)", "ACSL's \\initialized"],
  [claim("p[0 .. 1] == 0"), "p[0 .. 1]", "a range"],
  [contract("admit ensures x > 0;"), "admit ensures x > 0", "`admit`"],
  ["/*@ allocates \\nothing; */ int *f(void) { return malloc(4); }", "allocates \\nothing", "might allocate"],
];

describe("the checker of C", () => {
  for (const [code, cases] of [
    ["typechecker.error", ILL_TYPED],
    ["unsupported", UNSUPPORTED],
  ] as const)
    for (const [program, place, message] of cases)
      it(`reports ${code} in ${program}`, () => {
        const { errors } = check(program);
        assert.equal(errors.length, 1, errors.join("\n"));
        assert.ok(errors[0].startsWith(`${code} at \`${place}\``) && errors[0].includes(message), errors[0]);
      });

  it("reports each error of a function, but not what follows from one", () => {
    assert.deepEqual(
      check(f("float a; a = 1; y = 2; x = a;")).errors.map((each) => each.split(":")[0]),
      ["unsupported at `a`", "typechecker.error at `y`"],
    );
  });

  it("leaves out a function with no definition if one of its axioms has an error", () => {
    const { program, broken } = check("/*@ axiomatic A { logic integer h(int *p); axiom a: \\forall int *p; h(p) == y; } */");
    assert.deepEqual([program.routines, broken.map(({ name }) => name)], [[], ["h"]]);
  });

  it("takes the program's own function before the library's", () => {
    const { program, errors } = check("#include <stdlib.h>\nint rand(void) { return 4; } int f(void) { return rand(); }");
    assert.deepEqual([errors, program.routines.map(({ id, body }) => `${id} ${!!body}`)], [[], ["rand true", "f true"]]);
  });

  describe("in a program of several files", () => {
    const header = `struct s { int a; }; extern int shared;
      /*@ predicate ok(struct s *p) = p->a > 0; lemma l: \\forall struct s *p; ok(p) ==> p->a != 0; */
      /*@ requires ok(p); */ void g(struct s *p);`;

    it("links what is external, and keeps apart what is static", () => {
      const common = '#include "s.h"\nstatic int own; static void h(void) {}\n';
      const others = { "s.h": header, "other.c": `${common}int shared = 1; void g(struct s *q) {}` };
      const { program, errors } = check(`${common}void f(struct s *p) { g(p); }`, others);
      assert.deepEqual(errors, []);
      assert.deepEqual(program.routines.map(({ id }) => id).sort(), ["f", "g", "h", "h@other.c", "ok"]);
      assert.deepEqual(program.globals.map(({ variable }) => variable.name).sort(), ["own", "own@other.c", "shared"]);
      assert.deepEqual([program.structs.length, program.lemmas.length], [1, 1]);
    });

    it("refuses two structs of one tag, and a predicate with two meanings", () => {
      assert.match(check("struct s { int a; };", { "other.c": "struct s { long a; };" }).errors.join(), /another struct s/);
      const text = 'static int n;\n#include "p.h"\n';
      assert.match(check(text, { "p.h": "//@ predicate p = n > 0;\n", "other.c": text }).errors.join(), /means something else/);
    });
  });

  it("gives the same routine again unless an edit bears on it", () => {
    const [reader, checker] = [new ProgramReader(MAIN, hostOf()), new Checker()];
    const routinesOf = (type: string, value: number) =>
      checker.check(reader.read(`typedef ${type} T; void a(void) {} void b(T t) {} int c(void) { return ${value}; }`)).program
        .routines;
    const [first, edited, retyped] = [routinesOf("long", 1), routinesOf("long", 2), routinesOf("char", 2)];
    assert.deepEqual(
      edited.map((each, i) => each === first[i]),
      [true, true, false],
    );
    assert.deepEqual(
      retyped.map((each, i) => each === edited[i]),
      [true, false, true],
    );
  });

  it("makes valid IR of the fixtures", () => {
    const folder = join(ROOT, "test-fixtures", "c");
    for (const name of readdirSync(folder).filter((each) => each.endsWith(".c"))) {
      const { routines, globals } = check(readFileSync(join(folder, name), "utf8")).program;
      const visible = globals.map(({ variable }) => variable);
      assert.notEqual(routines.length, 0, name);
      assert.deepEqual(
        routines.flatMap((each) => validate({ ...each, parameters: [...visible, ...each.parameters] })),
        [],
        name,
      );
    }
  });
});
