// A `restrict` parameter is the only way to its cells, so it may not point to a global that the function names.
#include <stdlib.h>

int level, levels[4];

static void bump(void) { level = 2; }

/*@ requires \valid(p); ensures *p == 1; */
void by_contract(int *restrict p) { *p = 1; bump(); }

static int inlined(int *restrict p) { *p = 1; return levels[0]; }
static int only_reads(const int *restrict p) { return *p == level; }

void apart(void) {
  int x;
  by_contract(&x);
  inlined(&x);
  only_reads(&level);
}

void gives_the_global(void) {
  //:: error(call.precondition:arrays.not.separated)
  by_contract(&level);
}

void gives_the_array(void) {
  //:: error(call.precondition:arrays.not.separated)
  inlined(levels);
}

void resizes_a_local(void) {
  int x;
  //:: error(call.failed:block.not.allocated)
  int *p = realloc(&x, (size_t)-1);
}
