// Rules of Java that are easy to miss.
class Corners {
  static void pick(int x) {}
  static void pick(char x) {}

  // With a constant the type of the choice is char.
  static void constantInChoice(boolean c, int plain) {
    final int zero = 0;
    pick(c ? 'a' : plain);
    //:: error(unsupported)
    pick(c ? 'a' : zero);
  }

  static void pair(long k, Object a, Object b) {}
  static <T> void pair(int k, T a, T b) {}

  static void inferredFromBoth() {
    pair(1L, "text", new Object());
    //:: error(unsupported)
    pair(1, "text", new Object());
  }

  static void beforeElse(boolean c) {
    int x = 0;
    if (c) x = 1;
    //:: error(parser.error)
    //@ assert x == 0;
    else x = 0;
  }

  static void escapedDigit() {
    assert "\1\u0032".equals("\n");
    assert "\\u0032".length() == 6;
  }

  static void invisible() {
    //:: error(unsupported)
    int x‍ = 2;
  }
}

class JumpsOverReturn {
  final int value;

  JumpsOverReturn(boolean c) {
    block: {
      if (c) break block;
      value = 0;
      return;
    }
    //:: error(consistency.error)
    int early = ((JumpsOverReturn) this).value;
    value = 1;
  }
}

class ReadsEarly {
  //:: error(consistency.error)
  static int direct = ReadsEarly.LATE;
  //:: error(consistency.error)
  static int indirect = peek();
  //:: error(consistency.error)
  static final int LATE = peek();
  static int after = peek();

  static int peek() { return LATE; }
}

class StartsTheOther {
  //:: error(consistency.error)
  static int first = ReadsBack.zero();
  static final int[] LATE = new int[1];
}

class ReadsBack {
  static int[] seen = StartsTheOther.LATE;

  static int zero() { return 0; }
}

class Wider {
  //@ given Object o;
  void m() {}
}

class Narrower extends Wider {
  //@ given String o;
  //:: error(typechecker.error)
  void m() {}
}

class Notifier extends Thread {
  //@ resource owns(Wider lock) = held(lock);

  Wider lock;

  //@ context Perm(lock, write) ** lock != null ** owns(lock);
  //:: error(consistency.error)
  public void run() {}
}

//:: error(unsupported)
@interface Holder {
  class Inside {}
}
