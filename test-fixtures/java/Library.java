// The JDK's classes have members and interfaces that a program does not show.
class Library {
  static final int MAX_PRIORITY = 3;

  //@ ensures \result == 1;
  static int activeCount() { return 1; }

  //@ ensures \result == 7;
  static int ordinal() { return 7; }

  static class Worker extends Thread {
    public void run() {
      assert MAX_PRIORITY == 10;
      int count = activeCount();
      //:: error(assert.failed:assertion.false)
      assert count == 1;
    }
  }

  enum Side {
    LEFT;

    void inherited() {
      int place = ordinal();
      //:: error(assert.failed:assertion.false)
      assert place == 7;
    }
  }

  static void take(Object o) {}
  static void take(Comparable<String> o) {}
  static void take(Runnable o) {}

  static void overloads() {
    take(new Library());
    //:: error(unsupported)
    take("text");
    //:: error(unsupported)
    take(new Worker());
  }

  static void tests(Object o) {
    //:: error(unsupported)
    assert !(o instanceof Worker && o instanceof Runnable);
  }
}

class Finalised {
  int open;

  //@ context Perm(open, write);
  //:: error(call.precondition:insufficient.permission)
  protected void finalize() {
    open = 0;
  }
}

interface Hashed {
  //:: error(postcondition.violated:assertion.false)
  //@ ensures \result == 1;
  int hashCode();
}

class Unhashed implements Hashed {}

class Rehashed implements Hashed {
  public int hashCode() { return 1; }
}

interface Described {
  //:: error(postcondition.violated:assertion.false)
  //@ ensures \result != null;
  String getMessage();
}

class Undescribed extends Exception implements Described {}
