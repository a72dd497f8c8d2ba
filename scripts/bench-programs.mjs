// The programs that the benchmark generates. Each verifies, unless it says otherwise.

const times = (count, line, between = "\n") => Array.from({ length: count }, (_, i) => line(i)).join(between);
const CELL = "field val: Int\npredicate cell(x: Ref) { acc(x.val) && x.val >= 0 }\n";
const CELLS = `domain Cells {
  function cell(i: Int): Ref
  function place(r: Ref): Int
  axiom { forall i: Int :: { cell(i) } place(cell(i)) == i }
}`;

/** One query and nothing else: what any run pays. */
export const TRIVIAL = "method m(n: Int) requires n > 1 { assert n > 0 }\n";

/** By what grows, with the smaller of the two sizes. */
export const SCALING = {
  methods: {
    size: 50,
    program: (n) =>
      `${CELL}${times(
        n,
        (i) => `method m${i}(x: Ref, n: Int)
  requires cell(x) && n >= 0
  ensures cell(x)
{
  unfold cell(x)
  x.val := x.val + n + ${i}
  fold cell(x)
  ${i > 0 ? `m${i - 1}(x, n)` : ""}
}`,
      )}\n`,
  },
  "statements in a method": {
    size: 500,
    program: (n) => `${CELL}method m(x: Ref) returns (sum: Int)
  requires cell(x)
  ensures cell(x) && sum == ${n / 5}
{
  sum := 0
${times(n / 5, (i) => `  unfold cell(x)\n  x.val := x.val + ${i}\n  assert x.val >= ${i}\n  sum := sum + 1\n  fold cell(x)`)}
}\n`,
  },
  "elements of a sequence": {
    size: 200,
    program: (n) => `method m() { var s: Seq[Int] := Seq(${times(n, (i) => 2 * i, ", ")}); assert s[7] == 14 && !(15 in s) }\n`,
  },
  "writes to an array": {
    size: 60,
    program: (n) => `field val: Int
${CELLS}
method m() requires forall i: Int :: 0 <= i < ${n} ==> acc(cell(i).val)
{
${times(n, (i) => `  cell(${i}).val := ${i}`)}
  assert cell(1).val == 1
}\n`,
  },
  "fields of one object": { size: 200, program: (n) => holding(n, (i) => `x.f${i}`) },
  "objects with one field": { size: 100, program: (n) => holding(n, (i) => `x${i}.f`) },
};

/** A method that holds and writes `count` locations. */
function holding(count, location) {
  const names = (part) => [...new Set(Array.from({ length: count }, (_, i) => location(i).split(".")[part]))];
  return `${names(1)
    .map((field) => `field ${field}: Int`)
    .join("\n")}
method m(${names(0).map((object) => `${object}: Ref`)})
${times(count, (i) => `  requires acc(${location(i)})`)}
${times(count, (i) => `  ensures acc(${location(i)}) && ${location(i)} > old(${location(i)})`)}
{
${times(count, (i) => `  ${location(i)} := ${location(i)} + ${i + 1}`)}
}\n`;
}

export const FORTY_IFS = `field f: Int
method m(x: Ref, y: Ref, ${times(40, (i) => `k${i}: Int`, ", ")})
  requires acc(x.f) && acc(y.f)
  ensures acc(x.f) && acc(y.f) && x.f + y.f >= old(x.f + y.f) + 40
{
${times(40, (i) => `  if (k${i} > 0) { x.f := x.f + k${i} } else { y.f := y.f + 1 }`)}
}
`;

const conditionalWrites = (statement) => `field val: Int
${CELLS}
method m(${times(40, (i) => `k${i}: Int`, ", ")})
  requires forall i: Int :: 0 <= i < 40 ==> acc(cell(i).val)
  requires forall i: Int :: 0 <= i < 40 ==> cell(i).val >= 0
  ensures forall i: Int :: 0 <= i < 40 ==> acc(cell(i).val)
  ensures forall i: Int :: 0 <= i < 40 ==> cell(i).val >= 0
{
${times(40, statement)}
}\n`;

