// Predicates, logic functions, labels, lemmas, axioms and inductive predicates.
/*@ logic integer size(integer n) = 1;
    logic integer size(int *a) = 2;
    logic integer size(int n) = 3;
    predicate kept{K, L}(int *a, integer n) = \forall integer k; 0 <= k < n ==> \at(a[k], K) == \at(a[k], L);
    predicate positive(int *p) = *p > 0;
    logic integer triangle(integer n) = n <= 0 ? 0 : triangle(n - 1) + n;

    lemma triangle_is_natural: \forall integer n; triangle(n) >= 0;
    lemma positives_are_not_zero{L}: \forall int *p; positive(p) ==> *p != 0;
    //:: error(lemma.failed:assertion.false)
    lemma bytes_are_small: \forall unsigned char c; c < 255;

    axiomatic Weights {
      logic integer weight{L}(int *p) reads *p;
      axiom weighs_something{L}: \forall int *p; weight(p) > 0;
    }

    inductive reaches(integer a, integer b) {
      case itself: \forall integer a; reaches(a, a);
      case back: \forall integer a, b; reaches(a, b) ==> reaches(b, a);
    }
*/

void overloads(int *a, int n, short s) {
  //@ assert size(n + 1) == 1 && size(a) == 2 && size(n) == 3 && size(s) == 3;
  //:: error(assert.failed:assertion.false)
  //@ assert size(n) == 1;
}

void is_total_and_unbounded(int *a, int n, unsigned u) {
  //@ assert a[n] == a[n + 0] && n / 0 == n / 0 && n + 1 > n && u - 1 < u && -7 / 2 == -3 && ~n == -n - 1;
  //@ assert \forall char c; -128 <= c <= 127;
  //:: error(assert.failed:assertion.false)
  //@ assert (int)(n + 1) > n;
}

//@ requires \valid(a + (0 .. 1)) && positive(a);
void labels(int *a, int n) {
  n = 3;
middle:
  a[1] = n = 4;
  //@ ghost later: ;
  a[0] = 0;
  //@ assert \at(n, middle) == 3 && \at(a[1], later) == 4 && \at(a[\at(n, Here) - 3], later) == 4;
  //@ assert kept{Pre, later}(a, 1) && positive{later}(a) && \at(positive(a), Pre) && !positive(a);
  //:: error(assert.failed:assertion.false)
  //@ assert kept{Pre, later}(a, 2);
}

void loop_labels(void) {
  int x = 5;
  //@ loop invariant 0 <= i <= 3 && x == \at(x, LoopEntry) + i;
  for (int i = 0; i < 3; i++) {
    x++;
    //@ assert x == \at(x, LoopCurrent) + 1;
    //:: error(assert.failed:assertion.false)
    //@ assert x == \at(x, LoopEntry) + 1;
  }
}

//@ requires \valid(p);
void axioms(int *p, int n) {
  //@ assert weight(p) >= 1 && triangle(n) >= 0;
  *p = n;
  //:: error(assert.failed:assertion.false)
  //@ assert weight(p) == \at(weight(p), Pre);
}

void cases(int a, int b) {
  //@ assert reaches(a, a) && (reaches(a, b) ==> reaches(b, a));
  //:: error(assert.failed:assertion.false)
  //@ assert reaches(a, b);
}

//@ requires \valid(a + (0 .. 2));
void pointers(int *a, int *b) {
  //@ assert a != \null && \base_addr(a + 2) == \base_addr(a) && \separated(a, a + 1, a + 2) && \valid_read(a + 1);
  //:: error(assert.failed:assertion.false)
  //@ assert \separated(a + (0 .. 2), b);
}
