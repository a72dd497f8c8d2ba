// What Krait does not support is an error of its member alone.
import java.util.List;

//@ lock_invariant Perm(real, write);
class Unsupported {
  int real;

  //@ requires committed(this);
  synchronized void outer() {
    //:: error(unsupported)
    between();
  }

  //@ requires committed(this);
  void between() {
    synchronized (this) {
    }
  }

  void effectInAssert(int x) {
    //:: error(unsupported)
    assert x++ > 0;
  }

  void floats() {
    //:: error(unsupported)
    double half;
  }

  void lambda() {
    //:: error(unsupported)
    Runnable r = () -> {};
  }

  void unknown() {
    //:: error(unsupported)
    List<String> all = null;
  }

  <T> T erased(Object o) {
    //:: error(unsupported)
    return (T) o;
  }

  void stillVerified(int x) {
    //:: error(assert.failed:assertion.false)
    assert x > 0;
  }
}

class BeyondTheLibrary {
  //:: error(unsupported)
  void method(String s) { s.toUpperCase(); }
  //:: error(unsupported)
  void staticMethod() { Math.floorMod(1, 2); }
  //:: error(unsupported)
  void overload() { System.out.println(new Object()); }
  //:: error(unsupported)
  void field() { int bits = Integer.SIZE; }
  //:: error(unsupported)
  void constructor() { new String("x"); }
}
