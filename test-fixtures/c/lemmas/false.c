// A false lemma is an error. Each has a function of its own, so that none helps to prove another.
#include "_tally.h"

//@ logic integer twice(integer n) = n <= 0 ? 0 : twice(n - 1) + 2;
//:: error(lemma.failed:assertion.false)
//@ lemma no_base: \forall integer n; 0 <= n ==> twice(n) == 2 * n + 1;

//@ logic integer thrice(integer n) = n <= 0 ? 0 : thrice(n - 1) + 3;
//:: error(lemma.failed:assertion.false)
//@ lemma no_floor: \forall integer n; thrice(n) == 3 * n;

//@ logic integer steps(integer n) = n <= 0 ? 0 : steps(n - 1) + 1;
//:: error(lemma.failed:assertion.false)
//@ lemma holds_for_long: \forall integer n; steps(n) < 1000;

//:: error(lemma.failed:assertion.false)
//@ lemma too_narrow{A, B}: \forall int *a, x, integer n; same{A, B}(a, 1, n) ==> tally{A}(a, 0, n, x) == tally{B}(a, 0, n, x);

// Each of these follows from the other, but only the second may use the first.
//@ logic integer halves(integer n) = n <= 1 ? 0 : halves(n - 2) + 1;
//:: error(lemma.failed:assertion.false)
//@ lemma first: \forall integer n; halves(n) <= 50;
//@ lemma second: \forall integer n; halves(n) < 51;
