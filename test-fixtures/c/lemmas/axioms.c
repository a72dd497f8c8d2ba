// Axioms and the cases of an inductive predicate are believed, and need no triggers.
/*@ axiomatic Total {
      logic integer total{L}(int *a, integer n) reads a[0 .. n - 1];
      axiom none{L}: \forall int *a, integer n; n <= 0 ==> total(a, n) == 0;
      axiom more{L}: \forall int *a, integer n; 0 <= n ==> total(a, n + 1) == total(a, n) + a[n];
    }
    lemma zeros{L}: \forall int *a, integer n; (\forall integer i; 0 <= i < n ==> a[i] == 0) ==> total(a, n) == 0;

    inductive even(integer n) {
      case zero: even(0);
      case next: \forall integer n; even(n) ==> even(n + 2);
    }
    lemma doubles: \forall integer n; 0 <= n ==> even(2 * n); */

/*@ requires 0 <= n <= 1000 && \valid_read(a + (0 .. n - 1));
    requires \forall integer i; 0 <= i < n ==> 0 <= a[i] <= 1000;
    ensures \result == total(a, n); */
int add_up(int *a, int n) {
  int s = 0;
  /*@ loop invariant 0 <= i <= n && 0 <= s <= 1000 * i && s == total(a, i);
      loop assigns i, s; */
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

//@ requires 0 <= n <= 1000;
void parity(int n) {
  //@ assert even(2 * n + 2);
  //:: error(assert.failed:assertion.false)
  //@ assert even(2 * n + 1);
}
