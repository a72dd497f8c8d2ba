// A pointer that is defined elsewhere may lead to a global of this file.
#include <assert.h>

int count;
extern int *cursor;

/*@ assigns \nothing; ensures \valid(cursor); */
void check(void);

int main(void) {
  check();
  *cursor = 1;
  //:: error(assert.failed:assertion.false)
  assert(count == 0);
}
