// Contracts by cases, and the clauses on ending, exiting, freeing and dependencies.
#include <stdlib.h>

int level;

/*@ behavior rises: assumes level < 9; assigns level; ensures level == \old(level) + 1;
    behavior stays: assumes level >= 9; assigns \nothing;
    complete behaviors; disjoint behaviors; */
void raise_level(void) { if (level < 9) level++; }

void by_cases(void) {
  level = 8;
  raise_level();
  raise_level();
  //@ assert level == 9;
}

// `assumes` speaks of the start.
/*@ behavior low: assumes level < 9;
    //:: error(postcondition.violated:assertion.false)
    ensures level < 9; */
void reaches_the_top(void) { level = 9; }

/*@ behavior high: assumes level >= 9;
    //:: error(postcondition.violated:assigns.exceeded)
    assigns \nothing; */
void resets(void) { level = 0; }

/*@ behavior low: assumes x < 0; behavior high: assumes x > 0;
    //:: error(assert.failed:assertion.false)
    complete behaviors; */
void has_a_gap(int x) {}

/*@ requires x != 0;
    behavior low: assumes x <= 1; behavior high: assumes x >= 1; behavior negative: assumes x < 0;
    complete behaviors negative, high;
    disjoint behaviors negative, high;
    //:: error(assert.failed:assertion.false)
    disjoint behaviors low, high; */
void overlaps(int x) {}

//@ assigns \nothing; behavior reads: assumes wanted; requires \valid_read(p);
int optional(int wanted, int *p) { return wanted ? *p : 0; }

void requires_by_case(void) {
  optional(0, NULL);
  //:: error(call.precondition:assertion.false)
  optional(1, NULL);
}

//@ requires n >= 0; terminates \true; decreases n; exits \false;
void descends(int n) { if (n > 0) descends(n - 1); }

//@ requires n < 9; terminates \true; decreases n;
//:: error(termination.failed:tuple.false)
void stays_put(unsigned n) { if (n > 0) stays_put(n); }

//@ terminates x != 0;
void hangs_on_zero(int x) { if (x == 0) for (;;) {} }

//@ exits x < 0;
void gives_up(int x) { if (x < 0) exit(1); }

//@ exits \false;
//:: error(postcondition.violated:exits.violated)
void must_not_give_up(int x) { gives_up(x); }

//@ requires \freeable(p); frees p; allocates \nothing;
void drops(int *p) { free(p); }

/*@ requires \valid(out);
    assigns *out \from a, b;
    assigns \result \from \nothing; */
int depends(unsigned *out, unsigned a, unsigned b, unsigned c) {
  unsigned sum = a + b;
  *out = sum;
  return 0;
}

//:: error(postcondition.violated:dependency.unproved)
//@ assigns level \from a;
void leaks_by_a_branch(int a, int secret) { level = a; if (secret) level = 0; }

//:: error(postcondition.violated:dependency.unproved)
//@ assigns level \from a;
void leaks_by_a_local(int a, int secret) { int t; int *p = &t; *p = secret; level = t; }

struct ring { struct ring *next; };

//@ requires \valid(r);
//:: error(postcondition.violated:dependency.unproved)
//@ assigns r->next \from \nothing;
void leaks_the_address(struct ring *r) { r->next = r; }
