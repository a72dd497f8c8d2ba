// Arithmetic is checked for overflow, division truncates, and casts and shifts are exact.
class Integers {
  int count, limit;

  //@ requires 0 <= low && low <= high;
  //@ ensures low <= \result && \result <= high;
  static int middle(int low, int high) {
    return low + (high - low) / 2;
  }

  //@ requires 0 <= low && low <= high;
  static int naiveMiddle(int low, int high) {
    //:: error(assignment.failed:integer.overflow)
    return (low + high) / 2;
  }

  static long widened(int a, int b) {
    return (long) a * b + 1;
  }

  static int negated(int a) {
    //:: error(assignment.failed:integer.overflow)
    return -a;
  }

  static int divided(int a, int b) {
    //:: error(assignment.failed:division.by.zero)
    return a < 0 ? 0 : a / b;
  }

  //@ context Perm(count, write) ** Perm(limit, 1\2);
  //@ requires count < limit;
  void bounded() {
    count++;
  }

  //@ context Perm(count, write);
  void unbounded() {
    //:: error(assignment.failed:integer.overflow)
    count++;
  }

  //@ requires a != null && 0 <= i && i < a.length;
  static int next(int[] a, int i) {
    return i + 1;
  }

  //@ requires a != null ** a.length == 2 ** Perm(a[*], read) ** a[0] >= 0 ** a[1] >= 0;
  static int difference(int[] a) {
    return a[0] - a[1];
  }

  static void exact(int seven, int big, byte b) {
    if (seven != 7 || big != 300 || b != 127) return;
    assert -seven / 2 == -3 && -seven % 2 == -1;
    //@ assert -seven / 2 == -3 && -seven % 2 == -1;
    assert (byte) big == 44 && (char) -seven == 65529;
    assert seven << 33 == 14 && -seven >> 1 == -4 && -seven >>> 28 == 15 && seven << 30 < 0;
    assert (seven & 5) == 5 && (seven | 8) == 15 && (seven ^ 2) == 5 && ~seven == -8;
    assert 0xFFFFFFFF == -1 && 017 == 15 && 0b11 == 3 && 'a' + 1 == 98 && 1L << 40 > Integer.MAX_VALUE;
    b++;
    assert b == -128;
    //:: error(assert.failed:assertion.false)
    assert -seven / 2 == -4;
  }

  //@ requires a != null ** a.length == 2 ** Perm(a[*], write);
  static void order(int[] a) {
    int i = 0;
    a[i++] = i++ + 10;
    assert i == 2 && a[0] == 11;
    i = i++;
    i += (i = 5);
    assert i == 7;
    a[--i - 6] += -i++;
    assert i == 7 && a[0] == 5;
    //:: error(assert.failed:assertion.false)
    assert false;
  }

  //@ requires x < 100;
  static /*@ pure @*/ int successor(int x) {
    return x + 1;
  }

  //:: error(function.not.wellformed:integer.overflow)
  static /*@ pure @*/ int doubled(int x) {
    return x + x;
  }

  static void beyond(int x) {
    //@ assert x + 1 > x;
    //:: error(assert.failed:integer.overflow)
    //@ assert x >= 0 || successor(x - 1) == x;
  }
}
