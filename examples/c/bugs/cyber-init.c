// ../cyber-init.c with a bug: the fourth colour is never used.

#include <stdint.h>

struct colour {
  uint8_t red, green, blue;
};

/*@ requires \valid(palette + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n && k % 4 == 0 ==> palette[k] == c0;
    ensures \forall integer k; 0 <= k < n && k % 4 == 1 ==> palette[k] == c1;
    ensures \forall integer k; 0 <= k < n && k % 4 == 2 ==> palette[k] == c2;
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n && k % 4 == 3 ==> palette[k] == c3;
*/
void cyber_init(struct colour palette[], int n, struct colour c0, struct colour c1, struct colour c2, struct colour c3) {
  for (int i = 0; i < n; i++) {
    if (i % 4 == 0) palette[i] = c0;
    else if (i % 4 == 1) palette[i] = c1;
    else if (i % 4 == 2) palette[i] = c2;
    else palette[i] = c2;
  }
}
