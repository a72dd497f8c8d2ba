// Stops every feed that is running: an entry that was not zero becomes zero.

/*@ requires \valid(feeds + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n && \old(feeds[k]) != 0 ==> feeds[k] == 0;
*/
void dvb_net_feed_stop(int feeds[], int n) {
  for (int i = 0; i < n; i++) {
    if (feeds[i] != 0) {
      feeds[i] = 0;
    }
  }
}
