// A singly linked list, with loops and no recursion. The empty list is null.
//
// Delete every ghost statement and loop invariant, and `krait fix` puts them back.
public final class LinkedList {
  private int value;
  private LinkedList next;

  //@ static resource list(LinkedList x) = x != null ==> Perm(x.value, write) ** Perm(x.next, write) ** list(x.next);

  //@ requires list(tail);
  //@ ensures \result != null ** list(\result);
  public static LinkedList prepend(int value, LinkedList tail) {
    LinkedList head = new LinkedList();
    head.value = value;
    head.next = tail;
    //@ fold list(head);
    return head;
  }

  //@ requires list(head);
  //@ ensures list(\result);
  public static LinkedList reverse(LinkedList head) {
    LinkedList done = null;
    LinkedList rest = head;
    //@ fold list(done);
    //@ loop_invariant list(done) ** list(rest);
    while (rest != null) {
      //@ unfold list(rest);
      LinkedList after = rest.next;
      rest.next = done;
      done = rest;
      rest = after;
      //@ fold list(done);
    }
    return done;
  }

  // The wand gives the whole list back for the part that is still to be seen.
  //@ context list(head);
  public static boolean contains(LinkedList head, int wanted) {
    boolean found = false;
    LinkedList rest = head;
    //@ package list(rest) -* list(head) {}
    //@ loop_invariant list(rest) ** (list(rest) -* list(head));
    while (rest != null) {
      //@ unfold list(rest);
      if (rest.value == wanted) found = true;
      //@ ghost LinkedList seen = rest;
      rest = rest.next;
      //@ package list(rest) -* list(head) {
      //@   fold list(seen);
      //@   apply list(seen) -* list(head);
      //@ }
    }
    //@ apply list(rest) -* list(head);
    return found;
  }
}
