// ../dvb-net-feed-stop.c with a bug: a negative entry is left as it is.

/*@ requires \valid(feeds + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n && \old(feeds[k]) != 0 ==> feeds[k] == 0;
*/
void dvb_net_feed_stop(int feeds[], int n) {
  for (int i = 0; i < n; i++) {
    if (feeds[i] > 0) {
      feeds[i] = 0;
    }
  }
}
