// Code that Krait has not seen may hand main a pointer to a global.
#include <assert.h>

int count, *cursor;

/*@ assigns cursor; ensures \valid(cursor); */
void aim(void);

int main(void) {
  aim();
  *cursor = 1;
  //:: error(assert.failed:assertion.false)
  assert(count == 0);
}
