// What `assigns` lists is all that changes. With no list, the text of the writes shows what stays.
#include <stdlib.h>

struct node { int key; int mark; struct node *next; };
static int calls;
void unknown(int *p);

/*@ requires \valid(n); assigns n->mark; ensures n->mark == 1; */
void mark(struct node *n) { n->mark = 1; }

/*@ requires \valid(n);
    //:: error(postcondition.violated:assigns.exceeded)
    assigns n->mark; */
void writes_more(struct node *n) { n->mark = n->key = 1; }

//:: error(postcondition.violated:assigns.exceeded)
/*@ assigns \nothing; */
void writes_a_global(void) { calls = 1; }

/*@ requires \valid(p); assigns \nothing; */
void calls_anything(int *p) {
  //:: error(postcondition.violated:assigns.exceeded)
  unknown(0);
}

/*@ requires \valid(a) && \valid(b) && a != b && b->mark == 0;
    ensures a->key == \old(a->key) && a->mark == 1 && b->mark == 0; */
void relies_on_the_frame(struct node *a, struct node *b) { mark(a); }

/*@ requires \valid(p) && *p == 0;
    //:: error(postcondition.violated:assertion.false)
    ensures *p == 0; */
void anything_may_change(int *p) { unknown(p); }

/*@ requires \valid(p); ensures *p == 7; */
void set(int *p) { *p = 7; }

/*@ requires \valid(p) && \valid(q); assigns *p, *q; ensures *p == \old(*q) && *q == \old(*p); */
void exchange(int *p, int *q) { int held = *p; *p = *q; *q = held; }

/*@ assigns \nothing; ensures \result == 7; */
int locals_are_its_own(void) {
  int a[3] = {1, 2, 3};
  set(a + 1);
  exchange(a + 1, a + 2);
  return a[2];
}

/*@ requires n >= 0 && \valid(a + (0 .. n - 1)) && \valid(b) && \base_addr(a) != \base_addr(b) && \valid(other);
    ensures *b == \old(*b); */
void walks_one_block(int *a, int n, int *b, int **other) {
  //@ loop invariant 0 <= n <= \at(n, Pre) && a == \at(a, Pre) + (\at(n, Pre) - n);
  while (n > 0) { *a++ = 0; n--; }
}

/*@ requires \valid(a + (0 .. 7)); */
void loop_writes_more(int *a) {
  /*@ loop invariant 0 <= i <= 8;
      //:: error(invariant.not.preserved:assigns.exceeded)
      loop assigns i, a[0 .. 6]; */
  for (int i = 0; i < 8; i++) a[i] = 0;
}

void loop_omits_a_variable(void) {
  int last = 0;
  /*@ loop invariant 0 <= i;
      //:: error(invariant.not.preserved:assigns.exceeded)
      loop assigns i; */
  for (int i = 0; i < 8; i++) last = i;
}

/*@ requires \freeable(p) && \freeable(q);
    //:: error(postcondition.violated:assigns.exceeded)
    frees p; */
void frees_another(int *p, int *q) { free(q); }

/*@ exits \false; */
void must_not_exit(int bad) {
  //:: error(postcondition.violated:exits.violated)
  if (bad) exit(1);
}
