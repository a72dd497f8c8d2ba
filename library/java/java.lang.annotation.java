// What Krait knows of java.lang.annotation. These contracts are trusted.
package java.lang.annotation;

public enum RetentionPolicy { SOURCE, CLASS, RUNTIME }
