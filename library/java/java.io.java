// What Krait knows of java.io. These contracts are trusted.
package java.io;

public interface Serializable {}

public final class PrintStream {
  /*@ decreases; @*/ public void println();
  /*@ decreases; @*/ public void print(boolean value);
  /*@ decreases; @*/ public void print(char value);
  /*@ decreases; @*/ public void print(long value);
  /*@ decreases; @*/ public void print(String value);
  /*@ decreases; @*/ public void println(boolean value);
  /*@ decreases; @*/ public void println(char value);
  /*@ decreases; @*/ public void println(long value);
  /*@ decreases; @*/ public void println(String value);
}

public class IOException extends Exception {
  /*@ decreases; @*/ public IOException() {}
  /*@ decreases; @*/ public IOException(String message) {}
  public IOException(Throwable cause) { super(cause); }
  /*@ decreases; @*/ public IOException(String message, Throwable cause) {}
}

public class FileNotFoundException extends IOException {
  /*@ decreases; @*/ public FileNotFoundException() {}
  /*@ decreases; @*/ public FileNotFoundException(String message) {}
}
