// What Krait knows of java.lang. These contracts are trusted. A method that is not here cannot be called.
package java.lang;

import java.io.PrintStream;

public class Object {
  public boolean equals(Object other);
  public int hashCode();
  public String toString();

  // These three follow the rules of locks.
  public final void wait() throws InterruptedException;
  public final void notify();
  public final void notifyAll();
}

public interface Runnable {
  void run();
}

public interface Cloneable {}

public interface Comparable<T> {
  int compareTo(T other);
}

public class Thread {
  // A subclass gives it a contract of its own, which `start` and `join` trade with.
  //@ requires false;
  public void run();
  public final void start();
  public final void join() throws InterruptedException;

  //@ requires millis >= 0;
  public static void sleep(long millis) throws InterruptedException;
}

public final class String {
  /*@
  // Its characters, which never change.
  ensures |\result| <= Integer.MAX_VALUE;
  pure string data();

  // The object that a literal stands for.
  requires |text| <= Integer.MAX_VALUE;
  ensures \result != null && \result.data() == text;
  private static pure String of(string text);

  ensures \result != null && (a != null && b != null ==> \result.data() == a.data() + b.data());
  decreases;
  private static String joined(String a, String b);

  ensures \result != null && |\result.data()| == 1 && \result.data()[0] == c;
  private static pure String ofChar(int c);

  ensures \result != null && |\result.data()| > 0;
  private static pure String ofNumber(int n);

  private static pure String ofTruth(boolean b) = b ? "true" : "false";
  @*/

  //@ ensures \result == |data()|;
  public /*@ pure @*/ int length();

  //@ ensures \result == (|data()| == 0);
  public /*@ pure @*/ boolean isEmpty();

  //@ requires 0 <= index && index < |data()|;
  //@ ensures \result == data()[index];
  public /*@ pure @*/ char charAt(int index);

  //@ ensures \result == (other != null && other.data() == data());
  public /*@ pure @*/ boolean equals(String other);

  //@ requires other != null;
  //@ ensures \result != null && \result.data() == data() + other.data();
  //@ decreases;
  public String concat(String other);

  //@ requires 0 <= from && from <= to && to <= |data()|;
  //@ ensures \result != null && \result.data() == data()[from .. to];
  //@ decreases;
  public String substring(int from, int to);

  //@ requires 0 <= from && from <= |data()|;
  //@ ensures \result != null && \result.data() == data()[from ..];
  //@ decreases;
  public String substring(int from);
}

public final class Integer {
  public static final int MIN_VALUE = -2147483648;
  public static final int MAX_VALUE = 2147483647;

  //@ ensures intValue() == value;
  //@ decreases;
  public Integer(int value) {}

  //@ ensures \result != null && \result.intValue() == value;
  //@ decreases;
  public static Integer valueOf(int value);

  public /*@ pure @*/ int intValue();
}

public final class Long {
  public static final long MIN_VALUE = -9223372036854775808L;
  public static final long MAX_VALUE = 9223372036854775807L;
}

public final class Short {
  public static final short MIN_VALUE = -32768;
  public static final short MAX_VALUE = 32767;
}

public final class Byte {
  public static final byte MIN_VALUE = -128;
  public static final byte MAX_VALUE = 127;
}

public final class Character {
  public static final char MIN_VALUE = 0;
  public static final char MAX_VALUE = 65535;
}

public final class Math {
  public static /*@ pure @*/ int abs(int a) { return a == Integer.MIN_VALUE || a >= 0 ? a : -a; }
  public static /*@ pure @*/ long abs(long a) { return a == Long.MIN_VALUE || a >= 0 ? a : -a; }
  public static /*@ pure @*/ int min(int a, int b) { return a <= b ? a : b; }
  public static /*@ pure @*/ long min(long a, long b) { return a <= b ? a : b; }
  public static /*@ pure @*/ int max(int a, int b) { return a >= b ? a : b; }
  public static /*@ pure @*/ long max(long a, long b) { return a >= b ? a : b; }
}

public final class System {
  public static final PrintStream out, err;

