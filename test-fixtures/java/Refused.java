// What would make a proof say nothing of the program that runs.
class Refused {
  int real;

  void between() {}

  void ghostWrites(int x) {
    //:: error(consistency.error)
    //@ ghost x = 1;
    //:: error(consistency.error)
    //@ ghost real = 1;
    //:: error(consistency.error)
    //@ ghost between();
    //:: error(consistency.error)
    //@ ghost return;
    //:: error(consistency.error)
    //@ ghost while (true) {}
    //:: error(consistency.error)
    //@ lock this;
  }

  void covariant(String[] words) {
    //:: error(typechecker.error)
    Object[] all = words;
  }

  void secret() {
    //:: error(typechecker.error)
    //@ assert String.ofChar(70000) != null;
  }

  class Inner {
    //:: error(unsupported)
    class Deeper extends Refused {}
  }

  void misplaced(int x) {
    //:: error(parser.error)
    x = 1 + /*@ assert false; @*/ 2;
  }
}

class Eager {
  Eager() {
    peek();
  }

  void peek() {}

  /*@ pure @*/ int fixed() { return 1; }
}

class Late extends Eager {
  final int value;

  Late() {
    //:: error(consistency.error)
    value = 1;
  }

  //:: error(consistency.error)
  /*@ pure @*/ int fixed() { return 2; }
}

// The constructor of Throwable calls this.
class SeenTooEarly extends Exception {
  //:: error(consistency.error)
  public Throwable fillInStackTrace() { return this; }
}

class ReadByTheJdk {
  //:: error(consistency.error)
  static final String NAME = new ReadByTheJdk().toString();
  static final int[] TABLE = new int[1];

  public int hashCode() { return TABLE == null ? 0 : 1; }
}

class InitialisedFirst {
  //:: error(consistency.error)
  static int[] seen = InitialisedSecond.TABLE;
  static int size = InitialisedSecond.SIZE + 1;
}

class InitialisedSecond extends InitialisedFirst {
  static final int SIZE = 1;
  static final int[] TABLE = new int[SIZE];
}
