// What Krait knows of java.lang. These contracts are trusted. A method that is not here cannot be called.
//
// Thread, Throwable and Enum have their members here, so that a name in a subclass means what it does to Java, and so that an
// override of what the JDK calls is checked. Those that Krait cannot describe say `requires false`, and have Object for unknown types.
//
// Unless a method is pure, its body is neither verified nor relied on. It only shows which methods of the program the JDK may call.
package java.lang;

import java.io.PrintStream;

public class Object {
  public boolean equals(Object other);
  public int hashCode();
  public String toString() { hashCode(); return null; }

  // These three follow the rules of locks.
  public final void wait() throws InterruptedException;
  public final void notify();
  public final void notifyAll();

  protected void finalize() throws Throwable;
  /*@ requires false; @*/ public final void wait(long millis);
  /*@ requires false; @*/ public final void wait(long millis, int nanos);
}

public abstract class Enum {
  /*@ ensures \result != null; @*/ public final String name();
  /*@ ensures \result >= 0; @*/ public final int ordinal();
  /*@ requires false; @*/ public final int compareTo(Enum other);
  /*@ requires false; @*/ public final Object getDeclaringClass();
  /*@ requires false; @*/ public final Object describeConstable();
  /*@ requires false; @*/ public static Enum[] values();
  /*@ requires false; @*/ public static Enum valueOf(String name);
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

  public static final int MIN_PRIORITY = 1, NORM_PRIORITY = 5, MAX_PRIORITY = 10;
  public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

  /*@ ensures \result != null; @*/ public static Thread currentThread();
  /*@ ensures \result != null; @*/ public final String getName();
  public long getId();
  public State getState();
  public final int getPriority();
  public final boolean isAlive();
  public final boolean isDaemon();
  public void interrupt();
  public boolean isInterrupted();
  public static boolean interrupted();
  public static int activeCount();
  public static void yield();
  public static void onSpinWait();

  /*@ requires false; @*/ public static void sleep(long millis, int nanos);
  /*@ requires false; @*/ public final void join(long millis);
  /*@ requires false; @*/ public final void join(long millis, int nanos);
  /*@ requires false; @*/ public final void setName(String name);
  /*@ requires false; @*/ public final void setPriority(int priority);
  /*@ requires false; @*/ public final void setDaemon(boolean on);
  /*@ requires false; @*/ public final void stop();
  /*@ requires false; @*/ public final void suspend();
  /*@ requires false; @*/ public final void resume();
  /*@ requires false; @*/ public final void checkAccess();
  /*@ requires false; @*/ public static void dumpStack();
  /*@ requires false; @*/ public static boolean holdsLock(Object object);
  /*@ requires false; @*/ public static int enumerate(Thread[] threads);
  /*@ requires false; @*/ public int countStackFrames();
  /*@ requires false; @*/ public final Object getThreadGroup();
  /*@ requires false; @*/ public Object getStackTrace();
  /*@ requires false; @*/ public static Object getAllStackTraces();
  /*@ requires false; @*/ public Object getContextClassLoader();
  /*@ requires false; @*/ public void setContextClassLoader(Object loader);
  /*@ requires false; @*/ public Object getUncaughtExceptionHandler();
  /*@ requires false; @*/ public void setUncaughtExceptionHandler(Object handler);
  /*@ requires false; @*/ public static Object getDefaultUncaughtExceptionHandler();
  /*@ requires false; @*/ public static void setDefaultUncaughtExceptionHandler(Object handler);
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
  public Throwable(Throwable cause) { cause.toString(); }
  /*@ decreases; @*/ public Throwable(String message, Throwable cause) {}

  public String getMessage();
  public String getLocalizedMessage() { return getMessage(); }
  public String toString() { return getLocalizedMessage(); }
  public Throwable getCause();
  // Each constructor calls it, so an override would see an object that is not yet made.
  public final Throwable fillInStackTrace();
  public void printStackTrace() { printStackTrace(System.err); }
  //@ requires stream != null;
  public void printStackTrace(PrintStream stream) { toString(); getCause(); }

  /*@ requires false; @*/ public Throwable initCause(Throwable cause);
  /*@ requires false; @*/ public final void addSuppressed(Throwable other);
  /*@ requires false; @*/ public final Throwable[] getSuppressed();
  /*@ requires false; @*/ public Object getStackTrace();
  /*@ requires false; @*/ public void setStackTrace(Object trace);
}

public class Exception extends Throwable {
  /*@ decreases; @*/ public Exception() {}
  /*@ decreases; @*/ public Exception(String message) {}
  public Exception(Throwable cause) { super(cause); }
  /*@ decreases; @*/ public Exception(String message, Throwable cause) {}
}

public class Error extends Throwable {
  /*@ decreases; @*/ public Error() {}
  /*@ decreases; @*/ public Error(String message) {}
  public Error(Throwable cause) { super(cause); }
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
  public RuntimeException(Throwable cause) { super(cause); }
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
  public IllegalArgumentException(Throwable cause) { super(cause); }
  /*@ decreases; @*/ public IllegalArgumentException(String message, Throwable cause) {}
}

public class IllegalStateException extends RuntimeException {
  /*@ decreases; @*/ public IllegalStateException() {}
  /*@ decreases; @*/ public IllegalStateException(String message) {}
  public IllegalStateException(Throwable cause) { super(cause); }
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
  public UnsupportedOperationException(Throwable cause) { super(cause); }
  /*@ decreases; @*/ public UnsupportedOperationException(String message, Throwable cause) {}
}
