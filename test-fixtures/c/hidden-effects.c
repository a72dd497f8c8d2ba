// What a program does besides the obvious is followed or refused, never passed over.
#include <assert.h>
#include <stdlib.h>

typedef int T;
enum { A = 1, N = 5 };
int n;

static int grows(void) { n = 5; return 1; }
//:: error(unsupported)
static void counts(int m, int a[m++]) { assert(m == 1); }
//:: error(unsupported)
static int *from_the_stack(void) { int *p = alloca(8); return p; }

//:: error(unsupported)
void twice_through_a_pointer(void) { int x = 0; int *p = &x; x = (*p)++; assert(x == 0); }
//:: error(unsupported)
void one_cell_twice(void) { int a[2] = {0, 0}; a[0] = a[0]++ + 1; assert(a[0] == 1); }
//:: error(unsupported)
void sizes_in_any_order(void) { n = 2; int a[n][grows()]; assert(sizeof(a) == 20); }
void size_of_a_parameter(void) { int b[2]; counts(1, b); }
//:: error(unsupported)
void size_of_a_row(int m) { int i = 0; int a[m][m]; long s = sizeof(a[i++]); assert(i == 0); }
//:: error(unsupported)
void constant_wraps(void) { assert(4294967295u + 1u != 0); }

//:: error(unsupported)
void static_value(void) { enum { A = 2 }; static int x = A; }
//:: error(unsupported)
void static_size(void) { enum { N = 2 }; static int x[N]; x[4] = 1; }
//:: error(unsupported)
void hides_a_type(void) { int a = 2, T = 5; assert((T) - a == -2); }

//:: error(unsupported)
void jumps_past_a_pointer(void) { int x = 0; goto set; int *p = &x; set: *p = 1; }
//:: error(unsupported)
void jumps_back_in(void) { int x = 0, y; goto out; { int *p = &x; set: *p = 1; return; } out: goto set; }
//:: error(unsupported)
void switches_past_a_pointer(int x) { switch (x) { case 0:; int *p = &x; break; case 1: *p = 1; } }

//:: error(unsupported)
void frees_the_stack(void) { int *p = alloca(8); free(p); }
void keeps_the_stack(void) { int *p = from_the_stack(); p[0] = 1; }

#define ABS4(x) abs(abs(abs(abs(x))))
//:: error(unsupported)
int triples_at_each_level(int x) { return ABS4(ABS4(ABS4(ABS4(ABS4(ABS4(x)))))); }
