// Outside an array a specification reads an unknown value. Two arrays with equal elements need not agree there.
#include <stdlib.h>

void initialised_alike(void) {
  int a[2] = {1, 2}, b[2] = {1, 2};
  //@ assert \forall integer k; 0 <= k < 2 ==> a[k] == b[k];
  //:: error(assert.failed:index.out.of.bounds)
  //@ assert a[5] == b[5];
}

void rows_alike(void) {
  int m[2][2] = {{1, 2}, {1, 2}};
  //:: error(assert.failed:index.out.of.bounds)
  //@ assert m[0][-1] == m[1][-1];
}

const int ONE[1] = {7}, OTHER[1] = {7};

void constants_alike(void) {
  //:: error(assert.failed:index.out.of.bounds)
  //@ assert ONE[1] == OTHER[1];
}

void both_empty(void) {
  int *p = malloc(0), *q = malloc(0);
  //:: error(assert.failed:index.out.of.bounds)
  //@ assert p[0] == q[0];
}

struct buffer { int length; int data[4]; };

//:: error(not.wellformed:index.out.of.bounds)
/*@ requires from.data[9] == 1; ensures \result.data[9] == 1; */
struct buffer copies_the_outside(struct buffer from) { return from; }

// The bounds may come in a later clause.
/*@ requires \valid(to) && \valid_read(from) && \separated(to, from);
    requires \forall integer k; 0 <= k < from->length ==> from->data[k] > 0;
    requires from->length <= 4;
    ensures \forall integer k; 0 <= k < to->length ==> to->data[k] > 0;
    ensures to->length <= 4; */
void copies_the_inside(struct buffer *to, const struct buffer *from) { *to = *from; }

/*@ requires \valid_read(a) && \valid_read(b) && a[k] == b[k]; assigns \nothing; */
void agree_at(const int *a, const int *b, int k) {}

void passes_arrays_alike(void) {
  int a[2] = {1, 2}, b[2] = {1, 2};
  agree_at(a, b, 1);
  //:: error(call.precondition:assertion.false)
  agree_at(a, b, 2);
}

void one_array_is_total(int k) {
  int a[2] = {1, 2};
  //@ assert a[k] <= 0 || a[k] > 0;
}

int first[8], second[8];

void invariants_in_any_order(void) {
  /*@ loop invariant \forall integer k; 0 <= k < i ==> first[k] == second[k];
      loop invariant 0 <= i <= 8; */
  for (int i = 0; i < 8; i++) first[i] = second[i];
}

/*@ ensures \forall integer k; 0 <= k < 8 ==> first[k] == second[k]; */
void invariants_found(void) {
  for (int i = 0; i < 8; i++) first[i] = second[i];
}

void bounds_found(void) {
  //@ loop invariant \forall integer k; 0 <= k < i ==> first[k] == second[k];
  for (int i = 0; i < 8; i++) first[i] = second[i];
}

struct buffer *kept;

void zeroed_only_inside(void) {
  struct buffer b = {0};
  kept = &b;
  //@ assert \forall integer k; 0 <= k < 4 ==> b.data[k] == 0;
  //:: error(assert.failed:assertion.false)
  //@ assert b.data[4] == 0;
}
