class Ghosts {
  int real;
  //@ ghost int calls = 5;

  /*@
  ensures false;
  //:: warning(vacuous.unreachable)
  ghost static void endless() { endless(); }
  @*/

  void fromNothing() {
    //:: error(inconclusive:termination)
    //:: warning(vacuous.unreachable)
    //@ ghost endless();
    assert false;
  }

  // Code does not see a ghost variable, so this writes the field.
  void hidden() {
    //@ ghost int real = 0;
    //:: error(assignment.failed:insufficient.permission)
    real = 1;
  }

  //@ requires x < x;
  //:: error(vacuous.precondition)
  void uncallable(int x) {}

  //@ given int step;
  //@ yields int seen;
  //@ context Perm(calls, write);
  //@ ensures calls == \old(calls) + step && seen == \old(calls);
  void tick() {
    //@ ghost seen = calls;
    //@ ghost calls += step;
  }

  static void counted() {
    Ghosts ghosts = new Ghosts();
    //@ ghost int before;
    ghosts.tick() /*@ given { step = 3000000000 } yields { before = seen } @*/;
    //@ assert before == 5 && ghosts.calls == 3000000005;
  }
}

class Statics {
  static final int SIZE = 2 * 4, LAST = SIZE - 1;
  static int[] table = new int[SIZE];

  static {
    table[LAST] = 1;
    //:: error(assignment.failed:index.out.of.bounds)
    table[SIZE] = 1;
  }
}
