// An override keeps the contract that it overrides, and a subclass gives an abstract predicate or pure method its body.
interface Counter {
  //@ resource state();

  //@ requires state();
  /*@ pure @*/ int value();

  //@ context state();
  //@ requires value() < 100;
  //@ ensures value() > \old(value());
  void step();
}

class ByOne implements Counter {
  private int n;

  //@ resource state() = Perm(n, write);

  //@ ensures state() ** value() == 0;
  ByOne() {
    //@ fold state();
  }

  public /*@ pure @*/ int value() {
    return /*@ \Unfolding state() \in @*/ n;
  }

  public void step() {
    //@ unfold state();
    n++;
    //@ fold state();
  }
}

class Base {
  int x = 1;

  //@ ensures Perm(x, write) ** x == start;
  Base(int start) {
    assert x == 1;
    x = start;
  }

  //@ requires n > 0;
  //@ ensures \result >= n;
  int more(int n) {
    return n;
  }

  int pick(Object o) { return 1; }

  //@ ensures \result == 2;
  int pick(Base b) { return 2; }
}

class Better extends Base {
  int y;
  final int z;

  //@ ensures Perm(x, write) ** Perm(y, write) ** x == 7 ** y == 0 ** z == 3;
  Better() {
    super(7);
    z = 3;
  }

  //@ ensures \result == Integer.MAX_VALUE;
  int more(int n) {
    return Integer.MAX_VALUE;
  }

  static void use() {
    Base b = new Better();
    assert b instanceof Better && !(b instanceof Worse) && !(b instanceof Counter) && ((Better) b).y == 0;
    int chosen = b.pick((Better) b);
    assert chosen == 2;
    Counter c = new ByOne();
    c.step();
    assert c.value() > 0;
    //:: error(assignment.failed:cast.failed)
    Worse w = (Worse) b;
  }

  static void open(Base b) {
    // A subclass that this file does not show may be a Counter.
    //:: error(assert.failed:assertion.false)
    assert b instanceof Counter == false;
  }
}

class Worse extends Base {
  Worse() {
    super(0);
    //:: error(assert.failed:assertion.false)
    //@ assert \typeof(this) == \type(Worse);
  }

  //@ requires n > 1;
  //@ ensures \result >= n;
  //:: error(call.precondition:assertion.false)
  int more(int n) {
    return n;
  }
}

abstract class Quiet {
  //:: error(postcondition.violated:assertion.false)
  //@ ensures \result > 0;
  abstract int positive();

  void silent() {}
}

class Loud extends Quiet {
  int positive() {
    return 0;
  }

  //@ signals (RuntimeException e) true;
  //:: error(throw.failed:exception.uncaught)
  void silent() {
    throw new RuntimeException();
  }
}

class Box<T> {
  T item;

  //@ ensures Perm(this.item, write) ** this.item == item;
  Box(T item) {
    this.item = item;
  }

  //@ ensures \result != null ** Perm(\result.item, write) ** \result.item == null;
  static <U> Box<U> empty() {
    return new Box<>(null);
  }

  static class Named extends Box<String> {
    //@ ensures Perm(item, write) ** item == "box";
    Named() {
      super("box");
    }
  }

  static void use() {
    Box<String> box = new Box.Named(), none = Box.<String>empty();
    assert box.item.length() == 3;
    //:: error(application.precondition:receiver.null)
    int n = none.item.length();
  }
}
