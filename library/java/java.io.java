// What Krait knows of java.io. These contracts are trusted.
package java.io;

public interface Serializable {}

// Only `System.out` and `System.err` are of this class here. They are never null, so its methods ask nothing of their receiver.
public final class PrintStream {
  /*@ decreases; @*/ public static void println();
  /*@ decreases; @*/ public static void print(boolean value);
  /*@ decreases; @*/ public static void print(char value);
  /*@ decreases; @*/ public static void print(long value);
  /*@ decreases; @*/ public static void print(String value);
  /*@ decreases; @*/ public static void println(boolean value);
  /*@ decreases; @*/ public static void println(char value);
  /*@ decreases; @*/ public static void println(long value);
  /*@ decreases; @*/ public static void println(String value);
}

public class IOException extends Exception {
  /*@ decreases; @*/ public IOException() {}
  /*@ decreases; @*/ public IOException(String message) {}
  /*@ decreases; @*/ public IOException(Throwable cause) {}
  /*@ decreases; @*/ public IOException(String message, Throwable cause) {}
}

public class FileNotFoundException extends IOException {
  /*@ decreases; @*/ public FileNotFoundException() {}
  /*@ decreases; @*/ public FileNotFoundException(String message) {}
}