/** Programs on which a plain strategy takes cubic time or worse, each with the exit status that it must get. */
export const HARD = {
  "forty conditional writes to an array": {
    status: 0,
    text: conditionalWrites((i) => `if (k${i} > 0) { cell(${i}).val := k${i} }`),
  },
  "the same with reads, at any indices": {
    status: 0,
    text: conditionalWrites((i) => `if (0 <= k${i} < 40) { cell(k${i}).val := cell(k${i}).val + 1 }`),
  },
  "a chain of 300 functions": {
    status: 0,
    text: `function f0(n: Int): Int requires n >= 0 ensures result >= 0 { n }
${times(299, (i) => `function f${i + 1}(n: Int): Int requires n >= 0 ensures result >= 0 { f${i}(n) + 1 }`)}\n`,
  },
  "a false claim among 60 wildcards": {
    status: 1,
    text: `field val: Int
method m(${times(60, (i) => `x${i}: Ref`, ", ")})
${times(60, (i) => `  requires acc(x${i}.val, wildcard)`)}
{
  assert ${times(59, (i) => `x0 != x${i + 1}`, " || ")}
}\n`,
  },
};

const filled = (lines, method) => times(Math.ceil(lines / method(0).split("\n").length), (i) => method(i + 1));

/** Files of about so many lines, by the id of their language. */
export const longFiles = (lines) => ({
  viper: `${CELL}\n${filled(
    lines,
    (id) => `// Adds ${id} to the cell, n times.
method add${id}(x: Ref, n: Int) returns (i: Int)
  requires cell(x) && n >= 0
  ensures cell(x) && i == n
{
  unfold cell(x)
  i := 0
  while (i < n)
    invariant acc(x.val) && 0 <= i && i <= n
    invariant x.val >= ${id} * i
  {
    x.val := x.val + ${id}
    i := i + 1
  }
  fold cell(x)
}
`,
  )}`,
  pvl: `class Cell {\n  int val;\n  resource cell() = Perm(val, 1) ** val >= 0;\n\n${filled(
    lines,
    (id) => `  // Adds ${id} to the cell, n times.
  requires cell() ** n >= 0;
  ensures cell() ** \\result == n;
  int add${id}(int n) {
    unfold cell();
    int i = 0;
    loop_invariant Perm(val, 1) ** 0 <= i ** i <= n;
    loop_invariant val >= ${id} * i;
    while (i < n) {
      val = val + ${id};
      i = i + 1;
    }
    fold cell();
    return i;
  }
`,
  )}}\n`,
  c: `#include <stdio.h>
#include <stdlib.h>
#define STEP 1
#define NEXT(x) ((x) + STEP)
typedef struct { int val; } cell;
int calls;
/*@ requires \\valid(c); assigns c->val; ensures c->val == n; */
void put(cell *c, int n) { c->val = n; }
${filled(
  lines,
  (id) => `// Counts up to n, and so to ${id} at most.
/*@ requires \\valid(c) && 0 <= n <= ${id};
    assigns c->val;
    ensures \\result == n; */
int add${id}(cell *c, int n) {
  int i = 0;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i;
      loop variant n - i; */
  while (i < n) {
    i = NEXT(i);
  }
  put(c, i);
  printf("%d of ${id}", i);
  return i;
}
`,
)}`,
  java: `class Cell {\n  int val;\n\n${filled(
    lines,
    (id) => `  // Counts up to n, and so to ${id} at most.
  //@ context Perm(val, 1);
  //@ requires 0 <= n && n <= ${id};
  //@ ensures \\result == n;
  int add${id}(int n) {
    int i = 0;
    //@ loop_invariant Perm(val, 1) ** 0 <= i ** i <= n;
    while (i < n) {
      val = i;
      i = i + 1;
    }
    return i;
  }
`,
  )}}\n`,
});
