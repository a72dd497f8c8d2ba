// A gap buffer, the first challenge of VerifyThis 2018. The text is a[0..l) followed by a[r..), and the cursor is at l.
//
// Delete every fold, unfold and loop invariant, and `krait fix` puts them back.
public final class GapBuffer {
  private char[] a;
  private int l;
  private int r;

  /*@
  // Callers keep a third of each field, so that contracts can speak of the cursor.
  resource represents(seq<int> xs) =
    Perm(l, 2\3) ** Perm(r, 2\3) ** Perm(a, 2\3) ** a != null **
    0 <= l ** l <= r ** r <= a.length ** |xs| == a.length - (r - l) **
    (\forall* int i = 0 .. a.length; Perm(a[i], write)) **
    (\forall int i = 0 .. l; {: a[i] :} == xs[i]) **
    (\forall int i = r .. a.length; {: a[i] :} == xs[i - (r - l)]);
  @*/

  //@ requires capacity >= 0;
  //@ ensures Perm(l, 1\3) ** Perm(r, 1\3) ** Perm(a, 1\3) ** represents([t:int]) ** l == 0;
  public GapBuffer(int capacity) {
    a = new char[capacity];
    r = capacity;
    //@ fold represents(seq<int>{});
  }

  // Moves the cursor one place to the left, unless it is at the start.
  //@ given seq<int> xs;
  //@ context Perm(l, 1\3) ** Perm(r, 1\3);
  //@ context represents(xs);
  //@ ensures l == (\old(l) == 0 ? 0 : \old(l) - 1);
  public void left() {
    if (l != 0) {
      //@ unfold represents(xs);
      a[--r] = a[--l];
      //@ fold represents(xs);
    }
  }

  // Moves the cursor one place to the right, unless it is at the end.
  //@ given seq<int> xs;
  //@ context Perm(l, 1\3) ** Perm(r, 1\3);
  //@ context represents(xs);
  //@ ensures l == (\old(l) == |xs| ? \old(l) : \old(l) + 1);
  public void right() {
    //@ unfold represents(xs);
    if (r != a.length) {
      a[l++] = a[r++];
    }
    //@ fold represents(xs);
  }

  // Removes the character before the cursor.
  //@ given seq<int> xs;
  //@ context Perm(l, 1\3);
  //@ requires represents(xs) ** l > 0;
  //@ ensures l == \old(l) - 1 ** represents(xs[..l] + xs[l + 1..]);
  public void delete() {
    //@ unfold represents(xs);
    l--;
    //@ fold represents(xs[..l] + xs[l + 1..]);
  }

  // Copies from[start..end) to the places that lie `shift` further on in the other array.
  //@ context_everywhere from != null && to != null;
  //@ context_everywhere 0 <= start && start <= end && end <= from.length && 0 <= shift && end + shift <= to.length;
  //@ context (\forall* int j = start .. end; Perm(from[j], 1\2));
  //@ context (\forall* int j = start + shift .. end + shift; Perm(to[j], write));
  //@ ensures (\forall int j = start + shift .. end + shift; {: to[j] :} == from[j - shift]);
  private static void copy(char[] from, int start, int end, char[] to, int shift) {
    //@ loop_invariant start <= i && i <= end;
    //@ loop_invariant (\forall* int j = start .. end; Perm(from[j], 1\2));
    //@ loop_invariant (\forall* int j = start + shift .. end + shift; Perm(to[j], write));
    //@ loop_invariant (\forall int j = start + shift .. i + shift; {: to[j] :} == from[j - shift]);
    for (int i = start; i < end; i++) {
      to[i + shift] = from[i];
    }
  }

  // Widens the gap by one place.
  //@ given seq<int> xs;
  //@ context Perm(l, 1\3) ** Perm(r, 1\3) ** Perm(a, 1\3);
  //@ context represents(xs);
  //@ requires l == r && |xs| < Integer.MAX_VALUE;
  //@ ensures l == \old(l) && l < r;
  private void grow() {
    //@ unfold represents(xs);
    char[] b = new char[a.length + 1];
    copy(a, 0, l, b, 0);
    copy(a, r, a.length, b, 1);
    a = b;
    r++;
    //@ fold represents(xs);
  }

  // Writes c before the cursor.
  //@ given seq<int> xs;
  //@ context Perm(l, 1\3) ** Perm(r, 1\3) ** Perm(a, 1\3);
  //@ requires represents(xs) ** |xs| < Integer.MAX_VALUE;
  //@ ensures l == \old(l) + 1 ** represents(xs[..l - 1] + [c] + xs[l - 1..]);
  public void insert(char c) {
    if (l == r) {
      grow() /*@ given { xs = xs } @*/;
    }
    //@ unfold represents(xs);
    a[l++] = c;
    //@ fold represents(xs[..l - 1] + [c] + xs[l - 1..]);
  }
}
