// An object is kept out of memory only where nothing can tell.
#include <assert.h>
#include <stdlib.h>

int *kept;
long shared;
struct buffer { int count; int cells[2]; };

/*@ requires \valid(p); assigns kept; ensures \valid(kept); */
void keep(int *p) { kept = p; }
//:: error(assert.failed:assertion.false)
void written_through_a_kept_pointer(void) { int x = 1; keep(&x); *kept = 5; assert(x == 1); }

//:: error(postcondition.violated:assertion.false)
/*@ requires \valid(a); ensures \separated(a, &shared); */
void may_be_the_global(long *a) {}
/*@ requires \valid(a); */
void is_not_the_local(long *a) { long own; /*@ assert \separated(a, &own); */ }

/*@ requires \valid(a) && \valid(b) && \separated(a, b);
    //:: error(not.wellformed:index.out.of.bounds)
    ensures \sum(0, 1, \lambda integer k; a[k]) == \old(a[0]) + \sum(1, 1, \lambda integer k; a[k]); */
void sums_past_the_end(int *a, int *b) { for (int i = 0; i < 1; i++) b[i] = 0; }
/*@ requires \valid(a + (0 .. 1)) && \valid(b) && \separated(a + (0 .. 1), b);
    ensures \sum(0, 1, \lambda integer k; a[k]) == \old(\sum(0, 1, \lambda integer k; a[k])); */
void sums_inside(int *a, int *b) { for (int i = 0; i < 1; i++) b[i] = 0; }

/*@ requires \valid(p); exits \old(!\valid(p - 1)); */
//:: error(postcondition.violated:exits.violated)
void knows_the_edge(int *p) { exit(1); }

void array_ends_at_the_jump(void) {
  int n = 2, *p = 0;
again:;
  int a[n];
  if (!p) { p = a; goto again; }
  //:: error(assignment.failed:index.out.of.bounds)
  n = p[0];
}

//:: error(assignment.failed:index.out.of.bounds)
void start_of_no_row(void) { int m[2][2]; int *p = &m[100][0]; }
//:: error(assignment.failed:index.out.of.bounds)
void start_of_no_member(void) { struct buffer *s = 0; int *p = &s->cells[0]; }
void start_of_a_row(void) { int m[2][2]; int *p = &m[1][0]; }

//:: error(assignment.failed:pointers.unrelated)
void distance_once_freed(void) { int *p = malloc(8); if (!p) return; int *q = p + 1; free(p); long d = q - p; }

void length_before_free(void) {
  int *p = malloc(8);
  if (!p) return;
before:
  free(p);
  //@ assert \at(\length(p), before) == 2;
  //:: error(assert.failed:assertion.false)
  //@ assert \at(\length(p), before) == 0;
}

//:: error(assert.failed:assertion.false)
void valid_before_it_exists(void) { int x; /*@ assert \let p = &x; \valid{Pre}(p); */ }

void unknown(void);
/*@ assigns \nothing; */
_Noreturn void die(void);
/*@ exits \false; */
//:: error(postcondition.violated:exits.violated)
void unknown_code_may_exit(void) { unknown(); }
/*@ exits \false; */
//:: error(postcondition.violated:exits.violated)
void what_never_returns_may_exit(void) { die(); }

/*@ requires \valid_read(p); assigns shared;
    //:: error(postcondition.violated:assertion.false)
    ensures *p == \old(*p); */
void may_read_what_is_assigned(long *p) { shared = 1; }

void local_of_that_name(void);
void sets_extern(void);
//:: error(assert.failed:assertion.false)
void local_of_that_name(void) { int late = 0; sets_extern(); assert(late == 1); }
void sets_extern(void) { extern int late; late = 1; }

/*@ assigns *p; */
void trusted_write(char *p);
void passes_a_constant(void) { static const char text[] = "a"; trusted_write((char *)text); }
/*@ requires \valid(p); assigns *p; */
void sets_first(int *p, int *q) { *p = 1; }
void passes_either_null(int c) { int x; sets_first(&x, c ? (int *)0 : (int *)0); }

// The ranges differ only in a cast, so they are not apart over all that is valid.
/*@ requires n == 257 && \valid(a + (0 .. (short)n)) && \valid(b + (0 .. (short)n));
    requires \separated(a + (0 .. (char)n), b + (0 .. (char)n));
    //:: error(postcondition.violated:assertion.false)
    ensures a[2] == 1; */
void apart_over_less(int *a, int *b, int n) { a[2] = 1; b[0] = 2; }
