//@ lock_invariant Perm(n, write) ** 0 <= n ** n <= 10;
class Tally {
  int n;

  //@ ensures committed(this);
  Tally() {
    //@ commit this;
  }

  //@ requires committed(this);
  synchronized void add() throws InterruptedException {
    //@ loop_invariant held(this) ** Perm(n, write) ** 0 <= n ** n <= 10;
    while (n == 10) wait();
    n++;
    notifyAll();
  }

  //@ requires committed(this);
  void broken() {
    synchronized (this) {
      n--;
      if (n < 0) throw new IllegalStateException();
      //:: error(unlock.failed:assertion.false)
    }
  }

  //@ requires committed(this);
  void forgotten() throws InterruptedException {
    synchronized (this) {
      int before = n;
      wait();
      //:: error(assert.failed:assertion.false)
      assert n == before;
    }
  }

  // Java lets a thread take a lock twice, which must not give the invariant twice.
  //@ requires other != null ** committed(this) ** committed(other);
  synchronized void twice(Tally other) {
    //:: error(lock.failed:assertion.false)
    synchronized (other) {
    }
  }

  void unheld() {
    //:: error(notify.failed:insufficient.permission)
    notify();
  }
}

class Worker extends Thread {
  int result;

  //@ context Perm(result, write);
  //@ ensures result == 42;
  public void run() {
    result = 42;
  }

  static void joined() throws InterruptedException {
    Worker w = new Worker();
    w.start();
    w.join();
    assert w.result == 42;
    //:: error(fork.failed:insufficient.permission)
    w.start();
  }

  static void disturbed() {
    Worker w = new Worker();
    w.start();
    try {
      w.join();
    } catch (InterruptedException e) {
    }
    //:: error(assert.failed:insufficient.permission)
    assert w.result == 42;
  }
}
