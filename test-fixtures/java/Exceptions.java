// An exception goes to the first handler of its class, through each cleanup on the way, and must be allowed where it leaves.
class Overdrawn extends Exception {}

class Exceptions {
  int balance;

  //@ context Perm(balance, write);
  //@ requires amount >= 0;
  //@ ensures balance == \old(balance) - amount && balance >= 0;
  //@ signals (Overdrawn e) Perm(balance, write) ** balance == \old(balance) ** amount > balance;
  void withdraw(int amount) throws Overdrawn {
    if (amount > balance) throw new Overdrawn();
    balance -= amount;
  }

  //@ context Perm(balance, write);
  //@ ensures \result == (\old(balance) >= 5);
  boolean tried() {
    try {
      withdraw(5);
      return true;
    } catch (IllegalStateException | Overdrawn e) {
      return false;
    }
  }

  void wrongHandler() {
    //:: error(throw.failed:exception.uncaught)
    try {
      wrongPromise(5);
    } catch (ArithmeticException e) {
    }
  }

  //:: error(postcondition.violated:exception.uncaught)
  void wrongClause() throws Overdrawn {
    throw new IllegalStateException();
  }

  //:: error(postcondition.violated:assertion.false)
  //@ signals (RuntimeException e) n > 0;
  void wrongPromise(int n) {
    if (n >= 0) throw new IllegalArgumentException("no");
  }

  void nothing(RuntimeException e) throws RuntimeException {
    //:: error(throw.failed:receiver.null)
    throw e;
  }

  //@ ensures \result == (n == 0 ? 1 : n == 1 ? 12 : 111);
  static int ways(int n) {
    int x = 1;
    out:
    try {
      try {
        if (n == 0) return x;
        if (n == 1) break out;
        throw new ArithmeticException();
      } finally {
        x += 10;
      }
    } catch (ArithmeticException e) {
      return x + 100;
    } finally {
      x++;
    }
    return x;
  }

  //@ ensures \result == 1;
  static int abandonedReturn() {
    try {
      return 1;
    } finally {
      inner:
      try {
        return 2;
      } finally {
        break inner;
      }
    }
  }

  //@ requires Perm(balance, write);
  void cleanupSeesBoth() throws Overdrawn {
    boolean done = false;
    try {
      withdraw(1);
      done = true;
    } finally {
      //:: error(assert.failed:assertion.false)
      assert done;
    }
  }

  static void print(java.io.PrintStream stream, int n) {
    System.out.println("n is " + n + ", " + (n > 0));
    //:: error(call.precondition:receiver.null)
    stream.println((n) - 1L);
  }

  // What the JVM throws by itself is an error, even under a handler.
  static int implicit(int[] a) {
    try {
      //:: error(assignment.failed:receiver.null)
      return a.length;
    } catch (NullPointerException e) {
      return 0;
    }
  }
}
