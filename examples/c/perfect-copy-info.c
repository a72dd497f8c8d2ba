// Copies out the value of each performance counter that holds a single one. It is modelled on Xen's.

#include <stdint.h>

enum counter_type { TYPE_SINGLE, TYPE_ARRAY };

struct counter_info {
  enum counter_type type;
  uint32_t elements;
};

struct counter {
  uint64_t value, resets;
};

struct description {
  uint32_t values;
  uint64_t first;
};

/*@ requires \valid_read(info + (0 .. n - 1)) && \valid_read(counters + (0 .. n - 1)) && \valid(out + (0 .. n - 1));
    requires \separated(out + (0 .. n - 1), info + (0 .. n - 1)) && \separated(out + (0 .. n - 1), counters + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n && info[k].type == TYPE_SINGLE ==> out[k].first == counters[k].value;
*/
void perfect_copy_info(const struct counter_info info[], const struct counter counters[], struct description out[], int n) {
  for (int i = 0; i < n; i++) {
    out[i].values = info[i].elements;
    if (info[i].type == TYPE_SINGLE) {
      out[i].first = counters[i].value;
    }
  }
}
