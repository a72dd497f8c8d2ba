// Ghost variables, statements and functions.
//@ ghost int calls;

//@ requires calls < 10; assigns calls; ensures calls == \old(calls) + 1;
void counted(void) {
  //@ ghost calls++;
}

/*@ ghost
  /@ requires n >= 0; decreases n; assigns \nothing; ensures \result == n; @/
  int copy(int n) { return n == 0 ? 0 : copy(n - 1) + 1; }
*/

//@ requires calls == 0 && n >= 0;
void observes(int n) {
  //@ ghost int seen = copy(n), history[2] = {0};
  n = 0;
  counted();
  //@ ghost if (seen > 0) history[1] = calls;
  //@ assert seen == \at(n, Pre) && history[1] == (seen > 0);
  //:: error(assert.failed:assertion.false)
  //@ assert calls == 0;
}

/*@ ghost
  /@ assigns \nothing; ensures \false; @/
  //:: error(termination.failed:tuple.false)
  void proves_anything(void) { proves_anything(); }
*/

void admits(int x) {
  //@ admit x > 0;
  //@ check x >= 1;
  //:: error(assert.failed:assertion.false)
  //@ check x >= 2;
}
