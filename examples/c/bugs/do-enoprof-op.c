// ../do-enoprof-op.c with a bug: the test of the state is inverted.

#include <stdbool.h>
#include <stdint.h>

enum operation { OP_INIT, OP_SET_ACTIVE, OP_START, OP_STOP };
enum state { STATE_IDLE, STATE_READY, STATE_PROFILING };

struct request {
  uint32_t event;
  uint64_t count;
};

struct counter {
  uint32_t event;
  uint64_t overflows;
  bool enabled;
};

/*@ requires \valid_read(requests + (0 .. n - 1)) && \valid(counters + (0 .. n - 1));
    requires \separated(requests + (0 .. n - 1), counters + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures op == OP_SET_ACTIVE && state == STATE_IDLE ==>
      \forall integer k; 0 <= k < n ==> counters[k].event == requests[k].event;
*/
void do_enoprof_op(enum operation op, enum state state, const struct request requests[], struct counter counters[], int n) {
  if (op == OP_SET_ACTIVE && state != STATE_IDLE) {
    for (int i = 0; i < n; i++) {
      counters[i].event = requests[i].event;
      counters[i].overflows = 0;
      counters[i].enabled = requests[i].count > 0;
    }
  }
}
