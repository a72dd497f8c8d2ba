// What Krait knows of java.util. These contracts are trusted.
package java.util;

public class NoSuchElementException extends RuntimeException {
  /*@ decreases; @*/ public NoSuchElementException() {}
  /*@ decreases; @*/ public NoSuchElementException(String message) {}
}
