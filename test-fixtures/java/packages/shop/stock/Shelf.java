package shop.stock;

public class Shelf {
  public static final int ROWS = 4;

  //@ ensures \result == 1;
  public static int pick(long n) { return 1; }

  //@ ensures \result == 2;
  static int pick(int n) { return 2; }

  public static class Integer {}
}
