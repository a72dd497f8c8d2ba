// Stops every feed that is running. It is modelled on Linux's driver for networks over digital television.

#include <stdint.h>

struct section_filter {
  uint16_t pid;
  uint8_t table_id;
};

struct feed {
  int running;
  struct section_filter filter;
};

/*@ requires \valid(feeds + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n && \old(feeds[k].running) != 0 ==> feeds[k].running == 0;
*/
void dvb_net_feed_stop(struct feed feeds[], int n) {
  for (int i = 0; i < n; i++) {
    if (feeds[i].running != 0) {
      feeds[i].filter.pid = 0;
      feeds[i].running = 0;
    }
  }
}
