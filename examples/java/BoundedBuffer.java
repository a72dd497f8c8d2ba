// A bounded buffer that threads share. The lock guards the ring, and each thread waits for room or for an item.
//
// Delete the loop invariants, and `krait fix` puts them back.
/*@
lock_invariant Perm(first, write) ** Perm(count, write) ** items != null ** Perm(items[*], write);
lock_invariant 0 <= first && first < items.length && 0 <= count && count <= items.length;
@*/
public final class BoundedBuffer {
  private final int[] items;
  private int first;
  private int count;

  //@ requires capacity > 0;
  //@ ensures committed(this);
  public BoundedBuffer(int capacity) {
    items = new int[capacity];
  }

  //@ requires committed(this);
  public synchronized void put(int item) throws InterruptedException {
    //@ loop_invariant held(this) ** Perm(first, write) ** Perm(count, write) ** Perm(items[*], write);
    //@ loop_invariant 0 <= first && first < items.length && 0 <= count && count <= items.length;
    while (count == items.length) {
      wait();
    }
    // first + count could overflow.
    int room = items.length - first;
    items[count < room ? first + count : count - room] = item;
    count++;
    notifyAll();
  }

  //@ requires committed(this);
  public synchronized int take() throws InterruptedException {
    //@ loop_invariant held(this) ** Perm(first, write) ** Perm(count, write) ** Perm(items[*], write);
    //@ loop_invariant 0 <= first && first < items.length && 0 <= count && count <= items.length;
    while (count == 0) {
      wait();
    }
    int item = items[first];
    first = (first + 1) % items.length;
    count--;
    notifyAll();
    return item;
  }
}