  // The value of each of those.
  //@ ensures \result != null;
  //@ private static pure PrintStream stream(boolean isOut);

  //@ ensures false;
  public static void exit(int status);
}

public class Throwable {
  /*@ decreases; @*/ public Throwable() {}
  /*@ decreases; @*/ public Throwable(String message) {}
  /*@ decreases; @*/ public Throwable(Throwable cause) {}
  /*@ decreases; @*/ public Throwable(String message, Throwable cause) {}

  public String getMessage();
  public void printStackTrace();
}

public class Exception extends Throwable {
  /*@ decreases; @*/ public Exception() {}
  /*@ decreases; @*/ public Exception(String message) {}
  /*@ decreases; @*/ public Exception(Throwable cause) {}
  /*@ decreases; @*/ public Exception(String message, Throwable cause) {}
}

public class Error extends Throwable {
  /*@ decreases; @*/ public Error() {}
  /*@ decreases; @*/ public Error(String message) {}
  /*@ decreases; @*/ public Error(Throwable cause) {}
  /*@ decreases; @*/ public Error(String message, Throwable cause) {}
}

public class AssertionError extends Error {
  /*@ decreases; @*/ public AssertionError() {}
  /*@ decreases; @*/ public AssertionError(String message) {}
}

public class InterruptedException extends Exception {
  /*@ decreases; @*/ public InterruptedException() {}
  /*@ decreases; @*/ public InterruptedException(String message) {}
}

public class RuntimeException extends Exception {
  /*@ decreases; @*/ public RuntimeException() {}
  /*@ decreases; @*/ public RuntimeException(String message) {}
  /*@ decreases; @*/ public RuntimeException(Throwable cause) {}
  /*@ decreases; @*/ public RuntimeException(String message, Throwable cause) {}
}

public class ArithmeticException extends RuntimeException {
  /*@ decreases; @*/ public ArithmeticException() {}
  /*@ decreases; @*/ public ArithmeticException(String message) {}
}

public class ArrayStoreException extends RuntimeException {
  /*@ decreases; @*/ public ArrayStoreException() {}
  /*@ decreases; @*/ public ArrayStoreException(String message) {}
}

public class ClassCastException extends RuntimeException {
  /*@ decreases; @*/ public ClassCastException() {}
  /*@ decreases; @*/ public ClassCastException(String message) {}
}

public class IllegalArgumentException extends RuntimeException {
  /*@ decreases; @*/ public IllegalArgumentException() {}
  /*@ decreases; @*/ public IllegalArgumentException(String message) {}
  /*@ decreases; @*/ public IllegalArgumentException(Throwable cause) {}
  /*@ decreases; @*/ public IllegalArgumentException(String message, Throwable cause) {}
}

public class IllegalStateException extends RuntimeException {
  /*@ decreases; @*/ public IllegalStateException() {}
  /*@ decreases; @*/ public IllegalStateException(String message) {}
  /*@ decreases; @*/ public IllegalStateException(Throwable cause) {}
  /*@ decreases; @*/ public IllegalStateException(String message, Throwable cause) {}
}

public class IndexOutOfBoundsException extends RuntimeException {
  /*@ decreases; @*/ public IndexOutOfBoundsException() {}
  /*@ decreases; @*/ public IndexOutOfBoundsException(String message) {}
}

public class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {
  /*@ decreases; @*/ public ArrayIndexOutOfBoundsException() {}
  /*@ decreases; @*/ public ArrayIndexOutOfBoundsException(String message) {}
}

public class NullPointerException extends RuntimeException {
  /*@ decreases; @*/ public NullPointerException() {}
  /*@ decreases; @*/ public NullPointerException(String message) {}
}

public class UnsupportedOperationException extends RuntimeException {
  /*@ decreases; @*/ public UnsupportedOperationException() {}
  /*@ decreases; @*/ public UnsupportedOperationException(String message) {}
  /*@ decreases; @*/ public UnsupportedOperationException(Throwable cause) {}
  /*@ decreases; @*/ public UnsupportedOperationException(String message, Throwable cause) {}
}
