// Loops that test their counter somewhere other than at the head, and loops of an inlined function.
#include <assert.h>

static void add(int *cells, int count, int amount) {
  for (int q = 0; q < count; q++) cells[q] += amount;
}

/*@ requires 0 < n; */
void forms(int n) {
  int a[n], i = 0, total = 0;
  while (1) {
    if (i >= n) break;
    a[i++] = 0;
  }
  for (i = n; i-- > 0;) add(a, i + 1, 2);
  i = 0;
  do {
    total += a[i];
    i++;
  } while (i < n);
  assert(total == n * (n + 1));
}
