// What a program does besides the obvious is followed, never passed over.
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef int T;
enum { A = 1, N = 5 };

//:: error(assignment.failed:order.unspecified)
void one_cell_twice(void) { int a[2] = {0, 0}; a[0] = a[0]++ + 1; assert(a[0] == 1); }
void size_of_an_int(void) { int i = 0; long s = sizeof(i++); assert(i == 0); }
//:: error(assert.failed:assertion.false)
void length_is_evaluated(void) { int m = 1; typedef int Row[m++]; assert(m == 1); }
void length_is_kept(void) { int m = 2; typedef int Row[m]; m = 9; Row r; assert(sizeof r == 8); }

void static_value(void) { enum { A = 2 }; static const int x = A; assert(x == 2); }
//:: error(assignment.failed:index.out.of.bounds)
void static_size(void) { enum { N = 2 }; static int x[N]; x[4] = 1; }
void hides_a_type(void) { int a = 2, T = 5; assert((T) - a == 3); }

//:: error(assignment.failed:value.indeterminate)
void jumps_past_a_pointer(void) { int x = 0; goto set; int *p = &x; set: *p = 1; }
//:: error(assignment.failed:value.indeterminate)
void switches_past_a_pointer(int x) { switch (x) { case 0:; int *p = &x; break; case 1: *p = 1; } }

//:: error(pointer.invalid:block.not.allocated)
void frees_the_stack(void) { int *p = alloca(8); free(p); }

void library_sets_errno(void) {
  errno = 0;
  assert(errno == 0);
  puts("hello");
  //:: error(assert.failed:assertion.false)
  assert(errno == 0);
}

void reads_into_a_cell(void) {
  int a[2] = {0, 0}, i = 0;
  scanf("%d %d", &i, &a[i]);
  assert(a[1] == 0);
  //:: error(assert.failed:assertion.false)
  assert(a[0] == 0 || i == 0);
}

#define ABS4(x) abs(abs(abs(abs(x))))
int grows_by_one_at_each_level(short x) { return ABS4(ABS4(ABS4(ABS4(ABS4(ABS4(x)))))); }
