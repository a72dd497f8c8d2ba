enum Light { RED, AMBER, GREEN }

class Jumps {
  //@ requires light != null;
  //@ ensures \result != light && \result != null;
  static Light next(Light light) {
    switch (light) {
      case RED -> { return Light.GREEN; }
      case AMBER -> { return Light.RED; }
      case GREEN -> { return Light.AMBER; }
    }
    throw new AssertionError();
  }

  static void absent(Light light) {
    //:: error(switch.failed:receiver.null)
    switch (light) {
      default:
    }
  }

  //@ ensures \result == (n == 1 ? 11 : n == 2 ? 10 : n == 3 ? 1000 : 1100);
  static int fallsThrough(int n) {
    int x = 0;
    switch (n) {
      case 1: x += 1;
      case 2: x += 10; break;
      default: x += 100;
      case 3: x += 1000;
    }
    return x;
  }

  //@ requires word != null;
  //@ ensures word.equals("yes") == \result;
  static boolean agrees(String word) {
    switch (word) {
      case "yes": return true;
      default: return false;
    }
  }

  static void strings(String a) {
    String b = "ab", c = "a" + 'b';
    assert b == "ab" && c.equals(b) && c.length() == 2;
    //:: error(assert.failed:assertion.false)
    assert b == c;
  }

  //@ ensures \result == (n > 1 ? n : 1);
  static int atLeastOnce(int n) {
    int i = 0;
    //@ loop_invariant 0 <= i && (i == 0 || i < n);
    do {
      i++;
      if (i < n) continue;
    } while (i < n);
    return i;
  }

  //@ context_everywhere a != null ** Perm(a[*], 1\2);
  //@ ensures \result == (\exists int i = 0 .. a.length; a[i] == key);
  static boolean contains(int[] a, int key) {
    //@ loop_invariant (\forall int i = 0 .. \index; a[i] != key);
    for (int each : a) if (each == key) return true;
    return false;
  }

  static void labelled(int n) {
    int i = 0;
    //@ loop_invariant 0 <= i && i <= 5;
    outer:
    for (; i < 5; i++) {
      while (true) {
        if (i == n) break outer;
        continue outer;
      }
    }
    assert i == 5 || i == n;
    //:: error(assert.failed:assertion.false)
    assert i == 5;
  }
}
