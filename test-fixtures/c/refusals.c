// What would otherwise be verified for one order of evaluation only, or from a false premise.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int g;
static int own;
struct pair { int a, b; };

/*@ ensures g == 1; */
int sets_one(void);
/*@ ensures g == 2; */
int sets_two(void);
//:: error(unsupported)
void two_promises(void) { int r = sets_one() == sets_two(); assert(g == 2); }

/*@ predicate is_clear = own == 0; */
/*@ requires is_clear; assigns \nothing; */
int needs_zero(void) { return 0; }
//:: error(unsupported)
void precondition_reads(void) { own = 0; int r = needs_zero() == (own = 1); }
void precondition_reads_another(void) { own = 0; int r = needs_zero() == (g = 1); }
static int looks(void) { /*@ assert g == 0; */ return 0; }
//:: error(unsupported)
void assertion_reads(void) { g = 0; int r = looks() == (g = 1); }

//:: error(unsupported)
void compound_reads(void) { int x = 0; x += (x = 1, 2); }
void plain_does_not(void) { int x = 0; x = (x = 1, 2); assert(x == 2); }
//:: error(unsupported)
void twice_in_a_branch(int *p, int *q, int c) { *p = c ? (*q)++ : 0; }
//:: error(unsupported)
void whole_and_member(struct pair *p) { *p = (struct pair){p->a++, 0}; }
//:: error(unsupported)
void prints(void) { int i = 0; printf("%d %d", i, i++); }

//:: error(unsupported)
/*@ requires \valid(a + (0 ..)); ensures \false; */
void open_range(int *a) {}

struct tag { const char name[2]; };
//:: error(unsupported)
void clears_a_constant(void) { struct tag t = {"a"}; memset(&t, 0, sizeof t); }
//:: error(unsupported)
void finds_a_constant(void) { struct tag t = {"a"}; *strchr(t.name, 'a') = 0; }
//:: error(unsupported)
void drops_const_inside(const char **p) { char **q = (char **)p; }
void measures_a_constant(void) { struct tag t = {"a"}; assert(strlen(t.name) == 1); }

// A body with an error may do all that its contract does not forbid.
/*@ requires \freeable(p); */
//:: error(unsupported)
void damaged(int *p) { free(p); own = own++; }
//:: error(assert.failed:assertion.false)
void damaged_writes(void) { int *p = malloc(4); if (!p) return; own = 0; damaged(p); assert(own == 0); }
//:: error(assignment.failed:index.out.of.bounds)
void damaged_frees(void) { int *p = malloc(4); if (!p) return; damaged(p); *p = 1; }
