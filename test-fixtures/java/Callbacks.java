// The JDK calls methods of the program, and the first use of a class runs its initialisers. Either may take a lock that is held.

//@ lock_invariant Perm(n, write);
final class Guarded {
  int n;

  //@ ensures committed(this);
  Guarded() {}

  //@ ensures \result != null && committed(\result);
  static Guarded any() { return new Guarded(); }

  //@ requires committed(this);
  synchronized void set() { n = 1; }

  //@ requires committed(this) ** key != null;
  synchronized void prints(LockingKey key) {
    //:: error(unsupported)
    key.toString();
  }

  //@ requires committed(this) ** e != null;
  synchronized void traces(LockingException e) {
    //:: error(unsupported)
    e.printStackTrace();
  }

  //@ requires committed(this) ** e != null;
  synchronized void wraps(LockingException e) {
    //:: error(unsupported)
    new RuntimeException(e);
  }

  //@ requires committed(this);
  synchronized void loads() {
    //:: error(unsupported)
    LockingClass.idle();
  }

  //@ requires committed(this) ** key != null;
  synchronized void leadsToNoLock(LockingKey key) {
    key.equals(key);
    System.out.println("fine");
    new RuntimeException("fine");
  }
}

class LockingKey {
  public int hashCode() { Guarded.any().set(); return 0; }
}

class LockingException extends Exception {
  public String getMessage() { Guarded.any().set(); return ""; }
}

class LockingClass {
  static { Guarded.any().set(); }
  static void idle() {}
}
