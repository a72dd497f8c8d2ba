// A block lives from its allocation to `free`, and a local to the end of its scope.
#include <stdlib.h>

void unchecked(void) {
  int *p = malloc(sizeof *p);
  //:: error(assignment.failed:index.out.of.bounds)
  *p = 1;
}

void checked(int n) {
  int *p = calloc(n, sizeof *p);
  if (p && n > 0) {
    //@ assert p[n - 1] == 0;
    p[0] = 1;
  }
  free(p);
  free(NULL);
}

void after_free(void) {
  int *p = malloc(4 * sizeof *p);
  if (!p) return;
  int *q = p + 1;
  free(p);
  //:: error(assignment.failed:index.out.of.bounds)
  *q = 1;
}

void twice(void) {
  int *p = malloc(sizeof *p);
  free(p);
  //:: error(pointer.invalid:block.not.allocated)
  free(p);
}

void from_the_middle(void) {
  int *p = malloc(2 * sizeof *p);
  //:: error(pointer.invalid:block.not.allocated)
  if (p) free(p + 1);
}

void the_stack(void) {
  int x;
  //:: error(pointer.invalid:block.not.allocated)
  free(&x);
}

struct box { int *content; };

void stored_then_freed(void) {
  struct box *b = malloc(sizeof *b);
  if (!b) return;
  int *p = b->content = malloc(sizeof(int));
  if (!p) return;
  *b->content = 3;
  //@ assert *p == 3;
  free(p);
  //:: error(assignment.failed:index.out.of.bounds)
  *b->content = 4;
}

void out_of_scope(void) {
  int *p;
  {
    int x = 0;
    p = &x;
    *p = 1;
  }
  //:: error(assignment.failed:index.out.of.bounds)
  *p = 2;
}

void left_by_a_jump(void) {
  int *p;
  for (;;) {
    int x = 0;
    p = &x;
    break;
  }
  //:: error(assignment.failed:index.out.of.bounds)
  *p = 2;
}

//:: error(postcondition.violated:assertion.false)
/*@ ensures \valid(\result); */
int *returns_a_local(void) {
  int x = 0;
  return &x;
}

/*@ assigns \nothing;
    ensures \result == \null || (\valid(\result) && \freeable(\result) && *\result == value); */
int *make(int value) {
  int *p = malloc(sizeof *p);
  if (p) *p = value;
  return p;
}

/*@ requires \valid(kept) && *kept == 5;
    ensures \valid(kept) && *kept == 5; */
void allocation_keeps_the_rest(int *kept) { make(1); }

/*@ requires \freeable(p); */
void drop(int *p) { free(p); }

void after_the_callee_frees(void) {
  int *p = make(1);
  if (!p) return;
  drop(p);
  //:: error(assignment.failed:index.out.of.bounds)
  *p = 2;
}

void length_may_be_zero(int n) {
  //:: error(declaration.failed:size.not.positive)
  int a[n];
  a[0] = 0;
}

void writes_a_literal(void) {
  char *s = "text";
  //@ assert s[1] == 'e' && s[4] == 0;
  //:: error(assignment.failed:memory.read.only)
  s[0] = 'n';
}
