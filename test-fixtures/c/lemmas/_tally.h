/*@ logic integer tally(int *a, integer lo, integer hi, int x) =
      hi <= lo ? 0 : tally(a, lo, hi - 1, x) + (a[hi - 1] == x ? 1 : 0);

    predicate same{A, B}(int *a, integer lo, integer hi) =
      \forall integer i; lo <= i < hi ==> \at(a[i], A) == \at(a[i], B); */
